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
	case ir.OpInclusiveScan:
		return in.combine(v, g, 0, place+1)
	case ir.OpExclusiveScan:
		return in.combine(v, g, 0, place)
	}
	size := instr.Get(ir.ClusterSize)
	if size <= 0 || size > width {
		size = width
	}
	start := place / size * size
	return in.combine(v, g, start, min(start+size, width))
}

// combine reduces the running lanes of a range. For floats the order matters, and the hardware has its own.
func (in *Interpreter) combine(v ir.Value, g *subgroup, start, end int32) (uint32, Slack) {
	c := ir.Reductions[in.s.At(v).Get(ir.Reduction)]
	result := c.Identity
	for i := start; i < end; i++ {
		if g.running[i] {
			result = uint32(c.Op.Info().Eval(32, ir.Args{uint64(result), uint64(g.words[i])}))
		}
	}
	if c.Op.Info().Out.Kind == ir.Float {
		return result, g.slack.Join(in.undefined(Grouped, v))
	}
	return result, g.slack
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
