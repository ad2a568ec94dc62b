package timing

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// cost is the timing of one instruction, in cycles.
type cost struct {
	unit Unit
	// issue is how long the front end is busy, and busy how long the unit is.
	issue, busy int
	// From the end of issue until the payload is read, and until the
	// destination, the accumulator and the flags are written.
	read, result, accumulator, flags int
}

// Figures that all chips share. The others are in platform.Timing. [Mesa]
const (
	perUnit          = 2 // the front end and the FPU pass eu.UnitSize bytes in this many cycles
	accumulatorLead  = 4 // the accumulator is written this much before the destination
	secondPass       = 4
	divideBusy       = 26
	divideLatency    = 28
	indirectMoveTime = 34
	stateReadIssue   = 20
	quadwiseIssue    = 14 // per unit of a derivative that is done a quad at a time
)

// size is an instruction's extent, in units of eu.UnitSize.
type size struct{ written, computed int }

func costOf(p *eu.Program, in *eu.Inst) cost {
	timing := &p.Hardware.Timing
	s := size{
		written:  max(eu.UnitsFor(int(in.Written)), 1),
		computed: eu.UnitsFor(int(in.ExecSize) * in.ExecType().Size()),
	}
	switch {
	case in.Op == eu.Send:
		return messageCost(p, in)
	case in.Op.Is(eu.Math):
		return mathCost(timing, in, s)
	case isFree(in):
		return cost{unit: FrontEnd}
	case in.Op.Is(eu.ControlFlow) || in.Op == eu.Halt:
		return cost{unit: FrontEnd, issue: timing.Branch}
	}
	c := fpuCost(p, in, s)
	if in.Op == eu.Mov && p.ReadsStateSlowly(in) {
		c.issue = stateReadIssue + 3*c.issue
		c.busy = 3 * c.busy
	}
	if p.HasBankConflict(in) && in.Op != eu.Add3 { // which Mesa prices as if it had two sources
		c.issue += s.written
	}
	c.accumulator = c.result - accumulatorLead
	c.flags = c.result + timing.FlagExtra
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

func fpuCost(p *eu.Program, in *eu.Inst, s size) cost {
	timing := &p.Hardware.Timing
	c := cost{unit: FPU, issue: perUnit * s.written, busy: perUnit * s.computed, result: timing.ALU}
	passes := func(n int) {
		c.issue = n * c.issue
		c.busy = n * c.busy
	}
	if timing.HalfRate && (in.Op == eu.Pln || in.Op == eu.Lrp || in.IsDwordProduct() || in.ExecType().IsLong()) {
		passes(2)
		c.result += secondPass
	}
	switch in.Op {
	case eu.Mov, eu.Cmp, eu.Add, eu.Mul, eu.Mad:
		if in.ExecType() == eu.F {
			c.result += timing.FloatExtra
		}
	case eu.DdyFine:
		c.result += timing.FloatExtra
		if !p.Hardware.Regions.Align16 {
			c.issue = quadwiseIssue * s.written
			c.busy = 2 * c.busy
		}
	case eu.F32To16:
		passes(2)
	case eu.PackHalf:
		passes(3)
		c.issue += timing.Pack
	case eu.QuadSwizzle:
		passes(4)
	case eu.SelectEnabled:
		passes(2)
		c.issue += timing.ALU
	case eu.MovIndirect:
		c.issue, c.busy = indirectMoveTime, indirectMoveTime
	case eu.Broadcast:
		c.issue = timing.Broadcast
		c.busy = 2 * perUnit
	case eu.SetControls:
		c.issue = timing.Controls
		c.busy = 2 * perUnit
	case eu.LoadLiveChannels:
		c.issue = perUnit
		c.busy = perUnit
		c.result = timing.ALU - timing.FlagExtra
	}
	return c
}

func mathCost(timing *platform.Timing, in *eu.Inst, s size) cost {
	if in.Op == eu.IntDiv || in.Op == eu.IntRem {
		return cost{unit: Math, issue: perUnit, busy: divideBusy, result: divideLatency}
	}
	c := cost{unit: Math, issue: perUnit * s.written, busy: perUnit * s.computed, result: timing.Math}
	if timing.SlowMath {
		c.issue = 2*c.issue - perUnit
		c.busy = 2 * c.busy
	}
	if in.Op == eu.Pow {
		c.busy = 2 * c.busy
		c.result = timing.Pow
	}
	return c
}
