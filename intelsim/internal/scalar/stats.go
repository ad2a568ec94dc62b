package scalar

import (
	"fmt"

	"nirlab/intelsim/internal/compact"
	"nirlab/intelsim/internal/emit"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/timing"
	"nirlab/internal/backend"
)

// Stats is what shader-db records of a program.
type Stats struct {
	Stage        string // such as "VS"
	Width        int
	Instructions int
	Loops        int
	Cycles       int
	Spills       int
	Fills        int
	Sends        int    // without the spills and fills
	Mode         string // the scheduler's heuristic
	Promoted     int    // constants that were moved into registers
	// Registers is how many a thread needs, and Threads how many such threads an EU runs, where that is known.
	Registers, Threads int
	// Bytes of code, without and with compaction.
	Bytes, CompactedBytes int
}

// budgetMeasures are for a chip that gives a thread only the registers that it needs.
var budgetMeasures = []backend.Measure{
	{Name: "registers", Unlogged: true, Help: "The registers that a thread needs. The more, the fewer threads fit."},
	{Name: "threads", Unlogged: true, HigherIsBetter: true,
		Help: "The threads of this program that fit in an EU, and hide each other's waits. Cycles leave that out."},
}

// Measures lists the statistics.
func (b Backend) Measures() []backend.Measure {
	measures := []backend.Measure{
		{Name: "instructions", Help: "The machine instructions in the program, whether or not they run."},
		{Name: "loops", Help: "The loops that were not unrolled."},
		{Name: "cycles", Help: "Mesa's static estimate, not a time on a GPU. Both arms of a branch count, " +
			"and a loop ten times."},
		{Name: "spills", Help: "The stores to scratch memory, for want of registers or for a private array."},
		{Name: "fills", Help: "The loads from scratch memory."},
		{Name: "sends", Help: "The messages to the sampler, memory and the outputs, without spills and fills."},
		{Name: "promoted", Minor: true, Help: "The constants in registers, which their readers cannot hold."},
		{Name: "bytes", Minor: true, Help: "The size of the code, after compaction."},
	}
	if b.Target.Hardware.HasBudgets() {
		return append(measures, budgetMeasures...)
	}
	return measures
}

// Statistics returns the figures in the order of Measures.
func (v *Variant) Statistics() []int {
	figures := []int{v.Instructions, v.Loops, v.Cycles, v.Spills, v.Fills, v.Sends, v.Promoted, v.CompactedBytes}
	if v.program.Hardware.HasBudgets() {
		return append(figures, v.Registers, v.Threads)
	}
	return figures
}

// Record returns Mesa's line, as it follows "path - " in a shader-db log.
func (s Stats) Record() string {
	return fmt.Sprintf("%s SIMD%d shader: %d inst, %d loops, %d cycles, %d:%d spills:fills, %d sends, "+
		"scheduled with mode %s, Promoted %d constants, compacted %d to %d bytes.",
		s.Stage, s.Width, s.Instructions, s.Loops, s.Cycles, s.Spills, s.Fills, s.Sends,
		s.Mode, s.Promoted, s.Bytes, s.CompactedBytes)
}

// generate makes the final instructions, and counts them. As in Mesa, cycles are
// estimated just before, when each expansion is still one instruction.
func (v *Variant) generate() {
	p := v.program
	emit.ReadPendingFlags(p)
	v.estimate = timing.Measure(p)
	waits := countWaits(p)
	var padding int
	v.origins, padding = emit.Expand(p)
	v.Bytes, v.CompactedBytes = compact.Run(p)
	v.Instructions = v.Bytes/compact.FullSize - padding
	if !p.Release.Counting.SyncNops {
		v.Instructions -= waits
	}
	v.Stage = p.Stage.Abbrev()
	v.Width = p.Width
	v.Registers = p.RegsNeeded()
	v.Threads = p.Hardware.BudgetFor(v.Registers).Threads
	v.Cycles = v.estimate.Cycles
	v.Spills, v.Fills, v.Promoted = p.Spills, p.Fills, p.Promoted
	for at := range p.Insts {
		switch p.Insts[at].Op {
		case eu.While:
			v.Loops++
		case eu.Send:
			v.Sends++
		}
	}
	v.Sends = max(v.Sends-v.Spills-v.Fills, 0)
}

// countWaits counts the syncs that the scoreboard has added.
func countWaits(p *eu.Program) (waits int) {
	for at := range p.Insts {
		if in := &p.Insts[at]; in.Op == eu.Sync && in.Sync == eu.SyncNop {
			waits++
		}
	}
	return waits
}
