package varyings

import "nirlab/internal/ir"

// A component that a stage sets once, to a constant, is that constant in the fragment stage.
// Of those that carry one value and are interpolated alike, the last serves for all.
//
//	a = 1.0; b = %1; c = %1 | use a, b, c   =>  use 1.0, c, c

// Propagate makes the fragment stage read fewer components. RemoveUnused then drops the rest.
var Propagate = linked("link_opt_varyings",
	"Gives the fragment stage the constants that the stage before it writes, "+
		"and one varying for each group of equal ones. In any stage, an input that nothing writes is undefined.",
	propagate, consumers...)

// signal is a value as one way of interpolating delivers it.
type signal struct {
	value ir.Src
	class class
}

func propagate(l *link) (changed bool) {
	var from [placeCount]place
	last := map[signal]place{}
	for p := placeCount - 1; p >= 0; p-- {
		from[p] = p
		if !l.read[p] || !l.isWritten(p) || !l.passesValue(p) {
			continue
		}
		key := signal{l.written[p], classOf(l.declared[p])}
		if twin, ok := last[key]; ok {
			from[p] = twin
		} else {
			last[key] = p
		}
	}
	for _, load := range l.loads {
		affected := false
		for _, p := range readBy(l.consumer, load) {
			affected = affected || from[p] != p || l.isKnown(p)
		}
		if !affected {
			continue
		}
		changed = true
		regather(l.consumer, load, func(b *ir.Builder, p place) ir.Src {
			if l.isKnown(p) {
				return ir.Chan(l.known(b, p, b.S.Bits(load)), 0)
			}
			return ir.Chan(emitLoad(b, load, false, from[p], 1), 0)
		})
	}
	return changed
}

// passesValue reports whether the consumer may be told what is written to a component.
func (l *link) passesValue(p place) bool {
	return p >= firstGeneric && l.storesOnce && l.feedsPixels() && !l.staysWhole(p) && !l.pinned[p]
}

// isKnown reports whether a component is a constant, or is never written.
func (l *link) isKnown(p place) bool {
	if !l.isWritten(p) {
		return p >= firstGeneric && !l.pinned[p]
	}
	return l.producer.Op(l.written[p].Value) == ir.OpConst && l.passesValue(p)
}

func (l *link) known(b *ir.Builder, p place, bits uint8) ir.Value {
	if constant, ok := l.producer.ConstChan(l.written[p], 0); ok {
		return b.Const(bits, constant)
	}
	return b.Undef(bits, 1)
}
