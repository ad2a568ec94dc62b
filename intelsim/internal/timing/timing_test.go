package timing

import (
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

func TestCycles(t *testing.T) {
	const dependent = "add(8) g2F g3F g3F; add(8) g4F g2F g2F;"
	for _, c := range []struct {
		name, text string
		want       int
	}{
		{"two cycles a register", "mov(8) g2F 1F; mov(16) g4F 1F;", 2 + 4},
		{"a dependency on Tiger Lake", dependent, 2 + 10 + 2},
		{"on Skylake", ".platform skl\n" + dependent, 2 + 8 + 2},
		{"on Ivy Bridge", ".platform ivb\n" + dependent, 2 + 14 + 2},
		{"a flag", "cmp.l.f0.0(8) nullF g2F 0F; (+f0.0) if(8); endif(8);", 2 + 14 + 8 + 8},
		{"a bank conflict", "mad(8) g2F g3F g4F g6F;", 3},
		{"none across the halves of the file", "mad(8) g2F g3F g4F g68F;", 2},
		{"a busy math unit", "math inv(8) g2F g3F; math inv(8) g4F g3F;", 2 + 4},
		{"the sampler", "send(8) g10UD g2UD nullUD sampler MsgDesc: sample mlen 2 rlen 4; mov(8) g2F g13F;",
			2 + 754 + 2},
		{"a payload is read before it is reused",
			"send(8) g10UD g2UD nullUD sampler MsgDesc: sample mlen 2 rlen 4; mov(8) g2F 0F;", 2 + 12 + 2},
		{"a token", "math inv(8) g2F g3F { $3 }; mov(8) g4F 0F { $3.dst };", 2 + 16 + 2},
		{"ten iterations", "do(8); mov(8) g2F 1F; while(8);", 10 * (2 + 8)},
		{"half the threads pass a discard", "halt(8); mov(8) g2F 1F; halt_target(8); mov(8) g4F 1F;", 8 + 1 + 2},
		{"but not before Tiger Lake", ".platform icl\nhalt(8); mov(8) g2F 1F; halt_target(8); mov(8) g4F 1F;",
			8 + 2 + 2},
		{"Xe2 counts 32 bytes at a time", ".platform lnl\nmov(16) g2F 1F;", 4},
		{"so most of its MADs conflict", ".platform lnl\nmad(16) g2F g3F g4F g5F;", 4 + 2},
		{"Panther Lake's survivors are rounded down",
			".platform ptl\nhalt(16); mov(1) g3F 1F; mov(16) g2F 1F;", 8 + 1 + 2},
		{"a read of ce0 in 26.1", ".mesa 26.1\nmov(1) g2UD mask0<0>UD;", 26},
		{"deep loops saturate", strings.Repeat("do(8);", 400) + strings.Repeat("while(8);", 400), maxCycles},
	} {
		if got := Measure(asmtest.Parse(t, c.text)).Cycles; got != c.want {
			t.Errorf("%s: got %d cycles, want %d", c.name, got, c.want)
		}
	}
}

func TestStallsAndUnits(t *testing.T) {
	e := Measure(asmtest.Parse(t, `
		mov(8) g120F 1F;
		sendc(8) nullUD g120UD nullUD render MsgDesc: RT write mlen 4 rlen 0 { EOT };`))
	if got := e.Insts[1]; got != (Slot{Cycles: 12, Stall: 10}) {
		t.Errorf("the send has %+v", got)
	}
	if want := [Units]int{FrontEnd: 4, FPU: 2, RenderCache: 450}; e.Busy != want {
		t.Errorf("got %v, want %v", e.Busy, want)
	}
	if got, want := e.Throughput(8, 1), float32(8.0/450); got != want {
		t.Errorf("the render cache should bound the throughput: got %v, want %v", got, want)
	}
}
