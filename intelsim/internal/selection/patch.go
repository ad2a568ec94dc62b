package selection

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// The control shader writes a patch's entry, and the evaluation shader reads it.

func isLevels(location int32) bool {
	return location == ir.SlotTessLevelOuter || location == ir.SlotTessLevelInner
}

func (s *Shader) layOutPatch() eu.PatchEntry {
	entries := &s.uses.entries
	return eu.PatchEntry{
		Own:    slices.DeleteFunc(slices.Collect(entries.Patch.All()), isLevels),
		Vertex: slices.Collect(entries.PatchVertex(s.ir.Stage).All()),
	}
}

// patchAccess is the slot that an access to the patch reaches, and the dword there of each of its components.
// The levels that the domain lacks have none.
type patchAccess struct {
	slot   int
	dwords []int
}

// inOrder is the dwords of the components of an ordinary slot.
var inOrder = []int{0, 1, 2, 3}

func (s *selector) locateInPatch(v ir.Value) patchAccess {
	patch := &s.program.Entries.Patch
	location := s.ir.At(v).Get(ir.Base)
	access := patchAccess{dwords: inOrder}
	switch {
	case s.ir.ReachesPatchVertex(v):
		vertex, isKnown := s.constantVertex(v)
		if !isKnown {
			s.unlowered(v)
		}
		access.slot = patch.VertexStart(vertex) + slices.Index(patch.Vertex, location)
	case isLevels(location):
		access.dwords = nil
		for _, dword := range s.program.LevelDwords(location) {
			access.slot = dword / eu.SlotDwords
			access.dwords = append(access.dwords, dword%eu.SlotDwords)
		}
	default:
		access.slot = patch.OwnSlot(location)
	}
	first := min(int(s.ir.At(v).Get(ir.Component)), len(access.dwords))
	access.dwords = access.dwords[first:]
	return access
}

// loadFromPatch reads with a message what a load reaches.
func (s *selector) loadFromPatch(v ir.Value, handles eu.Reg, access patchAccess) {
	at := s.indexed(urbPlace{handles: handles, slot: access.slot}, v)
	dwords := access.dwords[:min(s.ir.Comps(v), len(access.dwords))]
	if len(dwords) == s.ir.Comps(v) && slices.IsSorted(dwords) {
		s.loadSlot(v, at, dwords[0])
		return
	}
	var response eu.Reg
	if group := s.urbGroups[v]; group != nil {
		response = s.readShared(group, at)
	} else if len(dwords) > 0 {
		n := slices.Max(dwords) + 1
		response = s.b.Vector(eu.F, n)
		at.read(s.b, response, n)
	}
	s.moveFromSlot(v, access, func(dword int) eu.Reg { return s.b.Nth(response, dword) })
}

// moveFromSlot gives a load its components. A level that the domain lacks is undefined.
func (s *selector) moveFromSlot(v ir.Value, access patchAccess, dword func(int) eu.Reg) {
	s.gatherComponents(v, ir.Float, func(c int) eu.Reg {
		if c >= len(access.dwords) {
			return s.b.Temp(eu.F)
		}
		return dword(access.dwords[c])
	})
}

func (s *selector) patchVerticesIn(v ir.Value) {
	s.b.Mov(s.dest(v, ir.Int), eu.ImmD(s.ir.VerticesIn))
}

// patchHandle returns the handle of a thread's one patch, as a scalar.
func patchHandle() eu.Reg { return eu.G0(eu.UD).Component(eu.PatchHandleDword) }

func (s *selector) patchID(v ir.Value) {
	s.b.Mov(s.dest(v, ir.Float), eu.G0(eu.F).Component(eu.PatchIDDword))
}
