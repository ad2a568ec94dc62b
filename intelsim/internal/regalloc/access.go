package regalloc

import "nirlab/intelsim/internal/eu"

// A spilled value lives in scratch memory. Each operand that names it gets a register of its
// own, for just the part that it touches, which is filled before the instruction or stored after:
//
//	add v1 v1 v2   =>   fill  t0 from v1's home
//	                    add   t1 t0 v2
//	                    store t1 to v1's home
//
// What the instruction would have left alone must stay as it is in scratch. Either the store
// skips the same channels, or the register is filled first and stored whole.
// Nothing is kept for the next reader, and no store is put off. [observed]

// What one scratch message moves at most. [observed]
const (
	maxBlockSize    = 4 * eu.UnitSize
	maxLSCStoreRegs = 2
)

// window is the whole registers of a spilled value that an operand touches, and their stand-in.
type window struct {
	temp    eu.Reg
	regs    int
	address int
}

// rewrite appends an instruction to the program, with the fills and stores of its spilled operands.
func (s *spiller) rewrite(in *eu.Inst) {
	p := s.program
	b := p.BuilderLike(in, &p.Insts)
	sources := p.Sources(in)
	for i := range sources {
		if s.isVictim(sources[i]) {
			s.fillWindow(b, s.redirect(&sources[i], p.RegsRead(in, i)))
		}
	}
	// An undef stays, on a register that nothing else uses any more.
	if s.isVictim(in.Dst) && in.Op != eu.Undef {
		s.rewriteWrite(b, in)
	} else {
		b.Append(*in)
	}
}

func (s *spiller) rewriteWrite(b eu.Builder, in *eu.Inst) {
	p := s.program
	w := s.redirect(&in.Dst, p.RegsWritten(in))
	// A vector is stored a component at a time.
	componentRegs := p.RegsFor(in.Dst.Span(b.ExecSize))
	channels := messageRegs(w.regs, min(componentRegs, s.maxStoreRegs())) * p.DwordsPerReg()
	messages := b
	sameMask := !in.NoMask && s.writesDwordPerChannel(in) && channels == b.ExecSize
	if !sameMask {
		messages = b.Unmasked(channels)
	}
	isPartial := p.IsPartialWrite(in) || int(in.Written) != w.regs*p.RegSize()
	if isPartial || messages.NoMask != in.NoMask {
		s.transfer(s.fill, messages, w.temp, w.address)
	}
	b.Append(*in)
	s.transfer(s.store, messages, w.temp, w.address)
}

// writesDwordPerChannel reports whether dword n of each component belongs to
// channel n, which is how a store reads the execution mask.
func (s *spiller) writesDwordPerChannel(in *eu.Inst) bool {
	isInterleaved := in.Op == eu.Send && (in.Msg.Kind == eu.Interpolate || in.Msg.Sparse)
	isPacked := in.Dst.Type.Size() == eu.DwordSize && in.Dst.IsContiguous() && s.program.SubRegOf(&in.Dst) == 0
	return isPacked && !isInterleaved
}

// redirect points an operand, which touches so many registers, at a new stand-in.
func (s *spiller) redirect(operand *eu.Reg, regs int) window {
	p := s.program
	skipped := int(operand.Offset) / p.RegSize()
	// The range of an indirect read may be given as longer than its value.
	regs = min(regs, int(p.VGRFSize[operand.Nr])-skipped)
	address := int(s.address[operand.Nr]) + skipped*p.RegSize()
	w := window{temp: p.NewVGRF(regs, eu.UD), regs: regs, address: address}
	operand.Nr = w.temp.Nr
	operand.Offset = p.SubRegOf(operand)
	return w
}

// fillWindow loads every channel, since an instruction may read other channels than its own.
func (s *spiller) fillWindow(b eu.Builder, w window) {
	channels := messageRegs(w.regs, s.program.RegsFor(maxBlockSize)) * s.program.DwordsPerReg()
	s.transfer(s.fill, b.Unmasked(channels), w.temp, w.address)
}

// messageRegs returns the size of the largest equal messages, up to a limit, that move so many registers.
func messageRegs(regs, limit int) int {
	size := 1
	for 2*size <= limit && regs%(2*size) == 0 {
		size *= 2
	}
	return size
}

func (s *spiller) maxStoreRegs() int {
	switch p := s.program; {
	case p.Hardware.HasLSC():
		return maxLSCStoreRegs
	case p.Hardware.HasSplitSends():
		return p.RegsFor(p.Width * eu.DwordSize)
	default:
		const maxMoveRegs = 2 // one move copies the data to SpillPayload, which has room for a dword of each channel
		return min(s.program.RegsFor(p.Width*eu.DwordSize), maxMoveRegs)
	}
}
