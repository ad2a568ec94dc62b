package legalize

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

func TestNarrowIntegers(t *testing.T) {
	const onLunarLake = ".platform lnl\n.simd 16\n"
	asmtest.RunPass(t, Operands, []asmtest.Case{
		{Name: "in line with the result", Before: onLunarLake + "mov(16) v1UW v0<2>UW;"},
		{
			Name:   "out of line",
			Before: onLunarLake + "mov(16) v1UW v0.1<2>UW;",
			After:  "undef(16) v2UD; mov(16) v2<2>UW v0.1<2>UW; mov(16) v1UW v2<2>UW;",
		},
		{
			Name:   "the second source is packed first",
			Before: onLunarLake + "add(16) v1W v2W -v0<2>W;",
			After:  "undef(16) v3UD; mov(16) v3UW v0<2>UW; add(16) v1W v2W -v3W;",
		},
		{Name: "a dword for each result", Before: onLunarLake + "add(16) v1D v2W v0.1<2>W;"},
		{Name: "an older chip", Before: ".platform dg2\nmov(8) v1UW v0.1<2>UW;"},
	})
}
