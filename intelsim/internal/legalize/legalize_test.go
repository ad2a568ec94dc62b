package legalize

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

func TestLoadPayloads(t *testing.T) {
	asmtest.RunPass(t, LoadPayloads, []asmtest.Case{
		{
			Name:   "a header, a value and a gap",
			Before: `load_payload(8) v2F g0UD g1UD v0F _ 1F { header=2 };`,
			After:  `mov(16) v2UD g0UD { WE_all }; mov(8) v2+2F v0F; mov(8) v2+4F 1F;`,
		},
	})
}

func TestLongMoves(t *testing.T) {
	asmtest.RunPass(t, LongMoves, []asmtest.Case{
		{
			Name:   "by halves",
			Before: `mov(8) v0Q v0+2Q;`,
			After:  `undef(8) v0UD; mov(8) v0.1<2>UD v0+2.1<2>UD; mov(8) v0<2>UD v0+2<2>UD;`,
		},
		{
			Name: "as doubles",
			Before: `.platform hsw
				mov(8) v1Q v0Q;`,
			After: `mov(8) v1DF v0DF;`,
		},
		{
			Name: "whole",
			Before: `.platform skl
				mov(8) v1Q v0Q;`,
		},
	})
}

func TestSeparatePayloads(t *testing.T) {
	asmtest.RunPass(t, SeparatePayloads, []asmtest.Case{
		{
			Name:   "one register twice",
			Before: `send(8) nullUD v0UD v0UD data MsgDesc: store ssbo mlen 1 ex_mlen 1 rlen 0;`,
			After: `mov(8) v1UD v0UD { WE_all };
				send(8) nullUD v0UD v1UD data MsgDesc: store ssbo mlen 1 ex_mlen 1 rlen 0;`,
		},
		{
			Name:   "two registers",
			Before: `send(8) nullUD v0UD v1UD data MsgDesc: store ssbo mlen 1 ex_mlen 1 rlen 0;`,
		},
	})
}

func TestWidths(t *testing.T) {
	asmtest.RunPass(t, Widths, []asmtest.Case{
		{
			Name:   "four registers",
			Before: `add(32) v1F v0F u0<0>F;`,
			After:  `add(16) v1F v0F u0<0>F; add(16) v1+2F v0+2F u0<0>F { 2H };`,
		},
		{
			Name:   "words fit",
			Before: `add(32) v1UW v0UW 1UW;`,
		},
		{
			Name:   "a source that the first half overwrites",
			Before: `add(32) v0F v0F v0<0>F;`,
			After: `add(16) v2F v0F v0<0>F; add(16) v1F v0+2F v0<0>F { 2H };
				mov(16) v0+2F v1F { 2H }; mov(16) v0F v2F;`,
		},
		{
			Name: "three sources on Ivy Bridge",
			Before: `.platform ivb
				mad(16) v1F v0F v0F v0F;`,
			After: `mad(8) v1F v0F v0F v0F; mad(8) v1+1F v0+1F v0+1F v0+1F { 2Q };`,
		},
		{
			Name: "three sources on Haswell",
			Before: `.platform hsw
				mad(16) v1F v0F v0F v0F;`,
		},
	})
}

func TestMultiplies(t *testing.T) {
	asmtest.RunPass(t, Multiplies, []asmtest.Case{
		{
			Name:   "by a word",
			Before: `mul(8) v1D v0D -3D;`,
			After:  `mul(8) v1D v0D -3W;`,
		},
		{
			Name:   "by a dword",
			Before: `mul(8) v2D v0D v1D;`,
			After:  `mul(8) v2D v0D v1<2>UW; mul(8) v3D v0D v1.1<2>UW; add(8) v2.1<2>UW v2.1<2>UW v3<2>UW;`,
		},
		{
			Name:   "in place",
			Before: `mul(8) v0D v0D 0x12345D;`,
			After:  `mul(8) v1D v0D 0x2345UW; mul(8) v2D v0D 1UW; add(8) v1.1<2>UW v1.1<2>UW v2<2>UW; mov(8) v0D v1D;`,
		},
		{
			Name:   "by the largest unsigned word",
			Before: `mul(8) v1UD v0UD 0xffffUD;`,
			After:  `mul(8) v1UD v0UD 0xffffUW;`,
		},
		{
			Name:   "by too much for a signed word",
			Before: `mul(8) v1D v0D 0x8000D;`,
			After:  `mul(8) v1D v0D 0x8000UW; mul(8) v2D v0D 0UW; add(8) v1.1<2>UW v1.1<2>UW v2<2>UW;`,
		},
		{
			Name:   "with a predicate",
			Before: `(+f0.1) mul(8) v2D v0D v1D;`,
			After: `mul(8) v3D v0D v1<2>UW; mul(8) v4D v0D v1.1<2>UW; add(8) v3.1<2>UW v3.1<2>UW v4<2>UW;
				(+f0.1) mov(8) v2D v3D;`,
		},
		{
			Name:   "for a flag alone",
			Before: `mul.z.f0.0(8) nullD v0D v1D;`,
			After: `mul(8) v2D v0D v1<2>UW; mul(8) v3D v0D v1.1<2>UW; add(8) v2.1<2>UW v2.1<2>UW v3<2>UW;
				mov.z.f0.0(8) nullD v2D;`,
		},
		{
			Name: "a negation goes to both words",
			Before: `.platform ivb
				mul(8) v2D v0D -v1D;`,
			After: `mul(8) v2D v0D -v1<2>UW; mul(8) v3D v0D -v1.1<2>UW; add(8) v2.1<2>UW v2.1<2>UW v3<2>UW;`,
		},
		{
			Name: "an absolute value is taken first",
			Before: `.platform ivb
				mul(8) v2D v0D (abs)v1D;`,
			After: `mov(8) v4D (abs)v1D;
				mul(8) v2D v0D v4<2>UW; mul(8) v3D v0D v4.1<2>UW; add(8) v2.1<2>UW v2.1<2>UW v3<2>UW;`,
		},
		{
			Name: "with the word in source 0",
			Before: `.platform snb
				mul(8) v2D v0D v1D;`,
			After: `mul(8) v2D v0<2>UW v1D; mul(8) v3D v0.1<2>UW v1D; add(8) v2.1<2>UW v2.1<2>UW v3<2>UW;`,
		},
		{
			Name: "the high half of later channels on Ivy Bridge",
			Before: `.platform ivb
				mulh(8) v2UD v0UD v1UD { 2Q };`,
			After: `mul(8) acc0UD v0UD v1UD { 2Q }; mach(8) v3UD v0UD v1UD { WE_all }; mov(8) v2UD v3UD { 2Q };`,
		},
		{
			Name: "with a full multiplier",
			Before: `.platform skl
				mul(8) v2D v0D v1D;`,
		},
		{
			Name:   "the high half",
			Before: `mulh(8) v2UD v0UD v1UD;`,
			After:  `mul(8) acc0UD v0UD v1<2>UW; mach(8) v2UD v0UD v1UD;`,
		},
	})
}

func TestOperands(t *testing.T) {
	asmtest.RunPass(t, Operands, []asmtest.Case{
		{
			Name:   "an immediate in source 0",
			Before: `shl(8) v1UD 1UD v0UD;`,
			After:  `mov(1) v2UD 1UD { WE_all }; shl(8) v1UD v2<0>UD v0UD;`,
		},
		{
			Name: "old math",
			Before: `.platform snb
				math inv(8) v0F -u0<0>F;`,
			After: `mov(8) v1F -u0<0>F; math inv(8) v0F v1F;`,
		},
		{
			Name:   "new math",
			Before: `math inv(8) v0F -u0<0>F;`,
		},
		{
			Name:   "a narrow result",
			Before: `mov(8) v1UW v0UD;`,
			After:  `undef(8) v2UD; mov(8) v2<2>UW v0UD; mov(8) v1UW v2<2>UW;`,
		},
		{
			Name: "bytes to floats on DG2",
			Before: `.platform dg2
				mov(8) v1F v0.1<4>UB;`,
			After: `undef(8) v2UD; mov(8) v2<4>UB v0.1<4>UB; mov(8) v1F v2<4>UB;`,
		},
	})
}

func TestNullDestinations(t *testing.T) {
	asmtest.RunPass(t, NullDestinations, []asmtest.Case{
		{Name: "two sources", Before: `add.l.f0.0(8) nullF v0F v0F;`},
		{
			Name:   "three sources",
			Before: `mad.l.f0.0(8) nullF v0F v0F v0F;`,
			After:  `mad.l.f0.0(8) v1F v0F v0F v0F;`,
		},
	})
}

func TestDerivatives(t *testing.T) {
	asmtest.RunPass(t, Derivatives, []asmtest.Case{
		{
			Name: "on DG2",
			Before: `.platform dg2
				ddx_fine(8) v1F v0F;`,
			After: `mov(8) v2UD v0<2,2,0>UD; mov(8) v3UD v0.1<2,2,0>UD; add(8) v1F -v2F v3F;`,
		},
		{
			Name:   "before it",
			Before: `ddx_fine(8) v1F v0F;`,
		},
	})
}
