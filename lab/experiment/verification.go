package experiment

import (
	"slices"

	"nirlab/internal/diag"
)

// Form is a form of a program that can be run.
type Form string

// The forms.
const (
	OnSource Form = "source" // the IR that the front end emits
	OnIR     Form = "ir"     // the optimized IR
	OnEU     Form = "eu"     // the allocated EU program, at each SIMD width
)

// TestStatus is how a [test] section ended.
type TestStatus string

// The statuses.
const (
	Passed  TestStatus = "passed"
	Failed  TestStatus = "failed"
	Skipped TestStatus = "skipped"
)

// TestResult is the result of running a file's [test] section.
type TestResult struct {
	Name   string     `json:"name"`
	Target Target     `json:"target,omitzero"`
	Status TestStatus `json:"status"`
	// Diagnostics say why the test did not pass.
	Diagnostics []diag.Diagnostic `json:"diagnostics,omitempty"`
	// Interpreted lists the stages that were to run on the EU, and ran as optimized IR for want of a back end.
	Interpreted []string `json:"interpreted,omitempty"`
}

// Verification is the result of a search for a miscompile in one program.
type Verification struct {
	Name        string            `json:"name"`
	Target      Target            `json:"target,omitzero"`
	Diagnostics []diag.Diagnostic `json:"diagnostics,omitempty"`
	// Conclusive counts the drawn inputs on which the program is fully defined, and
	// Steered those of that sort that were made to reach what the drawn ones missed.
	Conclusive   int            `json:"conclusive"`
	Steered      int            `json:"steered,omitempty"`
	Inconclusive []Inconclusive `json:"inconclusive,omitempty"`
	// Differences has at most one of each kind.
	Differences []Difference `json:"differences,omitempty"`

	// Shaders has the stages that ran, and Coverage those that failed or were skipped.
	Shaders  []VerifiedShader `json:"shaders,omitempty"`
	Coverage Coverage         `json:"coverage"`
	// HasChange says that there are rules or switches to check, rather than the compile as a whole.
	HasChange bool `json:"hasChange,omitempty"`
	// Rules has those of the user's RuleCount rules that fired.
	Rules     []FiredRule `json:"rules,omitempty"`
	RuleCount int         `json:"ruleCount,omitempty"`
}

// Inconclusive counts the inputs that prove nothing for one reason.
type Inconclusive struct {
	Reason string `json:"reason"` // what the program does, such as "races at line 12"
	Count  int    `json:"count"`
}

// DifferenceKind says what a difference means.
type DifferenceKind string

// The kinds, from the mildest.
const (
	// Rounding is a result that an inexact transformation moved a little.
	Rounding DifferenceKind = "rounding"
	// Special is a result that an inexact transformation changed outright, as it
	// may where there is a NaN, an infinity, or a comparison that is nearly a tie.
	Special    DifferenceKind = "special"
	Miscompile DifferenceKind = "miscompile"
)

// Difference is an input on which two forms of a program disagree.
type Difference struct {
	Kind DifferenceKind `json:"kind"`
	// Pass is the first to cause it. Rule and Line are set if the pass applied a rule there.
	Pass  string `json:"pass"`
	Rule  string `json:"rule,omitempty"`
	Line  int    `json:"line,omitempty"`
	Stage string `json:"stage"`
	// Variant and Width are those of the machine program, if the pass is the back end's.
	Variant string `json:"variant,omitempty"`
	Width   int    `json:"width,omitempty"`
	// Exact says that the difference showed in a compile with exact=on.
	Exact bool `json:"exact,omitempty"`

	Output string   `json:"output"`
	Before string   `json:"before"`
	After  string   `json:"after"`
	Inputs []string `json:"inputs"` // each as NAME = VALUE
}

// Miscompiled reports whether a miscompile was found.
func (v *Verification) Miscompiled() bool {
	return slices.ContainsFunc(v.Differences, func(d Difference) bool { return d.Kind == Miscompile })
}

// Verdict names the kind in a report.
func (k DifferenceKind) Verdict() string {
	switch k {
	case Rounding:
		return "inexact (rounding)"
	case Special:
		return "inexact (a NaN, an infinity or a near tie)"
	default:
		return string(k)
	}
}
