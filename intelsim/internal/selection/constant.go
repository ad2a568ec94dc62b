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
	last := max(len(s.ir.ConstantData)-s.ir.Comps(v), 0) * eu.DwordSize
	offset := s.b.Temp(eu.UD)
	s.b.Emit(eu.Sel, offset, a.address, eu.ImmUD(uint32(last))).Cond = eu.CondL
	a.WideAddress = true
	a.Set(message.Address, s.constantAddress(offset), 1)
	s.load(v, a)
}

// constantAddress returns the 64-bit address of a byte of the tables.
func (s *selector) constantAddress(offset eu.Reg) eu.Reg {
	b := s.b
	base := eu.ImmOf(eu.UQ, eu.ConstantAddress)
	high := b.Value(eu.Relocation, eu.UD, base.Subscript(eu.UD, 1))
	low := b.Value(eu.Relocation, eu.UD, base.Subscript(eu.UD, 0))
	if s.Hardware.ALU.Int64 {
		start := s.joinDwords(low, high)
		wideOffset := b.Value(eu.Mov, eu.UQ, offset)
		return b.Value(eu.Add, eu.UQ, start, wideOffset)
	}
	sum := b.Value(eu.Add, eu.UD, low, offset)
	carry := b.Temp(eu.D)
	b.Cmp(carry, sum, low, eu.CondL)
	carried := b.Value(eu.Add, eu.D, carry.Neg(), high.As(eu.D))
	return s.joinDwords(sum, carried.As(eu.UD))
}

func (s *selector) joinDwords(low, high eu.Reg) eu.Reg {
	joined := s.b.Temp(eu.UQ)
	s.b.Undef(joined)
	s.b.Mov(joined.Subscript(eu.UD, 0), low)
	s.b.Mov(joined.Subscript(eu.UD, 1), high)
	return joined
}
