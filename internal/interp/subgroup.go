package interp

import (
	"cmp"

	"nirlab/internal/ir"
)

// The widths of a hardware thread.
const fewestSubgroupLanes, mostSubgroupLanes = 8, 32

func (in *Interpreter) subgroupLanes() int32 { return cmp.Or(in.SubgroupLanes, fewestSubgroupLanes) }

// subgroup is the first source of an instruction in the lanes of one subgroup.
type subgroup struct {
	running [mostSubgroupLanes]bool
	words   [mostSubgroupLanes]uint32
	slacks  [mostSubgroupLanes]Slack
	slack   Slack // of all that are running
	// For a reduction or a scan: each lane's term, combined with those before it in its cluster.
	totals [mostSubgroupLanes]term
}

// ReadsSubgroup reports whether an op reads other lanes of its subgroup.
func ReadsSubgroup(op ir.Op) bool {
	return op == ir.OpBallot || op == ir.OpReadFirstInvocation || op == ir.OpShuffle || op.Has(ir.Reduction)
}

// acrossSubgroups runs an instruction that reads other lanes.
func (in *Interpreter) acrossSubgroups(v ir.Value) {
	width := in.subgroupLanes()
	groups := make([]subgroup, (int32(in.lanes)+width-1)/width)
	for _, lane := range in.active {
		g, place := &groups[lane/width], lane%width
		g.running[place] = true
		g.words[place], g.slacks[place] = in.word(in.s.Arg(v, 0), lane)
		g.slack = g.slack.Join(g.slacks[place].discrete())
	}
	if in.s.Op(v).Has(ir.Reduction) {
		for i := range groups {
			in.scan(v, &groups[i])
		}
	}
	// Where lanes that left a loop at different times meet again is up to the compiler.
	mayRegroup := in.top().loop > 0 && len(in.active) < in.lanes
	for _, lane := range in.active {
		result, slack := in.acrossLanes(v, &groups[lane/width], lane)
		if in.SubgroupLanes == 0 || mayRegroup {
			slack = slack.Join(in.undefined(Grouped, v))
		}
		in.set(v, 0, lane, uint64(result), slack)
	}
}

func (in *Interpreter) acrossLanes(v ir.Value, g *subgroup, lane int32) (result uint32, slack Slack) {
	width := in.subgroupLanes()
	instr, place := in.s.At(v), lane%width
	switch instr.Op {
	case ir.OpBallot:
		for i, word := range g.words {
			result |= word << i
		}
		return result, g.slack
	case ir.OpReadFirstInvocation:
		first := 0
		for !g.running[first] {
			first++
		}
		return g.words[first], g.slacks[first]
	case ir.OpShuffle:
		other, otherSlack := in.word(in.s.Arg(v, 1), lane)
		if other >= uint32(width) || !g.running[other] {
			return g.words[other%uint32(width)], in.undefined(Grouped, v)
		}
		return g.words[other], g.slacks[other].Join(otherSlack.discrete())
	case ir.OpReduce:
		size := in.clusterSize(v)
		place = min(place/size*size+size, width) - 1
	}
	return g.totals[place].word, g.totals[place].slack
}

func (in *Interpreter) clusterSize(v ir.Value) int32 {
	if size := in.s.At(v).Get(ir.ClusterSize); size > 0 && size < in.subgroupLanes() {
		return size
	}
	return in.subgroupLanes()
}

// term is the words of some lanes, combined.
type term struct {
	word    uint32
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
		g.totals[place] = term{word: uint32(combiner.Identity(32))}
		if source >= 0 && g.running[source] {
			g.totals[place] = term{g.words[source], g.slacks[source], true}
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
	word, slack := in.apply(v, op, 32, uint64(a.word), uint64(b.word), a.slack, b.slack)
	isRounded := a.hasLane && b.hasLane
	if !isRounded && slack > 0 {
		slack = a.slack.Join(b.slack) // an infinite identity makes nothing uncertain
	}
	return term{uint32(word), slack, a.hasLane || b.hasLane}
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
