package legalize

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

func TestWidthsOf26_1(t *testing.T) {
	asmtest.RunPass(t, Widths, asmtest.InRelease("26.1", []asmtest.Case{
		{
			Name:   "a payload",
			Before: `load_payload(32) v1F v0F 1F;`,
			After: `load_payload(16) v3F v0F 1F; load_payload(16) v2F v0+2F 1F { 2H };
				mov(16) v1+2F v2F { 2H }; mov(16) v1+6F v2+2F { 2H }; mov(16) v1F v3F; mov(16) v1+4F v3+2F;`,
		},
		{Name: "a conversion of halves", Before: `mov(16) v1F v0HF;`},
	}))
}

func TestConstantFactors(t *testing.T) {
	asmtest.RunPass(t, Multiplies, asmtest.InRelease("26.1", []asmtest.Case{
		{
			Name:   "words of the other sign",
			Before: `mul(8) v1D v0D 40000D; mul(8) v2UD v0UD 0xfffffffdUD;`,
			After:  `mul(8) v1D v0D 40000UW; mul(8) v2UD v0UD -3W;`,
		},
		{
			Name:   "two words",
			Before: `mul(8) v1D v0D 1000000D;`,
			After:  `mul(8) v1D v0D 50000UW; mul(8) v1D v1D 20UW;`,
		},
		{
			Name:   "a prime",
			Before: `mul(8) v1D v0D 1000003D;`,
			After:  `mul(8) v1D v0D 16963UW; mul(8) v2D v0D 15UW; add(8) v1.1<2>UW v1.1<2>UW v2<2>UW;`,
		},
	}))
}

func TestLoadRegs(t *testing.T) {
	asmtest.RunPass(t, LoadRegs, []asmtest.Case{{Before: `load_reg(8) v1UD v0UD;`, After: `mov(8) v1UD v0UD;`}})
}

func TestQuadSwizzles(t *testing.T) {
	asmtest.RunPass(t, Derivatives, asmtest.InRelease("26.1", []asmtest.Case{{
		Before: ".platform dg2\n ddx_coarse(8) v1F v0F;",
		After: `quad_swizzle(8) v2UD v0<4,4,0>UD { WE_all }; quad_swizzle(8) v3UD v0.1<4,4,0>UD { WE_all };
			add(8) v1F -v2F v3F;`,
	}}))
}
