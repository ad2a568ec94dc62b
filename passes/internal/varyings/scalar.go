package varyings

import (
	"nirlab/internal/ir"
)

// splitInterface makes each access between a stage and the next one of a single component.
//
//	%1 = load xy; store zw = %2   =>  %1 = vec2 (load x) (load y); store z = %2.x; store w = %2.y
func splitInterface(program *ir.Program, producer *ir.Shader) bool {
	consumer := program.Next(producer)
	if !isLinked(producer, consumer) {
		return false
	}
	changed := splitAccesses(producer, ir.ModeOut)
	return consumer != nil && splitAccesses(consumer, ir.ModeIn) || changed
}

func splitAccesses(s *ir.Shader, mode ir.Mode) (changed bool) {
	for v := range s.All() {
		switch op := s.Op(v); {
		case op.SlotMode() != mode || op == ir.OpLoadFsInputInterpDeltas:
		case op.Is(ir.HasResult) && s.Comps(v) > 1 && s.Bits(v) == 32:
			regather(s, v, func(b *ir.Builder, from place) ir.Src {
				word := b.Duplicate(v)
				s.At(word).Comps = 1
				setPlace(s, word, from)
				return ir.Chan(word, 0)
			})
			changed = true
		case !op.Is(ir.HasResult) && s.Comps(s.Arg(v, 0)) > 1 && s.Bits(s.Arg(v, 0)) == 32:
			splitStore(s, v)
			changed = true
		}
	}
	return changed
}

func splitStore(s *ir.Shader, store ir.Value) {
	b := s.Before(store)
	value := s.Arg(store, 0)
	mask := s.At(store).Get(ir.WriteMask) &^ s.UndefinedMask(value)
	for c := range s.Comps(value) {
		if mask>>c&1 != 0 {
			word := b.Duplicate(store, b.Read(s.Chase(ir.Chan(value, c)), 1))
			setPlace(s, word, placeOf(s, store)+place(c))
			s.At(word).Set(ir.WriteMask, 1)
		}
	}
	s.Remove(store)
}
