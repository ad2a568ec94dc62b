package builtin

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// A subgroup is a hardware thread. It has at most 32 lanes, so a ballot is one word and three zeros.

func subgroupFeature(name string) lang.Feature { return lang.Only("KHR_shader_subgroup_" + name) }

// basicSubgroups comes with each of the extensions.
var basicSubgroups = subgroupFeature("basic").Or("KHR_shader_subgroup_vote", "KHR_shader_subgroup_ballot",
	"KHR_shader_subgroup_arithmetic", "KHR_shader_subgroup_shuffle", "KHR_shader_subgroup_shuffle_relative",
	"KHR_shader_subgroup_clustered", "KHR_shader_subgroup_quad", "KHR_shader_subgroup_rotate")

func subgroupValue(e *emit.Emitter, op ir.Op) vec {
	e.B.S.Subgroups = true
	return loadWord(e, op)
}

func lane(e *emit.Emitter) vec { return subgroupValue(e, ir.OpLoadSubgroupInvocation) }

func subgroupSize(e *emit.Emitter) vec { return subgroupValue(e, ir.OpLoadSimdWidthIntel) }

func asBallot(word vec) vec { return emit.Join(word, emit.Int(0), emit.Int(0), emit.Int(0)) }

// allLanes has a bit for each lane of the subgroup.
func allLanes(e *emit.Emitter) vec {
	return e.Op(ir.OpUShr, emit.Int(-1), e.Op(ir.OpISub, emit.Int(32), subgroupSize(e)))
}

// fromLane returns a pattern of bits, moved up to this lane.
func fromLane(e *emit.Emitter, pattern int) vec { return e.Op(ir.OpIShl, emit.Int(pattern), lane(e)) }

func lanesBelow(e *emit.Emitter) vec { return e.Op(ir.OpINot, fromLane(e, -1)) }

func lanesUpToOwn(e *emit.Emitter) vec { return e.Op(ir.OpINot, fromLane(e, -2)) }

func declareSubgroups(d declarer) {
	masks := d.with(subgroupFeature("ballot"))
	uvec4 := types.Vector(types.Uint, ir.MaxComps)
	mask := func(name string, word func(e *emit.Emitter) vec) {
		masks.derived(uvec4, "gl_Subgroup"+name, func(e *emit.Emitter) vec { return asBallot(word(e)) })
		long := func(e *emit.Emitter) vec { return asLongBallot(e, word(e)) }
		d.with(invocationBallots).derived(types.Uint64Type, "gl_SubGroup"+name+"ARB", long)
	}
	mask("EqMask", func(e *emit.Emitter) vec { return fromLane(e, 1) })
	mask("GeMask", func(e *emit.Emitter) vec { return e.Op(ir.OpIAnd, fromLane(e, -1), allLanes(e)) })
	mask("GtMask", func(e *emit.Emitter) vec { return e.Op(ir.OpIAnd, fromLane(e, -2), allLanes(e)) })
	mask("LeMask", lanesUpToOwn)
	mask("LtMask", lanesBelow)

	d.with(invocationBallots).derived(types.UintType, "gl_SubGroupSizeARB", subgroupSize)
	d.with(invocationBallots).derived(types.UintType, "gl_SubGroupInvocationARB", lane)

	d = d.with(basicSubgroups)
	d.derived(types.UintType, "gl_SubgroupSize", subgroupSize)
	d.derived(types.UintType, "gl_SubgroupInvocationID", lane)
	d.stages = workgroups
	d.derived(types.UintType, "gl_SubgroupID", subgroupID)
	d.derived(types.UintType, "gl_NumSubgroups", subgroupCount)
}

func subgroupID(e *emit.Emitter) vec { return subgroupValue(e, ir.OpLoadSubgroupID) }

// subgroupCount divides the size of the workgroup by that of a subgroup, rounding up.
func subgroupCount(e *emit.Emitter) vec {
	size := e.B.S.WorkgroupSize
	invocations := int(size[0] * size[1] * size[2])
	width := subgroupSize(e)
	return e.Op(ir.OpUDiv, e.Op(ir.OpIAdd, width, emit.Int(invocations-1)), width)
}

func addSubgroups(g group) {
	basic := g.with(basicSubgroups)
	basic.add("subgroupElect", func(c *Call) emit.Value {
		return c.Value(c.Result(c.B.Intrinsic(ir.OpElect, 1, 1)))
	}, "bool()")
	// The lanes run in step, so a barrier has only memory to order.
	basic.add("subgroupBarrier", memoryBarrier(allMemory), "void()")
	basic.add("subgroupMemoryBarrier", memoryBarrier(allMemory), "void()")
	basic.add("subgroupMemoryBarrierBuffer", memoryBarrier(ir.MemoryBuffer), "void()")
	basic.add("subgroupMemoryBarrierImage", memoryBarrier(ir.MemoryImage), "void()")
	basic.in(workgroups).add("subgroupMemoryBarrierShared", memoryBarrier(ir.MemoryShared), "void()")

	addVotes(g.with(subgroupFeature("vote")), "subgroupAny", "subgroupAll")
	addInvocationVotes(g.with(lang.Since(460, lang.Never)), "")
	addInvocationVotes(g.with(lang.Only("ARB_shader_group_vote")), "ARB")
	addInvocationVotes(g.with(lang.Only("EXT_shader_group_vote")), "EXT")
	addBallots(g.with(subgroupFeature("ballot")))
	addInvocationBallots(g.with(invocationBallots))
	for _, t := range append(wordTypes, types.BoolType) {
		addSubgroupValues(g.of(t))
	}
}

// addSubgroupValues adds the functions that move or combine values of one type.
func addSubgroupValues(g group) {
	g.with(subgroupFeature("vote")).add("subgroupAllEqual", unary((*Call).allEqual), "bool(T)")
	g.with(subgroupFeature("ballot")).add("subgroupBroadcastFirst", unary((*Call).inFirstLane), "T(T)")
	addShuffles(g)
	addReductions(g)
}

var invocationBallots = lang.Only("ARB_shader_ballot")

// asLongBallot is a ballot as ARB_shader_ballot has it.
func asLongBallot(e *emit.Emitter, word vec) vec { return e.Bitcast(emit.Join(word, emit.Int(0)), 64) }

func addInvocationBallots(g group) {
	ballot := func(c *Call, x vec) vec { return asLongBallot(c.Emitter, c.ballot(x)) }
	g.add("ballotARB", unary(ballot), "uint64_t(bool)")
	for _, t := range wordTypes {
		g.of(t).add("readFirstInvocationARB", unary((*Call).inFirstLane), "T(T)")
		g.of(t).add("readInvocationARB", fromOtherLane(ir.OpReadInvocation), "T(T, uint)")
	}
}

// across applies an op that reads other lanes to a value.
func (c *Call) across(op ir.Op, v vec, more ...ir.Value) ir.Value {
	return c.B.Intrinsic(op, v.BitSize(), v.Size(), append([]ir.Value{c.Def(v)}, more...)...)
}

func (c *Call) inFirstLane(v vec) vec { return c.Result(c.across(ir.OpReadFirstInvocation, v)) }

func (c *Call) ballot(condition vec) vec {
	return c.Result(c.B.Intrinsic(ir.OpBallot, 32, 1, c.Def(condition)))
}

func (c *Call) vote(op ir.Op, x vec) vec { return c.Result(c.B.Intrinsic(op, 1, 1, c.Def(x))) }

func addVotes(g group, some, all string) {
	g.add(some, unary(func(c *Call, x vec) vec { return c.vote(ir.OpVoteAny, x) }), "bool(bool)")
	g.add(all, unary(func(c *Call, x vec) vec { return c.vote(ir.OpVoteAll, x) }), "bool(bool)")
}

func (c *Call) allEqual(x vec) vec {
	if c.kind() == types.Float {
		return c.vote(ir.OpVoteFEq, x)
	}
	return c.vote(ir.OpVoteIEq, x)
}

func addInvocationVotes(g group, suffix string) {
	addVotes(g, "anyInvocation"+suffix, "allInvocations"+suffix)
	g.add("allInvocationsEqual"+suffix, unary((*Call).allEqual), "bool(bool)")
}

func (c *Call) ballotBit(ballot, index vec) vec {
	shifted := c.Op(ir.OpUShr, ballot.At(0), index)
	return c.Op(ir.OpINe, c.Op(ir.OpIAnd, shifted, emit.Int(1)), emit.Int(0))
}

func (c *Call) ownBallotBit(ballot vec) vec { return c.ballotBit(ballot, lane(c.Emitter)) }

func addBallots(g group) {
	g.add("subgroupBallot", unary(func(c *Call, x vec) vec { return asBallot(c.ballot(x)) }), "uvec4(bool)")
	g.add("subgroupBallotBitExtract", binary((*Call).ballotBit), "bool(uvec4, uint)")
	g.add("subgroupInverseBallot", unary((*Call).ownBallotBit), "bool(uvec4)")
	among := func(name string, op ir.Op, lanes func(e *emit.Emitter) vec) {
		g.add("subgroupBallot"+name, unary(func(c *Call, ballot vec) vec {
			return c.Op(op, c.Op(ir.OpIAnd, ballot.At(0), lanes(c.Emitter)))
		}), "uint(uvec4)")
	}
	among("BitCount", ir.OpBitCount, allLanes)
	among("InclusiveBitCount", ir.OpBitCount, lanesUpToOwn)
	among("ExclusiveBitCount", ir.OpBitCount, lanesBelow)
	among("FindLSB", ir.OpFindLsb, allLanes)
	among("FindMSB", ir.OpUFindMsb, allLanes)
}

// fromOtherLane is for a function of a value, an operand that chooses a lane, and perhaps the size of a cluster.
func fromOtherLane(op ir.Op) Expansion {
	return binary(func(c *Call, x, operand vec) vec {
		moved := c.across(op, x, c.Def(operand))
		if len(c.Args) > 2 {
			c.B.S.At(moved).Set(ir.ClusterSize, int32(c.arg(2).Bits(0)))
		}
		return c.Result(moved)
	})
}

func addShuffles(g group) {
	add := func(extension, name string, op ir.Op) {
		g.with(subgroupFeature(extension)).add("subgroup"+name, fromOtherLane(op), "T(T, uint)")
	}
	add("ballot", "Broadcast", ir.OpReadInvocation)
	add("shuffle", "Shuffle", ir.OpShuffle)
	add("shuffle", "ShuffleXor", ir.OpShuffleXor)
	add("shuffle_relative", "ShuffleUp", ir.OpShuffleUp)
	add("shuffle_relative", "ShuffleDown", ir.OpShuffleDown)
	add("rotate", "Rotate", ir.OpRotate)
	add("quad", "QuadBroadcast", ir.OpQuadBroadcast)
	g.with(subgroupFeature("rotate")).add("subgroupClusteredRotate", fromOtherLane(ir.OpRotate),
		"T(T, uint, cluster uint)")
	for i, direction := range []string{"Horizontal", "Vertical", "Diagonal"} {
		g.with(subgroupFeature("quad")).add("subgroupQuadSwap"+direction, unary(func(c *Call, x vec) vec {
			return c.Result(c.across(ir.OpQuadSwapHorizontal+ir.Op(i), x))
		}), "T(T)")
	}
}

func addReductions(g group) {
	if g.component.IsNumeric() {
		addReduction(g, "Add", emit.ByKind{Float: ir.OpFAdd, Int: ir.OpIAdd, Uint: ir.OpIAdd})
		addReduction(g, "Mul", emit.ByKind{Float: ir.OpFMul, Int: ir.OpIMul, Uint: ir.OpIMul})
		addReduction(g, "Min", minimum)
		addReduction(g, "Max", maximum)
	}
	if g.component.Kind != types.Float {
		addReduction(g, "And", emit.Integral(ir.OpIAnd))
		addReduction(g, "Or", emit.Integral(ir.OpIOr))
		addReduction(g, "Xor", emit.Integral(ir.OpIXor))
	}
}

func addReduction(g group, name string, ops emit.ByKind) {
	arithmetic := g.with(subgroupFeature("arithmetic"))
	arithmetic.add("subgroup"+name, reduction(ir.OpReduce, ops), "T(T)")
	arithmetic.add("subgroupInclusive"+name, reduction(ir.OpInclusiveScan, ops), "T(T)")
	arithmetic.add("subgroupExclusive"+name, reduction(ir.OpExclusiveScan, ops), "T(T)")
	clustered := g.with(subgroupFeature("clustered"))
	clustered.add("subgroupClustered"+name, reduction(ir.OpReduce, ops), "T(T, cluster uint)")
}

func reduction(op ir.Op, ops emit.ByKind) Expansion {
	return unary(func(c *Call, x vec) vec {
		combiner := slices.IndexFunc(ir.Reductions, func(r ir.Combiner) bool { return r.Op == ops.For(c.kind()) })
		combined := c.across(op, x)
		in := c.B.S.At(combined)
		in.Set(ir.Reduction, int32(combiner))
		if len(c.Args) > 1 {
			in.Set(ir.ClusterSize, int32(c.arg(1).Bits(0)))
		}
		return c.Result(combined)
	})
}
