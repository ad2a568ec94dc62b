package spv

import (
	"strings"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/spirv"
)

// conversions says how each instruction reads its operand and its result, whatever their types' signs.
var conversions = map[spirv.Op]struct{ from, to types.Kind }{
	"ConvertFToU": {types.Float, types.Uint}, "ConvertFToS": {types.Float, types.Int},
	"ConvertUToF": {types.Uint, types.Float}, "ConvertSToF": {types.Int, types.Float},
	"UConvert": {types.Uint, types.Uint}, "SConvert": {types.Int, types.Int}, "FConvert": {types.Float, types.Float},
	"ConvertPtrToU": {types.Uint, types.Uint}, "ConvertUToPtr": {types.Uint, types.Uint},
}

// convert translates a conversion or a bit cast, and reports whether the instruction is one.
func (t *translator) convert() bool {
	kinds, converts := conversions[t.in.Op]
	if !converts && t.in.Op != "Bitcast" {
		return false
	}
	x := t.vec(2)
	from, to := t.value(2).typ.glsl, t.typ(0).glsl
	t.expect(from.IsNumeric() && to.IsNumeric(), "numbers")
	if !converts {
		t.expect(from.Rows*int(from.Bits) == to.Rows*int(to.Bits), "a result with as many bits as the operand")
		t.define(t.Bitcast(x, to.Bits))
		return true
	}
	areOfTheirKinds := from.IsInteger() == (kinds.from != types.Float) && to.IsInteger() == (kinds.to != types.Float)
	t.expect(areOfTheirKinds, "an operand and a result of the instruction's kinds")
	if op := t.roundedConversion(from, to); op != 0 {
		t.define(t.Op(op, x))
	} else {
		t.define(t.Convert(x, kinds.from, types.Scalar(kinds.to, to.Bits)))
	}
	return true
}

// The values of the decoration FPRoundingMode that Vulkan has.
const (
	roundToEven = 0
	roundToZero = 1
)

// roundedConversion returns the op for a conversion with a rounding mode of its own, or 0 if the usual one does it.
func (t *translator) roundedConversion(from, to *types.Type) ir.Op {
	mode, given := t.decoration(whole(t.word(1)), decorFPRoundingMode)
	usual := uint32(roundToEven)
	if to.IsInteger() || t.s.FloatControls.Format(to.Bits).TowardZero {
		usual = roundToZero
	}
	isBetweenFloats := t.in.Op == "FConvert"
	switch {
	case !given || isBetweenFloats && to.Bits >= from.Bits:
	case isBetweenFloats && to.Bits == 16 && mode == roundToEven:
		return ir.OpF2F16Rtne
	case isBetweenFloats && to.Bits == 16 && mode == roundToZero:
		return ir.OpF2F16Rtz
	case mode != usual:
		t.unsupported("FPRoundingMode %d in a conversion from %s to %s", mode, from, to)
	}
	return 0
}

// computeOnBits translates the instructions on bit fields and the integer dot products.
func (t *translator) computeOnBits() bool {
	switch t.in.Op {
	case "BitReverse":
		t.define(t.ReverseBits(t.integers(2)))
	case "BitCount":
		t.defineCount(t.CountBits(ir.OpBitCount, t.integers(2)))
	case "BitFieldSExtract":
		t.define(t.ExtractBits(types.Int, t.integers(2), t.integer(3), t.integer(4)))
	case "BitFieldUExtract":
		t.define(t.ExtractBits(types.Uint, t.integers(2), t.integer(3), t.integer(4)))
	case "BitFieldInsert":
		t.expect(fits(t.value(2).typ.glsl, t.value(3).value), "a field of the base's type")
		t.define(t.InsertBits(t.integers(2), t.integers(3), t.integer(4), t.integer(5)))
	case "SDot", "UDot", "SUDot", "SDotAccSat", "UDotAccSat", "SUDotAccSat":
		t.integerDot()
	default:
		return false
	}
	return true
}

func (t *translator) integers(at int) emit.Vec {
	t.expect(t.value(at).typ.glsl.IsInteger(), "integers")
	return t.vec(at)
}

func (t *translator) integerDot() {
	signs, saturates, _ := strings.Cut(string(t.in.Op), "Dot")
	kinds := map[byte]types.Kind{'S': types.Int, 'U': types.Uint}
	a := emit.Factor{Vec: t.integers(2), Kind: kinds[signs[0]]}
	b := emit.Factor{Vec: t.integers(3), Kind: kinds[signs[len(signs)-1]]}
	result := t.typ(0).glsl
	t.expect(fits(t.value(2).typ.glsl, t.value(3).value), "factors of one size")
	t.expect(a.Size() > 1 || a.BitSize() == 32, "vectors, or words of four bytes")
	t.expect(result.IsInteger() && result.IsScalar(), "a result that is an integer")
	var accumulator emit.Value
	if saturates != "" {
		accumulator = t.value(4).value
		t.expect(fits(result, accumulator), "an accumulator of the result's type")
	}
	t.define(t.IntegerDot(a, b, result.Bits, accumulator...))
}
