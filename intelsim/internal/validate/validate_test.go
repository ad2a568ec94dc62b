package validate

import (
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

func check(t *testing.T, platform, text string) error {
	end := "send(8) nullUD g120UD nullUD render MsgDesc: RT write mlen 4 rlen 0 { EOT };"
	if platform == "snb" {
		end = strings.Replace(end, "g120", "m1", 1)
	}
	return Program(asmtest.Parse(t, ".platform "+platform+"\n.simd 16\n"+text+end))
}

func TestEachRestrictionHoldsOnlyWhereItShould(t *testing.T) {
	for _, c := range []struct{ text, validOn, invalidOn, reason string }{
		{"pln(8) g2F g3<0>F g4F;", "skl", "icl", "no such opcode"},
		{"pln(8) g2F g3<0>F g5F;", "ivb", "snb", "even register"},
		{"add3(8) g2D g3D g4D 1W;", "dg2", "tgl", "no such opcode"},
		{"mad(8) g2HF 0x3c00HF g4HF g5HF;", "tgl", "skl", "cannot take this immediate"},
		{"mad(16) g2F g4F g6F g8F;", "hsw", "ivb", "writes one register"},
		{"mul(8) g2D g3D g4D;", "skl", "icl", "32 by 16"},
		{"math inv(8) g2F -g3F;", "ivb", "snb", "plain, contiguous"},
		{"math inv(16) g2F g4F;", "ivb", "snb", "one register's channels"},
		{"math pow(8) g2F g3F 2F;", "bdw", "hsw", "no immediate"},
		{"math inv(8) g2F g3F;", "icl", "tgl", "must take a token"},
		{"mov(8) g2F g3F { @1 };", "tgl", "icl", "no software scoreboard"},
		{"mov(8) g2F g4<2>F;", "tgl", "dg2", "between channels"},
		{"mov(16) g2F g4UB;", "bdw", "hsw", "sources of two"},
		{"cmp.l.f1.0(8) nullF g2F 0F;", "ivb", "snb", "no such flag"},
		{"mov(8) m2F g3F;", "snb", "ivb", "no such message register"},
		{"send(8) g2UD g3UD g4UD sampler MsgDesc: sample mlen 1 ex_mlen 1 rlen 4;", "skl", "bdw", "split sends"},
		{"send(8) g124UD g124UD nullUD sampler MsgDesc: sample mlen 1 rlen 4;", "hsw", "bdw",
			"reach the last register"},
		{"add(8) g2DF g4DF g6DF;", "skl", "icl", "no doubles"},
		{"add(8) g2Q g4Q g6Q;", "bdw", "hsw", "no 64-bit integers"},
		{"mov(8) g2DF 0x3ff0000000000000DF;", "bdw", "hsw", "64-bit immediate"},
		{"mov(8) g2DF g4DF;", "hsw", "ivb", "same mask"},
		{"add(8) g2<2>W g3W g4B;", "", "icl", "only source 0 may be a byte"},
		{"math sqrt(8) g2HF g3HF;", "skl", "bdw", "does not take this type"},
		{"mad(8) g2HF g3HF g4.8HF g5HF;", "skl", "bdw", "must start a register"},
		{"add(8) g2F g3F g4<2>HF;", "tgl", "dg2", "cannot mix"},
		{"dp4a(8) g2D g3D g4D g5D;", "tgl", "icl", "no such opcode"},
		{"mov(8) g2Q g4D;", "skl", "lnl", "between channels"},
		{"add(8) g2DF g4DF g6DF;", "lnl", "mtl", "must take a token"},
		{"math inv(16) g2F g4F;", "lnl", "mtl", "must take a token"},
		{"mov(32) g2F g4F { WE_all };", "lnl", "dg2", "more than two registers"},
		{"cmp.l.f2.0(16) nullF g2F 0F;", "lnl", "dg2", "no such flag"},
		{"mov(16) g2F g3F { $16.dst };", "ptl", "lnl", "no such token"},
		{"(+f0.0.any4h) mov(16) g2F g4F;", "dg2", "lnl", "groups of channels"},
		{"math inv(8) g2HF g3<0>HF;", "icl", "lnl", "takes no scalar"},
		{"mov(16) g2UW g4.1<2>UW;", "lnl", "", ""},
		{"mov(8) g2.1UW g4.2<2>UW;", "lnl", "", ""},
		{"mov(8) g2UW g4.16<2>UW;", "dg2", "lnl", "cannot pack"},
		{"add(16) g2W g3W g4<2>W;", "dg2", "lnl", "cannot pack"},
		{"mov(16) g2UB g4<2>UB;", "lnl", "", ""},
		{"mov(8) g2UW g4<4>UW;", "dg2", "lnl", "cannot pack"},
		{"mov(1) s0UQ 0x040302UQ; send(16) g8UD r[s0.0] sampler MsgDesc: sample mlen 3 rlen 4 { $0 };", "ptl", "lnl",
			"no scalar register"},
		{"add(1) s0UQ g2<0>UQ 1UD;", "", "ptl", "only a move"},
		{"send(16) nullUD g2UD g3UD urb MsgDesc: URB write mlen 1 ex_mlen 5 rlen 0 { $0 };",
			"", "lnl", "1 to 4 dwords"},
		{"mad(8) g2DF g4DF g6<0>DF g8DF;", "", "skl", "no 64-bit scalar"},
		{"mov(8) g2DF g4HF;", "", "skl", "nothing converts"},
		{"rndd(8) g2DF g4DF;", "", "skl", "does not take this type"},
		{"add(8) g2F 1F g3F;", "", "tgl", "only the last source"},
		{"add(8) g2F g3F g4D;", "", "tgl", "mix floats and integers"},
		{"mov(16) g127F 0F;", "", "tgl", "past the last register"},
		{"mov(16) g2<2>F 0F;", "", "tgl", "more than two registers"},
		{"mov(8) g2F g3.4F;", "", "tgl", "crosses into the next register"},
		{"mov(8) g2W g3D;", "", "tgl", "narrow destination"},
		{"mov(8) v0F g3F;", "", "tgl", "no register"},
		{"mov(8) g2F g3F { 3Q };", "", "tgl", "outside the thread"},
		{"ddx_fine(8) g2F g3F;", "", "tgl", "no such opcode"},
		{"send(8) nullUD g2UD nullUD urb MsgDesc: URB write mlen 1 rlen 0 { EOT };", "", "tgl", "last 16 registers"},
	} {
		if c.validOn != "" {
			if err := check(t, c.validOn, c.text); err != nil {
				t.Errorf("%s: %v", c.validOn, err)
			}
		}
		if c.invalidOn == "" {
			continue
		}
		if err := check(t, c.invalidOn, c.text); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s on %s: got %v, want %q", c.text, c.invalidOn, err, c.reason)
		}
	}
}
