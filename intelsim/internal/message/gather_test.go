package message

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

const onPantherLake = ".platform ptl\n.simd 16\n"

func TestToGathers(t *testing.T) {
	const three = "send(16) v2UD v0UD v1UD sampler MsgDesc: sample mlen 1 ex_mlen 2 rlen 4;"
	asmtest.RunPass(t, ToGathers, []asmtest.Case{
		{
			Name:   "three registers",
			Before: onPantherLake + three,
			After:  "send(16) v2UD v0UD v1UD v1+1UD sampler MsgDesc: sample mlen 3 rlen 4;",
		},
		{Name: "two", Before: onPantherLake + "send(16) v2UD v0UD nullUD sampler MsgDesc: sample mlen 2 rlen 4;"},
		{Name: "another chip", Before: ".platform lnl\n" + three},
	})
}

func TestFromGathers(t *testing.T) {
	asmtest.RunPass(t, FromGathers, []asmtest.Case{
		{
			Name:   "two runs",
			Before: onPantherLake + "send(16) v2UD v0UD v0+1UD v1UD v3<0>UD sampler MsgDesc: sample mlen 3 rlen 4;",
			After:  "send(16) v2UD v0UD v1UD v3<0>UD sampler MsgDesc: sample mlen 2 ex_mlen 1 rlen 4;",
		},
		{Name: "three", Before: onPantherLake + "send(16) v2UD v0UD v1UD v3UD sampler MsgDesc: sample mlen 3 rlen 4;"},
		{
			Name:   "a run from inside a register",
			Before: onPantherLake + "send(16) v2UD v0UD v1+1UD v1+2UD sampler MsgDesc: sample mlen 3 rlen 4;",
		},
		{
			Name:   "a cut within a store's data",
			Before: onPantherLake + "send(16) nullUD v0UD v0+1UD v1UD ugm MsgDesc: store ssbo mlen 3 rlen 0;",
		},
	})
}

func TestListGathered(t *testing.T) {
	const regs = " g1UD g9UD g8UD g7UD g6UD g5UD g4UD g3UD g255UD urb MsgDesc: URB write mlen 9 rlen 0;"
	asmtest.RunPass(t, ListGathered, []asmtest.Case{{
		Name:   "eight to a move",
		Before: onPantherLake + "send(16) nullUD" + regs,
		After: `mov(1) s0UQ 0x0304050607080901UQ { WE_all }; mov(1) s0.1UQ 0xffUQ { WE_all };
			send(16) nullUD r[s0.0]` + regs,
	}})
}
