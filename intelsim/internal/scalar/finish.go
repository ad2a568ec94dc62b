package scalar

import (
	"errors"
	"slices"

	"nirlab/intelsim/internal/emit"
	"nirlab/intelsim/internal/regalloc"
	"nirlab/intelsim/internal/sched"
	"nirlab/internal/ir"
	"nirlab/internal/pipeline"
)

// The passes that take a lowered program to its final form.

type spillPolicy bool

const (
	mustFit  spillPolicy = false
	maySpill spillPolicy = true
)

var errWouldSpill = errors.New("the program does not fit its registers without spilling")

// widthSlack allows for the few values that the passes treat otherwise at another width.
const widthSlack = 8

var allModes = []sched.Mode{sched.TopDown, sched.NonLIFO, sched.None, sched.LIFO}

func (b *build) schedule() (pipeline.Outcome, error) {
	modes := allModes
	name := b.Settings.Value(scheduleMode)
	if i := slices.IndexFunc(modes, func(m sched.Mode) bool { return m.String() == name }); i >= 0 {
		modes = modes[i : i+1]
	}
	moved, err := b.place(modes)
	return pipeline.ChangedIf(moved), err
}

// place schedules the program in one mode after another, until its values find registers.
func (b *build) place(modes []sched.Mode) (moved bool, err error) {
	p := b.variant.program
	if p.PayloadRegs > int(p.RegCount()) {
		return false, noRoom(b.spilling)
	}
	p.BindPayload()
	emit.Start(p)
	b.ranges.Compute(p)
	mayWiden := p.Stage == ir.Fragment && p.Width < simd32
	b.variant.tooCrowdedToWiden = mayWiden && b.ranges.CarriedIfDoubled(p) > p.RegCount()+widthSlack
	b.scheduler.Prepare(p, &b.ranges)
	b.isPlaced = true
	for _, mode := range modes {
		moved = b.scheduler.Arrange(mode)
		b.variant.Mode = mode.String()
		b.ranges.Reordered(p)
		b.fits = b.allocator.Fit(p, &b.ranges)
		if b.fits {
			break
		}
	}
	return moved, nil
}

func noRoom(spilling spillPolicy) error {
	if spilling == mustFit {
		return errWouldSpill
	}
	return regalloc.ErrNoRoom
}

// assignRegisters takes the registers that scheduling has found, and spills only if it found none.
func (b *build) assignRegisters() (pipeline.Outcome, error) {
	if !b.isPlaced {
		if _, err := b.place([]sched.Mode{sched.None}); err != nil {
			return pipeline.Unchanged, err
		}
	}
	if !b.fits {
		if err := b.spill(); err != nil {
			return pipeline.Unchanged, err
		}
	}
	p := b.variant.program
	b.variant.recordPressure(b.allocator.Pressure)
	b.allocator.Plant(p, b.Planted)
	b.allocator.Assign(p)
	return pipeline.Changed, nil
}

func (b *build) spill() error {
	if b.spilling == mustFit {
		return errWouldSpill
	}
	b.variant.tooCrowdedToWiden = true
	return b.allocator.FitBySpilling(b.variant.program, &b.ranges)
}

func (b *build) spreadOverBanks() (pipeline.Outcome, error) {
	return pipeline.ChangedIf(b.allocator.SpreadOverBanks(b.variant.program)), nil
}

func (b *build) hideLatency() (pipeline.Outcome, error) {
	return pipeline.ChangedIf(b.scheduler.HideLatency(b.variant.program)), nil
}

func (b *build) annotate() (pipeline.Outcome, error) {
	p := b.variant.program
	if !p.Hardware.NeedsAnnotations() {
		return pipeline.Unchanged, nil
	}
	b.annotator.Annotate(p)
	return pipeline.Changed, nil
}

func (b *build) generateCode() (pipeline.Outcome, error) {
	b.variant.generate()
	b.isFinal = true
	return pipeline.Changed, nil
}
