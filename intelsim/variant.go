package intelsim

import (
	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/execute"
	"nirlab/intelsim/internal/timing"
	"nirlab/internal/machine"
)

// Variant is a shader compiled for one SIMD width.
type Variant struct {
	Stats
	// Pressure follows the instructions in the order in which they were
	// allocated, before the last scheduling.
	Pressure []Pressure

	program *eu.Program
	// tooCrowdedToWiden says that twice the width is sure to spill.
	tooCrowdedToWiden bool
	estimate          timing.Estimate
	origins           []int32 // by final instruction: its place in the estimate
}

// Registers is the number of general registers, which bounds the pressure.
const Registers = eu.GRFCount

// Pressure is the occupied registers after one instruction.
type Pressure struct {
	Registers int32
	Scratch   bool // the instruction is a spill or a fill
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
	assembly, _ := v.assembly()
	return assembly
}

// AssemblyWithValues also gives each line the values in its registers, which
// another allocation would leave as they are: see flow.Webs.
func (v *Variant) AssemblyWithValues() ([]Line, [][]int32) {
	assembly, lineOf := v.assembly()
	values := make([][]int32, len(assembly))
	for inst, webs := range flow.Webs(v.program) {
		if line, isListed := lineOf[inst]; isListed {
			values[line] = webs
		}
	}
	return assembly, values
}

// assembly also returns the first line of each instruction. A send takes two.
func (v *Variant) assembly() (result []Line, lineOf map[int]int) {
	cycles, stalls := make([]int, len(v.origins)), make([]int, len(v.origins))
	for at, origin := range v.origins {
		if at == 0 || origin != v.origins[at-1] {
			slot := v.estimate.Insts[origin]
			cycles[at], stalls[at] = int(slot.Cycles), int(slot.Stall)
		}
	}
	listing := asm.Final(v.program, cycles)
	result = lines(v.program, listing)
	lineOf = map[int]int{}
	for i, line := range listing {
		if _, hasStarted := lineOf[line.Inst]; line.Inst != asm.NoInst && !hasStarted {
			lineOf[line.Inst] = i
			result[i].Stall = stalls[line.Inst]
		}
	}
	return result, lineOf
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
		v.Pressure[at] = Pressure{count, v.program.Insts[at].Msg.Space == eu.SpaceScratch}
	}
}

// ScratchBytes returns the scratch memory that a thread needs.
func (v *Variant) ScratchBytes() int { return v.program.ScratchSize }
