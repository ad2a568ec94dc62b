package algebra

import (
	"slices"

	"nirlab/internal/divergence"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A value that is the same in all lanes need not be fetched from another, and combines with itself in known ways.
//
//	shuffle %1, %2  =>  %1        fddx %1  =>  %1 - %1        reduce iadd %1  =>  bit_count (ballot true) * %1

// UniformSubgroup leaves the scans that would have to count, and all that combines floats.
var UniformSubgroup = pass.Optional("uniform_subgroup",
	"Simplifies the derivatives and subgroup operations of values that are the same in all lanes.", simplifyUniform)

// laneOps are those that read a value in other lanes.
var laneOps = func() (ops []ir.Op) {
	for op := range ir.OpCount {
		readsLanes := op.Is(ir.Derivative) && op.Class() == ir.ClassALU || op.Is(ir.AcrossLanes)
		if readsLanes && len(op.Info().InComps) > 0 {
			ops = append(ops, op)
		}
	}
	return ops
}()

func simplifyUniform(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(laneOps...) {
		return false
	}
	lanes := divergence.Find(s, c.CFG(), divergence.FactsOf(&c.Options, s.Stage))
	var uniform []ir.Value
	for v := range s.All() {
		if slices.Contains(laneOps, s.Op(v)) && lanes.IsUniformAt(s.Arg(v, 0), v) {
			uniform = append(uniform, v)
		}
	}
	for _, v := range uniform {
		if result := resultOfUniform(s, v); result != ir.None {
			s.Replace(v, result)
			changed = true
		}
	}
	return changed
}

// resultOfUniform returns None for an op that it leaves.
func resultOfUniform(s *ir.Shader, v ir.Value) ir.Value {
	b, x := s.Before(v), s.Arg(v, 0)
	switch op := s.Op(v); {
	case op.Is(ir.Derivative): // a NaN for an infinity
		src := s.Srcs(v)[0]
		return b.Swizzled(ir.OpFAdd, s.Comps(v), src, ir.Whole(b.Swizzled(ir.OpFNeg, s.Comps(v), src)))
	case op == ir.OpVoteIEq:
		return b.Bool(true)
	case op == ir.OpVoteFEq && s.Comps(x) == 1:
		return b.ALU(ir.OpFEq, x, x)
	case op == ir.OpReduce || op == ir.OpInclusiveScan:
		return combinedWithItself(&b, v)
	case op == ir.OpVoteAny, op == ir.OpVoteAll, op.CarriesValue() && op != ir.OpExclusiveScan:
		return x
	}
	return ir.None
}

func combinedWithItself(b *ir.Builder, v ir.Value) ir.Value {
	s := b.S
	x, isTotal := s.Arg(v, 0), s.Op(v) == ir.OpReduce && s.At(v).Get(ir.ClusterSize) == 0
	switch combine := ir.Reductions[s.At(v).Get(ir.Reduction)].Op; combine {
	case ir.OpIMin, ir.OpUMin, ir.OpIMax, ir.OpUMax, ir.OpIAnd, ir.OpIOr:
		return x
	case ir.OpIAdd, ir.OpIXor:
		if !isTotal || s.Bits(v) == 1 {
			return ir.None
		}
		count := b.ALU(ir.OpBitCount, b.Intrinsic(ir.OpBallot, 32, 1, b.Bool(true)))
		if combine == ir.OpIXor {
			count = b.ALU(ir.OpIAnd, count, b.Int(1))
		}
		return b.ALU(ir.OpIMul, b.Resize(count, ir.Uint, s.Bits(v)), x)
	}
	return ir.None
}
