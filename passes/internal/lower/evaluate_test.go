package lower

import "nirlab/internal/ir"

// evaluate runs straight code, and returns what it stores. Values other than constants and ALU
// results come from load, and each result passes through adjust, which may be nil.
func evaluate(s *ir.Shader, load func(ir.Value) uint64, adjust func(ir.Op, uint64) uint64) (stored []uint64) {
	values := make([][ir.MaxComps]uint64, s.NumValues())
	for v := range s.All() {
		var args ir.Args
		for i, src := range s.Srcs(v) {
			args[i] = values[src.Value][src.Comp()]
		}
		switch op := s.Op(v); {
		case op == ir.OpConst:
			copy(values[v][:], s.Const(v))
		case op == ir.OpVec3:
			copy(values[v][:], args[:])
		case op == ir.OpStoreOutput:
			value := s.Arg(v, 0)
			stored = append(stored, values[value][:s.Comps(value)]...)
		case op.Class() == ir.ClassALU:
			values[v][0] = op.EvalScalar(s.OperandBits(v), args)
			if adjust != nil {
				values[v][0] = adjust(op, values[v][0])
			}
		case s.Comps(v) > 0:
			values[v][0] = load(v)
		}
	}
	return stored
}

func store(b *ir.Builder, v ir.Value) { b.Intrinsic(ir.OpStoreOutput, 0, 0, v) }
