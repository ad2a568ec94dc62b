package execute

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/internal/machine"
)

// pastABreak has four channels run some code and leave a loop, and then the other four.
func pastABreak(first, second string) string {
	return "mov(8) g4UW 0x76543210V; cmp.l.f0.0(8) nullUW g4UW 4UW { @1 }; do(8); (+f0.0) if(8);" +
		first + "break(8); else(8);" + second + "break(8); endif(8); while(8);"
}

// between has four channels run some code and leave a loop, the other four more, and all the last after the loop.
func between(first, second, last string) string { return pastABreak(first, second) + last }

// halting writes g5, halts the channels of a predicate, and has some code before and where they resume.
func halting(predicate, before, after string) string {
	return "mov(8) g4UW 0x76543210V; cmp.l.f0.0(8) nullUW g4UW 4UW { @1 }; mov(8) g5F g6F;" +
		predicate + " halt(8);" + before + "halt_target(8);" + after
}

func sample(payload string, token int) string {
	return fmt.Sprintf("send(16) g8UD %s sampler MsgDesc: sampleinfo mlen 3 rlen 4 { $%d };", payload, token)
}

func TestAnnotationsMustCoverEveryDependency(t *testing.T) {
	const math = "math inv(8) g5F g6F { $3 };"
	const skipped = "break(8); sync nop(1) { $3.dst };"
	for _, c := range []struct{ name, text, fault string }{
		{"a result", "mov(8) g5F g6F; mov(8) g7F g5F;", "reads g5"},
		{"a result, awaited", "mov(8) g5F g6F; mov(8) g7F g5F { @1 };", ""},
		{"the second register", "mov(16) g4F g8F { WE_all }; mov(8) g7F g5F;", "reads g5"},
		{"too far a distance", "mov(8) g4F g6F; mov(8) g5F g6F; mov(8) g7F g5F { @2 };", "reads g5"},
		{"a later one covers it", "mov(8) g5F g6F; mov(8) g4F g6F; sync nop(1) { @1 }; mov(8) g7F g5F;", ""},
		{"long done", "mov(8) g5F g6F;" + strings.Repeat("mov(8) g4F g6F;", inFlight) + "mov(8) g7F g5F;", ""},
		{"a distance does not cover a token", math + "mov(8) g7F g5F { @1 };", "reads g5"},
		{"nor does a wait for its sources", math + "mov(8) g7F g5F { $3.src };", "reads g5"},
		{"a token", math + "mov(8) g7F g5F { $3.dst };", ""},
		{"taking it again", math + "math inv(8) g7F g5F { $3 };", ""},
		{"a source still to be read", math + "mov(8) g6F 0F;", "writes g6"},
		{"a source, awaited", math + "mov(8) g6F 0F { $3.src };", ""},
		{"other channels, past a break", pastABreak("mov(8) g5F g6F;", "mov(8) g7F g5F;"), ""},
		{"every channel, past a break", pastABreak("mov(8) g5F g6F { WE_all };", "mov(8) g7F g5F;"), "reads g5"},
		{"other channels' source", pastABreak("math inv(8) g9F g7F { $3 };", "mov(8) g8F g7F; mov(8) g7F 0F;"), ""},
		{"the wrong pipe", ".platform dg2\nmov(8) g5F g6F; mov(8) g4D 0D; mov(8) g7D g5D { I@1 };", "reads g5"},
		{"the right pipe", ".platform dg2\nmov(8) g5F g6F; mov(8) g4D 0D; mov(8) g7D g5D { F@1 };", ""},
		{"overtaking another pipe", ".platform dg2\nmov(8) g5F g6F; mov(8) g6D 0D;", "writes g6"},

		{"a use is not forgotten",
			between("math inv(8) g9F g7F { $3 };", "mov(8) g8F g7F;", "mov(8) g7F 0F;"), "writes g7"},
		{"nor is a write",
			between("math inv(8) g9F g7F { $3 };", "mov(8) g9F 0F;", "mov(8) g8F g9F { @1 };"), "reads g9"},
		{"both awaited", between("math inv(8) g9F g7F { $3 };", "mov(8) g9F 0F;", "mov(8) g8F g9F { @1 $3.dst };"), ""},
		{"another channel's element", pastABreak("mov(8) g5F g6F;", "mov(8) g7F g5<0>F;"), "reads g5"},
		{"its bytes, in another layout", pastABreak(math, "mov(8) g5UW 0UW;"), "writes g5"},
		{"a wait that other channels jump over", pastABreak(math+skipped, "mov(8) g6F 0F { WE_all };"), ""},
		{"or none", pastABreak(math, "mov(8) g6F 0F { WE_all };"), "writes g6"},
		{"a wait that its own channels jump over", between(math+skipped, "", "mov(8) g6F 0F;"), "writes g6"},
		{"past a halt", halting("", "sync nop(1) { @2 };", "mov(8) g7F g5F;"), ""},
		{"with no wait at all", halting("", "", "mov(8) g7F g5F;"), "reads g5"},
		{"beside a halt", halting("(+f0.0)", "", "mov(8) g7F g5F;"), "reads g5"},

		{"the address register", "mov(1) a0UW 160UW; mov(1) g7F g[a0]<0>F;", "reads a0"},
		{"an indirect operand", math + "mov(1) a0UW 160UW; mov(1) g7F g[a0]<0>F { @1 };", "reads g5"},
		{"that, awaited", math + "mov(1) a0UW 160UW; mov(1) g7F g[a0]<0>F { @1 $3.dst };", ""},
		{"the accumulator in one pipe", ".platform lnl\nmov(16) acc0F g5F; mac(16) g6F g7F g8F;", ""},
		{"across pipes", ".platform lnl\nmul(16) acc0D g5D g6UW; mac(16) g6F g7F g8F;", "reads acc0"},

		{"math in order", ".platform lnl\nmath inv(16) g5F g6F; mov(16) g7F g5F { M@1 };", ""},
		{"but in its own pipe", ".platform lnl\nmath inv(16) g5F g6F; mov(16) g7F g5F { F@1 };", "reads g5"},
		{"the long pipe", ".platform lnl\nmov(8) g5DF g6DF; mov(8) g7DF g5DF { L@1 };", ""},
		{"is deeper",
			".platform lnl\nmov(8) g5DF g6DF;" + strings.Repeat("mov(8) g4DF g6DF;", inFlight) + "mov(8) g7DF g5DF;",
			"reads g5"},
		{"half a register", ".platform lnl\nmov(8) g5F g6F; mov(8) g7D g5.8D;", ""},
		{"doubles out of order", ".platform mtl\nmov(4) g5DF g6DF { $1 }; mov(4) g7D g5D { A@1 };", "reads g5"},
		{"the last token", ".platform ptl\n" + sample("g2UD nullUD", 31) + "mov(16) g7F g8F { $15.dst };", "reads g8"},
		{"the scalar register", ".platform ptl\nmov(1) s0UQ 0x060402UQ;" + sample("r[s0.0]", 0), "reads s0"},
		{"a gathered register", ".platform ptl\nmov(16) g4F 0F; mov(1) s0UQ 0x060402UQ; sync nop(1) { S@1 };" +
			sample("r[s0.0]", 0), "reads g4"},
		{"one still to be read", ".platform ptl\nmov(1) s0UQ 0x060402UQ; sync nop(1) { S@1 };" + sample("r[s0.0]", 0) +
			"mov(16) g5F 0F; mov(16) g6F 0F;", "writes g6"},
	} {
		p := asmtest.Parse(t, c.text+epilogue)
		p.Annotated = true
		p.WorkgroupSize = [3]int{8, 1, 1}
		err := New(p).RunWorkgroup(&machine.Bindings{}, machine.Workgroup{})
		if (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.fault)
		}
	}
}
