package ir

import (
	"iter"
	"math/bits"
)

// Once they are lowered, inputs and outputs are reached by slot. A slot belongs to a vertex, to a
// primitive of a mesh, or to a patch. A patch's slots are numbered apart from the others.
//
//	@load_per_vertex_input (%vertex, %offset) (base=32, component=1, range=3)
//
// reads from component 1 of slot 32 + %offset, in an array of 3 slots. Without %offset, it reads slot 32.

// SlotMode returns ModeIn or ModeOut for an op that reads or writes a slot, and otherwise ModeRemoved.
func (op Op) SlotMode() Mode {
	switch op {
	case OpLoadInput, OpLoadInterpolatedInput, OpLoadFsInputInterpDeltas, OpLoadPerVertexInput:
		return ModeIn
	case OpLoadOutput, OpLoadPerVertexOutput, OpLoadPerPrimitiveOutput,
		OpStoreOutput, OpStorePerVertexOutput, OpStorePerPrimitiveOutput:
		return ModeOut
	}
	return ModeRemoved
}

// IsArrayed reports whether the op reads or writes a slot of a vertex or a primitive that a source chooses.
func (op Op) IsArrayed() bool { return op >= OpLoadPerVertexInput && op <= OpStorePerPrimitiveOutput }

// ArrayIndex returns the vertex or the primitive of an access to a slot, or None.
func (s *Shader) ArrayIndex(v Value) Value {
	if op := s.Op(v); op.IsArrayed() {
		return s.Arg(v, len(op.Info().InComps)-1)
	}
	return None
}

// SlotOffset returns the number of slots that an access adds to its Base at run time, or None.
func (s *Shader) SlotOffset(v Value) Value {
	op := s.Op(v)
	if last := len(op.Info().InComps); op.Is(SlotOffset) && len(s.Srcs(v)) > last {
		return s.Arg(v, last)
	}
	return None
}

// SlotsReached returns the first slot that an access may touch, and the one after its last.
func (s *Shader) SlotsReached(v Value) (first, end int32) {
	in := s.At(v)
	return in.Get(Base), in.Get(Base) + max(in.Get(Range), 1)
}

// ReachesPatch reports whether an access to a slot is to one of the patch's own.
func (s *Shader) ReachesPatch(v Value) bool {
	op := s.Op(v)
	if s.Stage == TessControl {
		return op == OpLoadOutput || op == OpStoreOutput
	}
	return s.Stage == TessEval && op == OpLoadInput
}

// ReachesPatchVertex reports whether an access to a slot is to a vertex of the patch that the tessellator takes.
// Those vertices follow one another, so its SlotOffset may lead on to a later one.
func (s *Shader) ReachesPatchVertex(v Value) bool {
	op := s.Op(v)
	if s.Stage == TessControl {
		return op == OpLoadPerVertexOutput || op == OpStorePerVertexOutput
	}
	return s.Stage == TessEval && op == OpLoadPerVertexInput
}

// IsArrayed reports whether a variable is an array with an element for each vertex or primitive.
func (s *Shader) IsArrayed(v *Variable) bool {
	if v.Mode == ModeIn {
		return !v.Patch && (s.Stage.HasTessellation() || s.Stage == Geometry)
	}
	return v.Mode == ModeOut && !v.Patch && s.Stage.SharesOutputs()
}

// SlotType returns the type of what an input or an output holds for one vertex, primitive or patch.
func (s *Shader) SlotType(v *Variable) TypeID {
	if s.IsArrayed(v) {
		return s.Type(v.Type).Elem
	}
	return v.Type
}

// SlotSet is a set of slots.
type SlotSet [2]uint64

// Add puts the slots from first up to end in the set.
func (set *SlotSet) Add(first, end int32) {
	for slot := max(first, 0); slot < min(end, SlotCount); slot++ {
		set[slot/64] |= 1 << (slot % 64)
	}
}

// Has reports whether a slot is in the set.
func (set SlotSet) Has(slot int32) bool { return set[slot/64]>>(slot%64)&1 != 0 }

// Union returns the slots that are in either set.
func (set SlotSet) Union(other SlotSet) SlotSet { return SlotSet{set[0] | other[0], set[1] | other[1]} }

// Len returns the number of slots in the set.
func (set SlotSet) Len() int32 { return int32(bits.OnesCount64(set[0]) + bits.OnesCount64(set[1])) }

// All walks the slots in rising order.
func (set SlotSet) All() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for slot := range int32(SlotCount) {
			if set.Has(slot) && !yield(slot) {
				return
			}
		}
	}
}

// Entries is the slots that have room in what a stage reads and in what it writes.
type Entries struct {
	Inputs, Outputs SlotSet // of each vertex; a mesh's Outputs have those of each primitive too
	Patch           SlotSet // of a control shader's outputs, or an evaluation shader's inputs
}

// PatchVertex returns the slots of each vertex in the patch that the tessellator takes.
func (e Entries) PatchVertex(stage Stage) SlotSet {
	if stage == TessControl {
		return e.Outputs
	}
	return e.Inputs
}

// Entries returns the slots that are Reserved, with those that the lowered code reaches.
func (s *Shader) Entries() Entries {
	entries := s.Reserved
	for v := range s.All() {
		switch mode := s.Op(v).SlotMode(); {
		case s.ReachesPatch(v):
			entries.Patch.Add(s.SlotsReached(v))
		case mode == ModeIn:
			entries.Inputs.Add(s.SlotsReached(v))
		case mode == ModeOut:
			entries.Outputs.Add(s.SlotsReached(v))
		}
	}
	return entries
}

// reservedWord starts a line of the text form that lists one of the Reserved sets.
const reservedWord = "reserved"

var entryNames = []string{"inputs", "outputs", "patch"}

func (e *Entries) sets() []*SlotSet { return []*SlotSet{&e.Inputs, &e.Outputs, &e.Patch} }

func (p *printer) reserved() {
	for i, set := range p.s.Reserved.sets() {
		if set.Len() == 0 {
			continue
		}
		text := reservedWord + " " + entryNames[i]
		for slot := range set.All() {
			text += " " + indexFormats[Base].write(slot)
		}
		p.declare("%s", text)
	}
}

func (p *parser) reserved() {
	set := p.s.Reserved.sets()[p.oneOf("what is reserved", entryNames)]
	for _, slot := range p.words() {
		if slot >= SlotCount {
			p.failf("there is no slot %d", slot)
			return
		}
		set.Add(int32(slot), int32(slot)+1)
	}
}
