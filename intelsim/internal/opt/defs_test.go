package opt

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

// run26_1 runs one pass on cases of the release that has defs.
func run26_1(t *testing.T, pass *Pass, cases []asmtest.Case, assignments ...string) {
	t.Helper()
	asmtest.RunPass(t, alone(pass, assignments...), asmtest.InRelease("26.1", cases))
}

func TestSnapshots(t *testing.T) {
	const phi = `mov(8) v0F g2F; (+f0.0) if(8); mov(8) v0F g3F; endif(8);`
	run26_1(t, snapshotPass, []asmtest.Case{
		{
			Name:   "one serves a block, until the register changes",
			Before: phi + `add(8) v1F v0F v0F; add(8) v0F -v0F g2F; frc(8) v2F v0F;`,
			After: phi + `load_reg(8) v3UD v0UD; add(8) v1F v3F v3F; add(8) v0F -v3F g2F;
				load_reg(8) v4UD v0UD; frc(8) v2F v4F;`,
		},
		{
			Name:   "a value that leaves its loop",
			Before: `do(8); frc(8) v0F g2F; (+f0.0) while(8); frc(8) v1F v0F;`,
			After:  `do(8); frc(8) v0F g2F; (+f0.0) while(8); load_reg(8) v2UD v0UD; frc(8) v1F v2F;`,
		},
		{Name: "defs need none", Before: `frc(8) v0F g2F; (+f0.0) if(8); frc(8) v1F v0F; endif(8);`},
		{Name: "a reader that could be no def", Before: phi + `(+f0.0) frc(8) v1F v0F; frc(8) v2F v0<0>F;`},
	})
}

func TestCSEOfDefs(t *testing.T) {
	const less, equal = `cmp.l.f0.0(8) v1F g2F g3F;`, `cmp.z.f0.0(8) v2F g2F g3F;`
	run26_1(t, defCSEPass, []asmtest.Case{
		{
			Name: "a chain, from a block that dominates",
			Before: `add(8) v0F g2F g3F; frc(8) v1F v0F;
				(+f0.0) if(8); add(8) v2F g3F g2F; frc(8) v3F v2F; mov(8) g9F v3F; endif(8);`,
			After: `add(8) v0F g2F g3F; frc(8) v1F v0F; (+f0.0) if(8); mov(8) g9F v1F; endif(8);`,
		},
		{Name: "the other arm", Before: `(+f0.0) if(8); frc(8) v0F g2F; else(8); frc(8) v1F g2F; endif(8);`},
		{Name: "a move of another block", Before: `mov(8) v0F 1F; (+f0.0) if(8); mov(8) v1F 1F; endif(8);`},
		{Name: "a register that changes", Before: `frc(8) v0F g2F; mov(8) g2F 0F; frc(8) v1F g2F;`},
		{
			Name:   "the negative of a product stays for a reader of its bits",
			Before: `mul(8) v0F g2F 2F; mul(8) v1F g2F -2F; add(8) g9F v1F g3F; mov(8) g10UD v1UD;`,
			After:  `mul(8) v0F g2F 2F; mul(8) v1F g2F -2F; add(8) g9F -v0F g3F; mov(8) g10UD v1UD;`,
		},
		{Name: "a comparison whose flag is still set", Before: less + `cmp.l.f0.0(8) v3F g2F g3F;`, After: less},
		{Name: "one whose flag is not", Before: less + equal + `cmp.l.f0.0(8) v3F g2F g3F;`},
		{
			Name:   "selects under different flags",
			Before: less + `(+f0.0) sel(8) v3F g2F g3F;` + equal + `(+f0.0) sel(8) v4F g2F g3F;`,
		},
		{
			Name:   "a test of a value that has changed",
			Before: `cmp.nz.f0.0(8) nullD v0D 0D; mov(8) v0D g2D; cmp.nz.f0.0(8) nullD v0D 0D;`,
		},
	})
}

func TestCopiesOfDefs(t *testing.T) {
	run26_1(t, defCopyPass, []asmtest.Case{
		{
			Name:   "through a move and a payload, which go",
			Before: `mov(8) v0F -g2F; load_payload(8) v1F v0F 2F; (+f0.0) if(8); mul(8) g9F v1+1F v1F; endif(8);`,
			After:  `(+f0.0) if(8); mul(8) g9F -g2F 2F; endif(8);`,
		},
		{
			Name:   "a copy that one reader needs",
			Before: `mov(8) v0D -g2D; add(8) g9D v0D g3D; cbit(8) g10D v0D;`,
			After:  `mov(8) v0D -g2D; add(8) g9D -g2D g3D; cbit(8) g10D v0D;`,
		},
		{
			Name:   "constants that meet are folded",
			Before: `mov(8) v0D 12D; mov(8) v1D 5D; and(8) v2D v0D v1D; shl(8) g9D v2D g2UD;`,
			After:  `shl(8) g9D 4D g2UD;`,
		},
		{
			Name:   "the high word of a constant",
			Before: `mov(8) v0UD 0x00030002UD; mul(8) g9D g2D v0.1<2>UW;`,
			After:  `mul(8) g9D g2D 3UW;`,
		},
		{
			Name:   "a float selector keeps its condition, for NaN",
			Before: `mov(8) v0F 1F; csel.g(8) g9F v0F g2F g3F;`,
			After:  `csel.g(8) g9F 1F g2F g3F;`,
		},
		{
			Name:   "a snapshot of a register that changes",
			Before: `mov(8) v0F g2F; load_reg(8) v1UD v0UD; mov(8) v0F g3F; frc(8) g9F v1F;`,
		},
	})
}

func TestShiftsOfConstantsFoldAsTheSwitchSays(t *testing.T) {
	const before = `mov(8) v0UD 3UD; shl(8) g9UD v0UD 4UD;`
	for value, after := range map[string]string{"on": `mov(8) g9UD 48UD;`, "off": `shl(8) g9UD 3UD 4UD;`} {
		run26_1(t, defCopyPass, []asmtest.Case{{Before: before, After: after}}, "fs_algebraic.fold_shl="+value)
	}
}

func TestSaturationOfDefs(t *testing.T) {
	run26_1(t, defSaturatePass, []asmtest.Case{
		{
			Name:   "into another block",
			Before: `mul(8) v0F g2F g3F; (+f0.0) if(8); mov.sat(8) v1F -v0F; endif(8);`,
			After:  `mul.sat(8) v0F -g2F g3F; (+f0.0) if(8); mov(8) v1F v0F; endif(8);`,
		},
		{Name: "another reader", Before: `mul(8) v0F g2F g3F; mov.sat(8) v1F v0F; frc(8) v2F v0F;`},
		{Name: "the negative of a saturated value", Before: `mul.sat(8) v0F g2F g3F; mov.sat(8) v1F -v0F;`},
	})
}

func TestComputingIntoTheAddressRegister(t *testing.T) {
	run26_1(t, addressPass, []asmtest.Case{
		{
			Name:   "a shift",
			Before: `shr(8) v0UD g2UD 4UD { WE_all }; mov(1) a0.1UD v0<0>UD { WE_all };`,
			After:  `shr(8) v0UD g2UD 4UD { WE_all }; shr(1) a0.1UD g2<0>UD 4UD { WE_all };`,
		},
		{Name: "a conversion", Before: `mov(8) v0UD g2F { WE_all }; mov(1) a0.1UD v0<0>UD { WE_all };`},
	})
}
