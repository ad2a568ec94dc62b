package varyings

import (
	"slices"

	"nirlab/internal/ir"
)

// RemoveUnused drops the stores that the next stage has no use for.
var RemoveUnused = linked("remove_unused_varyings",
	"Drops the outputs that the next stage never reads.", removeUnused, producers...)

func removeUnused(l *link) (changed bool) {
	s := l.producer
	for _, store := range l.stores {
		old := s.At(store).Get(ir.WriteMask)
		mask := old & l.neededOf(store)
		if mask == old {
			continue
		}
		changed = true
		if mask == 0 {
			s.Remove(store)
			continue
		}
		b := s.Before(store)
		s.SetArg(store, 0, masked(&b, s.Arg(store, 0), mask))
		s.At(store).Set(ir.WriteMask, mask)
	}
	return changed
}

// neededOf returns a bit for each component of a store that may be read.
func (l *link) neededOf(store ir.Value) (mask int32) {
	s := l.producer
	for c := range s.Comps(s.Arg(store, 0)) {
		for p := range reachedBy(s, store, c) {
			if l.isNeeded(p) {
				mask |= 1 << c
			}
		}
	}
	return mask
}

// masked returns a vector that is undefined outside a mask.
func masked(b *ir.Builder, value ir.Value, mask int32) ir.Value {
	channels := make([]ir.Src, b.S.Comps(value))
	for c := range channels {
		channels[c] = b.S.Chase(ir.Chan(value, c))
		if mask>>c&1 == 0 {
			channels[c] = ir.Chan(b.Undef(b.S.Bits(value), 1), 0)
		}
	}
	return b.Vec(channels...)
}

// isNeeded reports whether anything reads a component. The compatibility profile's
// varyings go by whole slots, and feed the fixed function when there is no next stage.
func (l *link) isNeeded(p place) bool {
	slot := p.slot()
	switch {
	case p >= firstGeneric:
		return l.read[p]
	case l.consumer == nil || l.produced[p] != nil && l.produced[p].Captured:
		return true
	case slot == ir.SlotBackColor0 || slot == ir.SlotBackColor1:
		if l.feedsPixels() {
			slot += ir.SlotColor0 - ir.SlotBackColor0
		}
	case slot == ir.SlotPosition || slot >= ir.SlotPointSize:
		return true
	}
	return slices.Contains(l.read[slot*ir.MaxComps:][:ir.MaxComps], true)
}
