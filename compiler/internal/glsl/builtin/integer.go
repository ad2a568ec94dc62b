package builtin

import (
	"fmt"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

var integerFunctions = lang.Since(400, 310, "ARB_gpu_shader5", "MESA_shader_integer_functions")

func addIntegers(g group) {
	for _, t := range []*types.Type{types.BoolType, types.IntType, types.UintType} {
		addHints(g.of(t))
	}
	g = g.with(integerFunctions)
	extract := aluByKind(emit.ByKind{Int: ir.OpIBitfieldExtract, Uint: ir.OpUBitfieldExtract})
	g.add("bitfieldExtract", extract, "I(I, int, int)", "U(U, int, int)")
	g.add("bitfieldInsert", alu(ir.OpBitfieldInsert), "I(I, I, int, int)", "U(U, U, int, int)")
	g.add("bitfieldReverse", alu(ir.OpBitfieldReverse), "I(I)", "U(U)")
	g.add("bitCount", alu(ir.OpBitCount), "I(I)", "I(U)")
	g.add("findLSB", alu(ir.OpFindLsb), "I(I)", "I(U)")
	g.add("findMSB", aluByKind(emit.ByKind{Int: ir.OpIFindMsb, Uint: ir.OpUFindMsb}), "I(I)", "I(U)")
	g.add("uaddCarry", withOverflow(ir.OpIAdd, ir.OpUAddCarry), "U(U, U, out U)")
	g.add("usubBorrow", withOverflow(ir.OpISub, ir.OpUSubBorrow), "U(U, U, out U)")
	g.add("umulExtended", extendedProduct(ir.OpUMulHigh), "void(U, U, out U, out U)")
	g.add("imulExtended", extendedProduct(ir.OpIMulHigh), "void(I, I, out I, out I)")
}

func withOverflow(op, overflow ir.Op) Expansion {
	return binary(func(c *Call, x, y vec) vec {
		c.Args[2] = c.Value(c.Op(overflow, x, y))
		return c.Op(op, x, y)
	})
}

func extendedProduct(high ir.Op) Expansion {
	return func(c *Call) emit.Value {
		c.Args[2] = c.Value(c.Op(high, c.arg(0), c.arg(1)))
		c.Args[3] = c.Value(c.Op(ir.OpIMul, c.arg(0), c.arg(1)))
		return nil
	}
}

func addPacking(g group) {
	const extension = "ARB_shading_language_packing"
	since420 := g.with(lang.Since(420, 300, extension))
	since420.add("packHalf2x16", unary((*Call).packHalves), "uint(vec2)")
	since420.add("unpackHalf2x16", unary((*Call).unpackHalves), "vec2(uint)")

	since400 := g.with(lang.Since(400, 300, extension, "ARB_gpu_shader5"))
	bytes := g.with(lang.Since(400, 310, extension, "ARB_gpu_shader5"))
	normalized{fields: 2, extract: ir.OpExtractU16}.add(since400, "Unorm2x16")
	normalized{fields: 2, extract: ir.OpExtractI16, signed: true}.add(since420, "Snorm2x16")
	normalized{fields: 4, extract: ir.OpExtractU8}.add(bytes, "Unorm4x8")
	normalized{fields: 4, extract: ir.OpExtractI8, signed: true}.add(bytes, "Snorm4x8")
}

func (c *Call) packHalves(v vec) vec { return c.Op(ir.OpPackHalf2x16Split, v.At(0), v.At(1)) }

func (c *Call) unpackHalves(word vec) vec {
	return emit.Join(c.Op(ir.OpUnpackHalf2x16SplitX, word), c.Op(ir.OpUnpackHalf2x16SplitY, word))
}

// normalized is a format that packs fractions into one word.
type normalized struct {
	fields  int
	signed  bool
	extract ir.Op
}

func (n normalized) add(g group, name string) {
	g.add("pack"+name, unary(n.pack), fmt.Sprintf("uint(vec%d)", n.fields))
	g.add("unpack"+name, unary(n.unpack), fmt.Sprintf("vec%d(uint)", n.fields))
}

func (n normalized) width() int { return 32 / n.fields }

// scale is the integer that stands for 1.0.
func (n normalized) scale() vec {
	largest := 1<<n.width() - 1
	if n.signed {
		largest /= 2
	}
	return emit.Float(float32(largest))
}

func (n normalized) pack(c *Call, v vec) vec {
	convert := ir.OpF2U32
	if n.signed {
		v = c.clamp(v, emit.Float(-1), one)
		convert = ir.OpF2I32
	} else {
		v = c.Op(ir.OpFSat, v)
	}
	fields := c.Op(convert, c.Op(ir.OpFRoundEven, c.Mul(v, n.scale())))
	var word vec
	for i := range n.fields {
		field := fields.At(i)
		if n.signed && i < n.fields-1 {
			field = c.Op(ir.OpIAnd, field, emit.Int(1<<n.width()-1))
		}
		if i > 0 {
			field = c.Op(ir.OpIOr, word, c.Op(ir.OpIShl, field, emit.Int(i*n.width())))
		}
		word = field
	}
	return word
}

func (n normalized) unpack(c *Call, word vec) vec {
	fields := c.Op(n.extract, word, emit.Generate(n.fields, emit.Int))
	if !n.signed {
		return c.Div(c.Op(ir.OpU2F32, fields), n.scale())
	}
	fractions := c.Div(c.Op(ir.OpI2F32, fields), n.scale())
	return c.Op(ir.OpFMin, one, c.Op(ir.OpFMax, emit.Float(-1), fractions))
}

// addHints adds the functions that tell the compiler what to expect. They change no code.
func addHints(g group) {
	g.pure, g.byType = false, false
	g = g.with(lang.Only("EXT_expect_assume"))
	g.add("expectEXT", func(c *Call) emit.Value { return c.Args[0] }, "T(T, T)")
	if g.component == types.BoolType {
		g.add("assumeEXT", func(*Call) emit.Value { return nil }, "void(bool)")
	}
}
