package interp

import "nirlab/internal/ir"

// subgroup is the first source of an instruction in the lanes of one subgroup.
type subgroup struct {
	running [subgroupLanes]bool
	words   [subgroupLanes]uint32
}

// acrossSubgroups runs an instruction that reads other lanes. The hardware
// forms subgroups in its own way, so no other form has to give the same result.
func (in *Interpreter) acrossSubgroups(v ir.Value) {
	groups := make([]subgroup, (in.lanes+subgroupLanes-1)/subgroupLanes)
	for _, lane := range in.active {
		g, place := &groups[lane/subgroupLanes], lane%subgroupLanes
		g.running[place] = true
		g.words[place], _ = in.word(in.s.Arg(v, 0), lane)
	}
	for _, lane := range in.active {
		in.set(v, 0, lane, uint64(in.acrossLanes(v, &groups[lane/subgroupLanes], lane)), in.undefined(Grouped, v))
	}
}

func (in *Interpreter) acrossLanes(v ir.Value, g *subgroup, lane int32) (result uint32) {
	instr, place := in.s.At(v), lane%subgroupLanes
	switch instr.Op {
	case ir.OpBallot:
		for i, word := range g.words {
			result |= word << i
		}
		return result
	case ir.OpReadFirstInvocation:
		first := 0
		for !g.running[first] {
			first++
		}
		return g.words[first]
	case ir.OpShuffle:
		other, _ := in.word(in.s.Arg(v, 1), lane)
		return g.words[other%subgroupLanes]
	case ir.OpInclusiveScan:
		return g.combine(instr, 0, place+1)
	case ir.OpExclusiveScan:
		return g.combine(instr, 0, place)
	}
	size := instr.Get(ir.ClusterSize)
	if size <= 0 || size > subgroupLanes {
		size = subgroupLanes
	}
	start := place / size * size
	return g.combine(instr, start, min(start+size, subgroupLanes))
}

func (g *subgroup) combine(instr *ir.Instr, start, end int32) uint32 {
	c := ir.Reductions[instr.Get(ir.Reduction)]
	result := c.Identity
	for i := start; i < end; i++ {
		if g.running[i] {
			result = uint32(c.Op.Info().Eval(32, ir.Args{uint64(result), uint64(g.words[i])}))
		}
	}
	return result
}

// systemSlack marks the system values that describe subgroups.
func (in *Interpreter) systemSlack(v ir.Value) Slack {
	op := in.s.Op(v)
	if in.s.Subgroups && (op == ir.OpLoadSubgroupID || op == ir.OpLoadSubgroupInvocation || op == ir.OpLoadSimdWidthIntel) {
		return in.undefined(Grouped, v)
	}
	return Exact
}
