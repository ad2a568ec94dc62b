package flow_test

import (
	"slices"
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

func TestGraphPairsConstructsAndLinksBlocks(t *testing.T) {
	var g flow.Graph
	g.Build(asmtest.Parse(t, `
		do(8);
		(+f0.0) if(8); break(8); else(8); cont(8); endif(8);
		while(8);
		mov(8) g2F 0F;`).Insts)
	if want := []int32{6, 3, 0, 5, 0, 1, 0, flow.None}; !slices.Equal(g.Partner, want) {
		t.Errorf("partners are %v, want %v", g.Partner, want)
	}
	want := [][]int32{{1, 6}, {2, 4}, {0, 3, 6}, {4, 5}, {1, 5}, {1}, {}}
	for b := range g.Blocks {
		got := slices.DeleteFunc(g.Blocks[b].Succs[:], func(s int32) bool { return s == flow.None })
		slices.Sort(got)
		if !slices.Equal(got, want[b]) {
			t.Errorf("block %d leads to %v, want %v", b, got, want[b])
		}
	}
}

func TestIntervals(t *testing.T) {
	for _, c := range []struct {
		name, text string
		start, end int32 // of v0
	}{
		{"straight", "mov(8) v1F 0F; mov(8) v0F 0F; mov(8) g2F v0F; mov(8) g2F v1F;", 1, 2},
		{"read in a loop", "mov(8) v0F 0F; do(8); mov(8) g2F v0F; (+f0.0) break(8); while(8);", 0, 4},
		{"local to an iteration", "do(8); mov(8) v0F 0F; mov(8) g2F v0F; (+f0.0) break(8); while(8);", 1, 2},
		{"kept by channels that left",
			"do(8); mov(8) g2F 0F; mov(8) v0F 0F; (+f0.0) break(8); while(8); mov(8) g2F v0F;", 0, 5},
		{"written in one arm only", "mov(8) g2F 0F; (+f0.0) if(8); mov(8) v0F 0F; endif(8); mov(8) g2F v0F;", 2, 4},
		{"written in part in a loop", "do(8); mov(1) v0F 0F; mov(8) g2F v0<0>F; (+f0.0) while(8);", 0, 3},
		{"declared dead first", "do(8); undef(8) v0UD; mov(1) v0F 0F; mov(8) g2F v0<0>F; (+f0.0) while(8);", 1, 3},
	} {
		var l flow.Liveness
		l.Compute(asmtest.Parse(t, c.text))
		if got := l.VGRFSpan(0); got != (flow.Interval{Start: c.start, End: c.end}) {
			t.Errorf("%s: live over %v, want %d to %d", c.name, got, c.start, c.end)
		}
	}
}

func TestFlagsStayLiveAroundALoop(t *testing.T) {
	var l flow.Liveness
	l.Compute(asmtest.Parse(t, "cmp.z.f0.1(8) nullF g2F 0F; do(8); cmp.z.f0.0(8) nullF g2F 0F; (+f0.1) while(8);"))
	if want := []eu.FlagBytes{0b100, 0b100, 0b100}; !slices.Equal(l.FlagsOut, want) {
		t.Errorf("live flags are %03b, want %03b", l.FlagsOut, want)
	}
}
