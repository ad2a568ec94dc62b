package opt

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

func TestAlgebraic(t *testing.T) {
	asmtest.RunPass(t, alone(algebraicPass), []asmtest.Case{
		{
			Name:   "integer identities",
			Before: `add(8) v1D v0D 0D; mul(8) v2D v0D 1D; mul(8) v3D v0D -1D; or(8) v4D v0D v0D;`,
			After:  `mov(8) v1D v0D; mov(8) v2D v0D; mov(8) v3D -v0D; mov(8) v4D v0D;`,
		},
		{
			Name:   "float identities that change zeros or NaN",
			Before: `add(8) v1F v0F 0F; mul(8) v2F v0F 1F;`,
		},
		{
			Name:   "a complemented source",
			Before: `or(8) v1D ~v0D 0D;`,
		},
		{
			Name:   "a select of one value",
			Before: `(+f0.0) sel(8) v1F v0F v0F;`,
			After:  `mov(8) v1F v0F;`,
		},
		{
			Name:   "a bound outside the saturated range",
			Before: `sel.sat.ge(8) v1F v0F -1F; sel.sat.l(8) v2F v0F 2F;`,
			After:  `mov.sat(8) v1F v0F; mov.sat(8) v2F v0F;`,
		},
		{
			Name:   "a bound inside it",
			Before: `sel.sat.ge(8) v1F v0F 0.5F; sel.l(8) v2F v0F 2F;`,
		},
		{
			Name:   "a unit factor",
			Before: `mad(8) v2F 3F 1F v1F;`,
			After:  `add(8) v2F v1F 3F;`,
		},
		{
			Name:   "a saturated constant",
			Before: `mov.sat(8) v1F 2.5F;`,
			After:  `mov(8) v1F 1F;`,
		},
		{
			Name:   "the sign of a value tested for zero",
			Before: `cmp.nz.f0.0(8) nullF -v0F 0F; cmp.l.f0.0(8) nullF -v0F 0F;`,
			After:  `cmp.nz.f0.0(8) nullF v0F 0F; cmp.l.f0.0(8) nullF -v0F 0F;`,
		},
		{
			Name:   "a shift of constants, by default",
			Before: `shl(8) v1UD 3UD 4UD;`,
		},
	})
}

func TestFoldShl(t *testing.T) {
	asmtest.RunPass(t, alone(algebraicPass, "fs_algebraic.fold_shl=on"), []asmtest.Case{
		{
			Name:   "dwords",
			Before: `shl(8) v1UD 3UD 4UD; shl(8) v2D -1D 33UD;`,
			After:  `mov(8) v1UD 48UD; mov(8) v2D -2D;`,
		},
		{
			Name:   "words are cut",
			Before: `shl(8) v1UW 0x1234UW 8UW;`,
			After:  `mov(8) v1UW 0x3400UW;`,
		},
		{
			Name:   "quadwords keep their high half",
			Before: `shl(8) v1UQ 1UQ 40UD;`,
			After:  `mov(8) v1UQ 0x10000000000UQ;`,
		},
		{
			Name:   "a word's count has four bits",
			Before: `shl(8) v1UW 3UW 17UD; shl(8) v2W -1W 31UD;`,
			After:  `mov(8) v1UW 6UW; mov(8) v2W -32768W;`,
		},
		{
			Name:   "a quadword's has six",
			Before: `shl(8) v1UQ 1UQ 97UD; shl(8) v2Q -1Q 96UD;`,
			After:  `mov(8) v1UQ 0x200000000UQ; mov(8) v2Q -4294967296Q;`,
		},
		{
			Name:   "saturated",
			Before: `shl.sat(8) v1UD 3UD 31UD;`,
		},
		{
			Name:   "a variable count",
			Before: `shl(8) v1UD 3UD v0UD;`,
		},
	})
}

func TestCopyPropagation(t *testing.T) {
	asmtest.RunPass(t, alone(copyPass), []asmtest.Case{
		{
			Name:   "modifiers compose",
			Before: `mov(8) v1F -v0F; add(8) v2F -v1F (abs)v1F;`,
			After:  `mov(8) v1F -v0F; add(8) v2F v0F (abs)v0F;`,
		},
		{
			Name:   "a constant moves to source 1",
			Before: `mov(8) v1F 2F; cmp.l.f0.0(8) nullF -v1F v0F; (+f0.0) sel(8) v2F v1F v0F;`,
			After:  `mov(8) v1F 2F; cmp.g.f0.0(8) nullF v0F -2F; (-f0.0) sel(8) v2F v0F 2F;`,
		},
		{
			Name:   "a constant to shift stays",
			Before: `mov(8) v1UD 2UD; shl(8) v2UD v1UD 3UD;`,
		},
		{
			Name:   "the source is overwritten",
			Before: `mov(8) v1F v0F; add(8) v0F v0F 1F; mul(8) v2F v1F v1F;`,
		},
		{
			Name:   "into both arms",
			Before: `mov(8) v1F v0F; (+f0.0) if(8); frc(8) v2F v1F; else(8); rndd(8) v2F v1F; endif(8);`,
			After:  `mov(8) v1F v0F; (+f0.0) if(8); frc(8) v2F v0F; else(8); rndd(8) v2F v0F; endif(8);`,
		},
		{
			Name:   "out of an arm",
			Before: `(+f0.0) if(8); mov(8) v1F v0F; endif(8); frc(8) v2F v1F;`,
		},
		{
			Name:   "a loop overwrites the source later",
			Before: `mov(8) v1F v0F; do(8); frc(8) v2F v1F; add(8) v0F v0F 1F; (+f0.0) while(8);`,
		},
		{
			Name:   "a predicated or converting move",
			Before: `(+f0.0) mov(8) v1F v0F; mov(8) v2F v0D; add(8) v3F v1F v2F;`,
		},
		{
			Name:   "a negation into logic",
			Before: `mov(8) v1D -v0D; and(8) v2D v1D 1D;`,
		},
		{
			Name:   "a float negation into integers",
			Before: `mov(8) v1F -v0F; add(8) v2D v1D 1D;`,
		},
		{
			Name:   "a select takes the type",
			Before: `mov(8) v1F -v0F; (+f0.0) sel(8) v3D v1D v2D;`,
			After:  `mov(8) v1F -v0F; (+f0.0) sel(8) v3F -v0F v2F;`,
		},
		{
			Name: "a uniform into a payload",
			Before: `mov(8) v1F u0<0>F;
				send(8) v2UD v1UD nullUD sampler MsgDesc: sample Surface = 0 mlen 1 ex_mlen 0 rlen 1;`,
		},
		{
			Name: "a uniform into old math",
			Before: `.platform snb
				mov(8) v1F u0<0>F; math inv(8) v2F v1F;`,
		},
		{
			Name:   "a stride into three sources",
			Before: `mov(8) v1F v0<2>F; mad(8) v2F v1F v1F v1F;`,
		},
	})
}

func TestCopyPropagationFeedsFoldShl(t *testing.T) {
	asmtest.RunPass(t, alone(copyPass, "fs_algebraic.fold_shl=on"), []asmtest.Case{
		{
			Name:   "two constants",
			Before: `mov(8) v1UD 2UD; shl(8) v2UD v1UD 3UD;`,
			After:  `mov(8) v1UD 2UD; shl(8) v2UD 2UD 3UD;`,
		},
		{
			Name:   "a variable count",
			Before: `mov(8) v1UD 2UD; shl(8) v2UD v1UD v0UD;`,
		},
	})
}

func TestCommonSubexpressions(t *testing.T) {
	asmtest.RunPass(t, alone(csePass), []asmtest.Case{
		{
			Name:   "commuted",
			Before: `add(8) v2F v0F v1F; add(8) v3F v1F v0F;`,
			After:  `add(8) v4F v0F v1F; mov(8) v2F v4F; mov(8) v3F v4F;`,
		},
		{
			Name:   "a negated product",
			Before: `mul(8) v1F v0F 2F; mul(8) v2F v0F -2F;`,
			After:  `mul(8) v3F v0F 2F; mov(8) v1F v3F; mov(8) v2F -v3F;`,
		},
		{
			Name:   "a negated saturated product",
			Before: `mul.sat(8) v1F v0F 2F; mul.sat(8) v2F v0F -2F;`,
		},
		{
			Name:   "a repeated test",
			Before: `cmp.l.f0.0(8) nullF v0F v1F; (+f0.0) sel(8) v2F v0F v1F; cmp.l.f0.0(8) nullF v0F v1F;`,
			After:  `cmp.l.f0.0(8) nullF v0F v1F; (+f0.0) sel(8) v2F v0F v1F;`,
		},
		{
			Name:   "the flag changes between",
			Before: `cmp.l.f0.0(8) nullF v0F v1F; cmp.z.f0.0(8) nullF v0F v1F; cmp.l.f0.0(8) nullF v0F v1F;`,
		},
		{
			Name:   "a source changes",
			Before: `add(8) v0F v0F v1F; add(8) v2F v0F v1F;`,
		},
		{
			Name:   "another block",
			Before: `frc(8) v1F v0F; (+f0.0) if(8); frc(8) v2F v0F; endif(8);`,
		},
		{
			Name:   "after a halt",
			Before: `frc(8) v1F v0F; (+f0.0) halt(8); frc(8) v2F v0F;`,
		},
		{
			Name: "memory that may change",
			Before: `send(8) v1UD v0UD nullUD data MsgDesc: load ssbo Surface = 0 mlen 1 ex_mlen 0 rlen 1;
				send(8) v2UD v0UD nullUD data MsgDesc: load ssbo Surface = 0 mlen 1 ex_mlen 0 rlen 1;`,
		},
	})
}

func TestConditionPropagation(t *testing.T) {
	asmtest.RunPass(t, alone(cmodPass), []asmtest.Case{
		{
			Name:   "a comparison with zero",
			Before: `add(8) v2F v0F v1F; cmp.ge.f0.0(8) nullF -v2F 0F;`,
			After:  `add.le.f0.0(8) v2F v0F v1F;`,
		},
		{
			Name:   "a boolean that the flag still holds",
			Before: `cmp.l.f0.0(8) v2F v0F v1F; mov.nz.f0.0(8) nullD v2D;`,
			After:  `cmp.l.f0.0(8) v2F v0F v1F;`,
		},
		{
			Name:   "a false boolean",
			Before: `cmp.l.f0.0(8) v2F v0F v1F; mov.z.f0.0(8) nullD v2D;`,
		},
		{
			Name:   "a subtraction",
			Before: `add(8) v2F v0F -v1F; cmp.l.f0.0(8) nullF v1F v0F;`,
			After:  `add.g.f0.0(8) v2F v0F -v1F;`,
		},
		{
			Name:   "a subtraction of an older value",
			Before: `add(8) v2F v0F -v1F; frc(8) v1F v1F; cmp.l.f0.0(8) nullF v0F v1F;`,
		},
		{
			Name:   "an integer subtraction may overflow",
			Before: `add(8) v2D v0D -v1D; cmp.l.f0.0(8) nullD v0D v1D;`,
		},
		{
			Name:   "the flag is read between",
			Before: `add(8) v2F v0F v1F; (+f0.0) sel(8) v3F v0F v1F; cmp.ge.f0.0(8) nullF v2F 0F;`,
		},
		{
			Name:   "the flag is written between",
			Before: `add(8) v2F v0F v1F; cmp.z.f0.0(8) v3F v0F v1F; cmp.ge.f0.0(8) nullF v2F 0F;`,
		},
		{
			Name:   "another type",
			Before: `add(8) v2F v0F v1F; cmp.z.f0.0(8) nullD v2D 0D;`,
		},
		{
			Name:   "an integer product",
			Before: `mul(8) v2D v0D v1D; cmp.z.f0.0(8) nullD v2D 0D;`,
		},
	})
}

func TestSaturatePropagation(t *testing.T) {
	asmtest.RunPass(t, alone(saturatePass), []asmtest.Case{
		{
			Name:   "the only reader",
			Before: `add(8) v2F v0F v1F; mov.sat(8) v3F v2F;`,
			After:  `add.sat(8) v2F v0F v1F; mov(8) v3F v2F;`,
		},
		{
			Name:   "through a negation",
			Before: `add(8) v2F v0F 1F; mov.sat(8) v3F -v2F;`,
			After:  `add.sat(8) v2F -v0F -1F; mov(8) v3F v2F;`,
		},
		{
			Name:   "the negative of a saturated value",
			Before: `add.sat(8) v2F v0F v1F; mov.sat(8) v3F -v2F;`,
		},
		{
			Name:   "an earlier reader",
			Before: `add(8) v2F v0F v1F; frc(8) v4F v2F; mov.sat(8) v3F v2F;`,
		},
		{
			Name:   "a later reader",
			Before: `add(8) v2F v0F v1F; mov.sat(8) v3F v2F; frc(8) v4F v2F;`,
		},
		{
			Name:   "a producer that sets a flag",
			Before: `add.l.f0.0(8) v2F v0F v1F; mov.sat(8) v3F v2F;`,
		},
	})
}

func TestCombineConstants(t *testing.T) {
	asmtest.RunPass(t, alone(constantsPass), []asmtest.Case{
		{
			Name: "one load for both signs",
			Before: `.platform skl
				mad(8) v1F 2F v0F -2F; mad(8) v2F 3F v0F v0F;`,
			After: `mov(1) v3<0>D 0x40000000D { WE_all }; mad(8) v1F v3<0>F v0F -v3<0>F;
				mov(1) v3.1<0>D 0x40400000D { WE_all }; mad(8) v2F v3.1<0>F v0F v0F;`,
		},
		{
			Name: "before the branch that separates the uses",
			Before: `.platform skl
				(+f0.0) if(8); mad(8) v1F 2F v0F v0F; else(8); mad(8) v1F v0F v0F 2F; endif(8);`,
			After: `mov(1) v2<0>D 0x40000000D { WE_all };
				(+f0.0) if(8); mad(8) v1F v2<0>F v0F v0F; else(8); mad(8) v1F v0F v0F v2<0>F; endif(8);`,
		},
		{
			Name:   "an addend that a half float holds",
			Before: `mad(8) v1F 2F v0F v0F;`,
			After:  `mad(8) v1F 0x4000HF v0F v0F;`,
		},
		{
			Name: "too few uses to co-issue",
			Before: `.platform ivb
				add(8) v1F v0F 2F; add(8) v2F v1F 2F; mul(8) v3F v2F 2F;`,
		},
		{
			Name: "enough uses to co-issue",
			Before: `.platform ivb
				add(8) v1F v0F 2F; add(8) v1F v1F -2F; mul(8) v1F v1F 2F; mul(8) v1F v1F 2F;`,
			After: `mov(1) v2<0>D 0x40000000D { WE_all };
				add(8) v1F v0F v2<0>F; add(8) v1F v1F -v2<0>F; mul(8) v1F v1F v2<0>F; mul(8) v1F v1F v2<0>F;`,
		},
		{
			Name:   "an addend that a half float rounds",
			Before: `mad(8) v1F 0.1F v0F v0F;`,
			After:  `mov(1) v2<0>D 0x3dcccccdD { WE_all }; mad(8) v1F v2<0>F v0F v0F;`,
		},
		{
			Name:   "a denormal keeps its sign",
			Before: `mad(8) v1F v0F 0x80000001F v0F;`,
			After:  `mov(1) v2<0>D -2147483647D { WE_all }; mad(8) v1F v0F v2<0>F v0F;`,
		},
		{
			Name:   "inside the arm that has all the uses",
			Before: `(+f0.0) if(8); mad(8) v1F v0F 2F v0F; endif(8);`,
			After:  `(+f0.0) if(8); mov(1) v2<0>D 0x40000000D { WE_all }; mad(8) v1F v0F v2<0>F v0F; endif(8);`,
		},
		{
			Name: "out of an else arm",
			Before: `(+f0.0) if(8); else(8); mad(8) v1F v0F 2F v0F; endif(8);
				mad(8) v1F v0F 2F v0F;`,
			After: `mov(1) v2<0>D 0x40000000D { WE_all };
				(+f0.0) if(8); else(8); mad(8) v1F v0F v2<0>F v0F; endif(8);
				mad(8) v1F v0F v2<0>F v0F;`,
		},
		{
			Name: "ahead of a break, for a use after the loop",
			Before: `do(8); (+f0.0) break(8); mad(8) v1F v0F 2F v0F; while(8);
				mad(8) v1F v0F 2F v0F;`,
			After: `do(8); mov(1) v2<0>D 0x40000000D { WE_all };
				(+f0.0) break(8); mad(8) v1F v0F v2<0>F v0F; while(8);
				mad(8) v1F v0F v2<0>F v0F;`,
		},
		{
			Name:   "a plain immediate",
			Before: `add(8) v1F v0F 2F;`,
		},
	})
}
