package memory

import (
	"math/bits"
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Where invocations share their outputs, each store is a message. So the stores to one slot in one block
// become one, at the last of them, unless something between may reach that slot or let others see it.
//
//	out.x = %1; out.y = %2   =>  out.xy = vec2 %1, %2

// CombineStores merges the stores of a control or mesh shader.
var CombineStores = pass.Optional("combine_stores",
	"Joins the stores of a control or mesh shader to the components of one slot.", combineStores)

func combineStores(c *pass.Context) bool { return c.S.Stage.SharesOutputs() && joinStores(c.S) }

func joinStores(s *ir.Shader) (changed bool) {
	var pending []ir.Value // no two of them may reach the same slot
	for v := range s.All() {
		op := s.Op(v)
		if op.Class() == ir.ClassMarker || isFence(op) || op.IsEmit() {
			pending = pending[:0]
		}
		if op.SlotMode() != ir.ModeOut {
			continue
		}
		if i := slices.IndexFunc(pending, func(earlier ir.Value) bool { return isSameSlot(s, earlier, v) }); i >= 0 {
			absorb(s, pending[i], v)
			pending = slices.Delete(pending, i, i+1)
			changed = true
		}
		pending = slices.DeleteFunc(pending, func(earlier ir.Value) bool { return mayShareSlot(s, earlier, v) })
		if op.Has(ir.WriteMask) {
			pending = append(pending, v)
		}
	}
	return changed
}

func isSameSlot(s *ir.Shader, a, b ir.Value) bool {
	return s.Op(a) == s.Op(b) && s.At(a).Get(ir.Base) == s.At(b).Get(ir.Base) &&
		s.ArrayIndex(a) == s.ArrayIndex(b) && s.SlotOffset(a) == s.SlotOffset(b) &&
		s.Bits(s.Arg(a, 0)) == 32 && s.Bits(s.Arg(b, 0)) == 32
}

func mayShareSlot(s *ir.Shader, a, b ir.Value) bool {
	firstA, endA := s.SlotsReached(a)
	firstB, endB := s.SlotsReached(b)
	if s.ReachesPatch(a) != s.ReachesPatch(b) || firstA >= endB || firstB >= endA {
		return false
	}
	elementA, isKnownA := s.ConstScalar(s.ArrayIndex(a))
	elementB, isKnownB := s.ConstScalar(s.ArrayIndex(b))
	isDirect := s.SlotOffset(a) == ir.None && s.SlotOffset(b) == ir.None // an offset may lead to another vertex
	return !isDirect || !isKnownA || !isKnownB || elementA == elementB
}

// absorb makes the later of two stores do the work of both.
func absorb(s *ir.Shader, earlier, later ir.Value) {
	var channels [ir.MaxComps]ir.Src
	var mask uint8
	for _, store := range []ir.Value{earlier, later} {
		first := int(s.At(store).Get(ir.Component))
		for c := range s.Comps(s.Arg(store, 0)) {
			if s.At(store).Get(ir.WriteMask)>>c&1 != 0 {
				channels[first+c] = s.Chase(ir.Chan(s.Arg(store, 0), c))
				mask |= 1 << (first + c)
			}
		}
	}
	b := s.Before(later)
	first, end := bits.TrailingZeros8(mask), bits.Len8(mask)
	for c := first; c < end; c++ {
		if channels[c].Value == ir.None {
			channels[c].Value = b.Undef(32, 1)
		}
	}
	s.SetArg(later, 0, b.Vec(channels[first:end]...))
	s.At(later).Set(ir.Component, int32(first))
	s.At(later).Set(ir.WriteMask, int32(mask>>first))
	s.At(later).Set(ir.Range, max(s.At(later).Get(ir.Range), s.At(earlier).Get(ir.Range)))
	s.Remove(earlier)
}
