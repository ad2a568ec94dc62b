// Package emit turns an allocated, scheduled program into instructions that the
// hardware has. It expands the virtual opcodes whose parts must stay together,
// and adds what the hardware's errata ask for.
package emit

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

type emitter struct {
	program         *eu.Program
	out             []eu.Inst
	halts           bool
	usesAccumulator bool
	padding         int
	// What the instructions so far say of the next.
	followsBranch bool
	hasElse       []bool // for each open if
}

// Expand gives the program its final instructions. It returns for each of them the index of the
// instruction that it came from, and how many are padding that no statistic counts.
func Expand(p *eu.Program) (origins []int32, padding int) {
	// Most instructions stay as they are, and the last may get two more.
	origins = make([]int32, 0, len(p.Insts)+2)
	old := p.Restart()
	e := emitter{program: p, out: p.Insts}
	for at := range old {
		e.instruction(&old[at])
		for len(origins) < len(e.out) {
			origins = append(origins, int32(at))
		}
	}
	p.Insts = e.out
	return origins, e.padding
}

func (e *emitter) instruction(in *eu.Inst) {
	if in.Op == eu.Undef || in.Op == eu.HaltTarget && !e.halts {
		return
	}
	b := e.program.BuilderLike(in, &e.out)
	e.pad(b, in)
	e.halts = e.halts || in.Op == eu.Halt
	e.usesAccumulator = e.usesAccumulator || in.UsesAccumulator() || in.Dst.IsArch(eu.ARFAccumulator)
	switch {
	case in.Op == eu.Send:
		e.send(b, *in)
	case e.program.ReadsStateSlowly(in):
		e.readState(b, in)
	case in.Op.Is(eu.Virtual):
		first := len(e.out)
		e.expand(b, in)
		if first < len(e.out) && in.Op != eu.SetControls { // which has no operand to wait for
			e.out[first].SWSB = in.SWSB
		}
	default:
		e.out = append(e.out, *in)
	}
	if in.Op == eu.HaltTarget && e.program.Release.Code.WaitsAfterHalts {
		b.Emit(eu.Sync, eu.Reg{}).Sync = eu.SyncAllWrite
	}
}

// pad adds a nop where an erratum asks for one before an instruction.
func (e *emitter) pad(b eu.Builder, in *eu.Inst) {
	p := e.program
	needsNop := false
	switch in.Op {
	case eu.If:
		e.hasElse = append(e.hasElse, false)
	case eu.Else:
		e.hasElse[len(e.hasElse)-1] = true
	case eu.EndIf:
		needsNop = e.hasElse[len(e.hasElse)-1] && p.Release.Code.PadsElse
		e.hasElse = e.hasElse[:len(e.hasElse)-1]
	case eu.While:
		needsNop = e.followsBranch && p.Hardware.Errata.NopBeforeWhile
	default:
		followsPow := len(e.out) > 0 && e.out[len(e.out)-1].Op == eu.Pow
		needsNop = followsPow && p.Hardware.Errata.NopAfterPow && p.IsCompressed(in)
		if needsNop {
			e.padding++
		}
	}
	if needsNop {
		b.Unmasked(1).Emit(eu.Nop, eu.Reg{})
	}
	e.followsBranch = in.Op.Is(eu.ControlFlow) || in.Op == eu.Halt
}

// afterPrevious returns the annotation that waits for the instruction just before.
func (e *emitter) afterPrevious() eu.SWSB {
	switch e.program.Hardware.Scoreboard {
	case platform.SeparatePipes:
		return eu.SWSB{Distance: 1, Pipe: eu.PipeAll}
	case platform.OnePipe:
		return eu.SWSB{Distance: 1}
	}
	return eu.SWSB{}
}
