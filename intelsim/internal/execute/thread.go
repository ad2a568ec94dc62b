package execute

import (
	"errors"
	"math"
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/machine"
)

// A thread runs all of its channels together, under a mask. A branch turns channels off until an instruction
// further on, and the thread jumps only when none is left.
//
//	if (mask 1111 -> 0011); ...; else (-> 1100); ...; endif (-> 1111)

// thread is the state of one hardware thread.
type thread struct {
	*executor
	*dispatch
	regs        registers
	accumulator [maxChannels]int64 // at full width, which only MACH sees
	scratch     machine.Buffer
	scoreboard  scoreboard

	next    int    // the instruction to run
	enabled uint32 // the execution mask
	// A channel that control flow has turned off waits for an instruction further on.
	waiting   uint32
	resume    [maxChannels]int
	firstWake int
	executed  int
	halted    uint32 // the channels that a halt has stopped, even if they have resumed

	signalled, ended bool
	quads            []machine.Quad
	rendered         uint32 // the channels that reached a render target

	// Room for one instruction's operands and result.
	sources  [3]elements
	result   elements
	operands []*operand
}

// dispatch is what the threads of one call share.
type dispatch struct {
	bindings           *machine.Bindings
	initial            registers
	shared, groupCount *machine.Buffer
	urb                urb
}

func lowBits(n int) uint32 { return uint32(1<<n - 1) }

// start resets the thread, with its first channels enabled.
func (t *thread) start(channels int) {
	const dispatchMaskDword, helperMaskDword = 2, 3
	t.regs = append(t.regs[:0], t.initial...)
	t.scoreboard.reset(len(t.regs))
	t.halted = 0
	t.next = 0
	t.executed = 0
	t.enabled = lowBits(channels)
	t.waiting = 0
	t.firstWake = math.MaxInt
	t.signalled = false
	t.ended = false
	t.rendered = 0
	t.regs.setDword(archAt(eu.ARFState, dispatchMaskDword), t.enabled)
	t.regs.setDword(archAt(eu.ARFState, helperMaskDword), t.enabled)
	t.regs.setDword(archAt(eu.ARFControl, 0), uint32(eu.InitialControls))
	fillWithPoison(&t.scratch, t.ScratchSize)
}

func fillWithPoison(b *machine.Buffer, size int) {
	b.Words = b.Words[:0]
	for range (size + eu.DwordSize - 1) / eu.DwordSize {
		b.Words = append(b.Words, poison)
	}
}

// run goes on until the thread ends, or waits at a barrier.
func (t *thread) run() error {
	for !t.ended {
		if t.enabled == 0 {
			t.next = t.firstWake
		}
		if t.next >= len(t.steps) {
			return errors.New("the program does not end its thread")
		}
		if t.next == t.firstWake {
			t.wake()
		}
		at := t.next
		s := &t.steps[at]
		t.next++
		t.executed++
		if s.Op == eu.While && t.executed > t.bindings.Budget {
			return &machine.BudgetError{Line: int(t.steps[s.target].Line)}
		}
		if err := t.issue(s); err != nil {
			return t.faultAt(at, err)
		}
		if s.waitsForBarrier() {
			return nil
		}
	}
	return nil
}

func (s *step) waitsForBarrier() bool {
	return s.Op == eu.Wait || s.Op == eu.Sync && s.Sync == eu.SyncBarrier
}

// issue runs one instruction.
func (t *thread) issue(s *step) error {
	if t.Annotated {
		if err := t.admit(s); err != nil {
			return err
		}
	}
	switch {
	case s.Op.Is(eu.ControlFlow), s.Op == eu.Halt:
		t.branch(s)
	case s.Op == eu.Send:
		return t.send(s)
	case s.waitsForBarrier():
		if !t.signalled {
			return errors.New("it waits for a barrier that was not signalled")
		}
		t.signalled = false
	case s.NumSrc > 0 && s.Op != eu.Sync:
		t.compute(s)
	}
	return nil
}

func (t *thread) branch(s *step) {
	chosen := t.enabled & (t.predicate(s) << s.Group)
	switch s.Op {
	case eu.If:
		t.suspend(t.enabled&^chosen, s.target)
	case eu.Else:
		t.suspend(t.enabled, s.target)
	case eu.Break, eu.Continue:
		t.suspend(chosen, s.target)
		t.noteJump()
	case eu.Halt:
		t.suspend(chosen, s.target)
		t.halted |= chosen
		t.noteJump()
	case eu.While:
		t.suspend(t.enabled&^chosen, t.next)
		t.next = s.target
	}
}

// noteJump tells the scoreboard if the last channels have just left.
func (t *thread) noteJump() {
	if t.Annotated && t.enabled == 0 {
		t.scoreboard.jumpOver(t.steps[t.next:t.firstWake])
	}
}

func (t *thread) suspend(channels uint32, until int) {
	t.enabled &^= channels
	t.waiting |= channels
	for ; channels != 0; channels &= channels - 1 {
		t.resume[bits.TrailingZeros32(channels)] = until
		t.firstWake = min(t.firstWake, until)
	}
}

func (t *thread) wake() {
	t.firstWake = math.MaxInt
	for rest := t.waiting; rest != 0; rest &= rest - 1 {
		if c := bits.TrailingZeros32(rest); t.resume[c] == t.next {
			t.enabled |= 1 << c
			t.waiting &^= 1 << c
		} else {
			t.firstWake = min(t.firstWake, t.resume[c])
		}
	}
}

// active returns the instruction's channels that the execution mask enables.
func (t *thread) active(s *step) uint32 {
	if s.NoMask {
		return lowBits(int(s.ExecSize))
	}
	return t.enabled >> s.Group & lowBits(int(s.ExecSize))
}
