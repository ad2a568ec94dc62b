package lower

import (
	"slices"

	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// Mesa's OpenGL drivers for Intel never see a continue: what it skips goes into
// the other branch, or under a flag. That decides which loops can be unrolled.
//
//	if (c) continue;    =>    if (c) { step } else { A; step }
//	A
//
// With StepsOnce, the step follows the if. Where the continue is deeper inside, it clears a flag,
// and A goes under "if (running)".

// continuing says on which paths some statements continue the loop around them.
type continuing uint8

const (
	never continuing = iota
	sometimes
	always
)

func continues(list ...tree.Stmt) (paths continuing) {
	for _, s := range list {
		switch s := s.(type) {
		case *tree.If:
			most := continues(s.Else...)
			least := most
			for _, arm := range s.Arms {
				inArm := continues(arm.Body...)
				least = min(least, inArm)
				most = max(most, inArm)
			}
			paths = max(paths, least, min(most, sometimes))
		case *tree.Switch:
			for _, c := range s.Cases {
				paths = max(paths, min(continues(c.Body...), sometimes))
			}
		case *tree.Jump:
			if s.Op == ir.OpContinue {
				return always
			} else if s.Op != ir.OpDiscard {
				return paths
			}
		}
	}
	return paths
}

// bodyWithoutJumps lowers the body of the innermost loop, which has a continue.
func (l *lowerer) bodyWithoutJumps(target *jumpTarget) {
	target.running = l.B.DerefVar(l.temporary("running", types.BoolType))
	l.B.Store(target.running, l.B.Bool(true))
	if l.Translation.StepsOnce {
		l.statements(target.loop.Body)
		l.endIteration(target.loop)
		return
	}
	last := &tree.Jump{Node: target.loop.Node, Op: ir.OpContinue}
	l.statements(append(slices.Clip(target.loop.Body), last))
}

// skipOnContinue lowers a statement that may continue, and then the rest of its list where it has not.
func (l *lowerer) skipOnContinue(s tree.Stmt, rest []tree.Stmt, running ir.Value) {
	if chain, ok := s.(*tree.If); ok {
		first, otherwise := chain.Arms[0], chain.Else
		if len(chain.Arms) > 1 {
			otherwise = []tree.Stmt{&tree.If{Node: chain.Node, Arms: chain.Arms[1:], Else: chain.Else}}
		}
		inFirst := continues(first.Body...)
		inOtherwise := continues(otherwise...)
		switch {
		case inFirst == always && inOtherwise == never:
			otherwise = slices.Concat(otherwise, rest)
			rest = nil
		case inFirst == never && inOtherwise == always:
			first.Body = slices.Concat(first.Body, rest)
			rest = nil
		}
		s = &tree.If{Node: chain.Node, Arms: []tree.Arm{first}, Else: otherwise}
	}
	fallsThrough := l.statements([]tree.Stmt{s})
	if fallsThrough && len(rest) > 0 {
		l.when(l.Result(l.B.Load(running)), func() { l.statements(rest) })
	}
}
