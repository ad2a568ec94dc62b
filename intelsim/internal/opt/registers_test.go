package opt

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

func TestDeadCode(t *testing.T) {
	asmtest.RunPass(t, alone(deadCodePass), []asmtest.Case{
		{
			Name:   "a chain across blocks",
			Before: `frc(8) v1F v0F; (+f0.0) if(8); frc(8) v2F v1F; endif(8); mov(8) g9F v0F;`,
			After:  `(+f0.0) if(8); endif(8); mov(8) g9F v0F;`,
		},
		{
			Name:   "a result kept for its flag",
			Before: `cmp.l.f0.0(8) v1F v0F 1F; (+f0.0) mov(8) g9F v0F;`,
			After:  `cmp.l.f0.0(8) nullF v0F 1F; (+f0.0) mov(8) g9F v0F;`,
		},
		{
			Name:   "a value under a partial write",
			Before: `mov(8) v1F 0F; (+f0.0) mov(8) v1F v0F; mov(8) g9F v1F;`,
		},
		{
			Name:   "a value for the next iteration",
			Before: `do(8); mov(8) g9F v1F; frc(8) v1F v0F; (+f0.0) while(8);`,
		},
		{
			Name:   "a store",
			Before: `send(8) nullUD v0UD v1UD data MsgDesc: store ssbo Surface = 0 mlen 1 ex_mlen 1 rlen 0;`,
		},
	})
}

func TestCoalescing(t *testing.T) {
	asmtest.RunPass(t, alone(coalescePass), []asmtest.Case{
		{
			Name:   "a value that dies at its copy",
			Before: `frc(8) v1F v0F; mov(8) v2+1F v1F; mov(8) g9F v2+1F;`,
			After:  `frc(8) v2+1F v0F; mov(8) g9F v2+1F;`,
		},
		{
			Name:   "a loop counter",
			Before: `mov(8) v0D 0D; do(8); add(8) v1D v0D 1D; mov(8) v0D v1D; (+f0.0) while(8);`,
			After:  `mov(8) v0D 0D; do(8); add(8) v0D v0D 1D; (+f0.0) while(8);`,
		},
		{
			Name:   "the old value is still read",
			Before: `mov(8) v0D 0D; do(8); add(8) v1D v0D 1D; mov(8) g9D v0D; mov(8) v0D v1D; (+f0.0) while(8);`,
		},
		{
			Name:   "the source changes after the copy",
			Before: `frc(8) v1F v0F; mov(8) v2F v1F; frc(8) v1F v1F; add(8) g9F v1F v2F;`,
		},
		{
			Name: "a writer that ignores the mask",
			Before: `mov(8) v2D 0D; (+f0.0) if(8); not(8) v1D v0D { WE_all }; mov(8) v2D v1D; endif(8);
				mov(8) g9D v2D;`,
		},
		{
			Name: "a vector in order",
			Before: `send(8) v1UD v0UD nullUD sampler MsgDesc: sample Surface = 0 mlen 1 ex_mlen 0 rlen 2;
				mov(8) v2+1F v1F; mov(8) v2+2F v1+1F;`,
			After: `send(8) v2+1UD v0UD nullUD sampler MsgDesc: sample Surface = 0 mlen 1 ex_mlen 0 rlen 2;`,
		},
		{
			Name: "a vector out of order",
			Before: `send(8) v1UD v0UD nullUD sampler MsgDesc: sample Surface = 0 mlen 1 ex_mlen 0 rlen 2;
				mov(8) v2+1F v1F; mov(8) v2F v1+1F;`,
		},
		{
			Name:   "a copy that sets a flag",
			Before: `frc(8) v1F v0F; mov.nz.f0.0(8) v2F v1F;`,
			After:  `frc(8) v2F v0F; mov.nz.f0.0(8) nullF v2F;`,
		},
	})
}

func TestSplitRegisters(t *testing.T) {
	asmtest.RunPass(t, alone(splitPass), []asmtest.Case{
		{
			Name:   "between operands",
			Before: `mov(8) v0F 1F; mov(16) v0+1F 2F;`,
			After:  `mov(8) v1F 1F; mov(16) v0F 2F;`,
		},
		{
			Name: "a payload",
			Before: `mov(8) v0F 1F; mov(8) v0+1F 2F;
				send(8) v1UD v0UD nullUD sampler MsgDesc: sample Surface = 0 mlen 2 ex_mlen 0 rlen 1;`,
		},
	})
}

func TestRenaming(t *testing.T) {
	asmtest.RunPass(t, alone(renamePass), []asmtest.Case{
		{
			Name:   "a second value",
			Before: `frc(8) v1F v0F; frc(8) v1F v1F; mov(8) g9F v1F;`,
			After:  `frc(8) v1F v0F; frc(8) v2F v1F; mov(8) g9F v2F;`,
		},
		{
			Name:   "in a branch, or in part",
			Before: `frc(8) v1F v0F; (+f0.0) if(8); frc(8) v1F v1F; endif(8); (+f0.0) mov(8) v1F 0F;`,
		},
	})
}

func TestSplitSends(t *testing.T) {
	asmtest.RunPass(t, alone(splitSendsPass), []asmtest.Case{
		{
			Name: "where the origin changes",
			Before: `load_payload(8) v2F v0F v0+1F v1F;
				send(8) v3UD v2UD nullUD sampler MsgDesc: sample Surface = 0 mlen 3 ex_mlen 0 rlen 1;`,
			After: `load_payload(8) v4F v0F v0+1F; load_payload(8) v5F v1F;
				send(8) v3UD v4UD v5UD sampler MsgDesc: sample Surface = 0 mlen 2 ex_mlen 1 rlen 1;`,
		},
		{
			Name: "one origin",
			Before: `load_payload(8) v2F v0F v0+1F;
				send(8) v3UD v2UD nullUD sampler MsgDesc: sample Surface = 0 mlen 2 ex_mlen 0 rlen 1;`,
		},
		{
			Name: "no split sends",
			Before: `.platform bdw
				load_payload(8) v2F v0F v1F;
				send(8) v3UD v2UD nullUD sampler MsgDesc: sample Surface = 0 mlen 2 ex_mlen 0 rlen 1;`,
		},
	})
}

func TestComputeToMRF(t *testing.T) {
	asmtest.RunPass(t, alone(computeToMRFPass), []asmtest.Case{
		{
			Name: "the only reader",
			Before: `.platform snb
				add(8) v1F v0F 1F; mov(8) m2F v1F;`,
			After: `add(8) m2F v0F 1F;`,
		},
		{
			Name: "a message in between",
			Before: `.platform snb
				add(8) v1F v0F 1F;
				send(8) v3UD m2UD nullUD sampler MsgDesc: sample Surface = 0 mlen 1 ex_mlen 0 rlen 1; mov(8) m2F v1F;`,
		},
		{
			Name: "a block load that has yet to build its header",
			Before: `.platform snb
				add(8) v1D v0D 16D; logical_send(16) v3UD MsgDesc: block load ubo Surface = 0 rlen 2; mov(8) m17D v1D;`,
		},
		{
			Name: "math",
			Before: `.platform snb
				math inv(8) v1F v0F; mov(8) m2F v1F;`,
		},
	})
}

func TestDuplicateMRFWrites(t *testing.T) {
	asmtest.RunPass(t, alone(duplicateMRFPass), []asmtest.Case{
		{
			Name: "the same value",
			Before: `.platform snb
				mov(8) m2F v0F; mov(8) m2F v0F;`,
			After: `mov(8) m2F v0F;`,
		},
		{
			Name: "a new value",
			Before: `.platform snb
				mov(8) m2F v0F; frc(8) v0F v0F; mov(8) m2F v0F;`,
		},
	})
}
