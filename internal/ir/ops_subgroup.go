package ir

// subgroupOps read the other lanes of their subgroup. The value that one moves or combines may have any size and
// any number of components, until lower_subgroups.
func subgroupOps() []OpInfo {
	across := func(op Op, name string, out uint8, in []uint8, help string, indices ...Index) OpInfo {
		return intrinsic(op, name, HasResult|Removable|AcrossLanes, out, in, indices, help)
	}
	value, valueAndLane := comps(0), comps(0, 1)
	return []OpInfo{
		across(OpBallot, "ballot", 1, comps(1),
			"A bit for each running lane of the subgroup in which the condition holds."),
		across(OpFirstInvocation, "first_invocation", 1, nil, "The subgroup's first running lane."),
		across(OpElect, "elect", 1, nil, "Whether this is the subgroup's first running lane."),
		across(OpVoteAny, "vote_any", 1, comps(1), "Whether the condition holds in any running lane."),
		across(OpVoteAll, "vote_all", 1, comps(1), "Whether the condition holds in all running lanes."),
		across(OpVoteIEq, "vote_ieq", 1, value, "Whether all running lanes have the same bits."),
		across(OpVoteFEq, "vote_feq", 1, value, "Whether all running lanes have equal floats."),

		across(OpReadFirstInvocation, "read_first_invocation", 0, value,
			"A value as the subgroup's first running lane has it."),
		across(OpReadInvocation, "read_invocation", 0, valueAndLane,
			"(value, lane): the value in another lane, which is the same for all."),
		across(OpShuffle, "shuffle", 0, valueAndLane, "(value, lane): the value in another lane."),
		across(OpShuffleXor, "shuffle_xor", 0, valueAndLane, "(value, n): the value in this lane ^ n."),
		across(OpShuffleUp, "shuffle_up", 0, valueAndLane, "(value, n): the value in this lane - n."),
		across(OpShuffleDown, "shuffle_down", 0, valueAndLane, "(value, n): the value in this lane + n."),
		across(OpRotate, "rotate", 0, valueAndLane,
			"(value, n): the value in this lane + n, around the subgroup or its cluster.", ClusterSize),
		across(OpQuadBroadcast, "quad_broadcast", 0, valueAndLane, "(value, n): the value in lane n of this quad."),
		across(OpQuadSwapHorizontal, "quad_swap_horizontal", 0, value, "The value in this lane ^ 1."),
		across(OpQuadSwapVertical, "quad_swap_vertical", 0, value, "The value in this lane ^ 2."),
		across(OpQuadSwapDiagonal, "quad_swap_diagonal", 0, value, "The value in this lane ^ 3."),

		across(OpReduce, "reduce", 0, value,
			"Combines a value across the running lanes of a subgroup, or of each cluster.", Reduction, ClusterSize),
		across(OpInclusiveScan, "inclusive_scan", 0, value,
			"Combines a value across the running lanes up to this one.", Reduction),
		across(OpExclusiveScan, "exclusive_scan", 0, value,
			"Combines a value across the running lanes before this one.", Reduction),
	}
}

// CarriesValue reports whether an op is a subgroup op whose result has the size of its first source.
func (op Op) CarriesValue() bool { return op >= OpReadFirstInvocation && op <= OpExclusiveScan }

// subgroup checks the sizes around an op that has the trait AcrossLanes.
func (c *validator) subgroup(in *Instr) {
	s := c.s
	switch {
	case in.Op.CarriesValue():
		if !c.sameSize(s.Arg(c.at, 0), c.at) {
			c.failf("%%%d does not have the result's size", s.Arg(c.at, 0))
		}
	case in.Op == OpBallot || in.Op == OpFirstInvocation:
		c.bits(c.at, 32)
	default:
		c.bits(c.at, 1)
	}
	isFloat := in.Op == OpVoteFEq || in.Op.Has(Reduction) && Reductions[in.Get(Reduction)].Op.Info().Out.Kind == Float
	switch {
	case in.Op == OpBallot || in.Op == OpVoteAny || in.Op == OpVoteAll:
		c.bits(s.Arg(c.at, 0), 1)
	case isFloat && s.Bits(s.Arg(c.at, 0)) < leastFloatBits:
		c.failf("%%%d is too small for a float", s.Arg(c.at, 0))
	case in.Bits == 1 && in.Op.Has(Reduction) && !Reductions[in.Get(Reduction)].isLogic():
		c.failf("only iand, ior and ixor combine booleans")
	case len(s.Srcs(c.at)) > 1:
		c.bits(s.Arg(c.at, 1), 32)
	}
	if size := in.Get(ClusterSize); size < 0 || size&(size-1) != 0 {
		c.failf("cluster_size must be a power of two")
	}
}
