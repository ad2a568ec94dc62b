package pipeline

import "slices"

// End is the name of the place after a plan's last phase. No phase can have it, since it is a keyword.
const End = backEndWord

// noSlot is the slot that ran last at the start of a phase.
const noSlot = -1

// Place is a point in a plan, with all that a Runner needs to go on from there.
type Place struct {
	phase int
	after int // the slot that ran last
	// changed counts the loops and the heads of if_changed around the slot that have seen a change in their
	// present round. One number is enough, since a change is seen by all that are open: they are the outermost.
	changed int
}

// Start is the place before the first pass.
var Start = Place{after: noSlot}

// Position is a Place in words, which printed programs keep.
type Position struct {
	Phase string
	// After is the pass of the phase that ran last, such as cse#2 for its second mention, or empty.
	After   string
	Changed int
}

// Position names a place.
func (p *Plan[P]) Position(at Place) Position {
	switch {
	case at.phase == len(p.phases):
		return Position{Phase: End}
	case at.after == noSlot:
		return Position{Phase: p.phases[at.phase].name}
	}
	return Position{p.phases[at.phase].name, p.slots[at.after].label, at.changed}
}

// Find returns the place that a position names, or Start if the plan has none such.
func (p *Plan[P]) Find(position Position) (at Place, known bool) {
	if position.Phase == End && position.After == "" {
		return Place{phase: len(p.phases), after: noSlot}, true
	}
	index := slices.IndexFunc(p.phases, func(ph *phase) bool { return ph.name == position.Phase })
	if index < 0 {
		return Start, false
	}
	if position.After == "" {
		return Place{phase: index, after: noSlot}, true
	}
	for i := p.phases[index].first; i < p.phases[index].end; i++ {
		if p.slots[i].label == position.After {
			return Place{index, i, position.Changed}, true
		}
	}
	return Start, false
}

// Behind returns the passes that come before a place and never after it.
func (p *Plan[P]) Behind(at Place) []*Pass[P] {
	var behind, ahead []*Pass[P]
	for index, ph := range p.phases {
		for _, s := range p.slots[ph.first:ph.end] {
			pass := p.table.Passes[s.pass]
			switch {
			case index > at.phase || index == at.phase && s.reach >= at.after:
				ahead = append(ahead, pass)
			case !slices.Contains(behind, pass):
				behind = append(behind, pass)
			}
		}
	}
	return slices.DeleteFunc(behind, func(pass *Pass[P]) bool { return slices.Contains(ahead, pass) })
}

// Mentions reports whether the plan has a pass anywhere.
func (p *Plan[P]) Mentions(name string) bool {
	return slices.ContainsFunc(p.slots, func(s *slot) bool { return s.Name == name })
}
