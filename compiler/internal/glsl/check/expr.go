package check

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// expr checks an expression whose value is read.
func (c *checker) expr(e *syntax.Expr) *tree.Expr {
	x := c.operand(e)
	c.checkReadable(x)
	return x
}

// operand checks an expression that may turn out to be written rather than read.
func (c *checker) operand(e *syntax.Expr) *tree.Expr {
	switch e.Kind {
	case syntax.Name:
		return c.name(e.Text, e.Pos)
	case syntax.Number:
		return c.number(e)
	case syntax.Boolean:
		return c.constant(e.Pos, types.BoolType, emit.Bool(e.Text == "true"))
	case syntax.Prefix, syntax.Postfix:
		return c.unary(e)
	case syntax.Binary:
		return c.chain(e)
	case syntax.Assign:
		return c.assignment(e)
	case syntax.Conditional:
		return c.conditional(e)
	case syntax.Index:
		base := c.operand(e.Args[0])
		return c.index(e.Pos, base, c.expr(e.Args[1]))
	case syntax.Field:
		return c.field(e, c.operand(e.Args[0]))
	case syntax.Method:
		return c.method(e)
	case syntax.Call:
		return c.call(e)
	case syntax.Construct:
		if sym := c.visible[e.Type.Name]; sym.isSubroutineUniform() { // u[i](x) looks like an array's constructor
			return c.subroutineCall(e, sym, e.Type.Sizes)
		}
		t := c.sized(c.namedType(e.Type), e.Type.Sizes)
		return c.construct(e.Pos, t, c.exprList(e.Args))
	}
	return c.invalidf(e.Pos, "a list in braces can only be an initializer")
}

func (c *checker) exprList(list []*syntax.Expr) []*tree.Expr {
	checked := c.arena.Args.Make(len(list))
	for i, e := range list {
		checked[i] = c.expr(e)
	}
	return checked
}

func (c *checker) node(kind tree.ExprKind, at token.Pos, t *types.Type, args ...*tree.Expr) *tree.Expr {
	x := c.arena.Exprs.New()
	x.Kind = kind
	x.Pos = at
	x.Type = t
	x.Args = c.arena.Args.Clone(args)
	switch kind {
	case tree.Assign, tree.PostAssign, tree.Conditional, tree.BuiltinCall, tree.Call:
		x.Heavy = true
	}
	for _, arg := range args {
		x.Heavy = x.Heavy || arg.Heavy
	}
	return x
}

func (c *checker) constant(at token.Pos, t *types.Type, v emit.Vec) *tree.Expr {
	x := c.node(tree.Constant, at, t)
	x.Const = c.constants.Value(v)
	return x
}

// fold computes x if its operands are constant.
func (c *checker) fold(x *tree.Expr) *tree.Expr {
	if !allConstant(x.Args) {
		return x
	}
	values := c.arena.Values.Make(len(x.Args))
	for i, arg := range x.Args {
		values[i] = arg.Const
	}
	x.Const = x.Compute(&c.constants, values)
	x.Heavy = false
	return x
}

func allConstant(list []*tree.Expr) bool {
	for _, x := range list {
		if x.Const == nil {
			return false
		}
	}
	return true
}

func (c *checker) invalid(at token.Pos) *tree.Expr {
	return c.node(tree.Constant, at, types.InvalidType)
}

func (c *checker) invalidf(at token.Pos, format string, args ...any) *tree.Expr {
	c.errorf(at, format, args...)
	return c.invalid(at)
}

func anyInvalid(list ...*tree.Expr) bool {
	for _, x := range list {
		if x.Type.Contains(types.Invalid) {
			return true
		}
	}
	return false
}

// integerConstant returns the value of an expression that must be one, of at least a minimum.
func (c *checker) integerConstant(e *syntax.Expr, minimum int, what string) (int, bool) {
	switch x := c.expr(e); {
	case anyInvalid(x):
	case !x.Type.IsScalar() || !x.Type.IsInteger():
		c.errorf(x.Pos, "%s must be an integer, not %s", what, x.Type)
	case x.Const == nil || x.Op == token.Comma && !c.ES:
		c.errorf(x.Pos, "%s must be a constant expression", what)
	case x.ConstInt() < minimum:
		c.errorf(x.Pos, "%s must be at least %d, not %d", what, minimum, x.ConstInt())
	default:
		return x.ConstInt(), true
	}
	return minimum, false
}
