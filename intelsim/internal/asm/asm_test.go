package asm_test

import (
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/asm/asmtest"
)

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestPrintedTextReadsBack(t *testing.T) {
	for _, text := range []string{
		"add(8) g6<1>F g2<8,8,1>F 0x3f800000F /* 1F */ { align1 1Q compacted };",
		"(-f1.0.any4h) halt(16) { align1 2H };",
		"halt_target(8) { align1 1Q };",
		"(+f0.1) cmp.ge.f0.1(8) null<1>F -(abs)v3+1.2<0>F u1.3<0>F { align1 2Q };",
		"sel.sat.l(8) v1<1>F attr2<1>F v2<2>F { align1 1Q };",
		"and(1) f1<1>UW ~g1.14<0,1,0>UW 0x00ffUW { align1 WE_all 1N I@2 $3.dst };",
		"math inv(16) g4<1>F g2<8,8,1>F { align1 1H $15 };",
		"mov(16) g4<1>D g2<8,8,1>UW { align1 1H };",
		"add(8) g4<1>F -g2<4,4,1>.xyxyF g2<4,4,1>.zwzwF { align16 1Q };",
		"add(8) acc0<1>D g2.1<4,4,0>D -7D { align1 1Q };",
		"mach(4) g4<1>D g2<4,4,1>D g3<4,4,1>D { align1 1N AccWrEnable };",
		"sync nop(1) { align1 WE_all 1N @1 };",
		"load_payload(8) v1<1>F g0<8,8,1>UD _ v2<1>F { align1 1Q header=1 };",
		"send(8) g9UD g20UD nullUD sampler " +
			"MsgDesc: sample_l SIMD8 Surface = 1 Sampler = 2 mlen 2 ex_mlen 0 rlen 4 { align1 1Q };",
		"sendc(8) nullUD v1UD v2UD render " +
			"MsgDesc: RT write SIMD8 LastRT Surface = 0 mlen 1 ex_mlen 3 rlen 0 { align1 1Q EOT };",
		"send(8) v1UD v2UD nullUD a0<0>UD dp data 1 " +
			"MsgDesc: load ssbo SIMD8 Surface = 3 mlen 1 ex_mlen 0 rlen 1 { align1 1Q };",
	} {
		if got := squeezed(asm.Text(asmtest.Parse(t, text))); got != text {
			t.Errorf("got  %s\nwant %s", got, text)
		}
	}
}

func TestFinalListingHasBlocksAndJumpTargets(t *testing.T) {
	p := asmtest.Parse(t, `
		do(8);
		(+f0.0) if(8); break(8); else(8); mov(8) g2F 1F; endif(8);
		while(8);
		mov(8) g3F g2F;`)
	want := `
		START B0 (0 cycles) END B0
		START B1 (1 cycles) LABEL0: (+f0.0) if(8) JIP: LABEL2 UIP: LABEL3 { align1 1Q }; END B1
		START B2 (2 cycles) break(8) JIP: LABEL1 UIP: LABEL4 { align1 1Q }; END B2
		START B3 (3 cycles) LABEL1: else(8) JIP: LABEL3 UIP: LABEL3 { align1 1Q }; END B3
		START B4 (4 cycles) LABEL2: mov(8) g2<1>F 0x3f800000F /* 1F */ { align1 1Q }; END B4
		START B5 (11 cycles) LABEL3: endif(8) JIP: LABEL4 { align1 1Q };
			LABEL4: while(8) JIP: LABEL0 { align1 1Q }; END B5
		START B6 (7 cycles) mov(8) g3<1>F g2<8,8,1>F { align1 1Q }; END B6`
	got := asm.Join(asm.Final(p, []int{0, 1, 2, 3, 4, 5, 6, 7}))
	if squeezed(got) != squeezed(want) {
		t.Errorf("got\n%s", got)
	}
}

func TestMessagesOfTheCacheAreInItsTerms(t *testing.T) {
	for message, want := range map[string]string{
		"nullUD g1UD g4UD urb MsgDesc: URB write offset 32 mlen 1 ex_mlen 8 rlen 0": "( store, a32, d32, V8 " +
			"dst_len = 0, src0_len = 1, src1_len = 8 flat ) base_offset 32",
		"g8UD g1UD nullUD ugm MsgDesc: block load ubo transpose Surface = 2 mlen 1 rlen 1": "( load, a32, d32, V16, " +
			"transpose dst_len = 1, src0_len = 1, src1_len = 0 bti ) ubo 2 base_offset 0",
	} {
		if got := asm.Text(asmtest.Parse(t, ".platform lnl\nsend(16) "+message+";")); !strings.Contains(got, want) {
			t.Errorf("got  %swant %s", got, want)
		}
	}
}
