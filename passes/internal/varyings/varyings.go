// Package varyings holds the passes over what each stage hands to the next.
// They work component by component, after lower_io.
package varyings

import (
	"cmp"
	"iter"
	"slices"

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

// reachedBy walks the places that one component of a load or a store may be: several if it has an offset.
func reachedBy(s *ir.Shader, v ir.Value, c int) iter.Seq[place] {
	return func(yield func(place) bool) {
		first, end := s.SlotsReached(v)
		for slot := range end - first {
			if !yield(placeOf(s, v) + place(slot*ir.MaxComps) + place(c)) {
				return
			}
		}
	}
}

// link is the two sides of one interface: the slots of each vertex, or those of a patch.
type link struct {
	producer, consumer *ir.Shader // the second is nil if there is none
	ofPatch            bool
	wholeVectors       bool // Options.VectorVertex

	stores, reloads []ir.Value // in the producer
	loads           []ir.Value // in the consumer
	// storesOnce says that each component is stored at most once, after all control flow.
	storesOnce bool
	written    [placeCount]ir.Src // the last value stored; a zero Src where there is none
	read       [placeCount]bool
	// pinned is the places of the variables that linking does not take apart.
	pinned             [placeCount]bool
	declared, produced [placeCount]*ir.Variable // by the consumer, and by the producer
}

// The stages that have a previous one, and those that have outputs for the next.
var (
	consumers = []ir.Stage{ir.TessControl, ir.TessEval, ir.Geometry, ir.Fragment}
	producers = []ir.Stage{ir.Vertex, ir.TessControl, ir.TessEval, ir.Geometry, ir.Mesh}
)

// linked declares a pass over each interface that a program may change, from the last to the first.
func linked(name, help string, run func(*link) bool, changes ...ir.Stage) *pass.Pass {
	p := pass.Optional(name, help, func(c *pass.Context) (changed bool) {
		for _, producer := range slices.Backward(c.Program.Shaders) {
			changed = runOnInterface(c, producer, false, run) || changed
			if producer.Stage == ir.TessControl {
				changed = runOnInterface(c, producer, true, run) || changed
			}
		}
		return changed
	})
	p.Linked = changes
	return p
}

// isLinked reports whether linking may change what a stage hands to the next. That is nil if there is none.
func isLinked(producer, consumer *ir.Shader) bool {
	return slices.Contains(producers, producer.Stage) && !producer.Separate && (consumer == nil || !consumer.Separate)
}

func runOnInterface(c *pass.Context, producer *ir.Shader, ofPatch bool, run func(*link) bool) bool {
	consumer := c.Program.Next(producer)
	if !isLinked(producer, consumer) {
		return false
	}
	l := pass.Scratch[link](c)
	defer func() { *l = link{stores: l.stores[:0], loads: l.loads[:0]} }()
	l.producer, l.consumer = producer, consumer
	l.ofPatch = ofPatch
	l.wholeVectors = c.Options.VectorVertex
	l.findStores()
	if !l.findLoads() {
		return false
	}
	l.pinVariables()
	return run(l)
}

// feedsPixels reports whether the varyings are interpolated.
func (l *link) feedsPixels() bool { return l.consumer != nil && l.consumer.Stage == ir.Fragment }

// reaches reports whether an instruction loads or stores a slot of this interface.
func (l *link) reaches(s *ir.Shader, v ir.Value, mode ir.Mode) bool {
	return s.Op(v).SlotMode() == mode && s.ReachesPatch(v) == l.ofPatch
}

func (l *link) findStores() {
	s := l.producer
	l.declare(s, ir.ModeOut, &l.produced)
	l.storesOnce = s.Stage == ir.Vertex || s.Stage == ir.TessEval
	for v := range s.All() {
		switch op := s.Op(v); {
		case op.Class() == ir.ClassMarker && op != ir.OpEndFunc && len(l.stores) > 0:
			l.storesOnce = false
		case !l.reaches(s, v, ir.ModeOut):
		case op.Is(ir.HasResult):
			l.reloads = append(l.reloads, v)
			l.noteLoad(s, v)
		default:
			l.stores = append(l.stores, v)
			l.noteStore(v)
		}
	}
}

func (l *link) noteStore(store ir.Value) {
	s := l.producer
	for c := range s.Comps(s.Arg(store, 0)) {
		if s.At(store).Get(ir.WriteMask)>>c&1 == 0 {
			continue
		}
		for p := range reachedBy(s, store, c) {
			l.storesOnce = l.storesOnce && !l.isWritten(p)
			l.written[p] = s.Chase(ir.Chan(s.Arg(store, 0), c))
			l.pinned[p] = l.pinned[p] || s.SlotOffset(store) != ir.None
		}
	}
}

func (l *link) isWritten(p place) bool { return l.written[p].Value != ir.None }

func (l *link) noteLoad(s *ir.Shader, load ir.Value) {
	for c := range readBy(s, load) {
		for p := range reachedBy(s, load, c) {
			l.read[p] = true
			l.pinned[p] = l.pinned[p] || s.SlotOffset(load) != ir.None
		}
	}
}

// findLoads reports whether the inputs are declared, and in the form that lower_io gives them.
func (l *link) findLoads() bool {
	s := l.consumer
	if s == nil {
		return true
	}
	l.declare(s, ir.ModeIn, &l.declared)
	for v := range s.All() {
		if !l.reaches(s, v, ir.ModeIn) {
			continue
		}
		l.loads = append(l.loads, v)
		l.noteLoad(s, v)
		for _, p := range readBy(s, v) {
			if s.Op(v) == ir.OpLoadFsInputInterpDeltas || l.declared[p] == nil {
				return false
			}
		}
	}
	return true
}

func (l *link) declare(s *ir.Shader, mode ir.Mode, variables *[placeCount]*ir.Variable) {
	for variable := range l.variables(s, mode) {
		for p := range placesOf(s, variable) {
			variables[p] = variable
		}
	}
}

// variables walks the declarations of one side.
func (l *link) variables(s *ir.Shader, mode ir.Mode) iter.Seq[*ir.Variable] {
	return func(yield func(*ir.Variable) bool) {
		for id := range s.Vars {
			if variable := &s.Vars[id]; variable.Mode == mode && variable.Patch == l.ofPatch && !yield(variable) {
				return
			}
		}
	}
}

func firstPlaceOf(variable *ir.Variable) place {
	return place(variable.Location*ir.MaxComps + variable.Component)
}

// placesOf walks the components that a variable may cover.
func placesOf(s *ir.Shader, variable *ir.Variable) iter.Seq[place] {
	inner := s.Type(s.Innermost(variable.Type))
	comps := inner.Comps * inner.Scalar.Words()
	if inner.Shape != ir.ShapeVector || variable.Compact {
		comps = ir.MaxComps
	}
	return func(yield func(place) bool) {
		for slot := variable.Location; slot < min(variable.Location+s.SlotsOf(variable), ir.SlotCount); slot++ {
			for c := variable.Component; c < min(variable.Component+comps, ir.MaxComps); c++ {
				if !yield(place(slot*ir.MaxComps + c)) {
					return
				}
			}
		}
	}
}

// readBy walks the components of a load that something reads, each with its place.
func readBy(s *ir.Shader, load ir.Value) iter.Seq2[int, place] {
	return func(yield func(int, place) bool) {
		first, mask := placeOf(s, load), s.ReadMask(load)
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
	setPlace(s, load, first)
	return load
}

func setPlace(s *ir.Shader, v ir.Value, first place) {
	s.At(v).Set(ir.Base, first.slot())
	s.At(v).Set(ir.Component, first.component())
}

// regather replaces a load with a vector whose components come from elsewhere.
// One that nothing reads repeats another.
func regather(s *ir.Shader, load ir.Value, fetch func(b *ir.Builder, from place) ir.Src) {
	b := s.Before(load)
	var room [ir.MaxComps]ir.Src
	channels := room[:s.Comps(load)]
	filler := ir.Src{}
	for c, from := range readBy(s, load) {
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
