package message

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/intelsim/internal/eu"
)

func TestMergeFetches(t *testing.T) {
	// A listing does not say how many coordinates a message has.
	mergeInBuffers := func(p *eu.Program) bool {
		for at := range p.Insts {
			m := &p.Insts[at].Msg
			m.Loose = true
			m.Coords = 1
		}
		return MergeFetches(p)
	}
	const first = `logical_send(8) v0F _ _ 3D MsgDesc: ld_lz Surface = 0 rlen 2;`
	asmtest.RunPass(t, mergeInBuffers, asmtest.InRelease("26.1", []asmtest.Case{
		{
			Name:   "of one buffer",
			Before: first + `logical_send(8) v1F _ _ 5D MsgDesc: ld_lz Surface = 0 rlen 1;`,
			After: `load_payload(1) v2D 3D 5D 5D 5D 5D 5D 5D 5D { WE_all };
				logical_send(8) v3UD _ _ v2D MsgDesc: ld_lz Surface = 0 rlen 2 { WE_all };
				load_payload(8) v0UD v3<0>UD v3+1<0>UD; mov(8) v1UD v3.1<0>UD;`,
		},
		{Name: "of two", Before: first + `logical_send(8) v1F _ _ 5D MsgDesc: ld_lz Surface = 1 rlen 1;`},
		{Name: "at a varying place", Before: first + `logical_send(8) v1F _ _ g2D MsgDesc: ld_lz Surface = 0 rlen 1;`},
	}))
}

func TestTheGuardOfAMergedFetchCoversAllItsChannels(t *testing.T) {
	const fetch = `send(16) v1UD v0UD nullUD MsgDesc: ld_lz Surface = 0 mlen 2 ex_mlen 0 rlen 2 { WE_all };`
	asmtest.RunPass(t, GuardNoMask, []asmtest.Case{{
		Before: `(+f0.0) if(8);` + fetch + `endif(8);`,
		After:  `(+f0.0) if(8); load_live_channels(8) { WE_all }; (+f0.0.any16h) ` + fetch + `endif(8);`,
	}})
}
