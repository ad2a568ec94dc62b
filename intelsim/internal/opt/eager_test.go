package opt

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

// What 26.1's facts change in the passes that both releases have.

func TestFolding(t *testing.T) {
	run26_1(t, algebraicPass, []asmtest.Case{
		{
			Name:   "constants",
			Before: `add(8) v1W 32767W 1W; mul(8) v2D v0D 0W; mad(8) v3F 1F 2F 3F; or(8) v4UD 1UD 6UD;`,
			After:  `mov(8) v1W -32768W; mov(8) v2D 0D; mov(8) v3F 7F; mov(8) v4UD 7UD;`,
		},
		{
			Name:   "some constants",
			Before: `add3(8) v2D 2D v0D 3D; add3(8) v3D 0D v0D v1D; mad(8) v4F v0F 2F 3F;`,
			After:  `add(8) v2D v0D 5D; add(8) v3D v1D v0D; add(8) v4F v0F 6F;`,
		},
		{Name: "a sum that saturates, and a denormal", Before: `add.sat(8) v1W 32767W 1W; add(8) v2F 0x1F 0F;`},
		{Name: "bounds stay", Before: `sel.sat.l(8) v1F v0F 2F; sel.ge(8) v2F v0F v0F;`},
		{
			Name:   "the test of a complement, and the sign of a selector",
			Before: `not.nz.f0.0(8) nullD v0D; csel.g(8) v3F v0F v1F -v2F;`,
			After:  `mov.z.f0.0(8) nullD v0D; csel.l(8) v3F v0F v1F v2F;`,
		},
	})
}

func TestCopiesBeyondTheirArms(t *testing.T) {
	const leave = `(+f0.0) if(8); mov(8) v1F v0F; break(8); endif(8);`
	const loop = `do(8); frc(8) v0F g2F;` + leave + `frc(8) v0F g3F; while(8);`
	const arm = `(+f0.0) if(8); mov(8) v1F g2F; endif(8);`
	const read = `frc(8) g9F v1F;`
	run26_1(t, copyPass, []asmtest.Case{
		{Name: "the first write", Before: arm + read, After: arm + `frc(8) g9F g2F;`},
		{Name: "a later one", Before: `frc(8) v1F g3F;` + arm + read},
		{Name: "out of a loop", Before: loop + read, After: loop + `frc(8) g9F v0F;`},
		{Name: "with another exit", Before: `do(8); frc(8) v0F g2F; (+f0.0) break(8);` + leave + `while(8);` + read},
		{
			Name:   "of a source that is written for the channels that have left",
			Before: `do(8); frc(8) v0F g2F { WE_all };` + leave + `while(8);` + read,
		},
		{
			Name:   "to the next round",
			Before: `do(8); frc(8) v0F g2F; (+f0.0) if(8); mov(8) v1F v0F; endif(8);` + read + `(+f0.0) while(8);`,
		},
		{
			Name:   "to both halves of a register",
			Before: `mov(8) v1UW v0UW; mov(8) v1.8UW v2UW; mov(8) g9F v1UW;`,
			After:  `mov(8) v1UW v0UW; mov(8) v1.8UW v2UW; mov(8) g9F v0UW;`,
		},
	})
}

func TestConditionsOf26_1(t *testing.T) {
	const chosen = `cmp.nz.f0.0(8) nullD v0D 0D; (+f0.0) sel(8) v1F g2F g3F;`
	run26_1(t, cmodPass, []asmtest.Case{
		{Name: "a repeated test", Before: chosen + `mov.nz.f0.0(8) nullUD v0UD;`, After: chosen},
		{Name: "of another value", Before: chosen + `mov(8) v0UD g2UD { WE_all }; mov.nz.f0.0(8) nullUD v0UD;`},
		{
			Name:   "an equality of integers",
			Before: `add(8) v1D v0D -5D; cmp.z.f0.0(8) nullD v0D 5D;`,
			After:  `add.z.f0.0(8) v1D v0D -5D;`,
		},
		{Name: "an order of integers", Before: `add(8) v1D v0D -5D; cmp.l.f0.0(8) nullD v0D 5D;`},
		{Name: "an equality of floats", Before: `add(8) v2F v0F -v1F; cmp.z.f0.0(8) nullF v0F v1F;`},
	})
}

func TestDeadCodeOf26_1(t *testing.T) {
	run26_1(t, deadCodePass, []asmtest.Case{
		{Name: "a dead flag", Before: `add.z.f0.0(8) g9D g2D 1D;`, After: `add(8) g9D g2D 1D;`},
		{
			Name:   "an emptied block",
			Before: `(+f0.0) if(8); frc(8) v0F g2F; else(8); frc(8) v1F g2F; frc(8) v2F g2F; endif(8);`,
			After:  `(+f0.0) if(8); else(8); filler(1) { WE_all }; endif(8);`,
		},
	})
}

func TestSharedConstants(t *testing.T) {
	const three = `mov(1) v2D 1077936128D { WE_all };`
	run26_1(t, sharedConstantPass, []asmtest.Case{
		{
			Name:   "one side of a select, with the negative that is loaded anyway",
			Before: `mad(8) v1F v0F v0F -3F; (+f0.0) sel(8) g9F 5F 3F;`,
			After:  three + `mad(8) v1F v0F v0F -v2<0>F; (-f0.0) sel(8) g9F v2<0>F 5F;`,
		},
		{
			Name:   "a source that cannot negate chooses first",
			Before: `shl(8) v1D 7D v0UD; bfi1(8) g9D -7D v0D;`,
			After:  `mov(1) v2D -7D { WE_all }; shl(8) v1D -v2<0>D v0UD; bfi1(8) g9D v2<0>D v0D;`,
		},
		{
			Name:   "a block gives its places back",
			Before: `(+f0.0) if(8); shr(8) v1UD 7UD v0UD; else(8); mad(8) v1F v0F v0F 3F; endif(8);`,
			After: `(+f0.0) if(8); mov(1) v2D 7D { WE_all }; shr(8) v1UD v2<0>UD v0UD;
				else(8);` + three + `mad(8) v1F v0F v0F v2<0>F; endif(8);`,
		},
		{
			Name:   "words stay at the ends",
			Before: ".platform dg2\n add3(8) v1D -3D v0D 40000D;",
			After:  `add3(8) v1D -3W v0D 40000UW;`,
		},
	})
}
