package lower

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// jumpTarget is a loop or a switch around the current statement. A switch is a
// loop that runs once, so that break can leave it.
type jumpTarget struct {
	marker ir.Value
	loop   *tree.Loop // nil for a switch
	// continued is a deref of the flag that a continue sets to get out of a switch.
	continued ir.Value
	// running is a deref of the flag that a continue clears, in a loop where it does not jump.
	running ir.Value
}

func (l *lowerer) body(f *tree.Function) {
	if fallsThrough := l.statements(f.Body); !fallsThrough {
		l.s.Remove(l.s.Prev(l.B.Cursor)) // a return that only ends the function
	}
}

// statements lowers a list up to its first jump, and reports whether it has none.
func (l *lowerer) statements(list []tree.Stmt) (fallsThrough bool) {
	defer func() { clear(l.products) }()
	running := ir.None
	if len(l.targets) > 0 {
		running = l.targets[len(l.targets)-1].running
	}
	for i, s := range list {
		l.mark(s.Place())
		if _, isStraight := s.(*tree.Expr); !isStraight {
			clear(l.products)
		}
		if running != ir.None && i+1 < len(list) && continues(s) != never {
			l.skipOnContinue(s, list[i+1:], running)
			break
		}
		switch s := s.(type) {
		case *tree.Expr:
			l.expressionStatement(s)
		case *tree.If:
			l.ifChain(s)
		case *tree.Loop:
			l.loop(s)
		case *tree.Switch:
			l.switchStatement(s)
		case *tree.Jump:
			l.jump(s)
			if s.Op != ir.OpDiscard {
				return false
			}
		}
	}
	return true
}

func (l *lowerer) ifChain(s *tree.If) {
	after := l.B.Cursor
	for _, arm := range s.Arms {
		condition := l.value(arm.Condition)[0]
		if condition == emit.Bool(false) {
			continue // it may call a function that has no body
		}
		l.mark(arm.Condition.Pos)
		marker := l.B.If(l.Def(condition))
		l.statements(arm.Body)
		l.B.Else(marker)
	}
	l.statements(s.Else)
	l.B.Cursor = after
}

// when lowers an if without a second branch.
func (l *lowerer) when(condition emit.Vec, body func()) {
	after := l.B.Cursor
	l.B.If(l.Def(condition))
	body()
	l.B.Cursor = after
}

// repeat lowers a loop, or the one that stands for a switch.
func (l *lowerer) repeat(source *tree.Loop, body func()) *jumpTarget {
	after := l.B.Cursor
	target := &jumpTarget{marker: l.B.Loop(), loop: source}
	l.targets = append(l.targets, target)
	body()
	l.targets = l.targets[:len(l.targets)-1]
	l.B.Cursor = after
	return target
}

func (l *lowerer) loop(s *tree.Loop) {
	l.repeat(s, func() {
		if !s.TestsLast {
			l.breakUnless(s.Condition)
		}
		if !l.s.Vulkan && continues(s.Body...) != never {
			l.bodyWithoutJumps(l.targets[len(l.targets)-1])
		} else if fallsThrough := l.statements(s.Body); fallsThrough {
			l.endIteration(s)
		}
	})
}

func (l *lowerer) breakUnless(condition *tree.Expr) {
	if condition != nil {
		fails := l.Op(ir.OpINot, l.value(condition)[0])
		l.when(fails, func() { l.B.Jump(ir.OpBreak) })
	}
}

// endIteration lowers what runs before a loop goes round, once for each way there.
func (l *lowerer) endIteration(s *tree.Loop) {
	if s.Step != nil {
		l.value(s.Step)
	}
	if s.TestsLast {
		l.breakUnless(s.Condition)
	}
}

func (l *lowerer) jump(s *tree.Jump) {
	if s.Op == ir.OpContinue {
		l.continueLoop()
		return
	}
	if s.Value != nil {
		l.store(l.result, l.value(s.Value))
		l.mark(s.Pos)
	}
	l.B.Jump(s.Op)
}

func (l *lowerer) continueLoop() {
	target := l.targets[len(l.targets)-1]
	if target.loop != nil {
		if !l.Translation.StepsOnce {
			l.endIteration(target.loop)
		}
		if target.running != ir.None {
			l.B.Store(target.running, l.B.Bool(false))
		} else {
			l.B.Jump(ir.OpContinue)
		}
		return
	}
	if target.continued == ir.None {
		before := l.s.Before(target.marker)
		target.continued = before.DerefVar(l.temporary("continued", types.BoolType))
		before.Store(target.continued, before.Bool(false))
	}
	l.B.Store(target.continued, l.B.Bool(true))
	l.B.Jump(ir.OpBreak)
}
