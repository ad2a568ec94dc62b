package builtin

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// addComparisons adds those that give a boolean for each component.
func addComparisons(g group) {
	for name, op := range map[string]token.Kind{
		"lessThan": token.Less, "lessThanEqual": token.LessEqual, "equal": token.Equal,
		"greaterThan": token.Greater, "greaterThanEqual": token.GreaterEqual, "notEqual": token.NotEqual,
	} {
		if g.component.IsNumeric() || op == token.Equal || op == token.NotEqual {
			compare := binary(func(c *Call, x, y vec) vec { return c.PerComponent(op, c.kind(), x, y) })
			g.add(name, compare, "vector B(T, T)")
		}
	}
}

func addRelational(g group) {
	addComparisons(g)
	addComparisons(g.of(types.IntType))
	addComparisons(g.of(types.UintType).with(lang.Integers))
	addComparisons(g.of(types.BoolType))
	against := func(op token.Kind, constant bool) Expansion {
		return unary(func(c *Call, x vec) vec {
			return c.Compare(op, types.Vector(types.Bool, x.Size()), c.Value(x), c.Value(emit.Bool(constant)))
		})
	}
	g.add("any", against(token.NotEqual, false), "vector bool(B)")
	g.add("all", against(token.Equal, true), "vector bool(B)")
	g.add("not", alu(ir.OpINot), "vector B(B)")
}
