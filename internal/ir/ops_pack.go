package ir

import "fmt"

// packOps move bits between one wide value and several narrow ones, the first of which is the lowest.
func packOps() (rows []OpInfo) {
	for _, shape := range []struct {
		pack, unpack, split, splitX Op
		whole, part                 uint8
	}{
		{OpPack64From2x32, OpUnpack64To2x32, OpPack64From2x32Split, OpUnpack64To2x32SplitX, 64, 32},
		{OpPack32From2x16, OpUnpack32To2x16, OpPack32From2x16Split, OpUnpack32To2x16SplitX, 32, 16},
		{OpPack32From4x8, OpUnpack32To4x8, OpPack32From4x8Split, 0, 32, 8},
		{OpPack64From4x16, OpUnpack64To4x16, 0, 0, 64, 16},
	} {
		whole, part := Scalar{Uint, shape.whole}, Scalar{Uint, shape.part}
		count := shape.whole / shape.part
		name := fmt.Sprintf("pack_%d_%dx%d", shape.whole, count, shape.part)
		pack := aluOp(shape.pack, name, Repacks, whole, []Scalar{part}, "Joins components, the first lowest.", nil)
		pack.InComps, pack.OutComps = []uint8{count}, 1
		unpack := aluOp(shape.unpack, "un"+name, Repacks, part, []Scalar{whole}, "The parts of a, lowest first.", nil)
		unpack.InComps, unpack.OutComps = []uint8{1}, count
		rows = append(rows, pack, unpack)
		if shape.split != 0 {
			parts := []Scalar{part, part, part, part}[:count]
			rows = append(rows, aluOp(shape.split, name+"_split", 0, whole, parts, "Joins its sources, a lowest.",
				func(_ uint8, a Args) uint64 { return joined(a[:count], part.Bits) }))
		}
		if shape.splitX != 0 {
			rows = append(rows,
				aluOp(shape.splitX, "un"+name+"_split_x", 0, part, []Scalar{whole}, "The low half of a.",
					func(_ uint8, a Args) uint64 { return a[0] }),
				aluOp(shape.splitX+1, "un"+name+"_split_y", 0, part, []Scalar{whole}, "The high half of a.",
					func(_ uint8, a Args) uint64 { return a[0] >> part.Bits }))
		}
	}
	return rows
}

func joined(parts []uint64, size uint8) (whole uint64) {
	for i, part := range parts {
		whole |= part << (i * int(size))
	}
	return whole
}

// repack computes a component of an op that has the trait Repacks.
func (info *OpInfo) repack(comp int, read func(i, channel int) uint64) (whole uint64) {
	for c := range int(info.InComps[0]) {
		whole |= read(0, c) << (c * int(info.In[0].Bits))
	}
	return whole >> (comp * int(info.Out.Bits)) & Mask(info.Out.Bits)
}

// PackedDot describes an op that multiplies the parts of two words, and adds the products to a third.
type PackedDot struct {
	Op       Op
	PartBits uint8
	// Signed is for the parts of each word. The sum is signed if those of the first are.
	Signed    [2]bool
	Saturates bool
}

// PackedDots lists them all.
var PackedDots = []PackedDot{
	{OpSDot4x8IAdd, 8, [2]bool{true, true}, false},
	{OpSDot4x8IAddSat, 8, [2]bool{true, true}, true},
	{OpUDot4x8UAdd, 8, [2]bool{}, false},
	{OpUDot4x8UAddSat, 8, [2]bool{}, true},
	{OpSUDot4x8IAdd, 8, [2]bool{true, false}, false},
	{OpSUDot4x8IAddSat, 8, [2]bool{true, false}, true},
	{OpSDot2x16IAdd, 16, [2]bool{true, true}, false},
	{OpSDot2x16IAddSat, 16, [2]bool{true, true}, true},
	{OpUDot2x16UAdd, 16, [2]bool{}, false},
	{OpUDot2x16UAddSat, 16, [2]bool{}, true},
}

func packedDotOps() (rows []OpInfo) {
	for _, dot := range PackedDots {
		name, sum, traits := "udot_%dx%d_uadd", Uint32, Commutes
		switch {
		case dot.Signed[1]:
			name, sum = "sdot_%dx%d_iadd", Int32
		case dot.Signed[0]:
			name, sum = "sudot_%dx%d_iadd", Int32
			traits = 0
		}
		name = fmt.Sprintf(name, 32/dot.PartBits, dot.PartBits)
		help := "c plus the dot product of the parts of a and of b."
		if dot.Saturates {
			name += "_sat"
			help += " The sum saturates."
		}
		rows = append(rows, aluOp(dot.Op, name, traits, sum, []Scalar{Uint32, Uint32, sum}, help, dot.eval))
	}
	return rows
}

func (dot PackedDot) eval(_ uint8, a Args) uint64 {
	extend := func(size uint8, bits uint64, signed bool) int64 {
		if signed {
			return Signed(size, bits)
		}
		return int64(bits & Mask(size))
	}
	sum := extend(32, a[2], dot.Signed[0])
	for at := uint8(0); at < 32; at += dot.PartBits {
		sum += extend(dot.PartBits, a[0]>>at, dot.Signed[0]) * extend(dot.PartBits, a[1]>>at, dot.Signed[1])
	}
	switch {
	case dot.Saturates && dot.Signed[0]:
		sum = min(max(sum, -1<<31), 1<<31-1)
	case dot.Saturates:
		sum = min(sum, 1<<32-1)
	}
	return uint64(sum)
}
