// Package pipeline reads the order of passes from text, checks it, and runs it.
// It serves the IR and every back end, each of which brings a Table of its own.
//
//	text --Parse--> Text --Table.Plan--> Plan --Runner--> steps on a Program
//
// docs/pipelines.md describes the language.
package pipeline

import (
	"slices"

	"nirlab/internal/switches"
)

// Fact is something that is true of a program at some point of a pipeline.
// Its text goes into messages, after "needs" and after "cannot take".
type Fact string

// Facts is a list of them.
type Facts = []Fact

// Contract is what a pass asks of a program, and what it leaves.
type Contract struct {
	// Needs must hold whenever the pass runs.
	Needs Facts
	// Before must not have been given yet. A pass that comes before what it gives itself runs only once.
	Before Facts
	// Gives hold after the pass. Only a lowering is relied on for them, since any other pass may be off.
	Gives Facts
	// Undoes may no longer hold if the pass has changed something.
	Undoes Facts
}

func (c *Contract) runsOnce() bool {
	return slices.ContainsFunc(c.Gives, func(given Fact) bool { return slices.Contains(c.Before, given) })
}

// Analyses is a set of the analyses that a Program keeps between passes. It gives the bits their meaning.
type Analyses uint32

// Row describes a pass.
type Row struct {
	// Name is the pass's word in a pipeline. It is that of its switch, unless several rows share one.
	Name    string
	Switch  switches.Switch
	Options []switches.Switch
	// Parent, if it has a name, is a switch that turns this pass off along with its own.
	Parent switches.Switch
	Contract
	// Keeps are the analyses that are still right after the pass has changed something.
	Keeps Analyses
}

// IsOn reports whether settings let the pass run.
func (row *Row) IsOn(settings switches.Settings) bool {
	if row.Switch.Required {
		return true
	}
	return settings.On(row.Switch) && (row.Parent.Name == "" || settings.On(row.Parent))
}

// Outcome is what one run of a pass did.
type Outcome uint8

// The outcomes.
const (
	Unchanged Outcome = iota
	Changed
	Finished // changed, and another run straight away would find nothing
)

// ChangedIf is the outcome of a pass that reports whether it changed anything.
func ChangedIf(changed bool) Outcome {
	if changed {
		return Changed
	}
	return Unchanged
}

// Pass is a row with its code.
type Pass[P Program] struct {
	Row
	// Run must depend on the program alone, for after a run that changes nothing it is skipped
	// until another pass has. An error ends the pipeline.
	Run func(P) (Outcome, error)
	// Links, for a pass over all stages at once, tells those that it changes. Run is given the first stage.
	Links func(P) bool
}

// Table is the passes over one kind of program.
type Table[P Program] struct {
	// BackEnd is the name that follows back_end in a pipeline. It is empty for the IR, which has the phases.
	BackEnd string
	Passes  []*Pass[P]
	// Conditions are the words that may follow when.
	Conditions map[string]func(P) bool
	// Result is what must hold at the end.
	Result Facts
	// MostRounds ends a loop whose passes undo each other.
	MostRounds int
	// Usual is the pipeline for a caller that names none.
	Usual func() *Text
}

// Switches lists each switch once, followed by its options.
func (t *Table[P]) Switches() []switches.Switch {
	var list []switches.Switch
	for _, pass := range t.Passes {
		if pass.Name == pass.Switch.Name {
			list = append(list, pass.Switch)
			list = append(list, pass.Options...)
		}
	}
	return list
}

// indexOf returns the position of a pass, or -1.
func (t *Table[P]) indexOf(name string) int {
	return slices.IndexFunc(t.Passes, func(pass *Pass[P]) bool { return pass.Name == name })
}
