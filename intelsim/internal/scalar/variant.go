package scalar

import (
	"fmt"
	"unsafe"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/execute"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/timing"
	"nirlab/internal/backend"
	"nirlab/internal/machine"
)

// Variant is a shader compiled for one SIMD width. It is a backend.Program.
type Variant struct {
	Stats

	program *eu.Program
	recipe  *recipe // nil unless it is a control program
	// pressure follows the instructions in the order in which they were allocated, before the last scheduling.
	pressure []pressure
	spilled  bool // by the allocator
	estimate timing.Estimate
	origins  []int32 // by final instruction: its place in the estimate
}

// pressure is the occupied registers after one instruction.
type pressure struct {
	registers     int32
	isSpillOrFill bool
}

func variantName(width int) string { return fmt.Sprint("SIMD", width) }

// Variant names the width.
func (v *Variant) Variant() string { return variantName(v.Width) }

// Lanes returns the width.
func (v *Variant) Lanes() int { return v.Width }

// Listing prints the program as Mesa's disassembler would.
func (v *Variant) Listing() []backend.Line {
	cycles := make([]int, len(v.origins))
	stalls := make([]int, len(v.origins))
	for at, origin := range v.origins {
		if at == 0 || origin != v.origins[at-1] {
			slot := v.estimate.Insts[origin]
			cycles[at] = int(slot.Cycles)
			stalls[at] = int(slot.Stall)
		}
	}
	listing := asm.Final(v.program, cycles)
	result := lines(v.program, listing)
	for i, line := range listing {
		if startsInstruction(listing, i) {
			result[i].Stall = stalls[line.Inst]
		}
	}
	return result
}

// Values returns the webs of each line of the listing.
func (v *Variant) Values() [][]int32 {
	listing := asm.Final(v.program, make([]int, len(v.origins)))
	webs := flow.Webs(v.program)
	values := make([][]int32, len(listing))
	for i, line := range listing {
		if startsInstruction(listing, i) {
			values[i] = webs[line.Inst]
		}
	}
	return values
}

// startsInstruction is false for a label, and for the second line of a send.
func startsInstruction(listing []asm.Line, i int) bool {
	return listing[i].Inst != asm.NoInst && (i == 0 || listing[i-1].Inst != listing[i].Inst)
}

func lines(p *eu.Program, listing []asm.Line) []backend.Line {
	result := make([]backend.Line, len(listing))
	for i, line := range listing {
		result[i].Text = line.Text
		if line.Inst != asm.NoInst {
			result[i].SourceLine = p.Insts[line.Inst].Line
		}
	}
	return result
}

// Profile returns the register pressure, and the load on each unit.
func (v *Variant) Profile() backend.Profile {
	profile := backend.Profile{Registers: int(v.program.RegCount())}
	for at, p := range v.pressure {
		profile.Live = append(profile.Live, int(p.registers))
		if p.isSpillOrFill {
			profile.Scratch = append(profile.Scratch, at)
		}
	}
	for unit, cycles := range v.estimate.Busy {
		if cycles > 0 {
			profile.Units = append(profile.Units, backend.UnitLoad{Unit: timing.Unit(unit).String(), Cycles: cycles})
		}
	}
	return profile
}

// Executor runs the very program that was counted, except on patches that it was not compiled for.
func (v *Variant) Executor() machine.Executor {
	return v.recipe.executor(execute.New(v.program), v.recipe.final)
}

// ScratchBytes returns the scratch memory that a thread needs.
func (v *Variant) ScratchBytes() int { return v.program.ScratchSize }

// Footprint counts the instructions, beside which the rest is small.
func (v *Variant) Footprint() int { return len(v.program.Insts) * int(unsafe.Sizeof(eu.Inst{})) }

// throughput counts one thread where the number of threads is unknown, and so the same for all programs.
func (v *Variant) throughput() float32 { return v.estimate.Throughput(v.Width, max(v.Threads, 1)) }

func (v *Variant) recordPressure(registers []int32) {
	v.pressure = make([]pressure, len(registers))
	for at, count := range registers {
		v.pressure[at] = pressure{count, v.program.Insts[at].Msg.Space == eu.SpaceScratch}
	}
}
