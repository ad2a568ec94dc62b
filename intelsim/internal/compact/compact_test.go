package compact

import (
	"slices"
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/intelsim/internal/platform"
)

func TestWhereInstructionsCompact(t *testing.T) {
	for text, want := range map[string]string{
		"add(8) g2F g3F g4F;":               "snb ivb hsw bdw skl icl tgl dg2",
		"add(8) g2F g3F 1F;":                "tgl dg2",
		"add(8) g2F g3F 4.25F;":             "",
		"add(8) g2D g3D -2049D;":            "ivb hsw bdw skl icl",
		"mov(8) g2F 0F;":                    "ivb hsw bdw skl icl tgl dg2",
		"mov(8) g2D 5D;":                    "snb ivb hsw bdw skl icl",
		"mov(8) g2UD g3UD;":                 "snb ivb hsw bdw skl icl",
		"mov(8) g2F g3.6<0>F;":              "tgl dg2",
		"add(16) g2F g4F g6F { 2H };":       "tgl dg2",
		"cmp.l.f0.0(8) nullF g3F g4F;":      "snb bdw skl icl tgl dg2",
		"cmp.g.f0.0(8) nullF g3F g4F;":      "snb bdw skl icl",
		"(-f0.0) sel(8) g2F g3F g4F;":       "snb",
		"math inv(8) g2F g3F;":              "ivb hsw bdw skl icl",
		"mad(8) g2F -g3F g4F g5F;":          "bdw skl tgl",
		"mad(8) g2F g3<0>F g4.1<0>F g5F;":   "tgl dg2",
		"mad(8) g2F g3.3<0>F g3.1<0>F g5F;": "",
		"endif(8);":                         "",
	} {
		var got []string
		for _, gen := range platform.Targets {
			if gen.Release.Name != "22.3" {
				continue
			}
			p := asmtest.Parse(t, ".platform "+gen.Hardware.Name+"\n"+text)
			Run(p)
			if p.Insts[0].Compacted {
				got = append(got, gen.Hardware.Name)
			}
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s compacts on %v, want %s", text, got, want)
		}
	}
}

func TestXe2sTables(t *testing.T) {
	for text, want := range map[string]bool{
		"add(16) g2F g3F g4F;":                true,
		"add(8) g2F g3F g4F;":                 false,
		"add(16) g2D g3D 1D;":                 false,
		"add(16) g2D g3D 1W;":                 true,
		"add(16) g2F g3.1<0>F g4.15<0>F;":     true,
		"add(16) g2F g3F g4.12<0>F;":          false,
		"(+f3.1) sel(16) g2F g3F g4F;":        true,
		"math inv(16) g2F g3F;":               false,
		"mad(16) g2F g3F g4F g5F;":            false,
		"mad(32) g2F g3<0>F g4<0>F g5.9<0>F;": true,
	} {
		p := asmtest.Parse(t, ".platform lnl\n"+text)
		Run(p)
		if got := p.Insts[0].Compacted; got != want {
			t.Errorf("%s: compacts = %v", text, got)
		}
	}
}

func TestSizeIsPaddedAndLeavesOutLoopHeads(t *testing.T) {
	full, compacted := Run(asmtest.Parse(t, "do(8);"+strings.Repeat("add(8) g2F g3F g4F;", 3)+"while(8);"))
	if full != 64 || compacted != 48 {
		t.Errorf("got %d and %d bytes, want 64 and 48", full, compacted)
	}
}
