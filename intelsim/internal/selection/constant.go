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
	offset := s.derived(eu.Sel, eu.UD, a.address, eu.ImmUD(uint32(last)))
	s.program.Insts[len(s.program.Insts)-1].Cond = eu.CondL
	a.WideAddress = true
	a.address = s.constantAddress(offset)
	s.load(v, a)
}

// constantAddress returns the 64-bit address of a byte of the tables.
func (s *selector) constantAddress(offset eu.Reg) eu.Reg {
	b := s.b
	base := eu.ImmOf(eu.UQ, s.program.ConstantAddress())
	if s.Release.Selection.Messages.LowTables {
		relocate := func() eu.Reg { return s.derived(eu.Relocation, eu.UD, base.Subscript(eu.UD, 0)) }
		start := s.reuse(&s.tableStart, relocate)
		low := s.derived(eu.Add, eu.UD, start, offset)
		if s.Hardware.ALU.Int64 {
			return s.derived(eu.Mov, eu.UQ, low)
		}
		return s.derived(eu.Pack, eu.UQ, low, s.derived(eu.Mov, eu.UD, eu.ImmUD(0)))
	}
	high := b.Value(eu.Relocation, eu.UD, base.Subscript(eu.UD, 1))
	low := b.Value(eu.Relocation, eu.UD, base.Subscript(eu.UD, 0))
	if !s.Hardware.ALU.Int64 {
		return s.addToHalves(halves{low, high}, offset)
	}
	start := s.packed(low, high)
	wideOffset := b.Value(eu.Mov, eu.UQ, offset)
	return b.Value(eu.Add, eu.UQ, start, wideOffset)
}
