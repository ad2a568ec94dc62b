package ir

import (
	"fmt"
	"math/bits"
	"slices"

	"nirlab/internal/fp"
)

func conversionOps() []OpInfo {
	rows := []OpInfo{
		aluOp(OpF2B1, "f2b1", Conversion, Bool1, []Scalar{anyFloat}, "a != 0.0",
			func(size uint8, a Args) uint64 { return boolBits(a[0]&^SignBit(size) != 0) }),
		aluOp(OpI2B1, "i2b1", Conversion, Bool1, []Scalar{anyInt}, "a != 0",
			func(_ uint8, a Args) uint64 { return boolBits(a[0] != 0) }),
		aluOp(OpB2B1, "b2b1", 0, Bool1, []Scalar{Int32},
			"A word of all zeros or all ones, as a boolean. The driver stores boolean uniforms so.",
			func(_ uint8, a Args) uint64 { return boolBits(a[0] != 0) }),
		aluOp(OpPackHalf2x16Split, "pack_half_2x16_split", 0, Uint32, []Scalar{Float32, Float32},
			"a and b as half floats, a in the low 16 bits.",
			func(_ uint8, a Args) uint64 { return refloat(32, 16, a[0]) | refloat(32, 16, a[1])<<16 }),
		aluOp(OpUnpackHalf2x16SplitX, "unpack_half_2x16_split_x", 0, Float32, []Scalar{Uint32},
			"The half float in the low 16 bits of a.",
			func(_ uint8, a Args) uint64 { return refloat(16, 32, a[0]) }),
		aluOp(OpUnpackHalf2x16SplitY, "unpack_half_2x16_split_y", 0, Float32, []Scalar{Uint32},
			"The half float in the high 16 bits of a.",
			func(_ uint8, a Args) uint64 { return refloat(16, 32, a[0]>>16) }),
	}
	rows = append(rows, toHalf(OpF2F16Rtne, "f2f16_rtne", "the nearest", false))
	rows = append(rows, toHalf(OpF2F16Rtz, "f2f16_rtz", "zero", true))
	return slices.Concat(rows, toFloatOps(), toIntegerOps())
}

func toHalf(op Op, name, towards string, towardZero bool) OpInfo {
	help := "Converts a float to 16 bits, rounding towards " + towards + " in any mode."
	return roundedOp(op, name, Conversion, Scalar{Float, 16}, []Scalar{anyFloat}, help,
		func(f fp.Format, from uint8, a Args) uint64 {
			f.TowardZero = towardZero
			return f.Convert(fp.Decode(from, a[0]))
		})
}

// A family of conversions has an op for each size of result, in rising order.
func toFloatOps() (rows []OpInfo) {
	unsigned := func(f fp.Format, _ uint8, a Args) uint64 { return f.FromUint(a[0]) }
	for _, family := range []struct {
		first   Op
		name    string
		in      Scalar
		help    string
		convert func(to fp.Format, from uint8, a Args) uint64
	}{
		{OpB2F16, "b2f", Bool1, "1.0 if a, else 0.0.", unsigned},
		{OpF2F16, "f2f", anyFloat, "Converts a float to another size.",
			func(f fp.Format, from uint8, a Args) uint64 { return f.Convert(fp.Decode(from, a[0])) }},
		{OpI2F16, "i2f", anyInt, "Converts a signed integer to a float.",
			func(f fp.Format, from uint8, a Args) uint64 { return f.FromInt(Signed(from, a[0])) }},
		{OpU2F16, "u2f", anyUint, "Converts an unsigned integer to a float.", unsigned},
	} {
		for i, to := range []uint8{16, 32, 64} {
			op, name := family.first+Op(i), fmt.Sprint(family.name, to)
			in, out := []Scalar{family.in}, Scalar{Float, to}
			rows = append(rows, roundedOp(op, name, Conversion, out, in, family.help, family.convert))
		}
	}
	return rows
}

func toIntegerOps() (rows []OpInfo) {
	same := func(_, _ uint8, a uint64) uint64 { return a }
	for _, family := range []struct {
		first   Op
		name    string
		in      Scalar
		out     Kind
		help    string
		convert func(from, to uint8, a uint64) uint64
	}{
		{OpB2I8, "b2i", Bool1, Int, "1 if a, else 0.", same},
		{OpF2I8, "f2i", anyFloat, Int, "Truncates a float to a signed integer, saturating; NaN gives 0.",
			func(from, to uint8, a uint64) uint64 { return uint64(fp.ToInt(to, fp.Decode(from, a))) }},
		{OpF2U8, "f2u", anyFloat, Uint, "Truncates a float to an unsigned integer, saturating; NaN gives 0.",
			func(from, to uint8, a uint64) uint64 { return fp.ToUint(to, fp.Decode(from, a)) }},
		{OpI2I8, "i2i", anyInt, Int, "Truncates or sign-extends an integer.",
			func(from, _ uint8, a uint64) uint64 { return uint64(Signed(from, a)) }},
		{OpU2U8, "u2u", anyUint, Uint, "Truncates or zero-extends an integer.", same},
	} {
		for i, to := range []uint8{8, 16, 32, 64} {
			name := fmt.Sprint(family.name, to)
			in, out := []Scalar{family.in}, Scalar{family.out, to}
			eval := func(from uint8, a Args) uint64 { return family.convert(from, to, a[0]) }
			rows = append(rows, aluOp(family.first+Op(i), name, Conversion, out, in, family.help, eval))
		}
	}
	return rows
}

// ConversionOp returns the op that converts from a kind to a type, which is no boolean.
// Between integers, the source's kind says how it is extended.
func ConversionOp(from Kind, to Scalar) Op {
	step := Op(bits.TrailingZeros8(to.Bits / 8))
	switch {
	case to.Kind == Float:
		return [...]Op{Float: OpF2F16, Int: OpI2F16, Uint: OpU2F16, Bool: OpB2F16}[from] + step - 1
	case from == Float && to.Kind == Uint:
		return OpF2U8 + step
	}
	return [...]Op{Float: OpF2I8, Int: OpI2I8, Uint: OpU2U8, Bool: OpB2I8}[from] + step
}

func refloat(from, to uint8, a uint64) uint64 { return fp.Encode(to, fp.Decode(from, a)) }
