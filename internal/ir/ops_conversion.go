package ir

import (
	"fmt"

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
	// A family has an op for each size of result, in rising order.
	families := []struct {
		first   Op
		name    string
		in      Scalar
		out     Kind
		help    string
		convert func(from, to uint8, a uint64) uint64
	}{
		{OpB2F16, "b2f", Bool1, Float, "1.0 if a, else 0.0.", unsignedToFloat},
		{OpF2F16, "f2f", anyFloat, Float, "Converts a float to another size.", refloat},
		{OpI2F16, "i2f", anyInt, Float, "Converts a signed integer to a float.", signedToFloat},
		{OpU2F16, "u2f", anyUint, Float, "Converts an unsigned integer to a float.", unsignedToFloat},
		{OpB2I8, "b2i", Bool1, Int, "1 if a, else 0.", func(_, _ uint8, a uint64) uint64 { return a }},
		{OpF2I8, "f2i", anyFloat, Int, "Truncates a float to a signed integer, saturating; NaN gives 0.",
			func(from, to uint8, a uint64) uint64 { return uint64(fp.ToInt(to, fp.Decode(from, a))) }},
		{OpF2U8, "f2u", anyFloat, Uint, "Truncates a float to an unsigned integer, saturating; NaN gives 0.",
			func(from, to uint8, a uint64) uint64 { return fp.ToUint(to, fp.Decode(from, a)) }},
		{OpI2I8, "i2i", anyInt, Int, "Truncates or sign-extends an integer.",
			func(from, _ uint8, a uint64) uint64 { return uint64(Signed(from, a)) }},
		{OpU2U8, "u2u", anyUint, Uint, "Truncates or zero-extends an integer.",
			func(_, _ uint8, a uint64) uint64 { return a }},
	}
	for _, family := range families {
		sizes := []uint8{8, 16, 32, 64}
		if family.out == Float {
			sizes = sizes[1:]
		}
		for i, to := range sizes {
			name := fmt.Sprint(family.name, to)
			in, out := []Scalar{family.in}, Scalar{family.out, to}
			eval := func(from uint8, a Args) uint64 { return family.convert(from, to, a[0]) }
			rows = append(rows, aluOp(family.first+Op(i), name, Conversion, out, in, family.help, eval))
		}
	}
	return rows
}

func refloat(from, to uint8, a uint64) uint64 { return fp.Encode(to, fp.Decode(from, a)) }

func unsignedToFloat(_, to uint8, a uint64) uint64 { return fp.FromUint(to, a) }

func signedToFloat(from, to uint8, a uint64) uint64 {
	n := Signed(from, a)
	if n < 0 {
		return fp.FromUint(to, -uint64(n)) | SignBit(to)
	}
	return fp.FromUint(to, uint64(n))
}
