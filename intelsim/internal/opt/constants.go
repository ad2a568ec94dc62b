package opt

import (
	"cmp"
	"math"
	"slices"

	"github.com/x448/float16"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/internal/fp"
)

// Some instructions cannot hold an immediate. But any dword of a register can be read
// by all channels, and negated for free. So one move of one channel serves every use
// of c and of -c, and a register holds as many constants as it has dwords:
//
//	mad v1 0.1 v0 v0    =>   mov(1) v3.0 0.1
//	mad v2 -0.1 v1 3.0       mad v1 v3.0 v0 v0
//	                         mov(1) v3.1 3.0
//	                         mad v2 -v3.0 v1 v3.1
//
// Which constants are loaded, where, and in what order is [observed] in Mesa's listings.

// constantPool is the immediates that may move to registers.
type constantPool struct {
	uses  []constantUse // those of one constant are adjacent, and in program order
	loads []constant    // the constants that do move
}

// constantUse is a source that would gain by reading its immediate from a register.
type constantUse struct {
	stored eu.Reg // the integer immediate that the register holds
	negate bool
	gain   benefit
	at     int32
	source int32
}

// constant is a value that is loaded into a dword of a register, even if it is a half.
type constant struct {
	bits   eu.Reg // an integer immediate
	uses   []constantUse
	before int32 // the instruction that its load precedes
	block  int32 // the block of the load
	home   eu.Reg
}

func (c constant) first() constantUse { return c.uses[0] }
func (c constant) last() constantUse  { return c.uses[len(c.uses)-1] }

func inProgramOrder(x, y constantUse) int {
	return cmp.Or(cmp.Compare(x.at, y.at), cmp.Compare(x.source, y.source))
}

// benefit is what a source gains if its immediate moves to a register.
type benefit uint8

const (
	noBenefit benefit = iota
	pairs             // the instruction can issue together with another
	encodes           // the instruction can exist at all
)

func (o *optimizer) combineConstants() bool {
	halved := o.halveAddends()
	o.findConstantUses()
	o.chooseConstants()
	if len(o.constants.loads) == 0 {
		return halved
	}
	o.Promoted = len(o.constants.loads)
	o.houseConstants()
	o.loadConstants()
	return true
}

// halveAddends makes a half float of each MAD's immediate addend that loses nothing by it.
func (o *optimizer) halveAddends() bool {
	if !o.Release.Optimizer.HalfAddends {
		return false
	}
	changed := false
	for at := range o.Insts {
		in := &o.Insts[at]
		addend := &in.Src[0]
		if in.Op != eu.Mad || addend.File != eu.Imm || addend.Type != eu.F {
			continue
		}
		half := float16.Fromfloat32(addend.Float())
		if half.Float32() == addend.Float() {
			*addend = eu.ImmOf(eu.HF, uint64(half.Bits()))
			changed = true
		}
	}
	return changed
}

func (o *optimizer) benefitOf(in *eu.Inst, src *eu.Reg) benefit {
	isHalf := src.Type == eu.HF && in.Dst.Type == eu.HF && !o.Hardware.Errata.WholeHalfMad
	if src.File != eu.Imm || src.Type.Size() != eu.DwordSize && !isHalf {
		return noBenefit
	}
	switch in.Op {
	case eu.Mad, eu.Lrp:
		return encodes
	case eu.Pow:
		if !o.Hardware.Math.Immediate && o.Hardware.Math.Regions {
			return encodes
		}
	case eu.Mov, eu.Cmp, eu.Add, eu.Mul:
		if o.Release.Optimizer.CoIssue && src.Type == eu.F && in.Dst.Type == eu.F {
			return pairs
		}
	}
	return noBenefit
}

// storedForm returns the integer that a register holds for an immediate, and whether a reader negates it.
func storedForm(imm eu.Reg) (stored eu.Reg, negate bool) {
	// A negation is arithmetic, which need not keep the bits of a NaN or a denormal.
	if imm.Type.IsFloat() && !isDenormal(imm) && !math.IsNaN(fp.Decode(imm.Type.Bits(), imm.Bits())) {
		imm, negate = withoutSign(imm)
	}
	return imm.As(eu.IntType(imm.Type.Size(), true)), negate
}

func (o *optimizer) findConstantUses() {
	uses := o.constants.uses[:0]
	for at := range o.Insts {
		in := &o.Insts[at]
		sources := o.Sources(in)
		for i := range sources {
			gain := o.benefitOf(in, &sources[i])
			if gain == noBenefit {
				continue
			}
			use := constantUse{gain: gain, at: int32(at), source: int32(i)}
			use.stored, use.negate = storedForm(sources[i])
			uses = append(uses, use)
		}
	}
	slices.SortFunc(uses, func(x, y constantUse) int {
		return cmp.Or(cmp.Compare(x.stored.Type, y.stored.Type), cmp.Compare(x.stored.Bits(), y.stored.Bits()),
			inProgramOrder(x, y))
	})
	o.constants.uses = uses
}

// chooseConstants lists the constants that are worth a load, each with a point in the program for it.
func (o *optimizer) chooseConstants() {
	pool := &o.constants
	pool.loads = pool.loads[:0]
	for rest := pool.uses; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].stored == rest[0].stored {
			n++
		}
		c := constant{bits: rest[0].stored, uses: rest[:n]}
		rest = rest[n:]
		isRequired := slices.ContainsFunc(c.uses, func(use constantUse) bool { return use.gain == encodes })
		if isRequired || len(c.uses) >= o.Release.Optimizer.CoIssueUses {
			c.before, c.block = o.lastPointBefore(c.first().at, c.last().at)
			pool.loads = append(pool.loads, c)
		}
	}
}

// houseConstants gives each constant a dword of a new register, and has its uses read that.
func (o *optimizer) houseConstants() {
	loads := o.constants.loads
	slices.SortFunc(loads, func(x, y constant) int { return inProgramOrder(x.first(), y.first()) })
	// A register is held as long as any of its constants, so those that come and go together share one.
	// Without a branch, they stay in the order of their first uses. [observed]
	if len(o.blocks().Blocks) > 1 {
		slices.SortStableFunc(loads, func(x, y constant) int {
			return cmp.Or(cmp.Compare(x.block, y.block), cmp.Compare(x.last().at, y.last().at))
		})
	}
	for group := range slices.Chunk(loads, o.DwordsPerReg()) {
		register := o.NewVGRF(1, eu.D)
		for i := range group {
			group[i].home = register.Component(i)
			o.readFromHome(group[i])
		}
	}
}

func (o *optimizer) readFromHome(c constant) {
	for _, use := range c.uses {
		src := &o.Insts[use.at].Src[use.source]
		*src = c.home.As(src.Type)
		src.Negate = use.negate
	}
}

// lastPointBefore returns the last point that every path passes on its way to any instruction from
// first to last: the instruction after that point, and its block. It steps out of each arm and loop
// around first that does not hold last too.
func (o *optimizer) lastPointBefore(first, last int32) (before, block int32) {
	g := o.blocks()
	before, block = first, g.BlockOf[first]
	for {
		opener := g.Blocks[block].Opener
		if opener == flow.None || last < g.Partner[opener] {
			return before, block
		}
		switch o.Insts[opener].Op {
		case eu.If:
			before, block = opener, g.BlockOf[opener]
		case eu.Else:
			before = g.Partner[g.Partner[opener]] // by way of the EndIf to the If
			block = g.BlockOf[before]
		case eu.Do:
			// The top of a loop's body runs at least once.
			before, block = opener+1, g.BlockOf[opener]
		}
	}
}

// loadConstants adds the loads. A load is NoMask, so it serves any channels.
func (o *optimizer) loadConstants() {
	loads := o.constants.loads
	slices.SortStableFunc(loads, func(x, y constant) int { return cmp.Compare(x.before, y.before) })
	old := o.Restart()
	for at := range old {
		b := o.BuilderLike(&old[at], &o.Insts)
		for len(loads) > 0 && int(loads[0].before) == at {
			b.Unmasked(1).Mov(loads[0].home.As(loads[0].bits.Type), loads[0].bits)
			loads = loads[1:]
		}
		b.Append(old[at])
	}
}
