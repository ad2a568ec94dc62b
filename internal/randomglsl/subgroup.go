package randomglsl

import (
	"fmt"
	"strings"
)

var subgroupExtensions = strings.Fields(`KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot
	KHR_shader_subgroup_clustered KHR_shader_subgroup_quad KHR_shader_subgroup_rotate KHR_shader_subgroup_shuffle
	KHR_shader_subgroup_vote EXT_shader_subgroup_extended_types_int8 EXT_shader_subgroup_extended_types_int16
	EXT_shader_subgroup_extended_types_int64 EXT_shader_subgroup_extended_types_float16`)

// The ways to read another lane, while all are running. Those of quads need a workgroup of whole ones.
var (
	laneReads = []string{
		"subgroupBroadcast(%s, 0u)",
		"subgroupShuffle(%s, (ID * 5u + uu.x) %% subgroupBallotBitCount(subgroupBallot(true)))",
	}
	quadReads = []string{
		"subgroupShuffleXor(%s, 3u)", "subgroupQuadBroadcast(%s, 2u)", "subgroupQuadSwapHorizontal(%s)",
		"subgroupQuadSwapVertical(%s)", "subgroupQuadSwapDiagonal(%s)", "subgroupClusteredRotate(%s, uu.y & 3u, 4u)",
	}
)

// useSubgroups is for the start of main. It reads other lanes, and lets the statements that follow combine them.
func (g *generator) useSubgroups(invocations int) {
	for range g.between(1, 2) {
		s := g.anyShape()
		read := pick(g, laneReads...)
		if invocations%4 == 0 && g.chance(60) {
			read = pick(g, quadReads...)
		}
		g.input(s, fmt.Sprintf(read, g.expr(s, 1)))
	}
	g.effects = append(g.effects, g.combineLanes, g.combineLanes)
}

// combineLanes writes an operation on whichever lanes are running.
func (g *generator) combineLanes() {
	s := g.anyShape()
	switch choice := g.random.IntN(8); {
	case g.loops > 0: // its result is open once some lanes have left the loop
		g.assignment()
	case choice == 0:
		g.input(s, "subgroupBroadcastFirst("+g.expr(s, 1)+")")
	case choice == 1:
		vote := pick(g, "Any("+g.condition(), "All("+g.condition(), "AllEqual("+g.leaf(s), "Elect(")
		g.input(shape{boolean, 1}, "subgroup"+vote+")")
	case choice == 2:
		count := pick(g, "BitCount", "InclusiveBitCount", "ExclusiveBitCount")
		g.input(uint1, fmt.Sprintf("subgroupBallot%s(subgroupBallot(%s))", count, g.condition()))
	case choice == 3:
		g.input(s, fmt.Sprintf("subgroupClustered%s(%s, %du)", g.combiner(s.kind), g.expr(s, 1), pick(g, 1, 2, 4, 8)))
	default:
		scan := pick(g, "", "Inclusive", "Exclusive")
		g.input(s, fmt.Sprintf("subgroup%s%s(%s)", scan, g.combiner(s.kind), g.leaf(s)))
	}
}

func (g *generator) combiner(k kind) string {
	if k == boolean || k.isInteger() && g.chance(35) {
		return pick(g, "And", "Or", "Xor")
	}
	return pick(g, "Add", "Add", "Mul", "Min", "Max")
}
