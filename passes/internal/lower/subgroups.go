package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// The back end moves and combines scalar numbers, and knows few patterns of lanes. So vectors are split,
// booleans go as words, and the other patterns become shuffles.
//
//	shuffle_xor (32x2 %1, %2)   =>  %3 = ixor lane, %2; vec2 shuffle (%1.x, %3), shuffle (%1.y, %3)

// Subgroups leaves only the subgroup ops that the back end has.
var Subgroups = pass.Lowering("lower_subgroups",
	"Splits subgroup operations on vectors, and turns relative reads of other lanes into shuffles.", lowerSubgroups)

const quadLanes = 4

func lowerSubgroups(c *pass.Context) bool {
	s := c.S
	return s.Contains(subgroupOps...) && rewriteEach(s, func(v ir.Value) bool {
		if !s.Op(v).Is(ir.AcrossLanes) {
			return false
		}
		b := s.Before(v)
		switch op := s.Op(v); {
		case op == ir.OpElect:
			s.Replace(v, b.ALU(ir.OpIEq, ownLane(&b), b.Intrinsic(ir.OpFirstInvocation, 32, 1)))
			return true
		case op == ir.OpVoteIEq || op == ir.OpVoteFEq:
			return splitData(&b, v)
		case !op.CarriesValue():
			return false
		}
		lane := shuffledLane(&b, v)
		if lane != ir.None {
			s.Rewrite(v, ir.OpShuffle, s.Srcs(v)[0], ir.Whole(lane))
		}
		return splitData(&b, v) || lane != ir.None
	})
}

var subgroupOps = func() (ops []ir.Op) {
	for op := ir.OpElect; op <= ir.OpExclusiveScan; op++ {
		ops = append(ops, op)
	}
	return ops
}()

func ownLane(b *ir.Builder) ir.Value { return b.Intrinsic(ir.OpLoadSubgroupInvocation, 32, 1) }

// shuffledLane returns the lane that an op reads, if it has to become a shuffle.
func shuffledLane(b *ir.Builder, v ir.Value) ir.Value {
	s := b.S
	if len(s.Srcs(v)) < 2 {
		return ir.None
	}
	n := s.Arg(v, 1)
	switch s.Op(v) {
	case ir.OpShuffleXor:
		return b.ALU(ir.OpIXor, ownLane(b), n)
	case ir.OpShuffleUp:
		return b.ALU(ir.OpIAdd, ownLane(b), b.ALU(ir.OpINeg, n))
	case ir.OpShuffleDown:
		return b.ALU(ir.OpIAdd, ownLane(b), n)
	case ir.OpRotate:
		size := b.Intrinsic(ir.OpLoadSimdWidthIntel, 32, 1)
		if cluster := s.At(v).Get(ir.ClusterSize); cluster != 0 {
			size = b.ALU(ir.OpUMin, size, b.Int(cluster))
		}
		place := b.ALU(ir.OpIAnd, b.ALU(ir.OpIAdd, ownLane(b), n), b.ALU(ir.OpIAdd, size, b.Int(-1)))
		return inCluster(b, size, place)
	case ir.OpQuadBroadcast:
		if s.Op(n) != ir.OpConst {
			return inCluster(b, b.Int(quadLanes), n)
		}
	}
	return ir.None
}

// inCluster returns the lane at a place in this lane's cluster, whose size is a power of two.
func inCluster(b *ir.Builder, size, place ir.Value) ir.Value {
	return b.ALU(ir.OpIOr, b.ALU(ir.OpIAnd, ownLane(b), b.ALU(ir.OpINeg, size)), place)
}

// splitData repeats an op for each component of its first source, unless that is one number.
func splitData(b *ir.Builder, v ir.Value) bool {
	s := b.S
	data := s.Arg(v, 0)
	isBoolean := s.Bits(data) == 1
	if s.Comps(data) == 1 && !isBoolean {
		return false
	}
	results := s.Channels(data)
	for c := range results {
		scalar := b.Channel(data, c)
		if isBoolean { // true is all ones, as the identity of iand is
			scalar = b.ALU(ir.OpINeg, b.ALU(ir.OpB2I32, scalar))
		}
		result := acrossLanes(b, v, scalar)
		if isBoolean && s.Op(v).CarriesValue() {
			result = b.ALU(ir.OpINe, result, b.Int(0))
		}
		results[c] = ir.Chan(result, 0)
	}
	if s.Op(v).CarriesValue() {
		becomeVec(s, v, results)
		return true
	}
	all := results[0].Value
	for _, vote := range results[1:] {
		all = b.ALU(ir.OpIAnd, all, vote.Value)
	}
	s.Replace(v, all)
	return true
}

// acrossLanes emits a subgroup op again, on other data.
func acrossLanes(b *ir.Builder, v, data ir.Value) ir.Value {
	s := b.S
	op := s.Op(v)
	bits, comps := s.Bits(v), 1
	if op.CarriesValue() {
		bits, comps = s.Bits(data), s.Comps(data)
	}
	twin := b.Emit(op, bits, comps, s.Srcs(v)...)
	s.SetArg(twin, 0, data)
	s.At(twin).CopyIndices(s.At(v), op.Info().Indices...)
	return twin
}
