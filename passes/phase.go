package passes

import (
	"fmt"

	"nirlab/passes/internal/pass"
)

// A phase is a tree of groups of passes. Each mention of a pass in it is a slot, which has a
// name such as cse#2. A stage's Progress names the slot that ran last, so that IR which is
// printed and read back goes on with the next one.
type phase struct {
	name   string
	groups []*group
	slots  []*slot // in the order in which they are written
	index  int     // among the phases
}

// slot is one mention of a pass in a phase.
type slot struct {
	pass *pass.Pass
	name string
	// reach is the last slot of the phase after which this one may still run. In a loop, it is the loop's last.
	reach int
}

// group is passes that run in a row, and what follows if they change anything.
type group struct {
	passes  []*pass.Pass
	then    []*group
	repeats bool
	applies func(*pass.Context) bool // nil for always
	// Its slots, with those of then, are those from first up to end.
	first, end int
}

// run makes a group that runs each of the passes once.
func run(passes ...*pass.Pass) *group { return &group{passes: passes} }

// repeat makes a group that runs until a round changes nothing. With ifChanged, it
// goes on for as long as both parts change something.
func repeat(passes ...*pass.Pass) *group { return &group{passes: passes, repeats: true} }

func (g *group) ifChanged(then ...*group) *group {
	g.then = then
	return g
}

func (g *group) onlyIf(applies func(*pass.Context) bool) *group {
	g.applies = applies
	return g
}

func newPhase(name string, groups ...*group) *phase {
	ph := &phase{name: name, groups: groups}
	mentions := map[string]int{}
	for _, g := range groups {
		ph.addSlots(g, mentions)
	}
	return ph
}

func (ph *phase) addSlots(g *group, mentions map[string]int) {
	g.first = len(ph.slots)
	for _, p := range g.passes {
		name := p.Switch.Name
		mentions[name]++
		if n := mentions[name]; n > 1 {
			name = fmt.Sprint(name, "#", n)
		}
		ph.slots = append(ph.slots, &slot{pass: p, name: name, reach: len(ph.slots) - 1})
	}
	for _, inner := range g.then {
		ph.addSlots(inner, mentions)
	}
	g.end = len(ph.slots)
	if g.repeats {
		for _, s := range ph.slots[g.first:] {
			s.reach = g.end - 1
		}
	}
}

func inOrder(list ...*phase) []*phase {
	for i, ph := range list {
		ph.index = i
	}
	return list
}
