package execute

import (
	"fmt"
	"math"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// From Tiger Lake on, an instruction waits only for what its annotation names.
// The executor still runs one instruction at a time, but keeps track of those
// that the hardware might not have finished, and refuses to touch their registers.
// It shares no logic with the pass that writes the annotations.

// inFlight is how many later instructions of its pipe an in-order one may overlap. [Mesa]
const inFlight = 10

// moment counts the instructions of the float and the integer pipe. Before DG2 all are in the first.
type moment [2]int32

// outOfOrder stands for the pipe of a send or of math.
const outOfOrder = -1

// registerUse is the last users of a general register.
type registerUse struct {
	written, read    moment // in each pipe, numbered from 1
	writers, readers uint16 // the tokens whose holders are not known to be done with it
	// The channels of the last write and of the last read. Once all have left by a break, the thread
	// jumps over instructions that later distances count on, but goes on with other channels.
	writtenFor, readFor uint32
}

// scoreboard is what a thread knows to be finished.
type scoreboard struct {
	issued, finished moment
	// The tokens that some register still names among its writers, or its readers.
	writing, reading uint16
	registers        []registerUse
}

// reset forgets every use.
func (b *scoreboard) reset(registers int32) {
	*b = scoreboard{registers: buffer.Zeroed(b.registers, int(registers))}
}

// admit applies an instruction's annotation, checks its operands, and enters it.
func (b *scoreboard) admit(p *eu.Program, s *step, channels uint32) error {
	b.wait(p, s.Inst)
	pipe := pipeOf(p, s.Inst)
	token := uint16(0)
	if s.SWSB.Mode == eu.TokenSet {
		token = 1 << s.SWSB.Token
	}
	for i := range s.NumSrc {
		for nr := s.src[i].firstReg; nr < s.src[i].endReg; nr++ {
			if use := &b.registers[nr]; b.mustAwaitWrite(use, channels, outOfOrder) {
				return fmt.Errorf("it reads g%d, and does not wait for the last write", nr)
			}
		}
	}
	for nr := s.dst.firstReg; nr < s.dst.endReg; nr++ {
		use := &b.registers[nr]
		if b.mustAwaitWrite(use, channels, pipe) || b.mustAwaitRead(use, channels, pipe) {
			return fmt.Errorf("it writes g%d, and does not wait for the last use", nr)
		}
	}
	if s.NoMask {
		channels = math.MaxUint32
	}
	b.enter(s, pipe, token, channels)
	return nil
}

func (b *scoreboard) mustAwaitWrite(use *registerUse, channels uint32, orderedPipe int) bool {
	return use.writtenFor&channels != 0 && (use.writers != 0 || b.isUnfinished(use.written, orderedPipe))
}

func (b *scoreboard) mustAwaitRead(use *registerUse, channels uint32, orderedPipe int) bool {
	return use.readFor&channels != 0 && (use.readers != 0 || b.isUnfinished(use.read, orderedPipe))
}

func (b *scoreboard) enter(s *step, pipe int, token uint16, channels uint32) {
	b.reading |= token
	b.writing |= token
	if pipe != outOfOrder && s.Op != eu.Sync && s.IsEncoded() {
		b.issued[pipe]++
		b.finished[pipe] = max(b.finished[pipe], b.issued[pipe]-inFlight)
	}
	for i := range s.NumSrc {
		for nr := s.src[i].firstReg; nr < s.src[i].endReg; nr++ {
			use := &b.registers[nr]
			if use.readFor&channels == 0 {
				use.read = moment{}
				use.readers = 0
			}
			use.readFor = channels
			use.readers |= token
			if pipe != outOfOrder {
				use.read[pipe] = b.issued[pipe]
			}
		}
	}
	for nr := s.dst.firstReg; nr < s.dst.endReg; nr++ {
		// Earlier uses were waited for, or were for other channels.
		b.registers[nr] = registerUse{writers: token, writtenFor: channels}
		if pipe != outOfOrder {
			b.registers[nr].written[pipe] = b.issued[pipe]
		}
	}
}

// isUnfinished reports whether a use may be under way, outside a pipe that keeps its own order.
func (b *scoreboard) isUnfinished(use moment, except int) bool {
	return except != 0 && use[0] > b.finished[0] || except != 1 && use[1] > b.finished[1]
}

func (b *scoreboard) wait(p *eu.Program, in *eu.Inst) {
	for pipe := range b.finished {
		if in.SWSB.Distance != 0 && countsIn(p, in, pipe) {
			b.finished[pipe] = max(b.finished[pipe], b.issued[pipe]+1-int32(in.SWSB.Distance))
		}
	}
	var read, written uint16
	switch token := uint16(1) << in.SWSB.Token; {
	case in.Op == eu.Sync && in.Sync == eu.SyncAllWrite:
		read, written = math.MaxUint16, math.MaxUint16
	case in.SWSB.Mode == eu.TokenNone:
		return
	case in.SWSB.Mode == eu.TokenSrc:
		read = token
	default:
		read, written = token, token
	}
	if b.reading&read|b.writing&written == 0 {
		return
	}
	b.reading &^= read
	b.writing &^= written
	for nr := range b.registers {
		b.registers[nr].readers &^= read
		b.registers[nr].writers &^= written
	}
}

func pipeOf(p *eu.Program, in *eu.Inst) int {
	switch {
	case in.Op == eu.Send || in.Op.Is(eu.Math):
		return outOfOrder
	case p.Hardware.Scoreboard == platform.SeparatePipes && !in.Dst.Type.IsFloat():
		return 1
	}
	return 0
}

// countsIn reports whether an annotation's distance applies to a pipe. Where it
// names none, a send means both, and any other instruction that of its sources.
func countsIn(p *eu.Program, in *eu.Inst, pipe int) bool {
	switch named := in.SWSB.Pipe; {
	case p.Hardware.Scoreboard != platform.SeparatePipes, named == eu.PipeAll, named == eu.PipeNone && in.Op == eu.Send:
		return true
	case named == eu.PipeNone:
		return in.Src[0].Type.IsFloat() == (pipe == 0)
	default:
		return named == eu.PipeFloat+eu.Pipe(pipe)
	}
}
