package lower

import (
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// An operation has the highest precision of its operands (GLSL ES 3.20, 4.7.3). Constants and booleans have
// none. What a function returns, a member of a struct and a built-in variable count as highp, which is always allowed.
//
//	mediump a, b; highp c;   a * b + c   =>  fadd (fmul.mp a, b), c

// precision is in rising order. lowp counts as mediump.
type precision uint8

const (
	noPrecision precision = iota
	mediump
	highp
)

// allowPrecision marks what is emitted next as mediump, if an operation on the operands of x is.
// It must be called for an operand before its user, and be followed by endPrecision.
func (l *lowerer) allowPrecision(x *tree.Expr) {
	if l.precisions == nil {
		return
	}
	highest := noPrecision
	for _, arg := range x.Args {
		highest = max(highest, l.precisionOf(arg))
	}
	if x.Kind == tree.BuiltinCall && !x.Builtin.TakesMediump {
		highest = highp
		if len(x.Args) > 0 && x.Args[0].Type.Kind == types.Sampler && x.Type.Kind == types.Float {
			l.precisions[x] = l.precisionOf(x.Args[0]) // of the texel, and not of the work on coordinates
			return
		}
	}
	l.precisions[x] = highest
	if highest == mediump {
		l.B.Flags |= ir.Mediump
	}
}

func (l *lowerer) endPrecision() { l.B.Flags &^= ir.Mediump }

func (l *lowerer) precisionOf(x *tree.Expr) precision {
	if x.Type.Kind == types.Bool || x.Const != nil && x.Kind != tree.Ref {
		return noPrecision
	}
	for x.Kind == tree.Index || x.Kind == tree.Swizzle || x.Kind == tree.Assign || x.Kind == tree.PostAssign {
		x = x.Args[0]
	}
	if x.Kind == tree.Ref && x.Var.IsMediump() {
		return mediump
	}
	if found, isKnown := l.precisions[x]; isKnown {
		return found
	}
	return highp
}
