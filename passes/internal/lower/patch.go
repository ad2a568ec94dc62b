package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// The passes for the stages that work on patches.
var (
	PatchVertices = pass.Lowering("lower_patch_vertices",
		"Makes gl_PatchVerticesIn a constant where the control shader tells, and otherwise in OpenGL a uniform.",
		lowerPatchVertices)
	ClampVertices = pass.Optional("clamp_per_vertex_loads",
		"Keeps a control shader's reads within its input patch, where each lane has a patch of its own.", clampVertices)
	PatchOffsets = pass.Lowering("remap_patch_urb_offsets",
		"Adds a constant offset to an access's slot, and a dynamic vertex of a patch to its offset.", remapOffsets)
)

func lowerPatchVertices(c *pass.Context) bool {
	s := c.S
	isKnown := s.Stage == ir.TessEval && s.VerticesIn != 0
	if !s.Contains(ir.OpLoadPatchVerticesIn) || s.Vulkan && !isKnown {
		return false
	}
	var uniform ir.VarID
	if !isKnown {
		uniform = stateUniform(s, ir.PatchVerticesUniform, ir.Int32, 1)
	}
	for v := range s.All() {
		switch {
		case s.Op(v) != ir.OpLoadPatchVerticesIn:
		case isKnown:
			s.MakeConst(v, uint64(s.VerticesIn))
		default:
			b := s.Before(v)
			s.Replace(v, b.Load(b.DerefVar(uniform)))
		}
	}
	return true
}

func clampVertices(c *pass.Context) bool {
	s := c.S
	if s.Stage != ir.TessControl || c.Options.OneControlPatch {
		return false
	}
	return rewriteEach(s, func(v ir.Value) bool {
		if s.Op(v) != ir.OpLoadPerVertexInput {
			return false
		}
		b := s.Before(v)
		last := b.ALU(ir.OpIAdd, b.Intrinsic(ir.OpLoadPatchVerticesIn, 32, 1), b.Int(-1))
		s.SetArg(v, 0, b.ALU(ir.OpUMin, s.ArrayIndex(v), last))
		return true
	})
}

// A patch's vertices lie one after another, so choosing one is arithmetic, which the other passes can then share.
// With 5 slots to a vertex:
//
//	load_per_vertex_input (%vertex, %offset)   =>  load_per_vertex_input (0, %offset + %vertex * 5)

func remapOffsets(c *pass.Context) bool {
	s := c.S
	if s.Stage <= ir.Vertex || s.Stage >= ir.Fragment {
		return false
	}
	entries := s.Entries()
	stride := entries.PatchVertex(s.Stage).Len()
	changed := rewriteEach(s, func(v ir.Value) bool {
		isFolded := foldConstantOffset(s, v)
		if !s.ReachesPatchVertex(v) || s.Op(s.ArrayIndex(v)) == ir.OpConst {
			return isFolded
		}
		b := s.Before(v)
		offset := b.ALU(ir.OpIMul, s.ArrayIndex(v), b.Int(stride))
		if within := s.SlotOffset(v); within != ir.None {
			offset = b.ALU(ir.OpIAdd, offset, within)
		}
		vertex := b.Int(0)
		srcs := append([]ir.Src{}, s.Srcs(v)[:len(s.Op(v).Info().InComps)-1]...)
		s.SetSrcs(v, append(srcs, ir.Whole(vertex), ir.Whole(offset))...)
		return true
	})
	if changed {
		s.Reserved = entries // the stride must hold whatever goes later
	}
	return changed
}

// foldConstantOffset leaves an offset that leads out of the access's range, as to another vertex.
func foldConstantOffset(s *ir.Shader, v ir.Value) bool {
	offset, isConstant := s.ConstScalar(s.SlotOffset(v))
	first, end := s.SlotsReached(v)
	if !isConstant || offset >= uint64(end-first) {
		return false
	}
	s.RemoveSrc(v, len(s.Srcs(v))-1)
	s.At(v).Set(ir.Base, first+int32(offset))
	s.At(v).Set(ir.Range, 0)
	return true
}
