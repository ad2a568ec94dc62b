package selection

import (
	"cmp"
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// One message reaches two slots. So the accesses of a block that have the same vertex and the same offset share
// messages, from the lowest slot up. A read comes at the first of its loads, and a write at the last of its stores.
//
//	load slot 3; load slot 1; load slot 2   =>  read slot 3; read slots 1 and 2

// urbGroup is the accesses that share a message.
type urbGroup struct {
	slot, slots int
	accesses    int
	last        ir.Value
	response    eu.Reg // once it is read

	values [slotsPerWrite * eu.SlotDwords]eu.Reg // to be written
	mask   uint32
}

// urbKey is what accesses must have in common.
type urbKey struct {
	// stretch numbers the part of the program in which an access may move.
	stretch int
	// vertex is that of an input: a value, or the complement of a constant.
	vertex, offset ir.Value
}

type urbAccess struct {
	urbKey
	slot  int
	value ir.Value
}

// groupAccesses gives each access that needs a message its group.
func (s *selector) groupAccesses() {
	if !s.Release.Selection.Messages.MergedSlots || s.ir.Stage <= ir.Vertex || s.ir.Stage > ir.Geometry {
		return
	}
	accesses := s.listAccesses()
	slices.SortStableFunc(accesses, func(a, b urbAccess) int {
		return cmp.Or(a.stretch-b.stretch, int(a.vertex-b.vertex), int(a.offset-b.offset), a.slot-b.slot)
	})
	s.urbGroups = make(map[ir.Value]*urbGroup, len(accesses))
	s.vertexHandles = map[ir.Value]reusable{}
	var group *urbGroup
	for i, a := range accesses {
		if i == 0 || a.urbKey != accesses[i-1].urbKey || a.slot >= group.slot+slotsPerWrite {
			group = &urbGroup{slot: a.slot, last: a.value}
		}
		group.accesses++
		group.slots = a.slot + 1 - group.slot
		if s.cfg.Position[a.value] > s.cfg.Position[group.last] {
			group.last = a.value
		}
		s.urbGroups[a.value] = group
	}
}

// listAccesses finds their stretches. That of an input is its block. That of an output ends at any other kind of
// access to the outputs, which may be to the same place.
func (s *selector) listAccesses() (accesses []urbAccess) {
	inputs, outputs := 0, 1 // even and odd, so that they never meet
	var previous ir.Value
	for v := range s.ir.All() {
		switch op := s.ir.Op(v); {
		case op.Class() == ir.ClassMarker:
			inputs += 2
			previous = ir.None
		case op == ir.OpControlBarrier, op == ir.OpMemoryBarrier:
			previous = ir.None
		case op.SlotMode() == ir.ModeIn:
			accesses = s.appendInput(accesses, v, inputs)
		case op.SlotMode() == ir.ModeOut && s.ir.Stage == ir.TessControl:
			if !s.mayShareMessage(previous, v) {
				outputs += 2
			}
			previous = v
			if place := s.locateInPatch(v); len(place.dwords) > 0 {
				key := urbKey{stretch: outputs, offset: s.ir.SlotOffset(v)}
				accesses = append(accesses, urbAccess{key, place.slot, v})
			}
		}
	}
	return accesses
}

func (s *selector) mayShareMessage(previous, v ir.Value) bool {
	isAlike := previous != ir.None && s.ir.Op(previous).Is(ir.HasResult) == s.ir.Op(v).Is(ir.HasResult)
	return isAlike && s.ir.SlotOffset(previous) == s.ir.SlotOffset(v)
}

func (s *selector) appendInput(accesses []urbAccess, v ir.Value, stretch int) []urbAccess {
	a := urbAccess{urbKey: urbKey{stretch: stretch, offset: s.ir.SlotOffset(v)}, value: v}
	if s.ir.Stage == ir.TessEval {
		place := s.locateInPatch(v)
		if s.isPushed(v, place) || len(place.dwords) == 0 {
			return accesses
		}
		a.slot = place.slot
		return append(accesses, a)
	}
	if s.ir.Stage == ir.Geometry && s.isPushedVertexInput(v) {
		return accesses
	}
	a.slot, _ = s.inputPlace(v)
	a.vertex = s.ir.ArrayIndex(v)
	if vertex, isKnown := s.constantVertex(v); isKnown {
		a.vertex = ^ir.Value(vertex)
	}
	return append(accesses, a)
}

// readShared returns the dwords of a load's slot, within what its group reads.
func (s *selector) readShared(group *urbGroup, at urbPlace) eu.Reg {
	first := (at.slot - group.slot) * eu.SlotDwords
	if group.response.File == eu.None {
		at.slot = group.slot
		group.response = s.b.Vector(eu.F, group.slots*eu.SlotDwords)
		at.read(s.b, group.response, group.slots*eu.SlotDwords)
	}
	return s.b.Nth(group.response, first)
}

// writeShared adds a store's values to those of its group, and at the last store writes them all.
func (s *selector) writeShared(group *urbGroup, at urbPlace, data *slotData) {
	first := (at.slot - group.slot) * eu.SlotDwords
	for dword, value := range data.values {
		if value.File != eu.None {
			group.values[first+dword] = value.As(eu.UD)
		}
	}
	group.mask |= data.mask << first
	if s.current != group.last || group.mask == 0 {
		return
	}
	at.slot = group.slot
	values := group.values[:group.slots*eu.SlotDwords]
	mask := channelMask(group.mask)
	switch {
	case group.mask == 1<<len(values)-1:
		mask = unmasked
	case s.Hardware.HasOnlyLSC():
		for slot := range group.slots {
			at.dword = slot * eu.SlotDwords
			at.writeRuns(s.b, group.mask>>at.dword&wholeSlot, values[at.dword:])
		}
		return
	}
	at.writeVector(s.b, mask, s.gatherSlots(values).As(eu.D), len(values))
}
