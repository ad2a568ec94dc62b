package scalar

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"nirlab/intelsim/internal/emit"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/regalloc"
	"nirlab/intelsim/internal/sched"
	"nirlab/intelsim/internal/scoreboard"
	"nirlab/intelsim/internal/selection"
	"nirlab/intelsim/internal/validate"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
)

var (
	selectInstructions = switches.Lowering("select_instructions", "Translates the IR into EU instructions on virtual registers.")

	schedule = switches.Toggle("schedule_instructions", true,
		"Reorders each block before allocation, to run in parallel or to need fewer registers.")
	scheduleMode = switches.Choice("schedule_instructions.mode",
		"The heuristic. With auto, each is tried in turn until the program fits its registers.",
		"auto", sched.TopDown.String(), sched.NonLIFO.String(), sched.None.String(), sched.LIFO.String())
	assignRegs      = switches.Lowering("assign_regs", "Gives each value registers, and spills to scratch memory as a last resort.")
	bankConflicts   = switches.Toggle("bank_conflicts", true, "Renames registers so that a three-source instruction reads from different banks.")
	schedulePost    = switches.Toggle("schedule_post", true, "Reorders each block after allocation, to hide latency.")
	lowerScoreboard = switches.Lowering("lower_scoreboard", "Adds dependency annotations and syncs, from Tiger Lake on.")
	generateCode    = switches.Lowering("generate_code", "Expands the last virtual opcodes, and compacts instructions.")

	finishSwitches = []switches.Switch{schedule, scheduleMode, assignRegs, bankConflicts, schedulePost, lowerScoreboard, generateCode}
)

type spillPolicy bool

const (
	mustFit  spillPolicy = false
	maySpill spillPolicy = true
)

var errWouldSpill = errors.New("the program does not fit its registers without spilling")

// workspace is the buffers of the phases around optimization.
type workspace struct {
	selection selection.Shader
	ranges    flow.Ranges
	scheduler sched.Scheduler
	allocator regalloc.Allocator
	annotator scoreboard.Annotator
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// finish takes an optimized program to its final form.
func (j *job) finish(p *eu.Program, spilling spillPolicy) (*Variant, error) {
	if p.PayloadRegs > int(p.RegCount()) {
		return nil, noRoom(spilling)
	}
	p.BindPayload()
	emit.Start(p)
	v := &Variant{program: p}
	if err := j.place(v, spilling); err != nil {
		return nil, err
	}
	v.recordPressure(j.allocator.Pressure)
	j.allocator.Plant(p, j.Planted)
	j.allocator.Assign(p)
	j.observe(p, allocated, assignRegs.Name, true)
	if j.Settings.On(bankConflicts) {
		j.observe(p, allocated, bankConflicts.Name, j.allocator.SpreadOverBanks(p))
	}
	if j.Settings.On(schedulePost) {
		j.observe(p, allocated, schedulePost.Name, j.scheduler.HideLatency(p))
	}
	if p.Hardware.NeedsAnnotations() {
		j.annotator.Annotate(p)
		j.observe(p, allocated, lowerScoreboard.Name, true)
	}
	v.generate()
	j.observe(p, final, generateCode.Name, true)
	if j.Validate {
		if err := validate.Program(p); err != nil {
			return nil, fmt.Errorf("internal error: the SIMD%d program is not valid on %s:\n%w", p.Width, p.Hardware.Title, err)
		}
	}
	return v, nil
}

func noRoom(spilling spillPolicy) error {
	if spilling == mustFit {
		return errWouldSpill
	}
	return regalloc.ErrNoRoom
}

// widthSlack allows for the few values that the passes treat otherwise at another width.
const widthSlack = 8

// place schedules a program in one mode after another, until its values find
// registers. Only the last mode spills.
func (j *job) place(v *Variant, spilling spillPolicy) error {
	p := v.program
	j.ranges.Compute(p)
	v.tooCrowdedToWiden = p.Stage == ir.Fragment && p.Width < simd32 && j.ranges.CarriedIfDoubled(p) > p.RegCount()+widthSlack
	j.scheduler.Prepare(p, &j.ranges)
	var moved, fits bool
	for _, mode := range j.modes() {
		moved, v.Mode = j.scheduler.Arrange(mode), mode.String()
		j.ranges.Reordered(p)
		if fits = j.allocator.Fit(p, &j.ranges); fits {
			break
		}
	}
	if j.Settings.On(schedule) {
		j.observe(p, scheduled, schedule.Name, moved)
	}
	switch {
	case fits:
		return nil
	case spilling == mustFit:
		return errWouldSpill
	}
	v.tooCrowdedToWiden = true
	return j.allocator.FitBySpilling(p, &j.ranges)
}

var allModes = []sched.Mode{sched.TopDown, sched.NonLIFO, sched.None, sched.LIFO}

func (j *job) modes() []sched.Mode {
	name := j.Settings.Value(scheduleMode)
	if !j.Settings.On(schedule) {
		name = sched.None.String()
	}
	if i := slices.IndexFunc(allModes, func(m sched.Mode) bool { return m.String() == name }); i >= 0 {
		return allModes[i : i+1]
	}
	return allModes
}
