package selection

import (
	"cmp"
	"math/bits"
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// A vertex has an entry of its own in the URB: a header, the position, and then the rest.

const slotsPerWrite = 2

// layOutEntry orders locations as the fixed-function units expect them. [Mesa]
func (s *Shader) layOutEntry(locations ir.SlotSet) eu.VertexEntry {
	slots := []int32{eu.SlotHeader, ir.SlotPosition}
	add := func(location int32, reserve bool) {
		switch {
		case slices.Contains(slots, location) || slices.Contains(eu.HeaderLocations, location):
		case locations.Has(location):
			slots = append(slots, location)
		case reserve:
			slots = append(slots, eu.SlotUnused)
		}
	}
	add(ir.SlotClipDist0, s.ir.Separate)
	add(ir.SlotClipDist0+1, s.ir.Separate)
	if len(slots)%2 != 0 {
		slots = append(slots, eu.SlotUnused)
	}
	for _, color := range []int32{ir.SlotColor0, ir.SlotBackColor0, ir.SlotColor1, ir.SlotBackColor1} {
		if s.Release.Selection.Payload.PairedColors {
			add(color, false)
		}
	}
	headerEnd := len(slots)
	// A separate shader's varyings are where its unknown neighbour will look.
	for location := range int32(ir.SlotCount) {
		add(location, s.ir.Separate && location >= ir.SlotVar0)
	}
	for len(slots) > headerEnd && slots[len(slots)-1] == eu.SlotUnused {
		slots = slots[:len(slots)-1]
	}
	return slots
}

// layOutOutputs gives each output its slot. One that only the next stage has keeps its room, and is not written.
func (s *selector) layOutOutputs() {
	room := s.uses.entries.Outputs
	slots := s.layOutEntry(room)
	for i, location := range slots {
		if location >= 0 && !s.uses.stored.Has(location) {
			slots[i] = eu.SlotUnused
		}
	}
	if !slices.ContainsFunc(eu.HeaderLocations, room.Has) {
		slots[0] = eu.SlotUnused
	}
	s.program.Outputs = slots
}

// slotValues appends the four values of a slot, or nothing if the shader leaves it alone.
func (s *selector) slotValues(values []eu.Reg, location int32) []eu.Reg {
	switch {
	case location >= 0:
		for c := range eu.SlotDwords {
			values = append(values, s.b.Nth(s.output(location), c))
		}
	case location == eu.SlotHeader:
		zero := s.b.Value(eu.Mov, eu.UD, eu.ImmUD(0))
		for _, part := range eu.HeaderLocations {
			switch {
			case s.uses.stored.Has(part):
				values = append(values, s.output(part))
			case part == ir.SlotShadingRate && s.Hardware.Threads.ShadingRate:
				values = append(values, s.b.Value(eu.Mov, eu.UD, eu.ImmUD(eu.RateInHeader(0))))
			default:
				values = append(values, zero)
			}
		}
	}
	return values
}

// writeVertex sends the written slots to the URB, two adjacent ones at a time. It reports whether there are any.
func (s *selector) writeVertex(start urbPlace) (wrote bool) {
	if s.deferred != nil {
		s.writeDeferred(start)
		return true
	}
	slots := s.program.Outputs
	values := make([]eu.Reg, 0, slotsPerWrite*eu.SlotDwords)
	for i := 0; i < len(slots); i++ {
		at := start
		at.slot += i
		values = s.slotValues(values[:0], slots[i])
		if len(values) == 0 {
			continue
		}
		i++
		if i < len(slots) {
			values = s.slotValues(values, slots[i])
		}
		at.write(s.b, unmasked, values...)
		wrote = true
	}
	return wrote
}

func (s *selector) outputHandles() eu.Reg {
	return cmp.Or(s.geometry.handles, s.program.Field(eu.URBHandles, 0, 0, eu.UD))
}

// endVertex writes the one vertex that a thread's channel makes, and ends the thread.
func (s *selector) endVertex() {
	at := urbPlace{handles: s.outputHandles()}
	switch wrote := s.writeVertex(at); {
	case !wrote:
		// The thread ends with a write, even if it has nothing to say.
		at.slot = 1
		at.write(s.b, unmasked, s.b.Temp(eu.F))
	case s.ir.Stage == ir.TessEval && s.Hardware.Errata.WholeLastDomainWrite:
		s.writeInAllChannels()
	}
	s.endWithLastWrite()
}

// inputPlace returns the slot of an input vertex's entry that a load reads, and the first dword there.
func (s *selector) inputPlace(v ir.Value) (slot, dword int) {
	in := s.ir.At(v)
	if part := slices.Index(eu.HeaderLocations, in.Get(ir.Base)); part >= 0 {
		return 0, part
	}
	return slices.Index(s.program.Entries.Vertex, in.Get(ir.Base)), int(in.Get(ir.Component))
}

// constantVertex returns the vertex of an access, if it is known. One outside any patch reads some other.
func (s *Shader) constantVertex(v ir.Value) (int, bool) {
	vertex, isKnown := s.constantIn(s.ir.ArrayIndex(v), 0)
	return int(vertex % ir.MaxPatchVertices), isKnown
}

func (s *selector) inputHandles() eu.Reg { return s.program.Field(eu.InputHandles, 0, 0, eu.UD) }

// handleInRow returns the handle of a load's vertex where all channels share their vertices, which have a dword each.
func (s *selector) handleInRow(v ir.Value, vertices int) eu.Reg {
	handle := s.b.Temp(eu.UD)
	if vertex, isKnown := s.constantVertex(v); isKnown {
		s.b.Mov(handle, s.inputHandles().Component(vertex))
		return handle
	}
	offsets := timesPowerOfTwo(s.b, s.whole(s.ir.ArrayIndex(v), ir.Uint), eu.DwordSize)
	size := s.program.RegsFor(vertices*eu.DwordSize) * s.program.RegSize()
	s.b.Emit(eu.MovIndirect, handle, s.inputHandles(), offsets, eu.ImmUD(uint32(size)))
	return handle
}

// handleInColumn does the same where each channel has vertices of its own, which have a register each.
func (s *selector) handleInColumn(v ir.Value, vertices int) eu.Reg {
	if vertex, isKnown := s.constantVertex(v); isKnown {
		return s.program.PlusRegs(s.inputHandles(), vertex)
	}
	if s.vertexHandles == nil {
		return s.pickFromColumn(v, vertices)
	}
	known := s.vertexHandles[s.ir.ArrayIndex(v)]
	handle := s.reuse(&known, func() eu.Reg { return s.pickFromColumn(v, vertices) })
	s.vertexHandles[s.ir.ArrayIndex(v)] = known
	return handle
}

func (s *selector) pickFromColumn(v ir.Value, vertices int) eu.Reg {
	handle := s.b.Temp(eu.UD)
	column := timesPowerOfTwo(s.b, s.laneNumbers(), eu.DwordSize)
	row := timesPowerOfTwo(s.b, s.whole(s.ir.ArrayIndex(v), ir.Uint), s.program.RegSize())
	offsets := s.b.Value(eu.Add, eu.UD, row, column)
	size := vertices * s.program.RegSize()
	s.b.Emit(eu.MovIndirect, handle, s.inputHandles(), offsets, eu.ImmUD(uint32(size)))
	return handle
}

func timesPowerOfTwo(b eu.Builder, r eu.Reg, factor int) eu.Reg {
	return b.Value(eu.Shl, eu.UD, r, eu.ImmUD(uint32(bits.TrailingZeros(uint(factor)))))
}
