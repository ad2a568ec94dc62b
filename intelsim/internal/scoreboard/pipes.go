package scoreboard

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// Sends and math finish in any order. Everything else runs in a pipe, and finishes in the order
// of that pipe. A distance counts the instructions of one pipe alone. [Mesa]

// pipes is the number of in-order pipes. Hardware with only one calls it eu.PipeNone.
const pipes = eu.PipeAll

// outOfOrder stands for the pipe of a send or of math.
const outOfOrder = eu.PipeAll + 1

func isOutOfOrder(p *eu.Program, in *eu.Inst) bool {
	if p.Hardware.Pipes.DoublesInMath && !movesRawBits(in) && (in.Dst.Type == eu.DF || in.ExecType() == eu.DF) {
		return true
	}
	return in.Op == eu.Send || in.Op.Is(eu.Math) && !p.Hardware.Pipes.Math
}

// takesToken reports whether the instruction holds a token. Nothing is left to wait for the last send.
func takesToken(p *eu.Program, in *eu.Inst) bool { return isOutOfOrder(p, in) && !in.EOT() }

// isCounted reports whether the instruction adds one to the distances in its pipe. A virtual
// opcode counts once however it expands, since too short a distance only waits longer.
func isCounted(p *eu.Program, in *eu.Inst) bool {
	switch in.Op {
	case eu.Sync, eu.SchedulingFence, eu.Do, eu.HaltTarget:
		return false
	}
	return !isOutOfOrder(p, in)
}

// pipeOf returns the pipe that runs an instruction.
func pipeOf(p *eu.Program, in *eu.Inst) eu.Pipe {
	switch {
	case isOutOfOrder(p, in):
		return outOfOrder
	case p.Hardware.Scoreboard == platform.OnePipe:
		return eu.PipeNone
	case in.Dst.IsArch(eu.ARFScalar):
		return eu.PipeScalar
	case in.Op.Is(eu.Math):
		return eu.PipeMath
	case p.Hardware.Pipes.Long && in.Dst.Type == eu.DF && !movesRawBits(in):
		return eu.PipeLong
	case in.Op == eu.PackHalf, in.Dst.Type.IsFloat() && !movesRawBits(in):
		return eu.PipeFloat
	}
	return eu.PipeInt
}

// impliedPipe returns the pipe in which the hardware counts an instruction's
// distance when the annotation has no room to name one. It goes by the sources.
func impliedPipe(p *eu.Program, in *eu.Inst) eu.Pipe {
	switch {
	case p.Hardware.Scoreboard == platform.OnePipe:
		return eu.PipeNone
	case in.Op == eu.Send, in.Op == eu.SchedulingFence:
		return outOfOrder // their sources have no type to go by
	case movesRawBits(in):
		return eu.PipeInt
	case in.Src[0].Type.IsLong(), in.Src[1].Type.IsLong():
		if p.Hardware.Pipes.Long {
			return eu.PipeLong
		}
		return outOfOrder
	}
	for _, src := range p.Sources(in) {
		if !src.Type.IsFloat() {
			return eu.PipeInt
		}
	}
	return eu.PipeFloat
}

// movesRawBits reports whether a virtual opcode expands to integer instructions, whatever its types.
func movesRawBits(in *eu.Inst) bool { return in.Op == eu.MovIndirect || in.Op == eu.Broadcast }
