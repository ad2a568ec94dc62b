package experiment

import (
	"fmt"
	"strings"
)

// Tally is the verdict on any number of verifications under one configuration.
type Tally struct {
	// Coverage has the shaders that failed or were skipped. Files that could not be read are added to it.
	Coverage Coverage
	// MiscompilesOnly says that inexact differences were not looked for, so that nothing can be called identical.
	MiscompilesOnly bool

	verdicts map[Verdict]int
	// Counts of shaders.
	checked, altered, alteredAndChecked, irOnly int

	hasChange bool
	rules     int
	fired     map[ruleName]bool
}

// ruleName tells the user's rules apart.
type ruleName struct {
	Text string
	Line int
}

// Add counts the shaders of one program.
func (t *Tally) Add(v *Verification) {
	if t.verdicts == nil {
		t.verdicts = map[Verdict]int{}
		t.fired = map[ruleName]bool{}
	}
	t.Coverage.Add(v.Coverage)
	t.hasChange = t.hasChange || v.HasChange
	t.rules = max(t.rules, v.RuleCount)
	for _, rule := range v.Rules {
		t.fired[ruleName{rule.Check.Rule, rule.Check.Line}] = true
	}
	for _, shader := range v.Shaders {
		t.addShader(&shader)
	}
}

func (t *Tally) addShader(shader *VerifiedShader) {
	t.verdicts[shader.Verdict]++
	if shader.Altered {
		t.altered++
	}
	if shader.Verdict == VerdictUnchecked {
		return
	}
	t.checked++
	if shader.Altered {
		t.alteredAndChecked++
	}
	if shader.IROnly {
		t.irOnly++
	}
}

// Count returns how many shaders have a verdict.
func (t *Tally) Count(verdict Verdict) int { return t.verdicts[verdict] }

// FoundFault reports whether a shader is miscompiled, or a wrong rule fired.
func (t *Tally) FoundFault() bool { return t.Count(VerdictMiscompiled)+t.Count(VerdictWrongRule) > 0 }

// HasVerdict reports whether anything was covered: a shader that the change alters, if there is one.
func (t *Tally) HasVerdict() bool {
	return t.FoundFault() || t.checked > 0 && (t.altered == 0 || t.alteredAndChecked > 0)
}

// Passed reports whether there is a verdict, with no fault found and no shader that failed.
func (t *Tally) Passed() bool {
	return t.HasVerdict() && !t.FoundFault() && len(t.Coverage.Failed) == 0
}

// Headline is the verdict in a sentence.
func (t *Tally) Headline() string {
	switch {
	case t.Count(VerdictMiscompiled) > 0:
		return "The compiled code is wrong."
	case t.FoundFault():
		return "A rule that fires is wrong."
	case t.HasVerdict():
		return "No wrong result in what was checked, which is no proof."
	case t.checked > 0:
		return "No verdict: no shader that the change alters was checked."
	}
	return "No verdict: no shader was checked."
}

// Notes has a sentence for each thing that the counts leave unsaid.
func (t *Tally) Notes() (notes []string) {
	ran := t.checked + t.Count(VerdictUnchecked)
	if t.hasChange && t.altered == 0 && ran > 0 {
		notes = append(notes, "The change alters no shader that ran, so this says nothing about it.")
	}
	if idle := t.rules - len(t.fired); idle > 0 && ran > 0 {
		notes = append(notes, fmt.Sprintf("Not checked: %d of %s, which fired nowhere.",
			idle, counted(t.rules, "rule")))
	}
	if t.irOnly > 0 {
		notes = append(notes, "Only IR ran: nirlab makes no machine code for this platform.")
	}
	return notes
}

// Summary gives the counts, as in "3 shaders checked (2 identical, 1 inexact), 1 unchecked, 0 failed, 0 skipped".
func (t *Tally) Summary() string {
	var parts []string
	for _, verdict := range checkedVerdicts {
		word := string(verdict)
		if verdict == VerdictIdentical && t.MiscompilesOnly {
			word = "correct"
		}
		if t.Count(verdict) > 0 {
			parts = append(parts, fmt.Sprint(t.Count(verdict), " ", word))
		}
	}
	checked := counted(t.checked, "shader") + " checked"
	if len(parts) > 0 {
		checked += " (" + strings.Join(parts, ", ") + ")"
	}
	return fmt.Sprintf("%s, %d unchecked, %d failed, %d skipped",
		checked, t.Count(VerdictUnchecked), len(t.Coverage.Failed), len(t.Coverage.Skipped))
}
