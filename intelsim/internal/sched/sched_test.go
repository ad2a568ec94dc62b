package sched

import (
	"slices"
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/intelsim/internal/flow"
)

// Three independent chains, each of which makes a value and then uses it up.
const chains = `
	mov(8) v0F 1F; mul(8) v1F v0F v0F;
	mov(8) v2F 2F; mad(8) v3F v1F v2F v2F;
	mov(8) v4F 3F; mad(8) v5F v3F v4F v4F;`

const latencies = `
	send(8) v0UD g1UD nullUD sampler MsgDesc: sample mlen 1 rlen 1; mov(8) v1F v0F;
	mov(8) v2F 1F; mov(8) v3F v2F;`

const flagOperand = "mov(8) v0F 1F; mov(8) v1F v0F; mov(1) f1UW 0UW; mov(8) v2F 2F;"

func TestModes(t *testing.T) {
	for _, c := range []struct {
		name, text string
		mode       Mode
		want       []int32
	}{
		{"top-down starts every chain", chains, TopDown, []int32{1, 3, 5, 2, 4, 6}},
		{"non-lifo frees registers first", chains, NonLIFO, []int32{1, 2, 3, 4, 5, 6}},
		{"none moves nothing", chains, None, []int32{1, 2, 3, 4, 5, 6}},
		{"non-lifo follows the longest chain", `
			mov(8) v0F 1F; add(8) v1F v0F 1F;
			mov(8) v2F 2F; add(8) v3F v2F v0F; add(8) v4F v3F v2F; add(8) v5F v4F v0F; add(8) v6F v5F v1F;`,
			NonLIFO, []int32{1, 3, 4, 5, 6, 2, 7}},
		{"lifo uses the newest result", `
			mov(8) v0F 1F; add(8) v1F v0F 1F;
			mov(8) v2F 2F; add(8) v3F v2F v0F; add(8) v4F v3F v2F; add(8) v5F v4F v0F; add(8) v6F v5F v1F;`,
			LIFO, []int32{1, 2, 3, 4, 5, 6, 7}},
		{"what leads to a halt goes first", `
			mov(8) v0F 1F; mov(8) v1F 2F; cmp.l.f1.0(8) nullF v1F 0F; (-f1.0.any4h) halt(8);`,
			TopDown, []int32{2, 3, 4, 1}},
		{"a write waits for earlier reads", `
			mov(8) v0F 1F; mov(8) v1F v0F; mov(8) v2F v1F; add(8) v3F v2F v4F; mov(8) v4F 2F;`,
			TopDown, []int32{1, 2, 3, 4, 5}},
		{"a flag is not overwritten before its use", `
			mov(8) v0F 1F; cmp.l.f0.0(8) nullF v0F 0F; (+f0.0) sel(8) v1F v0F 1F; cmp.g.f0.0(8) nullF g1F 0F;`,
			TopDown, []int32{1, 2, 3, 4}},
		{"nothing crosses a store", `
			mov(8) v0F 1F; mov(8) v1F v0F;
			send(8) nullUD v1UD nullUD data MsgDesc: store ssbo mlen 1 rlen 0;
			mov(8) v2F 2F;`,
			TopDown, []int32{1, 2, 3, 4}},
		{"latency-sensitive starts the sampler's readers last", latencies, LatencySensitive, []int32{1, 3, 4, 2}},
		{"top-down does not", latencies, TopDown, []int32{1, 3, 2, 4}},
		{"nothing passes a flag operand in 22.3", flagOperand, TopDown, []int32{1, 2, 3, 4}},
		{"in 26.1 it is a dependency like any other", ".mesa 26.1\n" + flagOperand, TopDown, []int32{1, 3, 4, 2}},
		{"a halt waits for a read of one channel", `.mesa 26.1
			mov(8) v0F 1F; mov(8) v1F v0<0>F; mov(8) v2F v0F; (-f1.0.any4h) halt(8);`,
			TopDown, []int32{1, 2, 4, 3}},
		{"but not for one of a convergent value", `.mesa 26.1
			mov(8) s0F 1F { WE_all }; mov(8) v1F s0<0>F; (-f1.0.any4h) halt(8);`,
			TopDown, []int32{3, 1, 2}},
		{"descriptors pass each other with their sends", `.mesa 26.1
			mov(8) v0F 1F; mov(8) v1F v0F;
			or(1) a0UD g1<0>UD 1UD; send(8) v2UD v1UD nullUD a0<0>UD sampler MsgDesc: sample mlen 1 rlen 1;
			or(1) a0UD g1<0>UD 2UD; send(8) v3UD g1UD nullUD a0<0>UD sampler MsgDesc: sample mlen 1 rlen 1;
			or(1) a0UD g1<0>UD 3UD; send(8) v4UD g1UD nullUD a0<0>UD sampler MsgDesc: sample mlen 1 rlen 1;`,
			TopDown, []int32{1, 5, 2, 6, 7, 8, 3, 4}},
		{"nothing leaves its block", `
			mov(8) v0F 1F; mov(8) v1F v0F; (+f0.0) if(8); mov(8) v2F 2F; endif(8); mov(8) v3F 3F;`,
			TopDown, []int32{1, 2, 3, 4, 5, 6}},
	} {
		p := asmtest.Parse(t, c.text)
		var ranges flow.Ranges
		var s Scheduler
		ranges.Compute(p)
		s.Prepare(p, &ranges)
		s.Arrange(LIFO) // each mode starts afresh
		moved := s.Arrange(c.mode)
		if got := asmtest.Lines(p); !slices.Equal(got, c.want) || moved == slices.IsSorted(got) {
			t.Errorf("%s: got %v, moved %v; want %v", c.name, got, moved, c.want)
		}
	}
}

func TestWorkFillsTheWaitForTheSampler(t *testing.T) {
	p := asmtest.Parse(t, `
		send(8) g10UD g2UD nullUD sampler MsgDesc: sample mlen 2 rlen 4;
		mul(8) g20F g10F g10F;
		mov(8) g21F 1F;
		add(8) g22F g21F g21F;
		add(8) g23F g22F g22F;`)
	new(Scheduler).HideLatency(p)
	if got, want := asmtest.Lines(p), []int32{1, 3, 4, 5, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
