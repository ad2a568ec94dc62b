package lower

import "nirlab/internal/ir"

// A slot has four words. A 64-bit component takes two of them, and may lie in the next slot. A narrower one takes
// a whole word: a half as a float, so that it can be interpolated, and an integer in the low bits.

// sizedAccess is a lowered access to components that are no words.
type sizedAccess struct {
	v      ir.Value
	scalar ir.Scalar
}

// toWords rewrites it to accesses of words, each within a slot.
func (a sizedAccess) toWords(s *ir.Shader) {
	v, scalar := a.v, a.scalar
	kind := ir.Uint
	if scalar.Kind == ir.Float {
		kind = ir.Float
	}
	switch isLoad := s.Op(v).Is(ir.HasResult); {
	case s.Op(v).SlotMode() == ir.ModeRemoved: // it was out of range, or stored nothing
	case scalar.Bits == 64 && isLoad:
		loadPairs(s, v)
	case scalar.Bits == 64:
		storePairs(s, v)
	case isLoad:
		b := s.Before(v)
		s.Replace(v, b.Resize(accessLike(&b, v, s.Comps(v), 0), kind, scalar.Bits))
	default:
		b := s.Before(v)
		s.SetArg(v, 0, b.Resize(s.Arg(v, 0), kind, 32))
	}
}

// accessLike emits an access to words that starts some words after v does. A store has a count of 0.
func accessLike(b *ir.Builder, v ir.Value, count int, skipped int32) ir.Value {
	s := b.S
	twin := b.Emit(s.Op(v), uint8(32*min(count, 1)), count, s.Srcs(v)...)
	in := s.At(twin)
	for _, index := range s.Op(v).Info().Indices {
		in.Set(index, s.At(v).Get(index))
	}
	first := in.Get(ir.Component) + skipped
	in.Set(ir.Component, first%ir.MaxComps)
	in.Set(ir.Base, in.Get(ir.Base)+first/ir.MaxComps)
	if in.Get(ir.Range) > 0 {
		in.Set(ir.Range, in.Get(ir.Range)-first/ir.MaxComps)
	}
	return twin
}

// eachSlot visits the runs of 64-bit components that share a slot.
func eachSlot(s *ir.Shader, v ir.Value, comps int, visit func(first, count int)) {
	const perSlot = ir.MaxComps / 2
	room := perSlot - int(s.At(v).Get(ir.Component))/2
	for first := 0; first < comps; {
		visit(first, min(room, comps-first))
		first += room
		room = perSlot
	}
}

func loadPairs(s *ir.Shader, v ir.Value) {
	b := s.Before(v)
	var channels []ir.Src
	eachSlot(s, v, s.Comps(v), func(first, count int) {
		words := accessLike(&b, v, 2*count, int32(2*first))
		channels = append(channels, b.Regroup(s.Channels(words), 0, 64, count)...)
	})
	s.Replace(v, b.Vec(channels...))
}

func storePairs(s *ir.Shader, v ir.Value) {
	b := s.Before(v)
	value, mask := s.Arg(v, 0), s.At(v).Get(ir.WriteMask)
	eachSlot(s, v, s.Comps(value), func(first, count int) {
		var words []ir.Src
		wordMask := int32(0)
		for c := range count {
			words = append(words, halvesOf(&b, s.Chase(ir.Chan(value, first+c)))...)
			wordMask |= (mask >> (first + c) & 1) * 0b11 << (2 * c)
		}
		if wordMask != 0 {
			vector := b.Vec(words...)
			store := accessLike(&b, v, 0, int32(2*first))
			s.SetArg(store, 0, vector)
			s.At(store).Set(ir.WriteMask, wordMask)
		}
	})
	s.Remove(v)
}

// halvesOf splits a constant at once, so that linking sees it.
func halvesOf(b *ir.Builder, src ir.Src) []ir.Src {
	if bits, isConstant := b.S.ConstChan(src, 0); isConstant {
		return []ir.Src{ir.Chan(b.Const(32, bits), 0), ir.Chan(b.Const(32, bits>>32), 0)}
	}
	return b.Regroup([]ir.Src{src}, 0, 32, 2)
}
