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

// Registers that one scratch message moves at most. [observed]
const (
	maxBlockRegs    = 4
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
	switch {
	case !s.isVictim(in.Dst):
		b.Append(*in)
	case in.Op != eu.Undef: // which only shortens the life of a register that is now gone
		s.rewriteWrite(b, in)
	}
}

func (s *spiller) rewriteWrite(b eu.Builder, in *eu.Inst) {
	w := s.redirect(&in.Dst, s.program.RegsWritten(in))
	// A vector is stored a component at a time.
	componentRegs := s.program.RegsFor(in.Dst.Span(b.ExecSize))
	storeRegs := messageRegs(w.regs, min(componentRegs, s.maxStoreRegs()))
	storeChannels := storeRegs * s.program.DwordsPerReg()

	writesAll := in.NoMask && !s.program.IsPartialWrite(in)
	sameMask := !in.NoMask && s.writesDwordPerChannel(in) && storeChannels == b.ExecSize
	if !writesAll && !sameMask {
		s.fillWindow(b, w)
	}
	b.Append(*in)
	if !sameMask {
		b = b.Unmasked(storeChannels)
	}
	s.transfer(s.store, b, w.temp, w.address)
}

// writesDwordPerChannel reports whether dword n of each component is written exactly when channel n
// is enabled, which is how a store reads the execution mask.
func (s *spiller) writesDwordPerChannel(in *eu.Inst) bool {
	isInterleaved := in.Op == eu.Send && (in.Msg.Kind == eu.Interpolate || in.Msg.Sparse)
	return in.Dst.Type.Size() == eu.DwordSize && !s.program.IsPartialWrite(in) && !isInterleaved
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
	channels := messageRegs(w.regs, maxBlockRegs) * s.program.DwordsPerReg()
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
		return maxBlockRegs
	default:
		const maxMoveRegs = 2 // one move copies the data to SpillPayload, which has room for a dword of each channel
		return min(s.program.RegsFor(p.Width*eu.DwordSize), maxMoveRegs)
	}
}
