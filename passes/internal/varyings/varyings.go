// Package varyings holds the passes over what the vertex stage hands to the
// fragment stage. They work component by component, after lower_io.
package varyings

import (
	"cmp"
	"iter"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// place numbers the components of all slots.
type place int32

const (
	firstGeneric place = ir.SlotVar0 * ir.MaxComps
	placeCount   place = ir.SlotCount * ir.MaxComps
)

func (p place) slot() int32      { return int32(p) / ir.MaxComps }
func (p place) component() int32 { return int32(p) % ir.MaxComps }

// placeOf returns the first component that a load or a store covers.
func placeOf(s *ir.Shader, v ir.Value) place {
	return place(s.At(v).Get(ir.Base)*ir.MaxComps + s.At(v).Get(ir.Component))
}

// link is the two sides of the interface.
type link struct {
	vertex, fragment *ir.Shader // the second is nil if there is none
	stores, loads    []ir.Value
	written          [placeCount]ir.Src // a zero Src where nothing is
	read             [placeCount]bool
	declared         [placeCount]*ir.Variable // by the fragment stage
	wholeVectors     bool                     // Options.VectorVertex
	mediumpOutput    [ir.SlotCount]bool
}

// linked declares a pass over the interface, for the programs that may change theirs.
func linked(name, help string, run func(*link) bool, changes ...ir.Stage) *pass.Pass {
	p := pass.Optional(name, help, func(c *pass.Context) bool {
		l := pass.Scratch[link](c)
		defer func() { *l = link{stores: l.stores[:0], loads: l.loads[:0]} }()
		l.vertex, l.fragment = c.Program.Stage(ir.Vertex), c.Program.Stage(ir.Fragment)
		l.wholeVectors = c.Options.VectorVertex
		return l.vertex != nil && !l.vertex.Separate && l.findStores() && l.findLoads() && run(l)
	})
	p.Linked = changes
	return p
}

// findStores reports whether each component is stored at most once, after all control flow.
// That is so unless the program came as IR text.
func (l *link) findStores() bool {
	s := l.vertex
	for id := range s.Vars {
		if variable := &s.Vars[id]; variable.Mode == ir.ModeOut && variable.Mediump {
			for slot := variable.Location; slot < min(variable.Location+s.SlotsOf(variable), ir.SlotCount); slot++ {
				l.mediumpOutput[slot] = true
			}
		}
	}
	for v := range s.All() {
		if op := s.Op(v); op.Class() == ir.ClassMarker && op != ir.OpEndFunc && len(l.stores) > 0 {
			return false
		} else if op != ir.OpStoreOutput {
			continue
		}
		l.stores = append(l.stores, v)
		for c := range s.Comps(s.Arg(v, 0)) {
			if s.At(v).Get(ir.WriteMask)>>c&1 == 0 {
				continue
			}
			written := &l.written[placeOf(s, v)+place(c)]
			if written.Value != ir.None {
				return false
			}
			*written = s.Chase(ir.Chan(s.Arg(v, 0), c))
		}
	}
	return true
}

// findLoads reports whether the inputs are declared, and in the form that lower_io gives them.
func (l *link) findLoads() bool {
	s := l.fragment
	if s == nil {
		return true
	}
	for id := range s.Vars {
		if variable := &s.Vars[id]; variable.Mode == ir.ModeIn {
			l.declare(variable)
		}
	}
	for v := range s.All() {
		switch s.Op(v) {
		case ir.OpLoadFsInputInterpDeltas:
			return false
		case ir.OpLoadInput, ir.OpLoadInterpolatedInput:
			l.loads = append(l.loads, v)
			for _, p := range l.readBy(v) {
				l.read[p] = true
				if l.declared[p] == nil {
					return false
				}
			}
		}
	}
	return !s.Separate
}

func (l *link) declare(variable *ir.Variable) {
	s := l.fragment
	comps := s.Type(s.Innermost(variable.Type)).Comps
	if comps == 0 || variable.Compact {
		comps = ir.MaxComps
	}
	for slot := variable.Location; slot < min(variable.Location+s.SlotsOf(variable), ir.SlotCount); slot++ {
		for c := variable.Component; c < min(variable.Component+comps, ir.MaxComps); c++ {
			l.declared[slot*ir.MaxComps+c] = variable
		}
	}
}

// readBy walks the components of a load that something reads, each with its place.
func (l *link) readBy(load ir.Value) iter.Seq2[int, place] {
	return func(yield func(int, place) bool) {
		first, mask := placeOf(l.fragment, load), l.fragment.ReadMask(load)
		for c := range ir.MaxComps {
			if mask>>c&1 != 0 && !yield(c, first+place(c)) {
				return
			}
		}
	}
}

// emitLoad reads components the way that another load does, or flat.
func emitLoad(b *ir.Builder, like ir.Value, flat bool, first place, comps int) ir.Value {
	s := b.S
	var load ir.Value
	if flat {
		load = b.Emit(ir.OpLoadInput, s.Bits(like), comps)
	} else {
		load = b.Emit(s.Op(like), s.Bits(like), comps, s.Srcs(like)...)
	}
	s.At(load).Set(ir.Base, first.slot())
	s.At(load).Set(ir.Component, first.component())
	return load
}

// regather replaces a load with a vector whose components come from elsewhere.
// One that nothing reads repeats another.
func (l *link) regather(load ir.Value, fetch func(b *ir.Builder, from place) ir.Src) {
	s := l.fragment
	b := s.Before(load)
	var room [ir.MaxComps]ir.Src
	channels := room[:s.Comps(load)]
	filler := ir.Src{}
	for c, from := range l.readBy(load) {
		channels[c] = fetch(&b, from)
		filler = channels[c]
	}
	if filler.Value == ir.None {
		s.Remove(load)
		return
	}
	for c := range channels {
		channels[c] = cmp.Or(channels[c], filler)
	}
	s.Rewrite(load, ir.VecOp(len(channels)), channels...)
}
