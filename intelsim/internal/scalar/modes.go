package scalar

import (
	"math"
	"slices"

	"nirlab/intelsim/internal/emit"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/sched"
	"nirlab/intelsim/internal/timing"
	"nirlab/internal/pipeline"
)

// The scheduler's modes go from the fastest code to the fewest registers.
// A program is scheduled in one after another, until its values find registers.

// placement is what the allocator knows of the program as it is.
type placement uint8

const (
	unplaced placement = iota // it has not seen the program
	fitted
	crowded // it found no room
	untried // it has tried the program only in another form
)

var (
	allModes   = []sched.Mode{sched.LatencySensitive, sched.TopDown, sched.NonLIFO, sched.None, sched.LIFO}
	usualModes = allModes[sched.TopDown:]
	fastModes  = allModes[:sched.None]
)

// isCrowded reports whether scheduling has found no order that fits.
func (b *build) isCrowded() bool { return b.placement == crowded || b.placement == untried }

func (b *build) schedule() (pipeline.Outcome, error) {
	modes := usualModes
	name := b.Settings.Value(scheduleMode)
	if i := slices.IndexFunc(allModes, func(m sched.Mode) bool { return m.String() == name }); i >= 0 {
		modes = allModes[i : i+1]
	}
	moved, err := b.place(modes)
	return pipeline.ChangedIf(moved), err
}

// place leaves the program in the first mode that fits, or else in the one to spill from.
func (b *build) place(modes []sched.Mode) (moved bool, err error) {
	p := b.variant.program
	if p.PayloadRegs > int(p.RegCount()) {
		return false, noRoom(b.spilling)
	}
	p.BindPayload()
	emit.Start(p)
	b.ranges.Compute(p)
	if b.spilling == mustFit && b.ranges.Carried(p) > p.RegCount() {
		return false, errWouldSpill
	}
	b.scheduler.Prepare(p, &b.ranges)
	b.optimizer.Changed(0) // binding the payload is no change to a pipeline

	s := search{build: b, program: p, leanestPeak: math.MaxInt32}
	fits := s.tryAll(modes)
	switch {
	case fits:
		b.placement = fitted
	case p.Release.Scheduling.SpillsLeanest:
		s.arrange(s.leanest)
		b.placement = untried
	default:
		b.placement = crowded
	}
	return s.moved, nil
}

// search is the way through the modes.
type search struct {
	*build
	program *eu.Program
	moved   bool // the program's order is no longer the original one

	leanest     sched.Mode // of those so far, the first that needs the fewest registers
	leanestPeak int32
}

func (s *search) tryAll(modes []sched.Mode) (fits bool) {
	if s.program.Release.Scheduling.RanksModes && len(modes) > 1 {
		fastest := s.findFastest()
		if s.try(fastest) {
			return true
		}
		modes = slices.DeleteFunc(slices.Clone(modes), func(m sched.Mode) bool { return m == fastest })
	}
	return slices.ContainsFunc(modes, s.try)
}

func (s *search) try(mode sched.Mode) (fits bool) {
	s.arrange(mode)
	if s.allocator.Fit(s.program, &s.ranges) {
		return true
	}
	s.measure(mode)
	return false
}

func (s *search) arrange(mode sched.Mode) {
	s.moved = s.scheduler.Arrange(mode)
	s.variant.Mode = mode.String()
	s.ranges.Reordered(s.program)
}

// measure returns the peak pressure of the program, which is in a mode's order.
func (s *search) measure(mode sched.Mode) int32 {
	peak := s.ranges.Peak(s.program)
	if peak < s.leanestPeak || peak == s.leanestPeak && mode < s.leanest {
		s.leanest = mode
		s.leanestPeak = peak
	}
	return peak
}

// findFastest returns the mode with the best estimate, given the threads that its pressure leaves room for.
func (s *search) findFastest() (fastest sched.Mode) {
	p := s.program
	var best float32
	for _, mode := range fastModes {
		s.arrange(mode)
		regs := p.RegsFor(int(s.measure(mode)) * eu.UnitSize)
		estimate := timing.Measure(p)
		if throughput := estimate.Throughput(p.Width, p.Hardware.BudgetFor(regs).Threads); throughput > best {
			fastest = mode
			best = throughput
		}
	}
	return fastest
}
