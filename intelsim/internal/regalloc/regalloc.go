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
	// Pressure is the occupied registers after each instruction, as last measured.
	Pressure []int32

	place    []int32 // the first general register of each virtual one
	graph    graph
	colourer colourer
	spiller  spiller
	banks    banks
}

// Fit looks for places without changing the program, and reports whether it found them.
func (a *Allocator) Fit(p *eu.Program, ranges *flow.Ranges) bool {
	return a.measure(p, ranges) <= p.RegCount() && a.colour(p, ranges, 0)
}

// FitBySpilling finds places, after moving as many values to scratch as that
// takes. It keeps ranges up to date.
func (a *Allocator) FitBySpilling(p *eu.Program, ranges *flow.Ranges) error {
	s := &a.spiller
	s.start(p)
	for {
		ranges.Compute(p)
		// Until something is spilled, nothing needs the reserved registers.
		reserved := 0
		if s.spilled {
			reserved = reservedRegs(p)
			s.holdTemps(ranges)
		}
		var victims []int32
		switch {
		case a.measure(p, ranges) > p.RegCount()-int32(reserved):
			victims = s.relievePressure(ranges, a.Pressure)
		case a.colour(p, ranges, reserved):
			return nil
		default:
			victims = s.relieveNodes(ranges, &a.graph, a.colourer.stuck)
		}
		if len(victims) == 0 {
			return ErrNoRoom
		}
		s.spill(victims)
	}
}

func (a *Allocator) measure(p *eu.Program, ranges *flow.Ranges) (peak int32) {
	a.Pressure = ranges.Pressure(p, a.Pressure)
	return slices.Max(a.Pressure)
}

func (a *Allocator) colour(p *eu.Program, ranges *flow.Ranges, reserved int) bool {
	a.graph.build(p, ranges)
	a.graph.constrain(p, ranges, reserved)
	if !a.colourer.colour(p, &a.graph) {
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
