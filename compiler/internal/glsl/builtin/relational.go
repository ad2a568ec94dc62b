package builtin

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

func addRelational(g group) {
	for name, op := range map[string]token.Kind{
		"lessThan": token.Less, "lessThanEqual": token.LessEqual, "equal": token.Equal,
		"greaterThan": token.Greater, "greaterThanEqual": token.GreaterEqual, "notEqual": token.NotEqual,
	} {
		compare := binary(func(c *Call, x, y vec) vec { return c.PerComponent(op, c.kind(), x, y) })
		g.add(name, compare, "vector B(F, F)", "vector B(I, I)")
		g.with(lang.Integers).add(name, compare, "vector B(U, U)")
		if op == token.Equal || op == token.NotEqual {
			g.add(name, compare, "vector B(B, B)")
		}
	}
	against := func(op token.Kind, constant bool) Expansion {
		return unary(func(c *Call, x vec) vec {
			return c.Compare(op, types.Vector(types.Bool, x.Size()), c.Value(x), c.Value(emit.Bool(constant)))
		})
	}
	g.add("any", against(token.NotEqual, false), "vector bool(B)")
	g.add("all", against(token.Equal, true), "vector bool(B)")
	g.add("not", alu(ir.OpINot), "vector B(B)")
}
