package selection

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// A control shader is dispatched in one of two modes, as several threads, which are its instances. With 12 vertices:
//
//	single patch   a channel is a vertex of the one patch     2 instances: vertices 0-7 and 8-11
//	multi patch    a channel is a patch                      12 instances: one for each vertex

func (s *Shader) isMultiPatch() bool { return s.Release.Selection.MultiPatch }

func (s *selector) layOutControl() (inputRegs int) {
	s.limitWidth(s.program.DwordsPerReg())
	if s.isMultiPatch() {
		s.addField(eu.URBHandles, 0, 0, 1)
		if s.uses.ops[ir.OpLoadPrimitiveID] {
			s.addField(eu.PrimitiveIDs, 0, 0, 1)
		}
		s.addField(eu.InputHandles, 0, 0, int(s.ir.VerticesIn))
	} else {
		s.addField(eu.InputHandles, 0, 0, s.program.RegsFor(ir.MaxPatchVertices*eu.DwordSize))
	}
	e := s.newEntries()
	e.Vertex = s.layOutEntry(s.uses.entries.Inputs)
	e.Patch = s.layOutPatch()
	if slots := e.Patch.VertexStart(int(s.ir.VerticesOut)); slots > maxEntrySlots {
		s.failEntrySize("a patch's outputs", slots, maxEntrySlots)
	}
	return 0
}

// hasSpareChannels reports whether the last instance has channels that are no vertex.
func (s *selector) hasSpareChannels() bool {
	return !s.isMultiPatch() && int(s.ir.VerticesOut)%s.program.Width != 0
}

func (s *selector) controlPrologue() {
	s.outputVertex = s.findOutputVertex()
	if s.hasSpareChannels() {
		s.b.Cmp(eu.Null(eu.UD), s.outputVertex, eu.ImmUD(uint32(s.ir.VerticesOut)), eu.CondL)
		s.b.Emit(eu.If, eu.Reg{}).Predicate(false)
	}
}

// findOutputVertex returns the invocation of each channel.
func (s *selector) findOutputVertex() eu.Reg {
	b := s.b
	mask := s.Hardware.Patches.InstanceMask
	shift := bits.TrailingZeros32(mask)
	instance := b.Value(eu.And, eu.UD, eu.G0(eu.UD).Component(eu.InstanceDword), eu.ImmUD(mask))
	if s.isMultiPatch() && shift == 0 && s.Release.Selection.Sequences.UnshiftedInstance {
		return instance
	}
	if s.isMultiPatch() {
		return b.Value(eu.Shr, eu.UD, instance, eu.ImmUD(uint32(shift)))
	}
	vertex := b.Temp(eu.UD)
	words := b.Value(eu.Mov, eu.UW, eu.ImmOf(eu.UV, eu.CountToSeven))
	channel := b.Value(eu.Mov, eu.UD, words)
	if s.program.Instances() == 1 {
		return channel
	}
	first := b.Value(eu.Shr, eu.UD, instance, eu.ImmUD(uint32(shift-bits.TrailingZeros(uint(b.ExecSize)))))
	b.Emit(eu.Add, vertex, first, channel)
	return vertex
}

func (s *selector) controlIntrinsic(v ir.Value) bool {
	switch s.ir.Op(v) {
	case ir.OpLoadPerVertexInput:
		s.loadControlInput(v)
	case ir.OpLoadOutput, ir.OpLoadPerVertexOutput:
		s.loadControlOutput(v)
	case ir.OpStoreOutput, ir.OpStorePerVertexOutput:
		s.storeToPatch(v)
	case ir.OpControlBarrier:
		if instances := s.program.Instances(); instances > 1 {
			message.PatchBarrier(s.b, instances)
		}
	case ir.OpLoadInvocationID:
		s.b.Mov(s.dest(v, ir.Uint), s.outputVertex)
	case ir.OpLoadPatchVerticesIn:
		s.patchVerticesIn(v)
	case ir.OpLoadPrimitiveID:
		if s.isMultiPatch() {
			s.b.Mov(s.dest(v, ir.Float), s.program.Field(eu.PrimitiveIDs, 0, 0, eu.F))
		} else {
			s.patchID(v)
		}
	default:
		return false
	}
	return true
}

func (s *selector) loadControlInput(v ir.Value) {
	slot, first := s.inputPlace(v)
	at := s.indexed(urbPlace{slot: slot}, v)
	s.dest(v, ir.Float)
	switch {
	case s.isMultiPatch():
		at.handles = s.handleInColumn(v, int(s.ir.VerticesIn))
	case s.ir.Op(s.ir.ArrayIndex(v)) == ir.OpLoadInvocationID && s.program.Instances() == 1:
		at.handles = s.inputHandles()
	default:
		at.handles = s.handleInRow(v, ir.MaxPatchVertices)
	}
	s.loadSlot(v, at, first)
}

func (s *selector) patchHandles() eu.Reg {
	if s.isMultiPatch() {
		return s.outputHandles()
	}
	return patchHandle()
}

func (s *selector) loadControlOutput(v ir.Value) {
	s.dest(v, ir.Float)
	handles := s.patchHandles()
	if s.ir.SlotOffset(v) == ir.None {
		handles = s.b.Value(eu.Mov, eu.UD, handles)
	}
	s.loadFromPatch(v, handles, s.locateInPatch(v))
}

func (s *selector) storeToPatch(v ir.Value) {
	access := s.locateInPatch(v)
	var data slotData
	s.storedComponents(v, func(c int, value eu.Reg) {
		if s.urbGroups != nil {
			value = s.lastingSource(ir.Chan(s.ir.Arg(v, 0), c))
		}
		if c < len(access.dwords) && value.File != eu.None {
			data.set(access.dwords[c], value)
		}
	})
	at := s.indexed(urbPlace{handles: s.patchHandles(), slot: access.slot}, v)
	if group := s.urbGroups[v]; group != nil {
		s.writeShared(group, at, &data)
		return
	}
	switch data.mask {
	case 0:
	case wholeSlot:
		at.write(s.b, unmasked, data.upToLast()...)
	default:
		at.write(s.b, channelMask(data.mask), data.upToLast()...)
	}
}

// endControl ends the thread with a write. If none of the shader's will do, it clears a dword that holds no level.
func (s *selector) endControl() {
	if s.hasSpareChannels() {
		s.b.Emit(eu.EndIf, eu.Reg{})
	}
	if !s.Hardware.Patches.CacheFlag && s.endWithLastWrite() {
		return
	}
	at := urbPlace{handles: s.patchHandles()}
	zero := eu.ImmUD(0)
	switch inOrder := s.Release.Selection.Payload.LevelsInOrder; {
	case s.Hardware.HasOnlyLSC():
		if inOrder {
			at.dword = eu.PatchHeaderSlots*eu.SlotDwords - 1
		}
		at.writeVector(s.b, unmasked, zero, 1)
	case inOrder:
		const afterInnerLevels = 1 << 2
		at.slot = 1
		at.write(s.b, channelMask(afterInnerLevels), zero, zero, zero)
	default:
		at.writeVector(s.b, channelMask(1), zero, 1)
	}
	s.endWithLastWrite()
}
