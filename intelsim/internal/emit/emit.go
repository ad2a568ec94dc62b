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
}

// Expand gives the program its final instructions. It returns
// for each of them the index of the instruction that it came from.
func Expand(p *eu.Program) (origins []int32) {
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
	return origins
}

func (e *emitter) instruction(in *eu.Inst) {
	if in.Op == eu.Undef || in.Op == eu.HaltTarget && !e.halts {
		return
	}
	b := e.program.BuilderLike(in, &e.out)
	followsPow := len(e.out) > 0 && e.out[len(e.out)-1].Op == eu.Pow
	if followsPow && e.program.Hardware.Errata.NopAfterPow && e.program.IsCompressed(in) {
		b.Unmasked(1).Emit(eu.Nop, eu.Reg{})
	}
	e.halts = e.halts || in.Op == eu.Halt
	e.usesAccumulator = e.usesAccumulator || in.UsesAccumulator() || in.Dst.IsArch(eu.ARFAccumulator)
	switch {
	case in.Op == eu.Send:
		e.send(b, *in)
	case in.Op.Is(eu.Virtual):
		first := len(e.out)
		e.expand(b, in)
		if first < len(e.out) && in.Op != eu.SetControls { // which has no operand to wait for
			e.out[first].SWSB = in.SWSB
		}
	default:
		e.out = append(e.out, *in)
	}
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
