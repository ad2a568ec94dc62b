package scalar

import (
	"errors"

	"nirlab/intelsim/internal/regalloc"
	"nirlab/intelsim/internal/sched"
	"nirlab/internal/pipeline"
)

// The passes that take a lowered program to its final form.

type spillPolicy bool

const (
	mustFit  spillPolicy = false
	maySpill spillPolicy = true
)

var errWouldSpill = errors.New("the program does not fit its registers without spilling")

func noRoom(spilling spillPolicy) error {
	if spilling == mustFit {
		return errWouldSpill
	}
	return regalloc.ErrNoRoom
}

// assignRegisters takes the registers that scheduling has found, and spills only if it found none.
func (b *build) assignRegisters() (pipeline.Outcome, error) {
	if err := b.settle(); err != nil {
		return pipeline.Unchanged, err
	}
	p := b.variant.program
	b.variant.recordPressure(b.allocator.Pressure)
	b.allocator.Plant(p, b.Planted)
	b.allocator.Assign(p)
	return pipeline.Changed, nil
}

// settle makes the allocator hold a place for each value.
func (b *build) settle() error {
	if b.placement == unplaced {
		if _, err := b.place([]sched.Mode{sched.None}); err != nil {
			return err
		}
	}
	p := b.variant.program
	switch {
	case b.placement == fitted:
		return nil
	case b.spilling == maySpill:
		var err error
		b.variant.spilled, err = b.allocator.FitBySpilling(p, &b.ranges, b.patience)
		return err
	case b.placement == untried:
		b.ranges.Compute(p)
		if b.allocator.Fit(p, &b.ranges) {
			return nil
		}
	}
	return errWouldSpill
}

func (b *build) reuseTransfers() (pipeline.Outcome, error) {
	return pipeline.ChangedIf(b.allocator.ReuseTransfers(b.variant.program)), nil
}

func (b *build) addressTransfers() (pipeline.Outcome, error) {
	return pipeline.ChangedIf(regalloc.AddressTransfers(b.variant.program)), nil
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
