package ir

import (
	"fmt"
	"slices"
)

func vectorOps() []OpInfo {
	rows := []OpInfo{
		aluOp(OpMov, "mov", 0, anyUint, []Scalar{anyUint}, "Copies a value, through a swizzle.",
			func(_ uint8, a Args) uint64 { return a[0] }),
		aluOp(OpBcsel, "bcsel", 0, anyUint, []Scalar{Bool1, anyUint, anyUint}, "a ? b : c",
			func(_ uint8, a Args) uint64 {
				if a[0] != 0 {
					return a[1]
				}
				return a[2]
			}),
	}
	reductions := []struct {
		first          Op
		name, help     string
		channel, merge Op
		in, out        Scalar
	}{
		{OpFDot2, "fdot", "The dot product of a and b.", OpFMul, OpFAdd, anyFloat, anyFloat},
		{OpBAllFEqual2, "ball_fequal", "Whether all components are equal, as floats.", OpFEq, OpIAnd, anyFloat, Bool1},
		{OpBAllIEqual2, "ball_iequal", "Whether all components are equal.", OpIEq, OpIAnd, anyInt, Bool1},
		{OpBAnyFNEqual2, "bany_fnequal", "Whether any components differ, as floats.", OpFNeu, OpIOr, anyFloat, Bool1},
		{OpBAnyINEqual2, "bany_inequal", "Whether any components differ.", OpINe, OpIOr, anyInt, Bool1},
	}
	rows = append(rows, vecRow(SparseComps))
	for i, n := range widths[1:] {
		rows = append(rows, vecRow(n))
		for _, r := range reductions {
			row := aluOp(r.first+Op(i), fmt.Sprint(r.name, n), Commutes, r.out, []Scalar{r.in, r.in}, r.help, nil)
			row.InComps, row.OutComps = []uint8{n, n}, 1
			row.Channel, row.Merge = r.channel, r.merge
			rows = append(rows, row)
		}
	}
	return rows
}

func vecRow(n uint8) OpInfo {
	vec := aluOp(VecOp(int(n)), fmt.Sprint("vec", n), 0, anyUint, slices.Repeat([]Scalar{anyUint}, int(n)),
		"Gathers scalars into a vector.", nil)
	vec.InComps = slices.Repeat([]uint8{1}, int(n))
	vec.OutComps = n
	return vec
}
