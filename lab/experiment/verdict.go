package experiment

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Verdict is what a search for a miscompile can say of one shader.
type Verdict string

// The verdicts, in the order in which they are listed. All but the last count as checked.
const (
	// VerdictIdentical says that every instruction in question was exercised, and no bit differed.
	VerdictIdentical Verdict = "identical"
	// VerdictInexact allows the differences that inexact transformations may make.
	VerdictInexact Verdict = "inexact"
	// VerdictUnchanged says that no result differed, and that the change does not alter the shader.
	VerdictUnchanged Verdict = "unchanged"
	// VerdictInPart is for a compile without a change: nothing was wrong in the instructions that were exercised.
	VerdictInPart      Verdict = "in part"
	VerdictMiscompiled Verdict = "miscompiled"
	// VerdictWrongRule says that a rule fired which has a counterexample, though no input showed a miscompile.
	VerdictWrongRule Verdict = "with a wrong rule"
	// VerdictUnchecked says that nothing was compared, or not all that the change alters.
	VerdictUnchecked Verdict = "unchecked"
)

var checkedVerdicts = []Verdict{
	VerdictIdentical,
	VerdictInexact,
	VerdictUnchanged,
	VerdictInPart,
	VerdictMiscompiled,
	VerdictWrongRule,
}

// IsWrong reports whether the verdict is a failure.
func (v Verdict) IsWrong() bool { return v == VerdictMiscompiled || v == VerdictWrongRule }

// VerifiedShader is the verdict on one stage of a program, and what it rests on.
type VerifiedShader struct {
	Stage   string  `json:"stage"`
	Verdict Verdict `json:"verdict"`
	// Altered says that the change alters the shader's IR or its machine code.
	Altered bool `json:"altered,omitempty"`
	// IROnly says that the platform's back end makes no machine code, so that only IR ran.
	IROnly bool `json:"irOnly,omitempty"`
	// Instructions counts those of the IR that the change makes, alters or removes, or all if
	// there is no change. Exercised counts those of them on which a compared result hung.
	Instructions int `json:"instructions"`
	Exercised    int `json:"exercised"`
	// Cause is why the whole shader is unchecked. Otherwise Gaps has the instructions that were not exercised.
	Cause string `json:"cause,omitempty"`
	Gaps  []Gap  `json:"gaps,omitempty"`
}

// Gap is the instructions that were not exercised, for one cause.
type Gap struct {
	Cause        string `json:"cause"` // such as "never reached"
	Instructions int    `json:"instructions"`
	Lines        []int  `json:"lines,omitempty"`
}

// FiredRule is one of the user's rules, where it first fired in a stage.
type FiredRule struct {
	Stage string    `json:"stage"`
	Line  int       `json:"line,omitempty"` // in the shader
	Check RuleCheck `json:"check"`
}

// Remark is something that a verdict has to add: a wrong rule, or what was not checked.
type Remark struct {
	Verdict Verdict
	Line    int // in the shader, or 0
	// Label and Text read on from each other: "unchecked", "(vertex stage): it ran only as IR".
	Label, Text string
	Details     []string
}

// Remarks lists the wrong rules that no miscompile names, and then what was left unchecked.
func (v *Verification) Remarks() (remarks []Remark) {
	for _, rule := range v.Rules {
		blamesRule := func(d Difference) bool { return d.Kind == Miscompile && d.Rule == rule.Check.Rule }
		if rule.Check.Wrong && !slices.ContainsFunc(v.Differences, blamesRule) {
			remarks = append(remarks, rule.remark())
		}
	}
	for _, shader := range v.Shaders {
		if shader.Cause != "" || len(shader.Gaps) > 0 {
			remarks = append(remarks, shader.remark())
		}
	}
	return remarks
}

func (r *FiredRule) remark() Remark {
	remark := Remark{Verdict: VerdictWrongRule, Line: r.Line, Label: "wrong rule"}
	remark.Text = fmt.Sprintf("(%s stage): it fires here, though no input of the shader showed its fault", r.Stage)
	remark.Details = []string{"rule    " + r.Check.Rule, "check   " + r.Check.Summary}
	for _, line := range r.Check.Counterexample {
		remark.Details = append(remark.Details, "        "+line)
	}
	return remark
}

func (s *VerifiedShader) remark() Remark {
	remark := Remark{Verdict: s.Verdict, Label: "unchecked"}
	if s.Cause != "" {
		remark.Text = fmt.Sprintf("(%s stage): %s", s.Stage, s.Cause)
		return remark
	}
	if s.Verdict == VerdictInPart {
		remark.Label = "checked in part"
	}
	noun := "instruction"
	if s.Altered {
		noun = "changed instruction"
	}
	remark.Text = fmt.Sprintf("(%s stage): %d of %s not exercised",
		s.Stage, s.Instructions-s.Exercised, counted(s.Instructions, noun))
	for _, gap := range s.Gaps {
		detail := fmt.Sprintf("%d %s%s", gap.Instructions, gap.Cause, linesText(gap.Lines))
		remark.Details = append(remark.Details, detail)
		if remark.Line == 0 && len(gap.Lines) > 0 {
			remark.Line = gap.Lines[0]
		}
	}
	return remark
}

func linesText(lines []int) string {
	const mostListed = 8
	var numbers []string
	for _, line := range lines[:min(len(lines), mostListed)] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	list := strings.Join(numbers, ", ")
	switch {
	case len(lines) == 0:
		return ""
	case len(lines) == 1:
		return " (line " + list + ")"
	case len(lines) > mostListed:
		return fmt.Sprintf(" (lines %s and %d more)", list, len(lines)-mostListed)
	default:
		return " (lines " + list + ")"
	}
}

// InconclusiveText says why inputs proved nothing, as in "on 3 it races at line 12".
func (v *Verification) InconclusiveText() string {
	var parts []string
	for _, entry := range v.Inconclusive {
		parts = append(parts, fmt.Sprintf("on %d it %s", entry.Count, entry.Reason))
	}
	return strings.Join(parts, "; ")
}

// InputsText counts the inputs, as in "12 conclusive inputs; on 3 it races at line 12".
func (v *Verification) InputsText() string {
	text := counted(v.Conclusive+v.Steered, "conclusive input")
	if len(v.Inconclusive) > 0 {
		text += "; " + v.InconclusiveText()
	}
	return text
}

// Tally returns the verdict on this program alone.
func (v *Verification) Tally() *Tally {
	tally := &Tally{}
	tally.Add(v)
	return tally
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
