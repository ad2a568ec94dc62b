package nir

import (
	"slices"

	"nirlab/internal/ir"
)

// In 22.3 the driver puts the tessellation levels at their dwords of the patch's header, mostly backwards.

const patchHeaderSlots = 2

func (r *reader) hasLevelsReversed(use *intrinsicUse, place slotPlace) bool {
	isOwn := r.s.Stage.HasTessellation() && !use.op.IsArrayed() && isLevel(place.slot)
	return r.isLate && isOwn && r.number(use.named.get("base")) < patchHeaderSlots
}

// reachesLevelOfQuads tells an access to a level that triangles lack.
func reachesLevelOfQuads(st statement) bool {
	_, named := st.sourcesAndIndices()
	location, known := varyingNames.slot(named.get("location"), false)
	if !st.isIntrinsic || !known || !isLevel(location) {
		return false
	}
	reachesFirst := named.get("component") == "0" && (named.get("wrmask") == "" || named.get("wrmask")[0] == 'x')
	if location == ir.SlotTessLevelInner {
		return named.get("base") == "0"
	}
	return named.get("base") == "1" && reachesFirst && st.comps <= 1
}

// reversedLevel returns the level in a dword of the header.
func (r *reader) reversedLevel(op ir.Op, dword int32) (slotPlace, bool) {
	outer, inner := []int32{7, 6, 5}, []int32{4}
	switch r.s.Input {
	case ir.Quads:
		outer, inner = []int32{7, 6, 5, 4}, []int32{3, 2}
	case ir.Isolines:
		outer, inner = []int32{6, 7}, nil
	}
	if level := slices.Index(outer, dword); level >= 0 {
		return slotPlace{op: op, slot: ir.SlotTessLevelOuter, component: int32(level)}, true
	}
	level := slices.Index(inner, dword)
	return slotPlace{op: op, slot: ir.SlotTessLevelInner, component: int32(level)}, level >= 0
}

func (r *reader) loadLevels(use *intrinsicUse) []ir.Src {
	if use.bits != 32 {
		r.failf("a tessellation level has 32 bits")
	}
	first := ir.MaxComps*r.number(use.named.get("base")) + r.number(use.named.get("component"))
	return r.loadWords(use.comps, func(c int32) (slotPlace, bool) { return r.reversedLevel(use.op, first+c) })
}
