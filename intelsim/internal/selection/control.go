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
		if s.predicateLoneJump() {
			break
		}
		if last := len(s.program.Insts) - 1; s.program.Insts[last].Op == eu.Else {
			s.program.Insts = s.program.Insts[:last]
		}
		s.b.Emit(eu.EndIf, none)
	case ir.OpLoop:
		s.b.Emit(eu.Do, none)
	case ir.OpEndLoop:
		s.leaveLoopIfDiscarded()
		s.closeLoop()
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

// predicateLoneJump comes at the end of an if, and reports whether it has made that one instruction.
//
//	(+f0) if; break; else; endif   =>  (+f0) break
func (s *selector) predicateLoneJump() bool {
	const length = 3
	insts := s.program.Insts
	if !s.Release.Selection.Sequences.PredicatedJumps || len(insts) < length {
		return false
	}
	branch, jump, otherwise := &insts[len(insts)-length], &insts[len(insts)-2], &insts[len(insts)-1]
	isJump := (jump.Op == eu.Break || jump.Op == eu.Continue) && jump.Pred == eu.PredNone
	if branch.Op != eu.If || !isJump || otherwise.Op != eu.Else {
		return false
	}
	branch.Op = jump.Op
	s.program.Insts = insts[:len(insts)-length+1]
	return true
}

// closeLoop ends a loop. Those channels go round again that a break just before would not have taken out.
func (s *selector) closeLoop() {
	last := &s.program.Insts[len(s.program.Insts)-1]
	endsInTest := last.Op == eu.Break && last.Pred != eu.PredNone
	if s.Release.Selection.Sequences.PredicatedJumps && endsInTest && !s.continues() {
		last.Op = eu.While
		last.Invert = !last.Invert
		return
	}
	s.b.Emit(eu.While, eu.Reg{})
}

// continues reports whether the loop that ends here has a continue, whose channels come to its end with any flag.
func (s *selector) continues() bool {
	const entryAndEnd = 2
	return len(s.cfg.Preds(s.cfg.After(s.ir.Start(s.current)))) > entryAndEnd
}
