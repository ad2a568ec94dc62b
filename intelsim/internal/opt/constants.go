package opt

import (
	"cmp"
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/internal/fp"
)

// coIssueUses is how many float instructions must gain from losing an immediate
// to pay for the move that loads it.
const coIssueUses = 4

type constantPool struct {
	list  []constant
	index map[uint32]int // by bits
}

// constant is the magnitude of an immediate that may move to a register.
type constant struct {
	bits        uint32
	before      int32 // the instruction that it is loaded before, which dominates every use
	first, last int32
	uses        int // towards coIssueUses
	place       eu.Reg
}

// combineConstants loads the immediates that instructions cannot take, or run
// better without, into the elements of shared registers.
func (o *optimizer) combineConstants() bool {
	pool := &o.constants
	if pool.index == nil {
		pool.index = map[uint32]int{}
	}
	clear(pool.index)
	pool.list = pool.list[:0]
	changed := o.collectConstants()
	pool.list = slices.DeleteFunc(pool.list, func(c constant) bool { return c.uses < coIssueUses })
	if len(pool.list) == 0 {
		return changed
	}
	o.packConstants()
	o.Promoted = len(pool.list)

	loads := slices.Clone(pool.list)
	slices.SortStableFunc(loads, func(a, b constant) int { return cmp.Compare(a.before, b.before) })
	return o.Rewrite(eu.Any, func(b eu.Builder, at int, in *eu.Inst) {
		o.readPromoted(in)
		for ; len(loads) > 0 && int(loads[0].before) == at; loads = loads[1:] {
			b.Unmasked(1).Mov(loads[0].place, eu.ImmD(int32(loads[0].bits)))
		}
		if len(*b.Out) > 0 {
			b.Append(*in)
		}
	})
}

// promotionWeight returns what an immediate of the instruction counts towards coIssueUses.
func (o *optimizer) promotionWeight(in *eu.Inst) int {
	switch in.Op {
	case eu.Mad, eu.Lrp, eu.Add3:
		return coIssueUses
	case eu.Pow:
		if !o.Hardware.Math.Immediate {
			return coIssueUses
		}
	case eu.Mov, eu.Cmp, eu.Add, eu.Mul:
		if o.Release.Optimizer.CoIssue && in.Dst.Type == eu.F && in.Src[0].Type == eu.F {
			return 1
		}
	}
	return 0
}

func isPromotable(src eu.Reg) bool {
	return src.File == eu.Imm && (src.Type == eu.F || src.Type == eu.D || src.Type == eu.UD)
}

// collectConstants lists the candidates, and reports whether it narrowed any immediate.
func (o *optimizer) collectConstants() bool {
	pool, narrowed := &o.constants, false
	for i := range o.Insts {
		in, at := &o.Insts[i], int32(i)
		weight := o.promotionWeight(in)
		if weight == 0 {
			continue
		}
		narrowed = o.narrowAddend(in) || narrowed
		for _, src := range in.Src {
			if !isPromotable(src) {
				continue
			}
			magnitude, _ := withoutSign(src)
			bits := uint32(magnitude.Bits())
			index, seen := pool.index[bits]
			if !seen {
				index, pool.index[bits] = len(pool.list), len(pool.list)
				pool.list = append(pool.list, constant{bits: bits, before: at, first: at})
			}
			c := &pool.list[index]
			c.before, c.last, c.uses = o.dominating(c.before, at), at, c.uses+weight
		}
	}
	return narrowed
}

// narrowAddend keeps the addend of a MAD as an immediate, if a half float holds it exactly.
func (o *optimizer) narrowAddend(in *eu.Inst) bool {
	addend := in.Src[0]
	if in.Op != eu.Mad || !o.Release.Optimizer.HalfAddends || addend.File != eu.Imm || addend.Type != eu.F {
		return false
	}
	value := float64(addend.Float())
	half := fp.Encode(16, value)
	if fp.Decode(16, half) != value {
		return false
	}
	in.Src[0] = eu.ImmOf(eu.HF, half)
	return true
}

// dominating returns the last instruction, no later than at, that runs before use does.
func (o *optimizer) dominating(at, use int32) int32 {
	g := o.blocks()
	for {
		opener := g.Blocks[g.BlockOf[at]].Opener
		if opener == flow.None || use < g.Partner[opener] {
			return at
		}
		if at = opener; o.Insts[at].Op == eu.Else {
			at = g.Partner[g.Partner[at]]
		}
	}
}

// packConstants gives each constant its place. Those that share a block and die
// together share a register.
func (o *optimizer) packConstants() {
	pool, g := &o.constants, o.blocks()
	if len(g.Blocks) > 1 {
		slices.SortStableFunc(pool.list, func(a, b constant) int {
			return cmp.Or(cmp.Compare(g.BlockOf[a.before], g.BlockOf[b.before]), cmp.Compare(a.last, b.last), cmp.Compare(a.first, b.first))
		})
	}
	clear(pool.index)
	var register eu.Reg
	for i := range pool.list {
		element := i % o.DwordsPerReg()
		if element == 0 {
			register = o.NewVGRF(1, eu.D)
		}
		pool.list[i].place = register.Component(element)
		pool.index[pool.list[i].bits] = i
	}
}

func (o *optimizer) readPromoted(in *eu.Inst) {
	if o.promotionWeight(in) == 0 {
		return
	}
	for i, src := range in.Src {
		if !isPromotable(src) {
			continue
		}
		magnitude, negative := withoutSign(src)
		if index, promoted := o.constants.index[uint32(magnitude.Bits())]; promoted {
			in.Src[i] = o.constants.list[index].place.As(src.Type)
			in.Src[i].Negate = negative
		}
	}
}
