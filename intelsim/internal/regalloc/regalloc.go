// Package regalloc gives each virtual register a run of general registers. It
// colours an interference graph optimistically (Briggs), with the test for
// colourability that Runeson and Nyström give for values of several sizes, and
// as a last resort keeps values in scratch memory.
package regalloc

import (
	"errors"
	"slices"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// ErrNoRoom says that a program does not fit even with everything spilled.
var ErrNoRoom = errors.New("the thread's inputs leave too few of its registers, even with spilling")

// Allocator holds the outcome of one allocation, and buffers for the next.
type Allocator struct {
	// Pressure is the occupied registers after each instruction, once all have their places.
	Pressure []int32

	place    []int32 // the first general register of each virtual one
	graph    graph
	colourer colourer
	spiller  spiller
	banks    banks
	reuser   reuser
}

// Fit looks for places without changing the program, and reports whether it found them.
func (a *Allocator) Fit(p *eu.Program, ranges *flow.Ranges) bool {
	l := livesOf(p, ranges)
	return a.measure(p, &l) <= p.RegCount() && a.colour(p, &l, 0, stopWhenStuck)
}

func livesOf(p *eu.Program, ranges *flow.Ranges) lives {
	return lives{vgrf: ranges.VGRF, payload: ranges.Payload, end: len(p.Insts)}
}

// Patience is how many instructions FitBySpilling may go over, in all its rounds, while it spills as Mesa does:
// one value for each failure. That takes quadratic time, so beyond it each round spills all that it must.
type Patience int

// The degrees of patience.
const (
	Hasty   Patience = 0
	Patient Patience = 1 << 18
)

// FitBySpilling finds places, after moving as many values to scratch as that takes. It reports whether it moved any.
func (a *Allocator) FitBySpilling(p *eu.Program, ranges *flow.Ranges, patience Patience) (spilled bool, err error) {
	s := &a.spiller
	ranges.Compute(p)
	s.start(p, livesOf(p, ranges))
	for {
		patience -= Patience(len(p.Insts))
		victims, fits := a.findVictims(p, patience > 0)
		if fits {
			ranges.Compute(p)
			l := livesOf(p, ranges)
			a.measure(p, &l)
			return s.spilled, nil
		}
		if len(victims) == 0 && patience <= 0 {
			return false, ErrNoRoom
		}
		if len(victims) == 0 {
			patience = Hasty
			continue
		}
		s.spill(victims)
	}
}

func (a *Allocator) findVictims(p *eu.Program, onlyOne bool) (victims []int32, fits bool) {
	s := &a.spiller
	// Until something is spilled, nothing needs the reserved registers.
	reserved := 0
	if s.spilled {
		reserved = reservedRegs(p)
	}
	if !onlyOne {
		s.lives.ghosts = s.lives.ghosts[:0]
	}
	switch {
	case onlyOne:
		if a.colour(p, &s.lives, reserved, stopWhenStuck) {
			return nil, true
		}
		return s.pickOne(&a.colourer), false
	case a.measure(p, &s.lives) > p.RegCount()-int32(reserved):
		a.buildGraph(p, &s.lives, reserved)
		a.colourer.load(p, &a.graph)
		return s.relievePressure(&a.colourer, a.Pressure), false
	case a.colour(p, &s.lives, reserved, goOnWhenStuck):
		return nil, true
	}
	return s.relieveNodes(&a.colourer), false
}

func (a *Allocator) measure(p *eu.Program, l *lives) (peak int32) {
	a.Pressure = l.pressure(p.VGRFSize, a.Pressure)
	return slices.Max(a.Pressure)
}

func (a *Allocator) buildGraph(p *eu.Program, l *lives, reserved int) {
	a.graph.build(p, l)
	a.graph.constrain(p, l, reserved)
	a.graph.haunt(l)
}

func (a *Allocator) colour(p *eu.Program, l *lives, reserved int, policy stuckPolicy) bool {
	a.buildGraph(p, l, reserved)
	if !a.colourer.colour(p, &a.graph, policy) {
		return false
	}
	a.place = buffer.Zeroed(a.place, len(p.VGRFSize))
	for i := range a.graph.nodes {
		n := &a.graph.nodes[i]
		a.place[n.vgrf] = n.place
	}
	return true
}

// Assign replaces the virtual registers with their places.
func (a *Allocator) Assign(p *eu.Program) {
	a.banks.pin(p)
	markGivenScalars(p)
	p.UsedRegs = 0
	p.ForOperands(eu.VGRF, func(r *eu.Reg) {
		p.UsedRegs = max(p.UsedRegs, int(a.place[r.Nr]+p.VGRFSize[r.Nr]))
		r.File = eu.GRF
		r.Offset += p.BytesIn(a.place[r.Nr])
		r.Nr = 0
	})
	p.VGRFSize = p.VGRFSize[:0]
}

// markGivenScalars notes, while they can still be told from the rest, that the
// scalars which the thread starts with were written by no channel.
func markGivenScalars(p *eu.Program) {
	if !p.Release.Scheduling.HaltsAwaitPeers {
		return
	}
	p.ForOperands(eu.GRF, func(r *eu.Reg) {
		if r.IsScalar() {
			*r = r.Converged()
		}
	})
}

// SpreadOverBanks trades the places that Assign gave, to avoid bank conflicts.
// It reports whether any register moved.
func (a *Allocator) SpreadOverBanks(p *eu.Program) bool { return a.banks.spread(p) }
