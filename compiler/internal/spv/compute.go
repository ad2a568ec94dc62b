package spv

import (
	"cmp"
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/spirv"
)

// aluOps are the instructions that are one op on the same operands.
var aluOps = map[spirv.Op]ir.Op{
	"FNegate": ir.OpFNeg, "FAdd": ir.OpFAdd, "FSub": ir.OpFSub, "FMul": ir.OpFMul, "FDiv": ir.OpFDiv,
	"FMod": ir.OpFMod, "VectorTimesScalar": ir.OpFMul,

	"SNegate": ir.OpINeg, "IAdd": ir.OpIAdd, "ISub": ir.OpISub, "IMul": ir.OpIMul,
	"UDiv": ir.OpUDiv, "SDiv": ir.OpIDiv, "UMod": ir.OpUMod, "SRem": ir.OpIRem, "SMod": ir.OpIMod,

	"LogicalEqual": ir.OpIEq, "LogicalNotEqual": ir.OpINe,
	"LogicalOr": ir.OpIOr, "LogicalAnd": ir.OpIAnd, "LogicalNot": ir.OpINot,

	"IEqual": ir.OpIEq, "INotEqual": ir.OpINe, "ULessThan": ir.OpULt, "SLessThan": ir.OpILt,
	"UGreaterThanEqual": ir.OpUGe, "SGreaterThanEqual": ir.OpIGe,
	"FOrdEqual": ir.OpFEq, "FUnordNotEqual": ir.OpFNeu, "FOrdLessThan": ir.OpFLt, "FOrdGreaterThanEqual": ir.OpFGe,

	"ShiftRightLogical": ir.OpUShr, "ShiftRightArithmetic": ir.OpIShr, "ShiftLeftLogical": ir.OpIShl,
	"BitwiseOr": ir.OpIOr, "BitwiseXor": ir.OpIXor, "BitwiseAnd": ir.OpIAnd, "Not": ir.OpINot,
}

// booleanOps are those of them that also take booleans.
var booleanOps = []ir.Op{ir.OpIEq, ir.OpINe, ir.OpIOr, ir.OpIAnd, ir.OpINot}

// mirrored are the comparisons that are another with the operands exchanged.
var mirrored = map[spirv.Op]spirv.Op{
	"UGreaterThan": "ULessThan", "ULessThanEqual": "UGreaterThanEqual",
	"SGreaterThan": "SLessThan", "SLessThanEqual": "SGreaterThanEqual",
	"FOrdGreaterThan": "FOrdLessThan", "FOrdLessThanEqual": "FOrdGreaterThanEqual",
}

// opposites are the comparisons that hold for NaN, with the ordered ones that they negate.
var opposites = map[spirv.Op]spirv.Op{
	"FUnordLessThan": "FOrdGreaterThanEqual", "FUnordGreaterThanEqual": "FOrdLessThan",
	"FUnordGreaterThan": "FOrdLessThanEqual", "FUnordLessThanEqual": "FOrdGreaterThan",
}

// pairs are the instructions whose result is a struct of two ops.
var pairs = map[spirv.Op][2]ir.Op{
	"IAddCarry": {ir.OpIAdd, ir.OpUAddCarry}, "ISubBorrow": {ir.OpISub, ir.OpUSubBorrow},
	"UMulExtended": {ir.OpIMul, ir.OpUMulHigh}, "SMulExtended": {ir.OpIMul, ir.OpIMulHigh},
}

// compute translates an instruction that is a function of its operands' values, and reports whether it is one.
func (t *translator) compute() bool {
	op := t.in.Op
	if alu, ok := aluOps[op]; ok {
		t.define(t.alu(alu, 2, 3))
	} else if mirrored[op] != "" {
		t.define(t.ordered(op))
	} else if opposite, ok := opposites[op]; ok {
		t.define(t.Op(ir.OpINot, t.ordered(opposite)))
	} else if pair, ok := pairs[op]; ok {
		t.define(t.alu(pair[0], 2, 3), t.alu(pair[1], 2, 3))
	} else {
		return t.computeSpecial() || t.compose() || t.convert() || t.computeOnBits()
	}
	return true
}

// alu applies an op to the operands at the first of some positions.
func (t *translator) alu(op ir.Op, positions ...int) emit.Vec {
	var room [ir.MaxComps]emit.Vec
	args := room[:0]
	for i, in := range op.Info().In {
		arg := t.vec(positions[i])
		if in.Bits == 32 { // the count of a shift
			arg = t.words(positions[i])
		}
		args = append(args, arg)
		isTooSmall := in.Kind == ir.Float && arg.BitSize() < 16
		hasItsSize := arg.BitSize() == cmp.Or(in.Bits, args[0].BitSize())
		t.expect(hasItsSize && !isTooSmall, "operands of the instruction's kind")
		t.expect(arg.Size() == args[0].Size() || arg.Size() == 1, "operands of one size")
	}
	t.expect(!args[0].IsBool() || slices.Contains(booleanOps, op), "numbers")
	if op.Is(ir.Comparison) && op.Info().In[0].Kind == ir.Float {
		return t.CompareFloats(op, args[0], args[1])
	}
	return t.Op(op, args...)
}

func (t *translator) ordered(op spirv.Op) emit.Vec {
	if mirror, ok := mirrored[op]; ok {
		return t.alu(aluOps[mirror], 3, 2)
	}
	return t.alu(aluOps[op], 2, 3)
}

// differs is a comparison for inequality that does not hold for NaN.
func (t *translator) differs() emit.Vec {
	less := t.alu(ir.OpFLt, 2, 3)
	greater := t.alu(ir.OpFLt, 3, 2)
	return t.Op(ir.OpIOr, less, greater)
}

func (t *translator) computeSpecial() bool {
	switch t.in.Op {
	case "FOrdNotEqual":
		t.define(t.differs())
	case "FUnordEqual":
		t.define(t.Op(ir.OpINot, t.differs()))
	case "IsNan":
		t.define(t.alu(ir.OpFNeu, 2, 2))
	case "FRem":
		whole := t.Op(ir.OpFTrunc, t.alu(ir.OpFDiv, 2, 3))
		t.define(t.Sub(t.vec(2), t.Mul(t.vec(3), whole)))
	case "QuantizeToF16":
		t.expect(t.vec(2).BitSize() == 32, "floats of 32 bits")
		t.define(t.quantize(t.alu(ir.OpFAbs, 2), t.vec(2)))
	case "FmaKHR":
		t.define(t.Exactly(func() emit.Vec { return t.alu(ir.OpFFma, 2, 3, 4) }))
	case "CopyLogical", "ExpectKHR":
		t.spend(t.typ(0))
		t.define(t.value(2).value...)
	case "Select":
		t.choose()
	case "MatrixTimesScalar", "VectorTimesMatrix", "MatrixTimesVector", "MatrixTimesMatrix":
		t.multiply()
	default:
		return false
	}
	return true
}

// quantize rounds to a half float, and flushes those that are not normal.
func (t *translator) quantize(magnitude, x emit.Vec) emit.Vec {
	const smallestNormal = 1.0 / (1 << 14)
	rounded := t.Op(ir.OpUnpackHalf2x16SplitX, t.Op(ir.OpPackHalf2x16Split, x, emit.Float(0)))
	isTiny := t.CompareFloats(ir.OpFLt, magnitude, emit.Float(smallestNormal))
	return t.Select(isTiny, t.WithSignOf(emit.Float(0), x), rounded)
}

func (t *translator) choose() {
	condition := t.vec(2)
	if t.choosePointer(condition) {
		return
	}
	a, b := t.value(3), t.value(4)
	t.spend(a.typ)
	t.expect(condition.IsBool() && a.typ == b.typ, "a boolean and two values of one type")
	isPerComponent := a.typ.glsl.Cols == 1 && a.typ.glsl.Rows == condition.Size()
	t.expect(condition.Size() == 1 || isPerComponent, "a condition for each component")
	chosen := t.Columns(len(a.value), func(i int) emit.Vec { return t.Select(condition, a.value[i], b.value[i]) })
	t.define(chosen...)
}

func (t *translator) multiply() {
	a, b := t.value(2), t.value(3)
	left, right := a.typ.glsl, b.typ.glsl
	inner := left.Cols
	if left.IsVector() {
		inner = left.Rows
	}
	areFloats := left.Kind == types.Float && types.SameComponents(left, right)
	t.expect(areFloats && (right.IsScalar() || right.Rows == inner), "factors whose sizes fit")
	t.define(t.Binary(token.Star, left, a.value, b.value)...)
}
