package ir

// A row of scalars is read as bytes in memory would be. What is wanted is cut out of one scalar
// if it lies in one, and is otherwise joined from its halves.
//
//	32 bits at byte 2 of (%1, %2)   =>  pack_32_2x16_split (unpack_32_2x16_split_y %1), (unpack_32_2x16_split_x %2)

// Channels returns each component of v as a scalar source.
func (s *Shader) Channels(v Value) []Src {
	channels := make([]Src, s.Comps(v))
	for c := range channels {
		channels[c] = Chan(v, c)
	}
	return channels
}

// Regroup returns count scalars of a size, which hold the bytes of a row of scalars from one byte on.
func (b *Builder) Regroup(row []Src, first int, bits uint8, count int) []Src {
	scalars := make([]Src, count)
	for i := range scalars {
		scalars[i] = b.scalarAt(row, first+i*int(bits/8), bits)
	}
	return scalars
}

func (b *Builder) scalarAt(row []Src, at int, bits uint8) Src {
	for at >= int(b.S.Bits(row[0].Value)/8) {
		at -= int(b.S.Bits(row[0].Value) / 8)
		row = row[1:]
	}
	have := b.S.Bits(row[0].Value)
	switch {
	case bits <= have && at%int(bits/8) == 0:
		return b.partOf(row[0], at, bits)
	case bits == 32 && (have == 8 || at%2 != 0):
		return b.scalar(OpPack32From4x8Split, b.Regroup(row, at, 8, WordBytes)...)
	}
	halves := b.Regroup(row, at, bits/2, 2)
	switch bits {
	case 64:
		return b.scalar(OpPack64From2x32Split, halves...)
	case 32:
		return b.scalar(OpPack32From2x16Split, halves...)
	}
	high := b.scalar(OpIShl, b.scalar(OpU2U16, halves[1]), Chan(b.Int(8), 0))
	return b.scalar(OpIOr, b.scalar(OpU2U16, halves[0]), high)
}

// partOf returns the scalar at a byte of another, where it is aligned.
func (b *Builder) partOf(whole Src, at int, bits uint8) Src {
	have := b.S.Bits(whole.Value)
	switch {
	case have == bits:
		return whole
	case bits == 8 && have <= 32:
		if at > 0 {
			whole = b.scalar(OpExtractU8, whole, Chan(b.Const(have, uint64(at)), 0))
		}
		return b.scalar(OpU2U8, whole)
	}
	lowHalf := OpUnpack32To2x16SplitX
	if have == 64 {
		lowHalf = OpUnpack64To2x32SplitX
	}
	halfBytes := int(have / 16)
	return b.partOf(b.scalar(lowHalf+Op(at/halfBytes), whole), at%halfBytes, bits)
}

func (b *Builder) scalar(op Op, srcs ...Src) Src { return Chan(b.Swizzled(op, 1, srcs...), 0) }
