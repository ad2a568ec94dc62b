package timing

import "nirlab/intelsim/internal/eu"

// cost is the timing of one instruction, in cycles.
type cost struct {
	unit Unit
	// issue is how long the front end is busy, and busy how long the unit is.
	issue, busy int
	// From the end of issue until the payload is read, and until the
	// destination, the accumulator and the flags are written.
	read, result, accumulator, flags int
}

// generation holds the figures in which generations differ.
type generation struct {
	since      int // the first platform version with these figures
	alu        int // latency of a simple operation
	floatExtra int // more for float arithmetic
	flagExtra  int // more until the flags are written
	// halfRate says that PLN, LRP and 32-bit integer products take two passes.
	halfRate bool
	// slowMath says that the math unit takes twice as long over a register as the FPU.
	slowMath                bool
	math, pow               int // latencies
	branch, broadcast, pack int // front-end time
}

var generations = []generation{
	{since: 110, alu: 10, flagExtra: 4, slowMath: true, math: 16, pow: 24, branch: 8, broadcast: 20, pack: 20},
	{since: 80, alu: 8, flagExtra: 4, halfRate: true, slowMath: true, math: 16, pow: 24, branch: 8, broadcast: 18, pack: 16},
	{since: 75, alu: 10, floatExtra: 2, flagExtra: 6, math: 12, pow: 20, branch: 6, broadcast: 18, pack: 20},
	{since: 70, alu: 12, floatExtra: 2, flagExtra: 6, math: 14, pow: 22, branch: 2, broadcast: 20, pack: 24},
	{since: 60, alu: 12, flagExtra: 6, math: 14, pow: 22, branch: 2, broadcast: 20, pack: 24},
}

func generationOf(version int) *generation {
	g := generations
	for g[0].since > version {
		g = g[1:]
	}
	return &g[0]
}

// Figures that all generations share.
const (
	perRegister      = 2 // the front end and the FPU pass a register in this many cycles
	accumulatorLead  = 4 // the accumulator is written this much before the destination
	secondPass       = 4
	divideBusy       = 26
	divideLatency    = 28
	indirectMoveTime = 34
	quadwiseIssue    = 14 // per register of a derivative that is done a quad at a time
)

// size is an instruction's extent, in registers.
type size struct{ written, computed int }

func (g *generation) cost(p *eu.Program, in *eu.Inst) cost {
	s := size{max(eu.RegsFor(int(in.Written)), 1), eu.RegsFor(int(in.ExecSize) * in.ExecType().Size())}
	switch {
	case in.Op == eu.Send:
		return messageCost(p, in)
	case in.Op.Is(eu.Math):
		return g.mathCost(in, s)
	case isFree(in):
		return cost{unit: FrontEnd}
	case in.Op.Is(eu.ControlFlow) || in.Op == eu.Halt:
		return cost{unit: FrontEnd, issue: g.branch}
	}
	c := g.fpuCost(p, in, s)
	if p.HasBankConflict(in) {
		c.issue += s.written
	}
	c.accumulator, c.flags = c.result-accumulatorLead, c.result+g.flagExtra
	return c
}

// isFree reports whether an instruction is only a marker, or is paid for with
// the barrier message before it.
func isFree(in *eu.Inst) bool {
	switch in.Op {
	case eu.Do, eu.Undef, eu.HaltTarget, eu.SchedulingFence, eu.Wait:
		return true
	}
	return in.Op == eu.Sync && in.Sync == eu.SyncBarrier
}

func (g *generation) fpuCost(p *eu.Program, in *eu.Inst, s size) cost {
	c := cost{unit: FPU, issue: perRegister * s.written, busy: perRegister * s.computed, result: g.alu}
	passes := func(n int) { c.issue, c.busy = n*c.issue, n*c.busy }
	if g.halfRate && (in.Op == eu.Pln || in.Op == eu.Lrp || isDwordProduct(in)) {
		passes(2)
		c.result += secondPass
	}
	switch in.Op {
	case eu.Mov, eu.Cmp, eu.Add, eu.Mul, eu.Mad:
		if in.ExecType() == eu.F {
			c.result += g.floatExtra
		}
	case eu.DdyFine:
		c.result += g.floatExtra
		if !p.Platform.Align16 {
			c.issue, c.busy = quadwiseIssue*s.written, 2*c.busy
		}
	case eu.F32To16:
		passes(2)
	case eu.PackHalf:
		passes(3)
		c.issue += g.pack
	case eu.MovIndirect:
		c.issue, c.busy = indirectMoveTime, indirectMoveTime
	case eu.Broadcast:
		c.issue, c.busy = g.broadcast, 2*perRegister
	case eu.LoadLiveChannels:
		c.issue, c.busy, c.result = perRegister, perRegister, g.alu-g.flagExtra
	}
	return c
}

func isDwordProduct(in *eu.Inst) bool {
	a, b := in.Src[0].Type, in.Src[1].Type
	return in.Op == eu.Mul && !a.IsFloat() && a.Size() == eu.D.Size() && b.Size() == eu.D.Size()
}

func (g *generation) mathCost(in *eu.Inst, s size) cost {
	if in.Op == eu.IntDiv || in.Op == eu.IntRem {
		return cost{unit: Math, issue: perRegister, busy: divideBusy, result: divideLatency}
	}
	c := cost{unit: Math, issue: perRegister * s.written, busy: perRegister * s.computed, result: g.math}
	if g.slowMath {
		c.issue, c.busy = 2*c.issue-perRegister, 2*c.busy
	}
	if in.Op == eu.Pow {
		c.busy, c.result = 2*c.busy, g.pow
	}
	return c
}
