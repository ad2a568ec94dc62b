package builtin

import (
	"fmt"
	"strings"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// The overloads for numbers of 8, 16 and 64 bits have tables of their own, which most shaders never build.

var (
	sizedFloats   = []*types.Type{types.HalfType, types.DoubleType}
	sizedIntegers = []*types.Type{
		types.Scalar(types.Int, 8), types.Scalar(types.Uint, 8),
		types.Scalar(types.Int, 16), types.Scalar(types.Uint, 16),
		types.Scalar(types.Int, 64), types.Uint64Type,
	}
)

var (
	sizedMathematics = lazyTable(func(g group) {
		addSizedAtomics(g)
		g.pure = true
		g.byType = true
		for _, t := range sizedFloats {
			addSizedFloats(g.of(t))
		}
		for _, t := range sizedIntegers {
			addSizedIntegers(g.of(t))
		}
	})
	sizedRepacking = lazyTable(func(g group) {
		g.pure = true
		addBitCasts(g)
		addIntegerDots(g.with(lang.Only("EXT_integer_dot_product")))
	})
	sizedSubgroups = lazyTable(func(g group) {
		for _, t := range append(sizedFloats, sizedIntegers...) {
			addSubgroupValues(g.of(t))
		}
	})
)

// namesSizedOnly reports whether a function may have no overload in the other tables.
func namesSizedOnly(name string) bool {
	isDot := strings.HasPrefix(name, "dot") && name != "dot"
	return isDot || strings.Contains(name, "pack") || strings.Contains(name, "BitsTo")
}

func sizedTableOf(name string) func() functionTable {
	switch {
	case namesSizedOnly(name):
		return sizedRepacking
	case strings.HasPrefix(name, "subgroup"):
		return sizedSubgroups
	}
	return sizedMathematics
}

func addSizedFloats(g group) {
	addFloatCommon(g)
	addGeometry(g)
	addMatrices(g)
	addComparisons(g)
	addRoots(g)
	if g.component == types.HalfType {
		addTrigonometry(g)
		addTrinary(g)
		addVariations(g.in(fragment))
		g.add("ldexp", binary((*Call).ldexp), "T(T, I16)")
		g.add("frexp", unary((*Call).frexp), "T(T, out I16)")
	}
}

func addSizedIntegers(g group) {
	addBounds(g)
	addComparisons(g)
	addHints(g)
	g.add("mix", ternary((*Call).pick), "T(T, T, B)")
	if g.component.Kind == types.Int {
		addSigns(g)
	}
	if g.component.Bits == 16 {
		addTrinary(g)
	}
	if g.component.Bits == 64 { // the smaller ones are promoted to int
		count := func(ops emit.ByKind) Expansion {
			return unary(func(c *Call, x vec) vec {
				return c.Resized(c.CountBits(ops.For(c.kind()), x), types.Int, 64)
			})
		}
		g.add("bitCount", count(emit.Integral(ir.OpBitCount)), "I64(T)")
		g.add("findLSB", count(emit.Integral(ir.OpFindLsb)), "I64(T)")
		g.add("findMSB", count(emit.ByKind{Int: ir.OpIFindMsb, Uint: ir.OpUFindMsb}), "I64(T)")
	}
}

// bitcast expands a function whose result has the bits of its argument.
func bitcast(c *Call) emit.Value { return c.Value(c.Bitcast(c.arg(0), c.Overload.Result.Bits)) }

func addBitCasts(g group) {
	both := func(g group, there, back, from, to string) {
		g.add(there, bitcast, to+"("+from+")")
		g.add(back, bitcast, from+"("+to+")")
	}
	packs := func(g group, name, whole, parts string) { both(g, "pack"+name, "unpack"+name, parts, whole) }

	packs(g.with(lang.Doubles), "Double2x32", "double", "uvec2")

	long := g.with(lang.Int64)
	both(long, "doubleBitsToInt64", "int64BitsToDouble", "F64", "I64")
	both(long, "doubleBitsToUint64", "uint64BitsToDouble", "F64", "U64")
	packs(long, "Int2x32", "int64_t", "ivec2")
	packs(long, "Uint2x32", "uint64_t", "uvec2")

	halves := g.with(lang.Halves)
	packs(halves, "Float2x16", "uint", "f16vec2")
	for _, name := range []string{"half", "float16"} {
		g.with(lang.SizedTypes.Or("AMD_gpu_shader_int16")).add(name+"BitsToInt16", bitcast, "I16(F16)")
		g.with(lang.SizedTypes.Or("AMD_gpu_shader_int16")).add(name+"BitsToUint16", bitcast, "U16(F16)")
	}
	for _, name := range []string{"Half", "Float16"} {
		halves.add("int16BitsTo"+name, bitcast, "F16(I16)")
		halves.add("uint16BitsTo"+name, bitcast, "F16(U16)")
	}

	short := g.with(lang.Int16)
	packs(short, "Int2x16", "int", "i16vec2")
	packs(short, "Uint2x16", "uint", "u16vec2")
	packs(short, "Int4x16", "int64_t", "i16vec4")
	packs(short, "Uint4x16", "uint64_t", "u16vec4")

	addPacksBySize(g.with(lang.SizedTypes))
}

// addPacksBySize adds pack32, unpack8 and their kin, which are named after the size of their result.
func addPacksBySize(g group) {
	for _, sizes := range [][2]uint8{{16, 8}, {32, 8}, {32, 16}, {64, 16}, {64, 32}} {
		for _, kind := range []types.Kind{types.Int, types.Uint} {
			whole := types.Scalar(kind, sizes[0])
			parts := types.Scalar(kind, sizes[1]).Shaped(1, int(sizes[0]/sizes[1]))
			g.overload(fmt.Sprint("pack", whole.Bits), whole, []Param{{Type: parts}}, bitcast)
			g.overload(fmt.Sprint("unpack", parts.Bits), parts, []Param{{Type: whole}}, bitcast)
		}
	}
}

func addIntegerDots(g group) {
	addIntegerDot(g, "dotPacked4x8", types.IntType)
	for _, size := range []uint8{8, 16, 32, 64} {
		for n := 2; n <= emit.MaxLanes; n++ {
			addIntegerDot(g, "dot", types.Scalar(types.Int, size).Shaped(1, n))
		}
	}
}

// addIntegerDot adds the products of factors of one shape, with every pair of signs.
func addIntegerDot(g group, name string, factor *types.Type) {
	for _, a := range []types.Kind{types.Int, types.Uint} {
		for _, b := range []types.Kind{types.Int, types.Uint} {
			result := types.Scalar(types.Int, max(factor.Bits, 32))
			if a == types.Uint && b == types.Uint {
				result = result.WithKind(types.Uint)
			}
			params := []Param{{Type: factor.WithKind(a)}, {Type: factor.WithKind(b)}, {Type: result}}
			g.overload(name+"EXT", result, params[:2], integerDot)
			g.overload(name+"AccSatEXT", result, params, integerDot)
		}
	}
}

func integerDot(c *Call) emit.Value {
	factor := func(i int) emit.Factor { return emit.Factor{Vec: c.arg(i), Kind: c.Overload.Params[i].Type.Kind} }
	var accumulator emit.Value
	if len(c.Args) > 2 {
		accumulator = c.Args[2]
	}
	return c.Value(c.IntegerDot(factor(0), factor(1), c.Overload.Result.Bits, accumulator...))
}
