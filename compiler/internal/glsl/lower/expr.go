package lower

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// value evaluates an expression. Operands go from left to right.
func (l *lowerer) value(x *tree.Expr) emit.Value {
	if x.Const != nil {
		return x.Const
	}
	if l.exact != nil && l.exact[x] && l.B.Flags&ir.Exact == 0 && !l.isApart {
		l.B.Flags |= ir.Exact
		value := l.value(x)
		l.B.Flags &^= ir.Exact
		return value
	}
	if l.B.Flags&ir.Exact != 0 && l.shedsExactness(x) {
		return l.inexactValue(x)
	}
	switch x.Kind {
	case tree.Ref, tree.Field, tree.Index:
		return l.access(x)
	case tree.Binary:
		return l.chain(x)
	case tree.Assign, tree.PostAssign:
		return l.assign(x)
	case tree.Conditional:
		return l.conditional(x)
	case tree.BuiltinCall:
		return l.builtinCall(x)
	case tree.Call:
		return l.call(x)
	case tree.Length:
		return l.Value(l.length(x.Args[0]))
	}
	return l.compute(x)
}

func (l *lowerer) compute(x *tree.Expr) emit.Value {
	args := l.values.Make(len(x.Args))
	for i, arg := range x.Args {
		args[i] = l.value(arg)
	}
	l.mark(x.Pos)
	l.allowPrecision(x)
	defer l.endPrecision()
	value := x.Compute(&l.Emitter, args)
	if x.Kind == tree.Construct && len(args) > 1 && x.Type.IsBasic() && l.Translation.MarksTemporaries {
		return l.Columns(len(value), func(i int) emit.Vec { return l.gathered(value[i]) })
	}
	return value
}

func (l *lowerer) access(x *tree.Expr) emit.Value {
	switch {
	case x.Type.IsOpaque(): // a statement that does nothing with it
		l.deref(x)
		return nil
	case picksComponents(x):
		vector := l.value(x.Args[0])[0]
		index := l.value(x.Args[1])[0]
		return l.Value(l.Extract(vector, index))
	case l.isStored(x):
		return l.load(l.deref(x), x.Type)
	case x.Kind != tree.Ref:
		return l.compute(x)
	case x.Var.Storage != tree.SystemValue:
		return l.locals[x.Var].value
	}
	l.mark(x.Pos)
	return l.Value(x.Var.Builtin.Load(&l.Emitter))
}

func (l *lowerer) length(array *tree.Expr) emit.Vec {
	if array.Type.Len != types.Runtime {
		return emit.Int(array.Type.Len)
	}
	length := l.B.Intrinsic(ir.OpDerefBufferArrayLength, 32, 1, l.deref(array))
	return l.Result(length)
}

// chain evaluates a binary operator and all those on its left, with a loop.
func (l *lowerer) chain(x *tree.Expr) emit.Value {
	outer := len(l.spine)
	for ; x.Kind == tree.Binary && (x.Const == nil || l.staysUnfolded(x)); x = x.Args[0] {
		if l.B.Flags&ir.Exact != 0 && l.shedsExactness(x) {
			break
		}
		if l.mayRegroup() {
			x = l.regrouped(x)
		}
		l.spine = append(l.spine, x)
	}
	left := l.operand(x)
	for len(l.spine) > outer {
		last := len(l.spine) - 1
		x = l.spine[last]
		l.spine = l.spine[:last]
		if right := x.Args[1]; right.Heavy && (x.Op == token.LogicalAnd || x.Op == token.LogicalOr) {
			l.mark(x.Pos)
			left = l.Value(l.shortCircuit(x.Op, left[0], right))
		} else {
			value := l.operand(right)
			l.mark(x.Pos)
			l.allowPrecision(x)
			left = l.Binary(x.Op, x.Args[0].Type, l.unfolded(x, left), value)
			if x.Type.IsMatrix() {
				left = l.matrixApart(left)
			}
			l.endPrecision()
		}
	}
	return left
}

func (l *lowerer) shortCircuit(op token.Kind, left emit.Vec, right *tree.Expr) emit.Vec {
	evaluate := func() emit.Vec { return l.value(right)[0] }
	decided := func() emit.Vec { return emit.Bool(op == token.LogicalOr) }
	if op == token.LogicalOr {
		return l.Choose(left, decided, evaluate)
	}
	return l.Choose(left, evaluate, decided)
}

func (l *lowerer) assign(x *tree.Expr) emit.Value {
	var target place
	var value emit.Value
	defer delete(l.products, x.Args[0].Var)
	if root := x.Args[0].Root(); root != nil && root.Arrayed && isFixed(x.Args[0]) {
		// Either order is right. In Mesa's, a branch in the value loads gl_InvocationID for itself.
		value = l.value(x.Args[1])
		target = l.place(x.Args[0])
	} else {
		target = l.place(x.Args[0])
		value = l.value(x.Args[1])
	}
	l.mark(x.Pos)
	var old emit.Value
	if x.Op != token.Assign {
		old = l.read(target)
		l.allowPrecision(x)
		value = l.Binary(x.Op.Operator(), x.Type, old, value)
		l.endPrecision()
	}
	l.write(target, value)
	if x.Kind == tree.PostAssign {
		return old
	}
	return value
}

// isFixed reports whether each index on the way to a place is a constant or a system value.
func isFixed(x *tree.Expr) bool {
	for ; x.IsAccess(); x = x.Args[0] {
		if x.Kind != tree.Index || x.Args[1].Const != nil {
			continue
		}
		if index := x.Args[1]; index.Kind != tree.Ref || index.Var.Builtin == nil || index.Var.Builtin.Load == nil {
			return false
		}
	}
	return true
}

// conditional opens an if for each condition of a chain, each in the else of the last, and then closes them.
func (l *lowerer) conditional(x *tree.Expr) emit.Value {
	var open []emit.Branch
	args := x.Args
	for ; len(args) > 1; args = args[2:] {
		condition := l.value(args[0])[0]
		l.mark(x.Pos)
		if !condition.IsConst() {
			open = append(open, l.Then(condition, func() emit.Value { return l.value(args[1]) }))
		} else if condition.Bits(0) != 0 {
			args = args[1:]
			break
		}
	}
	value := l.value(args[0])
	for _, branch := range slices.Backward(open) {
		l.mark(x.Pos)
		value = l.Else(branch, value)
	}
	return value
}
