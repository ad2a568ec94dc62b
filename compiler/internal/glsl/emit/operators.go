package emit

import (
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// ByKind holds the op that does one job for each kind of operand.
type ByKind struct{ Float, Int, Uint ir.Op }

// For returns the op for a kind. Booleans take that of unsigned integers.
func (ops ByKind) For(kind types.Kind) ir.Op {
	switch kind {
	case types.Float:
		return ops.Float
	case types.Int:
		return ops.Int
	}
	return ops.Uint
}

// Integral returns the ops of a job that has no meaning for floats, and ignores signs.
func Integral(op ir.Op) ByKind { return ByKind{Int: op, Uint: op} }

var operators = [...]ByKind{
	token.Plus:         {ir.OpFAdd, ir.OpIAdd, ir.OpIAdd},
	token.Minus:        {ir.OpFSub, ir.OpISub, ir.OpISub},
	token.Star:         {ir.OpFMul, ir.OpIMul, ir.OpIMul},
	token.Slash:        {ir.OpFDiv, ir.OpIDiv, ir.OpUDiv},
	token.Percent:      Integral(ir.OpUMod),
	token.ShiftLeft:    Integral(ir.OpIShl),
	token.ShiftRight:   {Int: ir.OpIShr, Uint: ir.OpUShr},
	token.And:          Integral(ir.OpIAnd),
	token.Or:           Integral(ir.OpIOr),
	token.Xor:          Integral(ir.OpIXor),
	token.LogicalAnd:   Integral(ir.OpIAnd),
	token.LogicalOr:    Integral(ir.OpIOr),
	token.LogicalXor:   Integral(ir.OpIXor),
	token.Less:         {ir.OpFLt, ir.OpILt, ir.OpULt},
	token.GreaterEqual: {ir.OpFGe, ir.OpIGe, ir.OpUGe},
	token.Equal:        {ir.OpFEq, ir.OpIEq, ir.OpIEq},
	token.NotEqual:     {ir.OpFNeu, ir.OpINe, ir.OpINe},
}

// PerComponent applies a binary operator, or a comparison, to each component.
func (e *Emitter) PerComponent(op token.Kind, kind types.Kind, a, b Vec) Vec {
	switch op {
	case token.Greater:
		op, a, b = token.Less, b, a
	case token.LessEqual:
		op, a, b = token.GreaterEqual, b, a
	case token.ShiftLeft, token.ShiftRight:
		b = e.Resized(b, types.Uint, 32)
	case token.Percent:
		if kind == types.Int {
			return e.signedRemainder(a, b)
		}
	}
	alu := operators[op].For(kind)
	if kind == types.Float && alu.Is(ir.Comparison) {
		return e.CompareFloats(alu, a, b)
	}
	return e.Op(alu, a, b)
}

// CompareFloats applies a comparison. SPIR-V says what each gives for NaN, so for Vulkan it is exact.
func (e *Emitter) CompareFloats(op ir.Op, a, b Vec) Vec {
	if e.Vulkan {
		return e.Exactly(func() Vec { return e.Op(op, a, b) })
	}
	return e.Op(op, a, b)
}

// signedRemainder is % on int, which GLSL leaves undefined for negative operands.
// Shaders rely on what their compilers do all the same: Mesa and glslang both fold
// it as C does. At run time Mesa reads the operands as unsigned, and glslang emits OpSMod.
func (e *Emitter) signedRemainder(a, b Vec) Vec {
	switch {
	case a.IsConst() && b.IsConst():
		return e.Op(ir.OpIRem, a, b)
	case e.Vulkan:
		return e.Op(ir.OpIMod, a, b)
	}
	return e.Op(ir.OpUMod, a, b)
}

// Unary applies +, -, ~ or ! to a value of type t.
func (e *Emitter) Unary(op token.Kind, t *types.Type, a Value) Value {
	alu := ir.OpINot
	switch op {
	case token.Plus:
		return a
	case token.Minus:
		alu = ByKind{ir.OpFNeg, ir.OpINeg, ir.OpINeg}.For(t.Kind)
	}
	return e.Columns(len(a), func(i int) Vec { return e.Op(alu, a[i]) })
}

// Binary applies an operator to both operands, of which the left has type t.
func (e *Emitter) Binary(op token.Kind, t *types.Type, a, b Value) Value {
	switch {
	case op == token.Comma:
		return b
	case op == token.Equal || op == token.NotEqual:
		return e.Value(e.Compare(op, t, a, b))
	case op == token.Star && isLinearProduct(a, b):
		return e.linearProduct(a, b)
	}
	return e.Columns(max(len(a), len(b)), func(i int) Vec {
		return e.PerComponent(op, t.Kind, a[min(i, len(a)-1)], b[min(i, len(b)-1)])
	})
}

// isLinearProduct reports whether one factor is a matrix, and the other is no scalar.
func isLinearProduct(a, b Value) bool { return len(a)+len(b) > 2 && a[0].size > 1 && b[0].size > 1 }

// linearProduct multiplies matrices, or a matrix and a vector.
func (e *Emitter) linearProduct(a, b Value) Value {
	if len(a) == 1 {
		return e.Value(Generate(len(b), func(i int) Vec { return e.Dot(a[0], b[i]) }))
	}
	return e.Columns(len(b), func(i int) Vec {
		sum := e.Mul(a[0], b[i].At(0))
		for k := 1; k < len(a); k++ {
			sum = e.Add(sum, e.Mul(a[k], b[i].At(k)))
		}
		return sum
	})
}

// Compare applies == or != to whole values of type t.
func (e *Emitter) Compare(op token.Kind, t *types.Type, a, b Value) Vec {
	if t.IsBasic() && len(a) == 1 {
		family := ByKind{ir.OpBAllFEqual2, ir.OpBAllIEqual2, ir.OpBAllIEqual2}
		if op == token.NotEqual {
			family = ByKind{ir.OpBAnyFNEqual2, ir.OpBAnyINEqual2, ir.OpBAnyINEqual2}
		}
		compare := func() Vec { return e.reduce(family.For(t.Kind), a[0], b[0]) }
		if e.Vulkan && t.Kind == types.Float {
			return e.Exactly(compare)
		}
		return compare()
	}
	merge := ir.OpIAnd
	if op == token.NotEqual {
		merge = ir.OpIOr
	}
	var result Vec
	for i := range t.Parts() {
		part := t.Part(i)
		n := part.Vectors()
		outcome := e.Compare(op, part, a[:n], b[:n])
		if i == 0 {
			result = outcome
		} else {
			result = e.Op(merge, result, outcome)
		}
		a, b = a[n:], b[n:]
	}
	return result
}

// Part returns an element, a column or a field of a value of type t.
func Part(t *types.Type, value Value, i int) Value {
	n := t.Part(i).Vectors()
	start := i * n
	if t.Kind == types.Struct {
		start = 0
		for _, f := range t.Fields[:i] {
			start += f.Type.Vectors()
		}
	}
	return value[start : start+n]
}
