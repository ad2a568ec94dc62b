package memory

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Each load of an input takes its slot from x up to the last component that the stage reads, so that cse
// leaves one for the slot. The stores to a slot are joined as combine_stores joins them.
//
//	%1 = load y; %2 = load z   =>  %1 = (load xyz).y; %2 = (load xyz).z

// VectorizeIO undoes what linking has split.
var VectorizeIO = pass.Optional("vectorize_io", "Reads and writes inputs and outputs by whole slots.", vectorizeIO)

func vectorizeIO(c *pass.Context) bool {
	changed := widenLoads(c.S)
	return joinStores(c.S) || changed
}

func widenLoads(s *ir.Shader) (changed bool) {
	var widths, patchWidths [ir.SlotCount]int
	widthOf := func(load ir.Value) *int {
		if s.ReachesPatch(load) {
			return &patchWidths[s.At(load).Get(ir.Base)]
		}
		return &widths[s.At(load).Get(ir.Base)]
	}
	for v := range s.All() {
		if isWidened(s, v) {
			*widthOf(v) = max(*widthOf(v), int(s.At(v).Get(ir.Component))+s.Comps(v))
		}
	}
	for v := range s.All() {
		if !isWidened(s, v) {
			continue
		}
		width := *widthOf(v)
		if s.Stage == ir.Vertex || s.At(v).Get(ir.Base) == ir.SlotPosition {
			width = ir.MaxComps
		}
		if s.Comps(v) < width {
			b := s.Before(v)
			whole := b.Duplicate(v)
			s.At(whole).Comps = uint8(width)
			s.At(whole).Set(ir.Component, 0)
			s.Rewrite(v, ir.OpMov, ir.Src{Value: whole, Swizzle: ir.SwizzleFrom(int(s.At(v).Get(ir.Component)))})
			changed = true
		}
	}
	return changed
}

// isWidened leaves out the distances and the levels, which are arrays of scalars.
func isWidened(s *ir.Shader, v ir.Value) bool {
	if op := s.Op(v); op.SlotMode() != ir.ModeIn || op == ir.OpLoadFsInputInterpDeltas || s.Bits(v) != 32 {
		return false
	}
	slot := s.At(v).Get(ir.Base)
	return s.Stage == ir.Vertex || slot < ir.SlotClipDist0 || slot >= ir.SlotVar0
}
