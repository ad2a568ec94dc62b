package varyings

import (
	"cmp"
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
)

// The live components are sorted by how they are interpolated, and dealt out four to a slot.
// A slot holds only one class, and pinned variables keep theirs.
// The loads, stores and declarations are then made anew.
//
//	vec2 a; flat float b; vec2 c   =>  slot 0: a.xy c.xy; slot 1: b

// Compact moves the components of the user's varyings into the lowest slots.
var Compact = linked("compact_varyings",
	"Packs the components of varyings into as few slots as their interpolation allows.",
	compact, slices.Concat(producers, consumers)...)

// class is what the components of one slot must have in common.
type class struct {
	interp                    int32
	centroid, sample, mediump bool
}

func classOf(variable *ir.Variable) class {
	if variable == nil {
		return class{}
	}
	return class{variable.Interp, variable.Centroid, variable.Sample, variable.Mediump}
}

func (c class) compare(d class) int {
	return cmp.Or(
		compareBools(c.mediump, d.mediump),
		cmp.Compare(c.interp, d.interp),
		compareBools(c.sample, d.sample),
		compareBools(c.centroid, d.centroid))
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// packedSlot is a run of components in a new slot, and the old place of each.
type packedSlot struct {
	class class
	first place
	from  []place
}

// classAt makes a copy of a uniform flat, since that is cheaper to read and no different.
func (l *link) classAt(p place) class {
	c := classOf(l.declared[p])
	c.mediump = c.mediump || l.produced[p] != nil && l.produced[p].Mediump
	if l.consumer.Stage == ir.Geometry {
		return class{interp: ir.InterpFlat, mediump: c.mediump}
	}
	s, v := l.producer, l.written[p].Value
	if l.passesValue(p) && s.Op(v) == ir.OpLoadDeref && deref.Mode(s, v) == ir.ModeUniform {
		var path deref.Path
		path.Trace(s, s.Arg(v, 0))
		if path.FirstIndirect() < 0 {
			c.interp = ir.InterpFlat
		}
	}
	return c
}

// pack returns nothing if the components do not fit.
func (l *link) pack() (slots []packedSlot) {
	var places []place
	var classes [placeCount]class
	kept := l.wholeVariables()
	order := l.rank
	if l.wholeVectors {
		order = l.vectorRank
	}
	for p := firstGeneric; p < placeCount; p++ {
		if !l.pinned[p] && (l.read[p] || l.isWritten(p) || kept[l.declared[p]]) {
			places = append(places, p)
			classes[p] = l.classAt(p)
		}
	}
	slices.SortStableFunc(places, func(a, b place) int {
		return cmp.Or(classes[a].compare(classes[b]), order(a)-order(b), l.positionOf(a)-l.positionOf(b))
	})
	for slot := int32(ir.SlotVar0); len(places) > 0; slot++ {
		if slot == ir.SlotCount {
			return nil
		}
		first, room := l.roomIn(slot, classes[places[0]])
		n := 0
		for n < min(len(places), room) && classes[places[n]] == classes[places[0]] {
			n++
		}
		if n > 0 {
			slots = append(slots, packedSlot{classes[places[0]], first, places[:n]})
		}
		places = places[n:]
	}
	return slots
}

// roomIn returns the components of a slot that follow its pinned ones, if a class may join those.
func (l *link) roomIn(slot int32, joining class) (first place, room int) {
	first = place(slot * ir.MaxComps)
	end := first + ir.MaxComps
	for p := first; p < end; p++ {
		if !l.pinned[p] {
			continue
		}
		if l.declared[p] == nil || l.classAt(p) != joining || !l.isPlainVector(p) {
			return end, 0
		}
		first = p + 1
	}
	return first, int(end - first)
}

func (l *link) isPlainVector(p place) bool {
	t := l.elementType(p)
	return t.Shape == ir.ShapeVector && t.Scalar.Bits == 32
}

// The ranks of a component.
const (
	scalar = iota
	matrix
	splitOff
)

// rank follows Mesa's linker, which numbers the scalars, then the matrices, and last the components that it splits off.
func (l *link) rank(p place) int {
	if l.declared[p] == nil || l.consumer.Stage.HasTessellation() {
		return splitOff
	}
	switch t := l.consumer.Type(l.consumer.SlotType(l.declared[p])); {
	case t.Comps == 1, l.isPackedArray(p) && l.elementType(p).Comps == 1:
		return scalar
	case t.Matrix:
		return matrix
	}
	return splitOff
}

// isPackedArray reports whether the linker packs a component's variable as arrays of scalars, if it is an array.
func (l *link) isPackedArray(p place) bool {
	v := l.declared[p]
	if v == nil || v.Compact || v.Explicit {
		return false
	}
	return !l.wholeVectors && !l.consumer.Stage.HasTessellation() && l.isPlainVector(p)
}

// positionOf orders the components of one rank. An array of vectors has become an array for each component.
//
//	vec2 a[3]   =>  x0 x1 x2 y0 y1 y2
func (l *link) positionOf(p place) int {
	if !l.isPackedArray(p) {
		return int(p)
	}
	v := l.declared[p]
	return int(v.Location*ir.MaxComps + p.component()*l.consumer.SlotsOf(v) + p.slot() - v.Location)
}

func compact(l *link) bool {
	// Only Vulkan has mesh shaders, and their slots cannot mix what belongs to vertices and to primitives.
	if l.consumer == nil || l.producer.Captures || l.producer.Stage == ir.Mesh {
		return false
	}
	slots := l.pack()
	if len(slots) == 0 {
		return false
	}
	if l.wholeVectors && l.feedsPixels() {
		l.unpackAtTop(slots)
	}
	m := move{link: l, slots: slots}
	m.apply()
	return true
}
