package lower

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// Under some translations the IR shows more of how the source is written, since the passes that stand for
// Mesa's GLSL optimizer go by that. None of it outlasts copy_prop and constant_folding.

// staysUnfolded reports whether a constant operand is arithmetic that is left to the passes.
func (l *lowerer) staysUnfolded(x *tree.Expr) bool {
	isArithmetic := x.Op == token.Plus || x.Op == token.Minus || x.Op == token.Star || x.Op == token.Slash
	isOperator := isArithmetic && (x.Kind == tree.Binary || x.Kind == tree.Unary)
	return isOperator && l.foldsLate(x) && l.foldsLate(x.Args[0]) && l.foldsLate(x.Args[len(x.Args)-1])
}

func (l *lowerer) foldsLate(x *tree.Expr) bool {
	isOfFloats := x.Type.Kind == types.Float && x.Type.Bits == 32 && x.Type.Cols == 1
	return l.Translation.FoldsLate && x.Const != nil && isOfFloats
}

// operand evaluates that of a binary operator. The name of a global constant is a variable like any other.
func (l *lowerer) operand(x *tree.Expr) emit.Value {
	switch {
	case l.foldsLate(x) && x.Kind == tree.Ref && x.Var.Storage == tree.Global:
		return l.load(l.B.DerefVar(l.table(x)), x.Type)
	case !l.staysUnfolded(x):
		return l.value(x)
	case x.Kind == tree.Binary:
		return l.chain(x)
	}
	return l.Unary(x.Op, x.Type, l.unfolded(x, l.operand(x.Args[0])))
}

// unfolded keeps a constant operator from being folded, by making an instruction of its first operand.
func (l *lowerer) unfolded(x *tree.Expr, first emit.Value) emit.Value {
	if x.Const == nil {
		return first
	}
	return l.Value(l.Result(l.Def(first[0])))
}

// gathered puts a vector's components together now, and not where it is used.
func (l *lowerer) gathered(v emit.Vec) emit.Vec {
	if v.IsConst() {
		return v
	}
	return l.Result(l.Def(v))
}

// matrixApart gathers each column of an operator's result anew, so that grafting leaves it where it is.
func (l *lowerer) matrixApart(value emit.Value) emit.Value {
	if !l.Translation.MarksTemporaries {
		return value
	}
	return l.Columns(len(value), func(i int) emit.Vec {
		return l.Result(l.B.Vec(l.s.Channels(l.Def(value[i]))...))
	})
}

// copyIfOperator copies the result of a built-in function, if an operator could have taken its last step.
func (l *lowerer) copyIfOperator(v emit.Vec) emit.Vec {
	last := l.s.Prev(l.B.Cursor)
	switch l.s.Op(last) {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv:
		if v == l.Result(last) {
			return l.Result(l.B.ALU(ir.OpMov, last))
		}
	}
	return v
}
