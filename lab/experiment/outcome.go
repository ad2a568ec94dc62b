package experiment

import (
	"strings"

	"nirlab/internal/diag"
)

// Diagnostic is a message about a place in a source or in the rules.
type Diagnostic = diag.Diagnostic

// Outcome is what one configuration makes of one source.
type Outcome struct {
	Diagnostics     []Diagnostic `json:"diagnostics,omitempty"`
	RuleDiagnostics []Diagnostic `json:"ruleDiagnostics,omitempty"`
	Stages          []Stage      `json:"stages,omitempty"`
	// Rules reports on each of the user's rules, and then on the built-in ones that fired.
	Rules []RuleReport `json:"rules,omitempty"`
}

// Steps returns the runs of IR passes and of back-end passes that lead to a variant of a stage.
func (o *Outcome) Steps(stage, variant string) (ir, backEnd []Step) {
	for _, s := range o.Stages {
		if s.Name != stage {
			continue
		}
		ir = s.Steps
		for _, v := range s.Variants {
			if v.Name == variant {
				backEnd = v.Steps
			}
		}
	}
	return ir, backEnd
}

// Stage is one shader of a program.
type Stage struct {
	// Name is as in a shader-db log: VS, FS or CS.
	Name string `json:"name"`
	// Note says why the stage has no variants.
	Note string `json:"note,omitempty"`
	// Steps start with the front end's output, and end with the final IR.
	Steps    []Step    `json:"steps,omitempty"`
	Variants []Variant `json:"variants,omitempty"`
}

// Variant is a stage compiled at one SIMD width.
type Variant struct {
	// Name is such as SIMD16, and empty where the platform has no widths.
	Name string `json:"name"`
	// Lanes is the number of invocations that run in step.
	Lanes    int       `json:"lanes"`
	Measures []Measure `json:"measures"`
	// Steps start with instruction selection, and end with the assembly.
	Steps []Step `json:"steps,omitempty"`
}

// Measure is one statistic.
type Measure struct {
	Name  string `json:"name"`
	Value int    `json:"value"`
	// HigherIsBetter is as the back end declares it. Ask RiseHelps, since a snapshot of format 1 lacks it.
	HigherIsBetter bool `json:"higherIsBetter,omitempty"`
}

// Step is one run of a pass. Steps are numbered from 0 through those of a
// stage, and on through those of one of its variants.
type Step struct {
	Pass    string `json:"pass"`
	Changed bool   `json:"changed,omitempty"`
	// Size counts the instructions that a step which changed the program left.
	Size int `json:"size,omitempty"`
}

// ValueChange is a step that made a value of the IR, or rewrote it.
type ValueChange struct {
	Step int    `json:"step"`
	Pass string `json:"pass"`
	// Op is the value's from then on. Rule is the one that the pass applied, if any.
	Op   string `json:"op"`
	Rule string `json:"rule,omitempty"`
}

// Listing is the text of a program after a step.
type Listing struct {
	Lines []Line `json:"lines"`
	// Machine tells the back end's instructions from the IR's.
	Machine bool `json:"machine,omitempty"`
	// Values gives, for each line of the final assembly, the values in its registers, the destination's first. Two
	// programs that differ only in allocation have the same ones. A negative one is what the thread started with.
	Values [][]int32 `json:"-"`
}

// Line is a line of a listing.
type Line struct {
	Text string `json:"text"`
	// Source is the line of the source that it comes from, or 0.
	Source int32 `json:"source,omitempty"`
	// Stall is the cycles that an instruction of the assembly waits for its operands or its unit.
	Stall int `json:"stall,omitempty"`
}

// IsProgress reports whether the line is one of the two with which IR text says how far it has
// come through the passes: its version, and where it resumes. A comparison leaves them out.
func (l Line) IsProgress() bool {
	return strings.HasPrefix(l.Text, "nirlab-ir ") || strings.HasPrefix(l.Text, "resume ")
}

// Profile is what a variant asks of the machine.
type Profile struct {
	// Live gives the registers live at each instruction, of the Registers that a thread has.
	Live      []int `json:"live"`
	Registers int   `json:"registers"`
	// Scratch lists the instructions that spill or fill.
	Scratch []int `json:"scratch,omitempty"`
	// Units gives the cycles for which each unit is busy.
	Units []Measure `json:"units"`
}

// RuleReport says what became of a rewrite rule.
type RuleReport struct {
	Rule
	// Added says that the rule is the user's, and not a built-in one or the base's.
	Added bool `json:"added,omitempty"`
	// Line is an added rule's place in the user's rules. If a patch to a loop or a helper makes it, BaseLine is.
	Line     int `json:"line,omitempty"`
	BaseLine int `json:"baseLine,omitempty"`
	// Fired counts the rule's rewrites, and Firings says where the first few were.
	Fired   int      `json:"fired,omitempty"`
	Firings []Firing `json:"firings,omitempty"`
	// Miss says how near a user's rule came, if it never fired.
	Miss string `json:"miss,omitempty"`
}

// Firing is where a rule rewrote something: in which step of which stage, and at which source line.
type Firing struct {
	Stage string `json:"stage"`
	Step  int    `json:"step"`
	Line  int    `json:"line"`
}

// RuleCheck is the result of the hunt for a counterexample to one of the user's rules.
type RuleCheck struct {
	Rule string `json:"rule"` // normalized, on one line
	Line int    `json:"line"`
	// InBase says that the line is in the base, where a patch to a loop or a helper can add a rule.
	InBase bool `json:"inBase,omitempty"`
	// Verdict is "no_counterexample", "needs_tilde", "wrong" or "unchecked".
	Verdict string `json:"verdict"`
	Wrong   bool   `json:"wrong,omitempty"` // as it is written, so also if it needs a ~
	Tried   int    `json:"tried"`           // inputs that met the rule's conditions
	Summary string `json:"summary"`
	// Counterexample is lines of text: the inputs, and both results.
	Counterexample []string `json:"counterexample,omitempty"`
	// LeftOut lists the kinds of input that were not tried, where there is no counterexample.
	LeftOut []string `json:"leftOut,omitempty"`
}
