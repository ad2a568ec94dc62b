package execute

import (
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

func TestAnnotationsMustCoverEveryDependency(t *testing.T) {
	const math = "math inv(8) g5F g6F { $3 };"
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
