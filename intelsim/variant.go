package intelsim

import (
	"fmt"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/compact"
	"nirlab/intelsim/internal/emit"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/execute"
	"nirlab/intelsim/internal/timing"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// Stats is what shader-db records of a program.
type Stats struct {
	Stage        string // "VS", "FS" or "CS"
	Width        int
	Instructions int
	Loops        int
	Cycles       int
	Spills       int
	Fills        int
	Sends        int    // without the spills and fills
	Mode         string // the scheduler's heuristic
	Promoted     int    // constants that were moved into registers
	// Bytes of code, without and with compaction.
	Bytes, CompactedBytes int
}

// String returns Mesa's line, as it follows "path - " in a shader-db log.
func (s Stats) String() string {
	return fmt.Sprintf("%s SIMD%d shader: %d inst, %d loops, %d cycles, %d:%d spills:fills, %d sends, "+
		"scheduled with mode %s, Promoted %d constants, compacted %d to %d bytes.",
		s.Stage, s.Width, s.Instructions, s.Loops, s.Cycles, s.Spills, s.Fills, s.Sends,
		s.Mode, s.Promoted, s.Bytes, s.CompactedBytes)
}

// Variant is a shader compiled for one SIMD width.
type Variant struct {
	Stats
	// Pressure follows the instructions in the order in which they were
	// allocated, before the last scheduling.
	Pressure []Pressure

	program *eu.Program
	spilled bool // by the allocator; private arrays also count as spills
	// tooCrowdedToWiden says that twice the width would spill in any order of the instructions.
	tooCrowdedToWiden bool
	estimate          timing.Estimate
	origins           []int32 // by final instruction: its place in the estimate
}

// Registers is the number of general registers, which bounds the pressure.
const Registers = eu.GRFCount

// Pressure is the occupied registers after one instruction.
type Pressure struct {
	Registers   int32
	SourceLine  int32
	Spill, Fill bool // the instruction writes or reads scratch memory
}

// Line is one line of a listing.
type Line struct {
	Text       string
	SourceLine int32 // 0 for none
	// Stall is the cycles that the instruction waits for its operands or its
	// unit. Only Variant.Assembly knows it.
	Stall int
}

// UnitLoad is how long one part of the GPU is occupied by a thread.
type UnitLoad struct {
	Unit   string
	Cycles int
}

// Assembly lists the program as Mesa's disassembler would.
func (v *Variant) Assembly() []Line {
	cycles, stalls := make([]int, len(v.origins)), make([]int, len(v.origins))
	for at, origin := range v.origins {
		if at == 0 || origin != v.origins[at-1] {
			slot := v.estimate.Insts[origin]
			cycles[at], stalls[at] = int(slot.Cycles), int(slot.Stall)
		}
	}
	listing := asm.Final(v.program, cycles)
	result := lines(v.program, listing)
	for i, line := range listing {
		if line.Inst != asm.NoInst {
			// A send takes two lines, and stalls once.
			result[i].Stall, stalls[line.Inst] = stalls[line.Inst], 0
		}
	}
	return result
}

func lines(p *eu.Program, listing []asm.Line) []Line {
	result := make([]Line, len(listing))
	for i, line := range listing {
		result[i].Text = line.Text
		if line.Inst != asm.NoInst {
			result[i].SourceLine = p.Insts[line.Inst].Line
		}
	}
	return result
}

// Units lists the units that the program uses.
func (v *Variant) Units() []UnitLoad {
	var loads []UnitLoad
	for unit, cycles := range v.estimate.Busy {
		if cycles > 0 {
			loads = append(loads, UnitLoad{timing.Unit(unit).String(), cycles})
		}
	}
	return loads
}

// Executor runs the very program that was counted.
func (v *Variant) Executor() machine.Executor { return execute.New(v.program) }

func (v *Variant) throughput() float64 { return v.estimate.Throughput(v.Width) }

func (v *Variant) recordPressure(registers []int32) {
	v.Pressure = make([]Pressure, len(registers))
	for at, count := range registers {
		in := &v.program.Insts[at]
		scratch := in.Msg.Space == eu.SpaceScratch
		v.Pressure[at] = Pressure{count, in.Line, scratch && in.HasSideEffects(), scratch && in.IsVolatile()}
	}
}

// generate makes the final instructions, and counts them. As in Mesa, cycles are
// estimated just before, when each expansion is still one instruction.
func (v *Variant) generate() {
	p := v.program
	v.estimate = timing.Measure(p)
	v.origins = emit.Expand(p)
	v.Bytes, v.CompactedBytes = compact.Run(p)
	v.Stage, v.Width, v.Cycles = ir.Stage(p.Stage).Abbrev(), p.Width, v.estimate.Cycles
	v.Spills, v.Fills, v.Promoted = p.Spills, p.Fills, p.Promoted
	for at := range p.Insts {
		in := &p.Insts[at]
		// A nop is an erratum's padding, which Mesa leaves out of the count.
		if in.IsEncoded() && in.Op != eu.Nop {
			v.Instructions++
		}
		switch in.Op {
		case eu.While:
			v.Loops++
		case eu.Send:
			v.Sends++
		}
	}
	v.Sends = max(v.Sends-v.Spills-v.Fills, 0)
}
