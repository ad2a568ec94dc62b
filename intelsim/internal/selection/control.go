package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

func (s *selector) controlFlow(v ir.Value) {
	none := eu.Reg{}
	switch s.ir.Op(v) {
	case ir.OpFunc, ir.OpEndFunc:
		return
	case ir.OpIf:
		s.noteSingleChannel(v)
		s.branch(v)
	case ir.OpElse:
		s.b.Emit(eu.Else, none)
	case ir.OpEndIf:
		if last := len(s.program.Insts) - 1; s.program.Insts[last].Op == eu.Else {
			s.program.Insts = s.program.Insts[:last]
		}
		s.b.Emit(eu.EndIf, none)
	case ir.OpLoop:
		s.b.Emit(eu.Do, none)
	case ir.OpEndLoop:
		s.leaveLoopIfDiscarded()
		s.b.Emit(eu.While, none)
	case ir.OpBreak:
		s.b.Emit(eu.Break, none)
	case ir.OpContinue:
		s.leaveLoopIfDiscarded()
		s.b.Emit(eu.Continue, none)
	default:
		s.unlowered(v)
	}
	if !s.Hardware.Threads.WideBranches {
		s.limitWidth(eu.FieldWidth)
	}
}

func (s *selector) branch(v ir.Value) {
	condition, inverted := s.lookThrough(ir.Chan(s.ir.Arg(v, 0), 0), ir.OpINot)
	s.b.Mov(eu.Null(eu.D), s.scalar(condition, ir.Int)).Cond = eu.CondNZ
	s.b.Emit(eu.If, eu.Reg{}).Predicate(inverted)
}
