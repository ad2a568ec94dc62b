package varyings

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/internal/ir"
)

// relocation gives some components of an interface new places, and declares them anew.
type relocation struct {
	*channels
	isLoose [placeCount]bool  // by old place: its variable is taken apart
	to      [placeCount]place // by old place
	// These are by new place.
	from    [placeCount]place
	isTaken [placeCount]bool
}

// assign sends a component to a place.
func (r *relocation) assign(from, to place) {
	r.to[from] = to
	r.from[to] = from
	r.isTaken[to] = true
}

// apply needs a place for each loose component that has an access. It reports whether anything is different now.
func (r *relocation) apply() (changed bool) {
	changed = r.redirect(r.producer, r.stores)
	changed = r.redirect(r.producer, r.reloads) || changed
	changed = r.redirect(r.consumer, r.loads) || changed
	fresh := r.runs()
	changed = r.redeclare(r.producer, ir.ModeOut, fresh) || changed
	return r.redeclare(r.consumer, ir.ModeIn, fresh) || changed
}

// redirect keeps each back colour behind its front colour.
func (r *relocation) redirect(s *ir.Shader, accesses []ir.Value) (changed bool) {
	for _, v := range accesses {
		old := placeOf(s, v)
		if home := r.home(old); r.isLoose[home] && r.to[home] != home {
			setPlace(s, v, r.to[home]+old-home)
			changed = true
		}
	}
	return changed
}

// run is neighbouring components of a slot that are qualified alike.
type run struct {
	ir.Variable
	words int
}

func (r *relocation) runs() (list []run) {
	for p := range placeCount {
		if !r.isTaken[p] {
			continue
		}
		next := r.qualifiersAt(p)
		if p.component() == 0 || !r.isTaken[p-1] || !isQualifiedAlike(&list[len(list)-1].Variable, &next) {
			list = append(list, run{Variable: next})
		}
		last := &list[len(list)-1]
		last.words++
		if !strings.Contains(last.Name, next.Name) {
			last.Name += "_" + next.Name
		}
	}
	return list
}

func (r *relocation) qualifiersAt(p place) ir.Variable {
	old := r.from[p]
	variable := ir.Variable{Name: "unnamed", Location: p.slot(), Component: p.component(), Patch: r.ofPatch}
	if origin := cmp.Or(r.declared[old], r.produced[old]); origin != nil {
		variable.Name = origin.Name
	}
	variable.Captured = r.isTakenOutside(old)
	if r.feedsPixels() && r.kinds[old] != unread {
		r.kinds[old].describe(&variable)
	}
	return variable
}

func isQualifiedAlike(a, b *ir.Variable) bool {
	return classOf(a) == classOf(b) && a.Smooth == b.Smooth && a.Captured == b.Captured
}

// redeclare replaces the loose variables of one side, unless they are as the fresh ones already.
func (r *relocation) redeclare(s *ir.Shader, mode ir.Mode, fresh []run) (changed bool) {
	var old []*ir.Variable
	for variable := range r.variables(s, mode) {
		if r.isLoose[firstPlaceOf(variable)] {
			old = append(old, variable)
		}
	}
	isSame := func(a *ir.Variable, b run) bool {
		isSameSize := int(s.Type(s.SlotType(a)).Comps) == b.words
		return firstPlaceOf(a) == firstPlaceOf(&b.Variable) && isQualifiedAlike(a, &b.Variable) && isSameSize
	}
	if slices.EqualFunc(old, fresh, isSame) {
		return false
	}
	for _, variable := range old {
		variable.Mode = ir.ModeRemoved
	}
	for _, each := range fresh {
		declareWords(s, mode, each.Variable, each.words)
	}
	return true
}
