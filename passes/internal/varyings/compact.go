package varyings

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
)

// The live components are sorted by how they are interpolated, and dealt out four to a slot.
// A slot holds only one class. The loads, stores and declarations are then made anew.
//
//	vec2 a; flat float b; vec2 c   =>  slot 0: a.xy c.xy; slot 1: b

// Compact moves the components of the user's varyings into the lowest slots.
var Compact = linked("compact_varyings",
	"Packs the components of varyings into as few slots as their interpolation allows.",
	compact, ir.Vertex, ir.Fragment)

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

// packedSlot is the old places of a new slot's components.
type packedSlot struct {
	class  class
	places []place
}

// classAt makes a copy of a uniform flat, since that is cheaper to read and no different.
func (l *link) classAt(p place) class {
	c := classOf(l.declared[p])
	c.mediump = c.mediump || l.mediumpOutput[p.slot()]
	s, v := l.vertex, l.written[p].Value
	if !l.staysWhole(p) && s.Op(v) == ir.OpLoadDeref && deref.Mode(s, v) == ir.ModeUniform {
		var path deref.Path
		path.Trace(s, s.Arg(v, 0))
		if path.FirstIndirect() < 0 {
			c.interp = ir.InterpFlat
		}
	}
	return c
}

func (l *link) pack() (slots []packedSlot) {
	var places []place
	var classes [placeCount]class
	kept := l.wholeVariables()
	order := l.rank
	if l.wholeVectors {
		order = l.vectorRank
	}
	for p := firstGeneric; p < placeCount; p++ {
		if l.read[p] || l.written[p].Value != ir.None || kept[l.declared[p]] {
			places = append(places, p)
			classes[p] = l.classAt(p)
		}
	}
	slices.SortStableFunc(places, func(a, b place) int {
		return cmp.Or(classes[a].compare(classes[b]), order(a)-order(b))
	})
	for len(places) > 0 {
		n := 1
		for n < min(len(places), ir.MaxComps) && classes[places[n]] == classes[places[0]] {
			n++
		}
		slots = append(slots, packedSlot{classes[places[0]], places[:n]})
		places = places[n:]
	}
	return slots
}

// The ranks of a component.
const (
	scalar = iota
	matrix
	splitOff
)

// rank follows Mesa's linker, which numbers the scalars, then the matrices, and last the components that it splits off.
func (l *link) rank(p place) int {
	if l.declared[p] == nil {
		return splitOff
	}
	switch t := l.fragment.Type(l.declared[p].Type); {
	case t.Comps == 1:
		return scalar
	case t.Matrix:
		return matrix
	}
	return splitOff
}

func compact(l *link) bool {
	slots := l.pack()
	if l.fragment == nil || len(slots) == 0 || len(slots) > ir.SlotCount-ir.SlotVar0 {
		return false
	}
	if l.wholeVectors {
		l.unpackAtTop(slots)
	}
	l.repackLoads(slots)
	l.repackStores(slots)
	names := make([]string, len(slots))
	for i, slot := range slots {
		names[i] = l.nameOf(slot)
	}
	redeclare(l.vertex, ir.ModeOut, slots, names)
	redeclare(l.fragment, ir.ModeIn, slots, names)
	return true
}

// repackLoads reads whole slots, which cse then shares.
func (l *link) repackLoads(slots []packedSlot) {
	var to [placeCount]place
	for i, slot := range slots {
		for c, p := range slot.places {
			to[p] = firstGeneric + place(i*ir.MaxComps+c)
		}
	}
	for _, load := range l.loads {
		if placeOf(l.fragment, load) < firstGeneric {
			continue
		}
		whole, wholeAt := ir.None, place(0)
		l.regather(load, func(b *ir.Builder, p place) ir.Src {
			if first := to[p] - place(to[p].component()); first != wholeAt {
				slot := slots[first.slot()-ir.SlotVar0]
				whole = emitLoad(b, load, slot.class.interp == ir.InterpFlat, first, len(slot.places))
				wholeAt = first
			}
			return ir.Chan(whole, int(to[p].component()))
		})
	}
}

func (l *link) repackStores(slots []packedSlot) {
	s := l.vertex
	b := s.AtEnd(ir.Main)
	for _, store := range l.stores {
		if placeOf(s, store) >= firstGeneric {
			s.Remove(store)
		}
	}
	for i, slot := range slots {
		channels := make([]ir.Src, len(slot.places))
		mask := int32(0)
		for c, p := range slot.places {
			channels[c] = l.written[p]
			if channels[c].Value == ir.None {
				channels[c].Value = b.Undef(32, 1)
			} else {
				mask |= 1 << c
			}
		}
		if mask != 0 {
			store := s.At(b.Intrinsic(ir.OpStoreOutput, 0, 0, b.Vec(channels...)))
			store.Set(ir.Base, ir.SlotVar0+int32(i))
			store.Set(ir.WriteMask, mask)
		}
	}
}

// nameOf joins the names of the variables that share a slot.
func (l *link) nameOf(slot packedSlot) string {
	var names []string
	for _, p := range slot.places {
		if variable := l.declared[p]; variable != nil {
			names = append(names, variable.Name)
		}
	}
	return cmp.Or(strings.Join(slices.Compact(names), "_"), "unread")
}

// redeclare replaces the user's varyings with a variable for each slot.
func redeclare(s *ir.Shader, mode ir.Mode, slots []packedSlot, names []string) {
	for id := range s.Vars {
		if variable := &s.Vars[id]; variable.Mode == mode && variable.Location >= ir.SlotVar0 {
			variable.Mode = ir.ModeRemoved
		}
	}
	for i, slot := range slots {
		s.AddVar(ir.Variable{
			Name:     names[i],
			Mode:     mode,
			Type:     s.VectorType(ir.Float32, len(slot.places)),
			Location: ir.SlotVar0 + int32(i),
			Interp:   slot.class.interp,
			Centroid: slot.class.centroid,
			Sample:   slot.class.sample,
			Mediump:  slot.class.mediump,
		})
	}
}
