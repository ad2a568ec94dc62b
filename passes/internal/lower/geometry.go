package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// The hardware puts each vertex at a place that the shader works out, so the shader counts them.
//
//	emit_vertex   =>  if count < most { emit_vertex_with_counter count; count++ }

// CountVertices gives a geometry shader's intrinsics the number of vertices so far.
var CountVertices = pass.Lowering("lower_gs_intrinsics",
	"Counts the vertices that a geometry shader emits, and drops those past its most.", countVertices)

func countVertices(c *pass.Context) bool {
	s := c.S
	if s.Stage != ir.Geometry || s.Contains(ir.OpSetVertexAndPrimitiveCount) {
		return false
	}
	counter := s.AddVar(ir.Variable{Name: "vertex_count", Mode: ir.ModeGlobal, Type: s.VectorType(ir.Int32, 1)})
	start := atStart(s, ir.Main)
	start.Store(start.DerefVar(counter), start.Int(0))
	for v := range s.All() {
		op := s.Op(v)
		if op != ir.OpEmitVertex && op != ir.OpEndPrimitive {
			continue
		}
		if s.At(v).Get(ir.Stream) != 0 && !s.Captures { // only transform feedback sees the other streams
			s.Remove(v)
			continue
		}
		b := s.Before(v)
		count := b.Load(b.DerefVar(counter))
		if op == ir.OpEndPrimitive {
			s.Rewrite(v, ir.OpEndPrimitiveWithCounter, ir.Whole(count))
			continue
		}
		b.If(b.ALU(ir.OpILt, count, b.Int(s.VerticesOut)))
		emit := b.Intrinsic(ir.OpEmitVertexWithCounter, 0, 0, count)
		s.At(emit).Set(ir.Stream, s.At(v).Get(ir.Stream))
		b.Store(b.DerefVar(counter), b.ALU(ir.OpIAdd, count, b.Int(1)))
		s.Remove(v)
	}
	end := s.AtEnd(ir.Main)
	end.Intrinsic(ir.OpSetVertexAndPrimitiveCount, 0, 0, end.Load(end.DerefVar(counter)), end.Undef(32, 1))
	return true
}
