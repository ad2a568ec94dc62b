package varyings

import (
	"slices"

	"nirlab/internal/ir"
)

// RemoveUnused drops the stores that the fragment stage has no use for.
var RemoveUnused = linked("remove_unused_varyings",
	"Drops the outputs of the vertex stage that the fragment stage never reads.", removeUnused, ir.Vertex)

func removeUnused(l *link) (changed bool) {
	s := l.vertex
	for _, store := range l.stores {
		value, first := s.Arg(store, 0), placeOf(s, store)
		old := s.At(store).Get(ir.WriteMask)
		mask := int32(0)
		for c := range s.Comps(value) {
			if l.isNeeded(first + place(c)) {
				mask |= old & (1 << c)
			}
		}
		if mask == old {
			continue
		}
		changed = true
		if mask == 0 {
			s.Remove(store)
			continue
		}
		b := s.Before(store)
		s.SetArg(store, 0, l.gather(&b, first, s.Comps(value), mask, s.Bits(value)))
		s.At(store).Set(ir.WriteMask, mask)
	}
	return changed
}

// gather returns a vector of what is written from a place on, undefined outside a mask.
func (l *link) gather(b *ir.Builder, first place, comps int, mask int32, bits uint8) ir.Value {
	channels := slices.Clone(l.written[first:][:comps])
	for c := range channels {
		if mask>>c&1 == 0 {
			channels[c] = ir.Chan(b.Undef(bits, 1), 0)
		}
	}
	return b.Vec(channels...)
}

// isNeeded reports whether anything after the vertex stage reads a component.
// The compatibility profile's varyings go by whole slots, and feed the fixed
// function when there is no fragment shader.
func (l *link) isNeeded(p place) bool {
	slot := p.slot()
	switch {
	case p >= firstGeneric:
		return l.read[p]
	case l.fragment == nil:
		return true
	case slot == ir.SlotBackColor0 || slot == ir.SlotBackColor1:
		slot += ir.SlotColor0 - ir.SlotBackColor0
	case slot == ir.SlotPosition || slot >= ir.SlotPointSize:
		return true
	}
	return slices.Contains(l.read[slot*ir.MaxComps:][:ir.MaxComps], true)
}
