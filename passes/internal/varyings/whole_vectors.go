package varyings

import (
	"slices"

	"nirlab/internal/ir"
)

// Where the vertex stage works on vectors, the linker packs variables rather than components.

// staysWhole reports whether a component belongs to a vector that linking does
// not look into. On any platform, that is so for a matrix whose columns fill their slots.
func (l *link) staysWhole(p place) bool {
	if l.wholeVectors || l.declared[p] == nil {
		return l.wholeVectors && l.rank(p) != scalar
	}
	t := l.elementType(p)
	return !l.pinned[p] && t.Matrix && l.consumer.Type(t.Elem).Comps == ir.MaxComps
}

// elementType returns the declared type of a component's variable, less its arrays. A matrix counts as no array.
func (l *link) elementType(p place) *ir.Type {
	return lessArrays(l.consumer, l.declared[p].Type)
}

// wholeVariables gives those whose unread components keep their room.
func (l *link) wholeVariables() map[*ir.Variable]bool {
	whole := map[*ir.Variable]bool{}
	for p := firstGeneric; p < placeCount; p++ {
		if l.read[p] && l.staysWhole(p) {
			whole[l.declared[p]] = true
		}
	}
	return whole
}

// vectorRank puts first the variables that fill their slots, then those with 2, 1 and 3 components over.
func (l *link) vectorRank(p place) int {
	if l.declared[p] == nil {
		return ir.MaxComps
	}
	return rankOfSize(l.elementType(p))
}

func rankOfSize(element *ir.Type) int {
	return [ir.MaxComps]int{0, 2, 1, 3}[element.Size/ir.WordBytes%ir.MaxComps]
}

// unpackAtTop reads first, in their declared order, the variables that start in an untidy slot.
func (l *link) unpackAtTop(slots []packedSlot) {
	s := l.consumer
	startsIn := map[*ir.Variable]int{}
	untidy := make([]bool, len(slots))
	for i, slot := range slots {
		for _, p := range slot.from {
			variable := l.declared[p]
			if variable == nil {
				continue
			}
			if _, seen := startsIn[variable]; !seen {
				startsIn[variable] = i
			}
			// A slot is untidy if a variable in it is more than a vector, or lies partly in another.
			if first := startsIn[variable]; first != i || s.Type(variable.Type).Shape != ir.ShapeVector {
				untidy[first], untidy[i] = true, true
			}
		}
	}
	early := slices.DeleteFunc(slices.Clone(l.loads), func(load ir.Value) bool {
		variable := l.declared[placeOf(s, load)]
		first, packed := startsIn[variable]
		return !packed || !untidy[first] || s.Type(s.Innermost(variable.Type)).Comps == ir.MaxComps
	})
	slices.SortStableFunc(early, func(a, b ir.Value) int { return int(placeOf(s, b) - placeOf(s, a)) })
	for _, load := range early {
		moveToTop(s, load)
	}
}

// moveToTop leaves a load whose vertex or interpolation depends on a computed value, and then reports false.
func moveToTop(s *ir.Shader, load ir.Value) bool {
	for _, src := range s.Srcs(load) {
		if op := s.Op(src.Value); op != ir.OpLoadBarycentricPixel && op != ir.OpConst {
			return false
		}
	}
	s.Move(load, s.Next(s.Funcs[ir.Main].Begin))
	b := s.Before(load)
	for i := range s.Srcs(load) {
		s.SetArg(load, i, b.Duplicate(s.Arg(load, i)))
	}
	return true
}
