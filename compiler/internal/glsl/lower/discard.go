package lower

import (
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// leaveLoopsAfterDiscard makes a discarded pixel break out before any loop goes
// round, as Mesa does from GLSL 1.30 and ES 3.00 on. The passes see the extra
// exit, which often keeps a loop from being unrolled.
//
//	loop { if (c) discard; A }    =>    loop { if (c) { discarded = true; discard }; A; if (discarded) break }
func (l *lowerer) leaveLoopsAfterDiscard() {
	s := l.s
	discards := s.Contains(ir.OpDiscard)
	if !s.Contains(ir.OpLoop) || !discards && (s.Stage != ir.Fragment || !l.Translation.AlwaysTestsDiscard) {
		return
	}
	s.DiscardLeavesLoops = discards
	boolean := l.typeOf(types.BoolType, private)
	discarded := s.AddVar(ir.Variable{Name: "discarded", Mode: ir.ModeGlobal, Type: boolean, Init: []uint32{0}})
	for v := range s.All() {
		switch op := s.Op(v); {
		case op == ir.OpDiscard:
			b := s.Before(v)
			b.Store(b.DerefVar(discarded), b.Bool(true))
		case op == ir.OpEndLoop && s.FallsThrough(v):
			b := s.Before(v)
			b.If(b.Load(b.DerefVar(discarded)))
			b.Jump(ir.OpBreak)
		}
	}
}
