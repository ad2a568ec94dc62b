package ruletext

import (
	"slices"
	"strings"

	"nirlab/internal/diag"
)

// A hunk applies as in patch(1): at the place nearest to its line number where all its old lines stand. Failing that,
// it goes without up to two lines of context at each end. Space is forgiven too, since mail and chat change it.

const (
	mostFuzz = 2
	// mostPatchSteps bounds the lines that are compared and moved, for thousands of hunks that fit nowhere.
	mostPatchSteps = 200_000_000
)

// patchedLine is a line of the base, or one that a hunk has brought. origin.Column is the width of its mark.
type patchedLine struct {
	text   string
	origin Place
}

type patcher struct {
	lines []patchedLine
	steps int
	// These are about the hunks of the present diff.
	diff   int
	offset int // from a line's number in the diff's old file to its index in lines
}

func newPatcher(base []string) *patcher {
	p := &patcher{lines: make([]patchedLine, len(base))}
	for i, text := range base {
		p.lines[i] = patchedLine{text, Place{Line: i + 1, InBase: true}}
	}
	return p
}

func (p *patcher) texts() []string {
	texts := make([]string, len(p.lines))
	for i, l := range p.lines {
		texts[i] = l.text
	}
	return texts
}

// patch applies the hunks to the base, and blanks them for what reads the rest of the text.
func (c *Changes) patch(base *File, r *diffReader) {
	p := newPatcher(base.lines)
	isChanged := false
	r.hunks = slices.DeleteFunc(r.hunks, func(h hunk) bool {
		edits := h.edits(r.lines)
		if !h.isCounted && len(without(edits, added)) == 0 {
			return false // nothing says where it goes, so it stands alone
		}
		fault := p.apply(h, edits)
		if fault.Text != "" {
			fault.Line = h.start + 1
			c.fail(fault)
		}
		isChanged = isChanged || fault.Severity != diag.Error
		for i := h.start; i < h.end; i++ {
			r.lines[i] = line{role: ignored}
		}
		return true
	})
	if !isChanged {
		return
	}
	var origins []Place
	for _, l := range p.lines {
		origins = append(origins, l.origin)
	}
	c.replace(runFile(p.texts(), patchedText, append(origins, Place{})))
}

// edit is a line of a hunk, without its mark.
type edit struct {
	patchedLine
	role role
}

func (h hunk) edits(lines []line) (edits []edit) {
	for i := h.start + 1; i < h.end; i++ {
		if l := lines[i]; l.role != ignored {
			origin := Place{Line: i + 1, Column: l.margin}
			edits = append(edits, edit{patchedLine{l.text[min(l.margin, len(l.text)):], origin}, l.role})
		}
	}
	// The blank lines after a hunk that was cut short are no part of it.
	for len(edits) > 0 && lines[edits[len(edits)-1].origin.Line-1].text == "" {
		edits = edits[:len(edits)-1]
	}
	return edits
}

func without(edits []edit, hidden role) []edit {
	return slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.role == hidden })
}

// fuzzed drops context from both ends of a hunk, and says how much from its start.
func fuzzed(edits []edit, fuzz int) (rest []edit, dropped int) {
	for dropped < fuzz && len(edits) > 0 && edits[0].role == context {
		edits = edits[1:]
		dropped++
	}
	for ; fuzz > 0 && len(edits) > 0 && edits[len(edits)-1].role == context; fuzz-- {
		edits = edits[:len(edits)-1]
	}
	return edits, dropped
}

// apply returns an error, a warning, or a diagnostic without text.
func (p *patcher) apply(h hunk, edits []edit) diag.Diagnostic {
	if h.diff != p.diff {
		p.diff, p.offset = h.diff, 0
	}
	expected := h.oldStart - 1
	if len(without(edits, added)) == 0 && h.oldLines == 0 {
		expected++ // a range of no lines names the line before it
	}
	for fuzz := 0; fuzz <= mostFuzz; fuzz++ {
		rest, dropped := fuzzed(edits, fuzz)
		old := without(rest, added)
		if fuzz > 0 && len(old) == 0 {
			break // it would fit anywhere
		}
		if at := p.find(old, expected+dropped+p.offset); at >= 0 {
			p.offset = at - expected - dropped + len(without(rest, removed)) - len(old)
			p.replace(at, rest)
			return fuzzWarning(fuzz)
		}
		if fuzz == 0 && p.isApplied(edits, expected) {
			return diag.Errorf(0, 0, "the base has this hunk's change already; give the file from before it, "+
				"such as `git show HEAD:src/compiler/nir/nir_opt_algebraic.py` prints")
		}
	}
	if p.steps > mostPatchSteps {
		return diag.Errorf(0, 0, "this hunk is not applied: those before it took too long to place")
	}
	return diag.Errorf(0, 0, "this hunk does not apply: the base does not have its context and its `-` lines together")
}

func (p *patcher) isApplied(edits []edit, expected int) bool {
	result := without(edits, removed)
	return len(result) > 0 && p.find(result, expected+p.offset) >= 0
}

func fuzzWarning(fuzz int) diag.Diagnostic {
	if fuzz == 0 {
		return diag.Diagnostic{}
	}
	return Place{}.Warningf("this hunk applies only with fuzz %d: the base has other lines around it", fuzz)
}

// find returns the index nearest to one at which some lines stand, or -1.
func (p *patcher) find(old []edit, expected int) int {
	last := len(p.lines) - len(old)
	expected = max(0, min(expected, last))
	isExact := func(a, b string) bool { return a == b }
	isAlike := func(a, b string) bool {
		p.steps += (len(a) + len(b)) / 8
		return strings.TrimSpace(a) == strings.TrimSpace(b)
	}
	for _, matches := range []func(a, b string) bool{isExact, isAlike} {
		for distance := 0; distance <= last && p.steps <= mostPatchSteps; distance++ {
			for _, at := range [...]int{expected + distance, expected - distance} {
				if at >= 0 && at <= last && p.standsAt(at, old, matches) {
					return at
				}
			}
		}
	}
	return -1
}

func (p *patcher) standsAt(at int, old []edit, matches func(a, b string) bool) bool {
	return slices.EqualFunc(p.lines[at:at+len(old)], old, func(l patchedLine, e edit) bool {
		p.steps++
		return matches(l.text, e.text)
	})
}

// replace keeps the base's text of the context, but gives it the hunk's place, which the user has before them.
func (p *patcher) replace(at int, edits []edit) {
	var result []patchedLine
	end := at
	for _, e := range edits {
		switch e.role {
		case added:
			result = append(result, e.patchedLine)
		case context:
			result = append(result, patchedLine{p.lines[end].text, e.origin})
			end++
		default:
			end++
		}
	}
	p.steps += len(p.lines)
	p.lines = slices.Replace(p.lines, at, end, result...)
}
