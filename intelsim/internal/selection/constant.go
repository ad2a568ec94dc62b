package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// loadConstant reads the shader's tables. One that finds them by address must stay within them.
func (s *selector) loadConstant(v ir.Value) {
	a := s.addressed(message.Request{Message: eu.Message{Space: eu.SpaceConstant}}, v, 0)
	if !s.Driver.Uniforms.TablesByAddress {
		s.pullVarying(v, a.Request, a.address)
		return
	}
	size := s.ir.Comps(v) * int(s.ir.Bits(v)) / 8
	last := max(len(s.ir.ConstantData)*eu.DwordSize-size, 0)
	offset := s.b.Temp(eu.UD)
	s.b.Emit(eu.Sel, offset, a.address, eu.ImmUD(uint32(last))).Cond = eu.CondL
	a.WideAddress = true
	a.address = s.constantAddress(offset)
	s.load(v, a)
}

// constantAddress returns the 64-bit address of a byte of the tables.
func (s *selector) constantAddress(offset eu.Reg) eu.Reg {
	b := s.b
	base := eu.ImmOf(eu.UQ, eu.ConstantAddress)
	high := b.Value(eu.Relocation, eu.UD, base.Subscript(eu.UD, 1))
	low := b.Value(eu.Relocation, eu.UD, base.Subscript(eu.UD, 0))
	if !s.Hardware.ALU.Int64 {
		return s.addToHalves(halves{low, high}, offset)
	}
	start := s.packed(low, high)
	wideOffset := b.Value(eu.Mov, eu.UQ, offset)
	return b.Value(eu.Add, eu.UQ, start, wideOffset)
}
