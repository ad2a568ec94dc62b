package ir

import "math/bits"

func bitOps() []OpInfo {
	return []OpInfo{
		int1(OpINot, "inot", "~a", func(a int64) int64 { return ^a }),
		uint2(OpIAnd, "iand", Commutes|Associates, "a & b", func(_ uint8, a, b uint64) uint64 { return a & b }),
		uint2(OpIOr, "ior", Commutes|Associates, "a | b", func(_ uint8, a, b uint64) uint64 { return a | b }),
		uint2(OpIXor, "ixor", Commutes|Associates, "a ^ b", func(_ uint8, a, b uint64) uint64 { return a ^ b }),

		shiftOp(OpIShl, "ishl", anyInt, "a << b", func(_ uint8, a uint64, n uint8) uint64 { return a << n }),
		shiftOp(OpIShr, "ishr", anyInt, "a >> b, filling with the sign",
			func(size uint8, a uint64, n uint8) uint64 { return uint64(Signed(size, a) >> n) }),
		shiftOp(OpUShr, "ushr", anyUint, "a >> b, filling with zeros",
			func(_ uint8, a uint64, n uint8) uint64 { return a >> n }),
		shiftOp(OpURol, "urol", anyUint, "a rotated left by b",
			func(size uint8, a uint64, n uint8) uint64 { return a<<n | a>>(size-n) }),
		shiftOp(OpURor, "uror", anyUint, "a rotated right by b",
			func(size uint8, a uint64, n uint8) uint64 { return a>>n | a<<(size-n) }),

		aluOp(OpBitCount, "bit_count", 0, Uint32, []Scalar{anyUint}, "The number of set bits in a.",
			func(_ uint8, a Args) uint64 { return uint64(bits.OnesCount64(a[0])) }),
		aluOp(OpBitfieldReverse, "bitfield_reverse", 0, Uint32, []Scalar{Uint32}, "a with its bits in reverse order.",
			func(_ uint8, a Args) uint64 { return uint64(bits.Reverse32(uint32(a[0]))) }),
		aluOp(OpFindLsb, "find_lsb", 0, Int32, []Scalar{anyInt}, "The place of the lowest set bit, or -1.",
			func(_ uint8, a Args) uint64 { return highestBit(a[0] & -a[0]) }),
		aluOp(OpUFindMsb, "ufind_msb", 0, Int32, []Scalar{anyUint}, "The place of the highest set bit, or -1.",
			func(_ uint8, a Args) uint64 { return highestBit(a[0]) }),
		aluOp(OpIFindMsb, "ifind_msb", 0, Int32, []Scalar{Int32},
			"The place of the highest bit that differs from the sign, or -1.",
			func(_ uint8, a Args) uint64 { return highestBit(uint64(int32(a[0]) ^ int32(a[0])>>31)) }),
		aluOp(OpUClz, "uclz", 0, Uint32, []Scalar{Uint32}, "The number of leading zeros.",
			func(_ uint8, a Args) uint64 { return uint64(bits.LeadingZeros32(uint32(a[0]))) }),

		aluOp(OpUBfe, "ubfe", 0, Uint32, []Scalar{Uint32, Uint32, Uint32},
			"c bits of a, from bit b; both count modulo 32.",
			func(_ uint8, a Args) uint64 { return unsignedField(a[0], a[1]%32, a[2]%32) }),
		aluOp(OpIBfe, "ibfe", 0, Int32, []Scalar{Int32, Uint32, Uint32},
			"c bits of a, from bit b, sign-extended; both count modulo 32.",
			func(_ uint8, a Args) uint64 { return signedField(a[0], a[1]%32, a[2]%32) }),
		aluOp(OpUBitfieldExtract, "ubitfield_extract", 0, Uint32, []Scalar{Uint32, Int32, Int32},
			"As ubfe, but 32 bits or more give a.",
			func(_ uint8, a Args) uint64 { return unlessWhole(a[2], a[0], unsignedField(a[0], a[1]%32, a[2]%32)) }),
		aluOp(OpIBitfieldExtract, "ibitfield_extract", 0, Int32, []Scalar{Int32, Int32, Int32},
			"As ibfe, but 32 bits or more give a.",
			func(_ uint8, a Args) uint64 { return unlessWhole(a[2], a[0], signedField(a[0], a[1]%32, a[2]%32)) }),
		aluOp(OpBfm, "bfm", 0, Uint32, []Scalar{Int32, Int32}, "A mask of a bits, from bit b; both count modulo 32.",
			func(_ uint8, a Args) uint64 { return fieldMask(a[0], a[1]) }),
		aluOp(OpBfi, "bfi", 0, Uint32, []Scalar{Uint32, Uint32, Uint32},
			"c, with b inserted at the field that the mask a covers.",
			func(_ uint8, a Args) uint64 { return insertField(a[0], a[1], a[2]) }),
		aluOp(OpBitfieldInsert, "bitfield_insert", 0, Uint32, []Scalar{Uint32, Uint32, Int32, Int32},
			"a, with d bits of b inserted from bit c; 32 bits or more give b.",
			func(_ uint8, a Args) uint64 {
				return unlessWhole(a[3], a[1], insertField(fieldMask(a[3], a[2]), a[1], a[0]))
			}),

		uint2(OpExtractU8, "extract_u8", 0, "Byte b of a.",
			func(_ uint8, a, b uint64) uint64 { return uint64(uint8(a >> (b % 8 * 8))) }),
		int2(OpExtractI8, "extract_i8", 0, "Byte b of a, sign-extended.",
			func(a, b int64) int64 { return int64(int8(a >> (b & 7 * 8))) }),
		uint2(OpExtractU16, "extract_u16", 0, "16-bit word b of a.",
			func(_ uint8, a, b uint64) uint64 { return uint64(uint16(a >> (b % 4 * 16))) }),
		int2(OpExtractI16, "extract_i16", 0, "16-bit word b of a, sign-extended.",
			func(a, b int64) int64 { return int64(int16(a >> (b & 3 * 16))) }),
	}
}

func shiftOp(op Op, name string, operand Scalar, help string, f func(size uint8, a uint64, n uint8) uint64) OpInfo {
	return aluOp(op, name, 0, operand, []Scalar{operand, Uint32}, help+"; b counts modulo the bit size.",
		func(size uint8, a Args) uint64 {
			return f(size, a[0], uint8(a[1])&(size-1))
		})
}

func highestBit(a uint64) uint64 { return uint64(bits.Len64(a) - 1) }

func unsignedField(a, offset, width uint64) uint64 { return a >> offset & (1<<width - 1) }

func signedField(a, offset, width uint64) uint64 {
	return uint64(Signed(uint8(min(width, 32-offset)), a>>offset))
}

func fieldMask(width, offset uint64) uint64 { return uint64(uint32(1<<(width%32)-1) << (offset % 32)) }

func insertField(mask, insert, base uint64) uint64 {
	return insert<<bits.TrailingZeros64(mask)&mask | base&^mask
}

func unlessWhole(width, whole, part uint64) uint64 {
	if width >= 32 {
		return whole
	}
	return part
}
