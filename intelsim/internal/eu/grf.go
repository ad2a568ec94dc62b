package eu

import "nirlab/intelsim/internal/platform"

// An operand counts bytes, and knows nothing of registers. Their size and their
// number are facts of the hardware, so whatever depends on them is a method of the program.

// DwordSize is the bytes of a dword.
const DwordSize = 4

// regShift is the register size as a power of two. The mask spares each shift a test of its range.
func (p *Program) regShift() uint8 { return uint8(p.Hardware.Registers.Size) & 31 }

// RegSize returns the bytes of a register.
func (p *Program) RegSize() int { return 1 << p.regShift() }

// RegCount returns the number of a thread's general registers.
func (p *Program) RegCount() int32 { return int32(p.Hardware.Registers.General) }

// DwordsPerReg returns the dwords of a register, which is also the narrowest width of a thread.
func (p *Program) DwordsPerReg() int { return DwordsPerReg(&p.Hardware) }

// DwordsPerReg is the method of that name, for when there is no program yet.
func DwordsPerReg(hardware *platform.Hardware) int { return 1 << hardware.Registers.Size / DwordSize }

// RegsFor returns the registers needed to hold a number of bytes.
func (p *Program) RegsFor(bytes int) int { return (bytes + p.RegSize() - 1) >> p.regShift() }

// BytesIn returns the size of a number of registers.
func (p *Program) BytesIn(regs int32) int32 { return regs << p.regShift() }

// RegAt returns the register that holds a byte.
func (p *Program) RegAt(offset int32) int32 { return offset >> p.regShift() }

// RegOf returns the register in which an operand starts: within its virtual
// or architecture register, and otherwise within its file.
func (p *Program) RegOf(r *Reg) int32 { return r.Offset >> p.regShift() }

// SubRegOf returns the byte of that register at which the operand starts.
func (p *Program) SubRegOf(r *Reg) int32 { return r.Offset & (1<<p.regShift() - 1) }

// PlusRegs returns r moved on by whole registers.
func (p *Program) PlusRegs(r Reg, regs int) Reg { return r.Plus(regs << p.regShift()) }

// G0 returns the thread's header, which is its first general register.
func G0(t Type) Reg { return Reg{File: GRF, Type: t, Stride: 1} }

// GRF returns general register nr, one element per channel.
func (p *Program) GRF(nr int, t Type) Reg { return p.PlusRegs(G0(t), nr) }

// MRF returns message register nr, one element per channel.
func (p *Program) MRF(nr int, t Type) Reg { return p.PlusRegs(Reg{File: MRF, Type: t, Stride: 1}, nr) }

// LinearRegs returns how many registers so many channels touch, of a region without a Width.
func (p *Program) LinearRegs(r *Reg, channels uint8) int {
	size := ((int(channels)-1)*int(r.Stride) + 1) * types[r.Type].size
	return p.RegsFor(int(p.SubRegOf(r)) + size)
}

// RegsWritten returns how many registers the destination touches.
func (p *Program) RegsWritten(in *Inst) int { return p.regsTouched(&in.Dst, int(in.Written)) }

// RegsRead returns how many registers source i touches.
func (p *Program) RegsRead(in *Inst, i int) int {
	src := &p.Sources(in)[i]
	switch {
	case src.File == Imm || src.File == None:
		return 0
	case in.ReadsRegions() && src.Width == 0:
		return p.LinearRegs(src, in.ExecSize)
	}
	return p.regsTouched(src, p.SizeRead(in, i))
}

func (p *Program) regsTouched(r *Reg, size int) int {
	if size == 0 {
		return 0
	}
	return p.RegsFor(int(p.SubRegOf(r)) + r.withoutLastGap(size))
}

// withoutLastGap returns the bytes of a span up to the end of its last element.
func (r *Reg) withoutLastGap(size int) int {
	if r.Stride <= 1 || r.Width != 0 {
		return size
	}
	return max(size-int(r.Stride-1)*types[r.Type].size, 1)
}

// IsPartialWrite reports whether some bytes of the registers that the
// instruction touches keep their value, even with every channel enabled.
func (p *Program) IsPartialWrite(in *Inst) bool {
	if in.SkipsChannels() || p.SubRegOf(&in.Dst) != 0 {
		return true
	}
	if in.Op == Send || in.Op == Undef {
		return int(in.Written)&(p.RegSize()-1) != 0
	}
	return int(in.ExecSize)*in.Dst.Type.Size() < p.RegSize() || !in.Dst.IsContiguous()
}

// WritesWholeVGRF reports whether the instruction writes all of a virtual register, with every channel enabled.
func (p *Program) WritesWholeVGRF(in *Inst) bool {
	if in.Dst.File != VGRF || in.SkipsChannels() || in.Dst.Offset != 0 {
		return false
	}
	return in.Written == p.BytesIn(p.VGRFSize[in.Dst.Nr]) && (in.Dst.IsContiguous() || in.IsSend())
}
