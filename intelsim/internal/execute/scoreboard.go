package execute

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// From Tiger Lake on, an instruction waits only for what its annotation names. The executor still runs one
// instruction at a time, but keeps track of those that the hardware might not have finished. This file says which
// those are, and hazards.go refuses to touch their registers. Neither shares logic with the annotating pass.

// How many later instructions of its pipe an in-order one may overlap. [Mesa]
const (
	inFlight     = 10
	longInFlight = 14
)

// outOfOrder stands for the pipe of an instruction that is awaited by its token.
const outOfOrder = eu.PipeAll

// progress is what a thread knows to be finished. The instructions of each pipe are numbered from 1.
type progress struct {
	issued   [outOfOrder + 1]int32
	finished [outOfOrder]int32
	// For each token: up to which number its holders have read their sources, and written their results.
	read, written [eu.Tokens]int32
}

// wait applies an instruction's annotation.
func (p *progress) wait(s *step) {
	for pipe := range p.finished {
		if s.awaitedPipes>>pipe&1 != 0 {
			p.finished[pipe] = max(p.finished[pipe], p.issued[pipe]+1-int32(s.SWSB.Distance))
		}
	}
	now := p.issued[outOfOrder]
	switch token := s.SWSB.Token; {
	case s.Op == eu.Sync && s.Sync == eu.SyncAllWrite:
		for token := range eu.Tokens {
			p.read[token], p.written[token] = now, now
		}
	case s.SWSB.Mode == eu.TokenSrc:
		p.read[token] = now
	case s.SWSB.Mode != eu.TokenNone: // to take a token is to wait for its last holder
		p.read[token], p.written[token] = now, now
	}
}

// issue counts an instruction, and returns its number.
func (p *progress) issue(s *step) int32 {
	if s.Op == eu.Sync || !s.IsEncoded() {
		return 0
	}
	p.issued[s.pipe]++
	if s.pipe == outOfOrder {
		return p.issued[s.pipe]
	}
	overlapped := int32(inFlight)
	if s.pipe == eu.PipeLong {
		overlapped = longInFlight
	}
	p.finished[s.pipe] = max(p.finished[s.pipe], p.issued[s.pipe]-overlapped)
	return p.issued[s.pipe]
}

// isOver reports whether a use, by the instruction of that number, is known to be finished.
func (p *progress) isOver(u *use, number int32) bool {
	switch {
	case u.pipe != outOfOrder:
		return number <= p.finished[u.pipe]
	case u.SWSB.Mode != eu.TokenSet:
		return false
	case u.writes:
		return number <= p.written[u.SWSB.Token]
	}
	return number <= p.read[u.SWSB.Token]
}

// pipeOf returns the pipe that runs an instruction.
func pipeOf(h *platform.Hardware, in *eu.Inst) eu.Pipe {
	exec := in.ExecType()
	switch {
	case in.Op == eu.Send, h.Pipes.DoublesInMath && (exec == eu.DF || in.Dst.Type == eu.DF):
		return outOfOrder
	case in.Op.Is(eu.Math) && h.Pipes.Math:
		return eu.PipeMath
	case in.Op.Is(eu.Math):
		return outOfOrder
	case h.Scoreboard == platform.OnePipe:
		return eu.PipeNone
	case in.Dst.IsArch(eu.ARFScalar):
		return eu.PipeScalar
	case h.Pipes.Long && in.Dst.Type == eu.DF:
		return eu.PipeLong
	case in.Dst.Type.IsFloat():
		return eu.PipeFloat
	}
	return eu.PipeInt
}

// awaitedPipes returns a bit for each pipe in which an annotation's distance counts. Where it names
// none, a send means all, and any other instruction that of its sources.
func awaitedPipes(h *platform.Hardware, in *eu.Inst) uint8 {
	switch named := in.SWSB.Pipe; {
	case in.SWSB.Distance == 0:
		return 0
	case h.Scoreboard == platform.OnePipe, named == eu.PipeAll, named == eu.PipeNone && in.Op == eu.Send:
		return math.MaxUint8
	case named != eu.PipeNone:
		return 1 << named
	case h.Pipes.Long && (in.Src[0].Type.IsLong() || in.Src[1].Type.IsLong()):
		return 1 << eu.PipeLong
	case in.Src[0].Type.IsFloat():
		return 1 << eu.PipeFloat
	}
	return 1 << eu.PipeInt
}
