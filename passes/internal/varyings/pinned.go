package varyings

import (
	"slices"

	"nirlab/internal/ir"
)

// Mesa's linker takes most varyings apart into scalars, which it then drops or moves one by one. A variable
// that it leaves whole is pinned here: it keeps its place, and goes only in larger pieces.
//
//	vec2 a[2], with a dynamic index; use a[0].x   =>  a[0].x and a[1].x stay, and the y of both goes

// piece says which of a pinned variable's components are kept or dropped together.
type piece uint8

const (
	byScalar    piece = iota // it is not pinned
	byComponent              // the same component of each element
	bySlot
	byVariable
)

func (l *link) pinVariables() {
	l.pinSide(l.producer, ir.ModeOut)
	if l.consumer != nil {
		l.pinSide(l.consumer, ir.ModeIn)
	}
}

func (l *link) pinSide(s *ir.Shader, mode ir.Mode) {
	for id := range s.Vars {
		variable := &s.Vars[id]
		if variable.Mode != mode || variable.Patch != l.ofPatch || variable.Location < ir.SlotVar0 {
			continue
		}
		if unit := l.pieceOf(s, variable); unit != byScalar {
			l.pin(slices.Collect(placesOf(s, variable)), unit, l.isAlwaysKept(variable))
		}
	}
}

// isAlwaysKept reports whether something other than a stage may read a variable.
func (l *link) isAlwaysKept(variable *ir.Variable) bool {
	return variable.Captured || l.consumer == nil && (variable.Explicit || l.producer.Vulkan)
}

func (l *link) pieceOf(s *ir.Shader, variable *ir.Variable) piece {
	isDynamic := false
	for p := range placesOf(s, variable) {
		isDynamic = isDynamic || l.pinned[p]
	}
	// Only where a patch is read does nothing pack a matrix or a struct into vectors first.
	isPacked := l.consumer == nil || !l.consumer.Stage.HasTessellation()
	t := lessArrays(s, variable.Type)
	inner := s.Type(s.Innermost(variable.Type))
	isSplit := t.Shape == ir.ShapeVector && t.Scalar.Bits == 32 && (!variable.Patch || t.Comps == 1)
	isLeftWhole := variable.Unsplit || variable.Explicit && (t.Shape == ir.ShapeStruct || inner.Scalar.Bits == 64)
	switch {
	case l.isAlwaysKept(variable), isLeftWhole, t.Shape == ir.ShapeStruct && !isPacked, isDynamic && !isSplit:
		return byVariable
	case isDynamic:
		return byComponent
	case !isSplit && !isPacked, inner.Shape == ir.ShapeVector && inner.Scalar.Bits < 32:
		return bySlot
	}
	return byScalar
}

// pin makes a variable's places pinned, and read wherever another of their piece is.
func (l *link) pin(places []place, unit piece, isKept bool) {
	pieceAt := func(p place) int32 {
		return [...]int32{byComponent: p.component(), bySlot: p.slot(), byVariable: 0}[unit]
	}
	var isRead [ir.SlotCount]bool
	for _, p := range places {
		isRead[pieceAt(p)] = isRead[pieceAt(p)] || l.read[p]
	}
	for _, p := range places {
		l.pinned[p] = true
		l.read[p] = isKept || isRead[pieceAt(p)]
	}
}

// lessArrays strips the arrays from a type. A matrix counts as no array.
func lessArrays(s *ir.Shader, id ir.TypeID) *ir.Type {
	t := s.Type(id)
	for t.Shape == ir.ShapeArray && !t.Matrix {
		t = s.Type(t.Elem)
	}
	return t
}
