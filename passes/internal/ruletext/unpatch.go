package ruletext

import (
	"slices"
	"strings"
)

// Unpatched returns a file as it was before a patch, if it has all of the patch's changes already.
// That is so of the file in the checkout where git printed the patch.
func Unpatched(file, patch string) (string, bool) {
	r := readDiffs(cutLines(patch))
	patched := cutLines(file)
	forward := newPatcher(patched)
	if len(r.hunks) == 0 || forward.appliesExactly(r) {
		return "", false
	}
	p := newPatcher(patched)
	for _, h := range slices.Backward(r.hunks) {
		edits := reversed(h.edits(r.lines))
		at := p.find(without(edits, added), h.oldStart-1)
		if at < 0 {
			return "", false
		}
		p.replace(at, edits)
	}
	// A hunk may have been taken out of another place that looks like its own.
	original := p.texts()
	again := newPatcher(original)
	isAlike := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	return strings.Join(original, "\n"), again.appliesExactly(r) && slices.EqualFunc(again.texts(), patched, isAlike)
}

// appliesExactly applies every hunk, and reports whether none needed fuzz.
func (p *patcher) appliesExactly(r *diffReader) bool {
	return !slices.ContainsFunc(r.hunks, func(h hunk) bool { return p.apply(h, h.edits(r.lines)).Text != "" })
}

func reversed(edits []edit) []edit {
	opposites := map[role]role{added: removed, removed: added}
	for i, e := range edits {
		if opposite, isChange := opposites[e.role]; isChange {
			edits[i].role = opposite
		}
	}
	return edits
}
