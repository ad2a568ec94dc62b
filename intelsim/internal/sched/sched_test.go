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
