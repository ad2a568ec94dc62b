package cleanup

import (
	"math/bits"
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A vector that only ALU instructions read can lose the components that none of them does.
// A load keeps its start, and so loses only its last ones. A phi keeps just those that are read.
//
//	32x4 %1 = load_input; use %1.y   =>  32x2 %1 = load_input; use %1.y

// ShrinkVectors narrows loads and phis.
var ShrinkVectors = pass.Optional("shrink_vectors",
	"Drops the components of a load or a phi that nothing reads.", shrinkVectors)

var narrowableLoads = []ir.Op{
	ir.OpLoadInput, ir.OpLoadInterpolatedInput, ir.OpLoadPerVertexInput, ir.OpLoadPushDataIntel,
	ir.OpLoadUbo, ir.OpLoadSsbo, ir.OpLoadShared, ir.OpLoadGlobal, ir.OpLoadConstant,
}

func shrinkVectors(c *pass.Context) (changed bool) {
	s := c.S
	for v := range s.Backward() {
		if s.Comps(v) <= 1 || s.Unused(v) {
			continue
		}
		switch in := s.At(v); {
		case in.Op == ir.OpPhi:
			changed = shrinkPhi(s, v) || changed
		case slices.Contains(narrowableLoads, in.Op) && in.Get(ir.UniformBlock) == 0:
			needed := bits.Len16(s.ReadMask(v))
			if needed < s.Comps(v) && ir.IsWidth(needed) && in.Get(ir.Access)&ir.AccessVolatile == 0 {
				in.Comps = uint8(needed)
				changed = true
			}
		}
	}
	return changed
}

func shrinkPhi(s *ir.Shader, phi ir.Value) bool {
	mask := s.ReadMask(phi)
	kept := bits.OnesCount16(mask)
	if kept == s.Comps(phi) || s.Comps(phi) > ir.MaxComps {
		return false
	}
	var gather, scatter ir.Swizzle
	for channel, left := 0, mask; left != 0; channel, left = channel+1, left&(left-1) {
		comp := bits.TrailingZeros16(left)
		gather = gather.With(channel, comp)
		scatter = scatter.With(comp, channel)
	}
	for use := range s.Uses(phi) {
		s.UseSrc(use).Swizzle = scatter.Then(s.UseSrc(use).Swizzle)
	}
	srcs := slices.Clone(s.Srcs(phi))
	for i, src := range srcs {
		b := s.After(src.Value)
		srcs[i].Value = b.Swizzled(ir.OpMov, kept, ir.Src{Value: src.Value, Swizzle: gather})
	}
	b := s.Before(phi)
	s.Replace(phi, b.Emit(ir.OpPhi, s.Bits(phi), kept, srcs...))
	return true
}
