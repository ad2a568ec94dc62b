package check

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

func (c *checker) unary(e *syntax.Expr) *tree.Expr {
	x := c.expr(e.Args[0])
	fits := x.Type.IsNumeric()
	switch e.Op {
	case token.Not:
		fits = x.Type == types.BoolType
	case token.Tilde:
		fits = x.Type.IsInteger()
		c.require(lang.Integers, e.Pos, "the operator '~'")
	}
	switch {
	case anyInvalid(x):
		return x
	case !fits:
		return c.invalidf(e.Pos, "the operator '%s' does not apply to %s", e.Op, x.Type)
	}
	c.requireArithmetic(x.Type, e.Pos)
	if e.Op == token.Increment || e.Op == token.Decrement {
		return c.increment(e, x)
	}
	result := c.node(tree.Unary, e.Pos, x.Type, x)
	result.Op = e.Op
	return c.fold(result)
}

func (c *checker) increment(e *syntax.Expr, target *tree.Expr) *tree.Expr {
	c.checkWritable(target)
	one := c.constants.Convert(emit.Int(1), types.Int, target.Type)
	step := c.constant(e.Pos, target.Type.Component(), one)
	x := c.node(tree.Assign, e.Pos, target.Type, target, step)
	x.Op = token.PlusAssign
	if e.Op == token.Decrement {
		x.Op = token.MinusAssign
	}
	if e.Kind == syntax.Postfix {
		x.Kind = tree.PostAssign
	}
	return x
}

// chain checks a binary operator and all those on its left, with a loop.
func (c *checker) chain(e *syntax.Expr) *tree.Expr {
	outer := len(c.spine)
	for ; e.Kind == syntax.Binary; e = e.Args[0] {
		c.spine = append(c.spine, e)
	}
	left := c.expr(e)
	for len(c.spine) > outer {
		last := len(c.spine) - 1
		e = c.spine[last]
		c.spine = c.spine[:last]
		right := c.expr(e.Args[1])
		left = c.binary(e.Op, e.Pos, left, right)
	}
	return left
}

func (c *checker) sequence(at token.Pos, first, second *tree.Expr) *tree.Expr {
	x := c.node(tree.Binary, at, second.Type, first, second)
	x.Op = token.Comma
	if c.AtLeast(430, 300) { // from then on a sequence is never a constant expression
		return x
	}
	return c.fold(x)
}

func (c *checker) binary(op token.Kind, at token.Pos, left, right *tree.Expr) *tree.Expr {
	switch {
	case anyInvalid(left, right):
		return c.invalid(at)
	case op == token.Comma && right.Type.IsOpaque():
		return c.invalidf(at, "the operator ',' does not apply to %s", right.Type)
	case op == token.Comma:
		return c.sequence(at, left, right)
	case (op == token.Plus || op == token.Minus) && (isReference(left) || isReference(right)):
		return c.referenceOperation(op, at, left, right)
	}
	a, b := left, right
	if op != token.ShiftLeft && op != token.ShiftRight {
		a, b = c.balance(left, right)
	}
	t := c.binaryType(op, at, a.Type, b.Type)
	if t == nil {
		return c.invalidf(at, "the operator '%s' does not apply to %s and %s", op, left.Type, right.Type)
	}
	c.requireArithmetic(a.Type, at)
	x := c.node(tree.Binary, at, t, a, b)
	x.Op = op
	return c.fold(x)
}

// binaryType returns the type of a op b, or nil if there is no such operation.
func (c *checker) binaryType(op token.Kind, at token.Pos, a, b *types.Type) *types.Type {
	var fits bool
	result := types.BoolType
	switch op {
	case token.LogicalAnd, token.LogicalOr, token.LogicalXor:
		fits = a == types.BoolType && b == a
	case token.Less, token.Greater, token.LessEqual, token.GreaterEqual:
		fits = a == b && a.IsScalar() && a.IsNumeric()
	case token.Equal, token.NotEqual:
		fits = types.Equal(a, b) && !a.IsOpaque() && a.Kind != types.Void
		if !a.IsBasic() {
			c.spendElements(a, at)
		}
		if a.Contains(types.Array) {
			c.require(lang.GLSL120, at, "comparing arrays")
		}
	case token.Plus, token.Minus, token.Star, token.Slash:
		fits = a.IsNumeric() && types.SameComponents(a, b)
		result = arithmeticType(op, a, b)
	case token.ShiftLeft, token.ShiftRight:
		c.requireIntegers(op, at)
		fits = a.IsInteger() && b.IsInteger() && (b.IsScalar() || a.Rows == b.Rows)
		result = a
	default:
		c.requireIntegers(op, at)
		fits = a.IsInteger() && types.SameComponents(a, b)
		result = arithmeticType(op, a, b)
	}
	if !fits {
		return nil
	}
	return result
}

func (c *checker) requireIntegers(op token.Kind, at token.Pos) {
	if !c.Has(lang.Integers) {
		c.require(lang.Integers, at, "the operator '"+op.String()+"'")
	}
}

// requireArithmetic reports an operator on a type that the dialect only stores.
func (c *checker) requireArithmetic(t *types.Type, at token.Pos) {
	if t.IsSized() && !c.Has(t.Arithmetic()) {
		c.require(t.Arithmetic(), at, "arithmetic on "+t.Name)
	}
}

func arithmeticType(op token.Kind, a, b *types.Type) *types.Type {
	switch linear := op == token.Star && (a.IsMatrix() || b.IsMatrix()); {
	case a.IsScalar():
		return b
	case b.IsScalar() || a == b && !linear:
		return a
	case !linear:
	case a.IsVector() && a.Rows == b.Rows:
		return a.Shaped(1, b.Cols)
	case b.IsVector() && a.Cols == b.Rows:
		return a.Shaped(1, a.Rows)
	case a.IsMatrix() && b.IsMatrix() && a.Cols == b.Rows:
		return a.Shaped(b.Cols, a.Rows)
	}
	return nil
}

func (c *checker) assignment(e *syntax.Expr) *tree.Expr {
	target := c.operand(e.Args[0])
	value := c.expr(e.Args[1])
	c.checkWritable(target)
	if e.Op == token.Assign {
		if target.Type.Contains(types.Array) {
			c.require(arrayValues, e.Pos, "assigning an array")
		}
		return c.assign(e.Pos, target, c.coerce(value, target.Type, "the assigned value"))
	}
	c.checkReadable(target)
	operation := c.binary(e.Op.Operator(), e.Pos, target, value)
	if anyInvalid(operation) {
		return operation
	}
	if operation.Type != target.Type {
		return c.invalidf(e.Pos, "'%s' gives %s here, which cannot be assigned to %s", e.Op, operation.Type,
			target.Type)
	}
	x := c.node(tree.Assign, e.Pos, target.Type, target, operation.Args[1])
	x.Op = e.Op
	return x
}

func (c *checker) assign(at token.Pos, target, value *tree.Expr) *tree.Expr {
	x := c.node(tree.Assign, at, target.Type, target, value)
	x.Op = token.Assign
	if target.Kind == tree.Ref {
		target.Var.Reads--
	}
	return x
}

// conditional checks a chain of ?:, whose arguments are pairs of a condition and a value, and then the last
// value. It goes from right to left twice: to find the type that all values convert to, and to convert them.
func (c *checker) conditional(e *syntax.Expr) *tree.Expr {
	args := c.exprList(e.Args)
	last := len(args) - 1
	t := args[last].Type
	for i := last - 2; i >= 0; i -= 2 {
		args[i] = c.coerce(args[i], types.BoolType, "the condition of '?:'")
		switch value := args[i+1]; {
		case anyInvalid(value, args[last]) || c.converts(value.Type, t):
		case c.converts(t, value.Type):
			t = value.Type
		default:
			args[i+1] = c.invalidf(value.Pos, "the two results of '?:' must have one type, not %s and %s", value.Type,
				t)
		}
	}
	switch {
	case anyInvalid(args...):
		return c.invalid(e.Pos)
	case t.IsOpaque() || t.Kind == types.Void && c.ES:
		return c.invalidf(e.Pos, "'?:' cannot choose between values of type %s", t)
	case t.Kind == types.Array:
		c.require(lang.GLSL120, e.Pos, "choosing between arrays")
	}
	args[last] = c.convert(args[last], t)
	chosen := args[last]
	for i := last - 2; i >= 0; i -= 2 {
		args[i+1] = c.convert(args[i+1], t)
		if args[i].Const != nil && args[i].Const[0].Bits(0) != 0 {
			chosen = args[i+1]
		}
	}
	x := c.node(tree.Conditional, e.Pos, t, args...)
	if allConstant(args) {
		x.Const = chosen.Const
		x.Heavy = false
	}
	return x
}
