package divergence

import (
	"testing"

	"nirlab/internal/ir"
)

// In each case %2 differs between the channels, and %3 does not.
const preamble = `nirlab-ir 2
shader fragment
impl main {
    32 %1 = load_const (0)
    32 %2 = @load_subgroup_invocation ()
    32 %3 = @load_ubo (%1, %1)
    1  %4 = ilt %1, %2
    1  %5 = ilt %1, %3
`

// analyse returns the analysis of a body, and its last value.
func analyse(t *testing.T, body string, facts Facts) (*Analysis, ir.Value) {
	t.Helper()
	program, faults := ir.Parse(preamble + body + "\n}\n")
	if faults != nil {
		t.Fatal(body, faults)
	}
	s := program.Shaders[0]
	var cfg ir.CFG
	cfg.Compute(s)
	last := ir.None
	for v := range s.All() {
		if s.Op(v).Is(ir.HasResult) {
			last = v
		}
	}
	return Find(s, &cfg, facts), last
}

// counting returns a loop with a counter, %6, and an invariant, %7, which is left on a condition.
func counting(condition string) string {
	return `loop {
		32 %6 = phi entry: %1, back: %8
		32 %7 = ineg %3
		if ` + condition + ` {
			break
		}
		32 %8 = iadd %6, %3
	}
	`
}

func TestWhatDiverges(t *testing.T) {
	for _, test := range []struct {
		name, body      string
		rough, thorough bool
	}{
		{"a sum of uniforms", "32 %9 = iadd %3, %3", false, false},
		{"a sum with the channel", "32 %9 = iadd %3, %2", true, true},
		{"a load at the channel's offset", "32 %9 = @load_ubo (%1, %2)", true, true},
		{"a load from the channel's buffer", "32 %9 = @load_ubo (%2, %1)", true, false},
		{"a vote", "1 %9 = @vote_any (%4)", true, false},
		{"a phi after a uniform if", "if %5 {\n}\n32 %9 = phi then: %1, else: %3", false, false},
		{"a phi after a divergent if", "if %4 {\n}\n32 %9 = phi then: %1, else: %3", true, true},
		{"a counter after a uniform loop", counting("%5") + "32 %9 = ineg %6", false, false},
		{"a counter after a divergent loop", counting("%4") + "32 %9 = ineg %6", true, true},
		{"an invariant after a divergent loop", counting("%4") + "32 %9 = ineg %7", true, false},
		{"a counter within a divergent loop", counting("%4"), false, false},
	} {
		for thorough, want := range map[bool]bool{false: test.rough, true: test.thorough} {
			analysis, v := analyse(t, test.body, Facts{Thorough: thorough})
			if got := analysis.Diverges(v); got != want {
				t.Errorf("%s, thorough=%v: diverges=%v, want %v", test.name, thorough, got, want)
			}
		}
	}
}

func TestAFlatInputIsUniformWithinOnePrimitive(t *testing.T) {
	for _, onePrimitive := range []bool{false, true} {
		analysis, v := analyse(t, "32 %9 = @load_input () (base=32)", Facts{OnePrimitive: onePrimitive})
		if analysis.Diverges(v) == onePrimitive {
			t.Errorf("one primitive=%v: diverges=%v", onePrimitive, analysis.Diverges(v))
		}
	}
}

func TestACounterIsUniformAfterALoopThatChannelsLeaveTogether(t *testing.T) {
	for condition, want := range map[string]bool{"%4": false, "%5": true} {
		analysis, reader := analyse(t, counting(condition)+"32 %9 = ineg %6", Facts{Thorough: true})
		counter := analysis.shader.Arg(reader, 0)
		if got := analysis.IsUniformAt(counter, reader); got != want {
			t.Errorf("break on %s: uniform=%v, want %v", condition, got, want)
		}
	}
}

func TestOnlyADivergentIfPartsTheChannels(t *testing.T) {
	for condition, want := range map[string]bool{"%4": false, "%5": true} {
		analysis, v := analyse(t, "if "+condition+" {\n32 %9 = ineg %3\n}", Facts{Thorough: true})
		if got := analysis.IsReachedTogether(v); got != want {
			t.Errorf("if %s: together=%v, want %v", condition, got, want)
		}
	}
}
