package interp

import (
	"cmp"
	"math/bits"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// The widths of a hardware thread.
const fewestSubgroupLanes, mostSubgroupLanes = 8, 32

func (in *Interpreter) subgroupLanes() int32 { return cmp.Or(in.SubgroupLanes, fewestSubgroupLanes) }

// subgroup is one component of the first source of an instruction in the lanes of one subgroup.
type subgroup struct {
	running uint32 // a bit for each lane
	values  [mostSubgroupLanes]uint64
	slacks  [mostSubgroupLanes]Slack
	slack   Slack // of all that are running
	// For a reduction or a scan: each lane's term, combined with those before it in its cluster.
	totals [mostSubgroupLanes]term
}

func (g *subgroup) runs(place int32) bool { return g.running>>uint32(place)&1 != 0 }

func (g *subgroup) first() int32 { return int32(bits.TrailingZeros32(g.running)) }

// ReadsSubgroup reports whether an op reads other lanes of its subgroup.
func ReadsSubgroup(op ir.Op) bool { return op.Is(ir.AcrossLanes) }

// acrossSubgroups runs an instruction that reads other lanes.
func (in *Interpreter) acrossSubgroups(v ir.Value) {
	comps := 1
	if len(in.s.Srcs(v)) > 0 {
		comps = in.s.Comps(in.s.Arg(v, 0))
	}
	// Where lanes that left a loop at different times meet again is up to the compiler.
	mayRegroup := in.top().loop > 0 && len(in.active) < in.lanes
	for c := range comps {
		groups := in.gather(v, c)
		for _, lane := range in.active {
			result, slack := in.acrossLanes(v, &groups[lane/in.subgroupLanes()], lane)
			if in.SubgroupLanes == 0 || mayRegroup {
				slack = slack.Join(in.undefined(Grouped, v))
			}
			if c < in.s.Comps(v) {
				in.set(v, c, lane, result, slack)
			} else { // a vote on a vector
				earlier, earlierSlack := in.get(v, 0, lane)
				in.set(v, 0, lane, earlier&result, slack.Join(earlierSlack))
			}
		}
	}
}

// gather sorts a component of v's first source, if it has one, into subgroups.
func (in *Interpreter) gather(v ir.Value, c int) []subgroup {
	width := in.subgroupLanes()
	in.subgroups = zeroed(in.subgroups, (in.lanes+int(width)-1)/int(width))
	for _, lane := range in.active {
		g, place := &in.subgroups[lane/width], lane%width
		g.running |= 1 << place
		if len(in.s.Srcs(v)) > 0 {
			g.values[place], g.slacks[place] = in.get(in.s.Arg(v, 0), c, lane)
			g.slack = g.slack.Join(g.slacks[place].discrete())
		}
	}
	if in.s.Op(v).Has(ir.Reduction) {
		for i := range in.subgroups {
			in.scan(v, &in.subgroups[i])
		}
	}
	return in.subgroups
}

func (in *Interpreter) acrossLanes(v ir.Value, g *subgroup, lane int32) (uint64, Slack) {
	width := in.subgroupLanes()
	op, place := in.s.Op(v), lane%width
	switch {
	case op == ir.OpFirstInvocation:
		return uint64(g.first()), Exact
	case op == ir.OpElect:
		return bitOf(place == g.first()), Exact
	case !op.CarriesValue():
		return in.vote(v, g), g.slack
	case op == ir.OpReduce:
		size := in.clusterSize(v)
		last := place/size*size + size - 1
		return g.totals[last].value, g.totals[last].slack
	case op.Has(ir.Reduction):
		return g.totals[place].value, g.totals[place].slack
	}
	other, otherSlack := in.sourceLane(v, g, lane)
	if !g.runs(other) {
		return g.values[other&(width-1)], in.undefined(Grouped, v)
	}
	return g.values[other], g.slacks[other].Join(otherSlack.discrete())
}

func bitOf(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

// vote runs a ballot or a vote.
func (in *Interpreter) vote(v ir.Value, g *subgroup) uint64 {
	op, size := in.s.Op(v), in.s.Bits(in.s.Arg(v, 0))
	var ballot uint64
	for left := g.running; left != 0; left &= left - 1 {
		place := bits.TrailingZeros32(left)
		holds := g.values[place]
		switch op {
		case ir.OpVoteIEq:
			holds = bitOf(holds == g.values[g.first()])
		case ir.OpVoteFEq:
			holds = ir.OpFEq.EvalScalar(size, ir.Args{holds, g.values[g.first()]})
		}
		ballot |= holds << place
	}
	switch op {
	case ir.OpBallot:
		return ballot
	case ir.OpVoteAny:
		return bitOf(ballot != 0)
	}
	return bitOf(ballot == uint64(g.running))
}

// sourceLane returns the place in the subgroup from which an op that moves values reads.
func (in *Interpreter) sourceLane(v ir.Value, g *subgroup, lane int32) (int32, Slack) {
	op, place := in.s.Op(v), lane%in.subgroupLanes()
	switch op {
	case ir.OpReadFirstInvocation:
		return g.first(), Exact
	case ir.OpQuadSwapHorizontal, ir.OpQuadSwapVertical, ir.OpQuadSwapDiagonal:
		return place ^ int32(op-ir.OpQuadSwapHorizontal+1), Exact
	}
	word, slack := in.word(in.s.Arg(v, 1), lane)
	n := int32(word)
	switch op {
	case ir.OpShuffleXor:
		return place ^ n, slack
	case ir.OpShuffleUp:
		return place - n, slack
	case ir.OpShuffleDown:
		return place + n, slack
	case ir.OpRotate:
		within := in.clusterSize(v) - 1
		return place&^within | (place+n)&within, slack
	case ir.OpQuadBroadcast:
		if word >= machine.QuadLanes {
			slack = in.undefined(OutOfRange, v)
		}
		return place&^(machine.QuadLanes-1) | n, slack
	case ir.OpReadInvocation:
		if first, _ := in.word(in.s.Arg(v, 1), lane-place+g.first()); first != word {
			slack = in.undefined(Grouped, v)
		}
	}
	return n, slack
}

func (in *Interpreter) clusterSize(v ir.Value) int32 {
	if size := in.s.At(v).Get(ir.ClusterSize); size > 0 && size < in.subgroupLanes() {
		return size
	}
	return in.subgroupLanes()
}

// term is the values of some lanes, combined.
type term struct {
	value   uint64
	slack   Slack
	hasLane bool // or else it is the identity
}

// scan fills in a subgroup's totals. The language leaves the order open, and it decides how
// floats round, so this is the order of the EU programs: in each round, the last lane of
// every other group goes into all the lanes of the next group, and the groups then double.
//
//	a b c d  ->  a ab c cd  ->  a ab abc abcd
func (in *Interpreter) scan(v ir.Value, g *subgroup) {
	combiner := ir.Reductions[in.s.At(v).Get(ir.Reduction)]
	width := in.subgroupLanes()
	for place := range width {
		source := place
		if in.s.Op(v) == ir.OpExclusiveScan {
			source--
		}
		g.totals[place] = term{value: combiner.Identity(in.s.Bits(v))}
		if g.runs(source) {
			g.totals[place] = term{g.values[source], g.slacks[source], true}
		}
	}
	cluster := in.clusterSize(v)
	for group := int32(1); group < cluster; group *= 2 {
		for place := range width {
			if inCluster := place % cluster; inCluster&group != 0 {
				lastBefore := place - inCluster%group - 1
				g.totals[place] = in.combine(v, combiner.Op, g.totals[lastBefore], g.totals[place])
			}
		}
	}
}

func (in *Interpreter) combine(v ir.Value, op ir.Op, a, b term) term {
	value, slack := in.apply(v, op, in.s.Bits(v), a.value, b.value, a.slack, b.slack)
	isRounded := a.hasLane && b.hasLane
	if !isRounded && slack > 0 {
		slack = a.slack.Join(b.slack) // an infinite identity makes nothing uncertain
	}
	return term{value, slack, a.hasLane || b.hasLane}
}

// systemSlack marks the system values that describe subgroups.
func (in *Interpreter) systemSlack(v ir.Value) Slack {
	op := in.s.Op(v)
	isOpen := in.s.Subgroups && in.SubgroupLanes == 0
	if isOpen && (op == ir.OpLoadSubgroupID || op == ir.OpLoadSubgroupInvocation || op == ir.OpLoadSimdWidthIntel) {
		return in.undefined(Grouped, v)
	}
	return Exact
}
