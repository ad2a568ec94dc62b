package selection

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// Where all channels load from one address, one message fetches the dwords side by side, and each is read as a scalar.
//
//	load 32x4 at a   =>  broadcast v1 a; block load v2 (8 dwords) at v1; mov s0 v2<0>; mov s0+1 v2.1<0> ...

// isBlockLoad reports whether v asks for that, and the chip has a message for it.
func (s *Shader) isBlockLoad(v ir.Value) bool {
	in := s.ir.At(v)
	if in.Get(ir.UniformBlock) == 0 || in.Bits != 32 || s.Release.Selection.Messages.BlockDwords == 0 {
		return false
	}
	unit := eu.DwordSize
	if in.Op == ir.OpLoadShared && !s.Hardware.HasLSC() {
		unit = eu.OwordSize
	}
	return s.alignment(v, eu.UD) >= unit
}

// loadBlock gives v the dwords from an address on.
func (s *selector) loadBlock(v ir.Value, a access) {
	s.narrowTo(v)
	dst := s.dest(v, ir.Uint)
	first, end := 0, s.ir.Comps(v)
	address := a.address
	switch {
	case address.File != eu.Imm:
		address = s.uniformize(address.As(typeOf(ir.Int, address.Type.Bits()))).As(address.Type)
	case a.Space != eu.SpaceShared || s.Hardware.HasLSC():
		first, end = s.readSpan(v)
		address = eu.ImmOf(address.Type, address.Bits()+uint64(first*eu.DwordSize))
	}
	a.Kind = eu.BlockLoad
	a.Transposed = true
	a.Harmless = s.isHarmless(v)

	one := s.b.Unmasked(1)
	count := roundUp(end-first, s.program.DwordsPerReg())
	dwords := s.program.NewVGRF(s.program.RegsFor(count*eu.DwordSize), eu.UD)
	for done := 0; done < count; {
		n := min(1<<(bits.Len(uint(count-done))-1), s.Release.Selection.Messages.BlockDwords)
		a.Set(message.Address, s.uniformOffsetBy(address, int32(done*eu.DwordSize)), 1)
		a.Emit(one, dwords.FromChannel(done), n)
		done += n
	}
	for c := first; c < end; c++ {
		s.b.Mov(s.b.Nth(dst, c), dwords.Component(c-first))
	}
}

// readSpan returns the first component of v that is read, and the one after the last.
func (s *selector) readSpan(v ir.Value) (first, end int) {
	read := s.ir.ReadMask(v)
	end = bits.Len16(read)
	return min(bits.TrailingZeros16(read), end), end
}

func (s *selector) uniformOffsetBy(address eu.Reg, bytes int32) eu.Reg {
	if bytes == 0 {
		return address
	}
	usual := s.b
	s.b = s.b.Convergent()
	address = s.offsetBy(address, bytes).Strided(0)
	s.b = usual
	return address
}

// isHarmless reports whether a block load names its memory rightly even when no channel is on.
func (s *selector) isHarmless(v ir.Value) bool {
	return s.ir.Op(v) == ir.OpLoadShared || s.convergent[s.ir.Arg(v, 0)]
}
