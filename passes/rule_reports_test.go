package passes_test

import (
	"fmt"
	"slices"
	"testing"

	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes"
)

func TestRuleReports(t *testing.T) {
	const shader = `nirlab-ir 1
shader fragment
impl main {
    32x4 %1 = @load_frag_coord ()
    32   %2 = fsin %1.z
    32   %3 = fsin %2
    32   %4 = fcos %3
    @store_output (%4) (base=4, wrmask=x)
}
`
	rules, faults := passes.ParseRules("(('fsin', a), ('frsq', a))\n(('fcos', '#a'), a)\n(('fsqrt', a), a)")
	if faults != nil {
		t.Fatal(faults)
	}
	for setting, want := range map[string][]string{
		switches.On:  {"2 ", "0 `fcos` at line 7 reads `fsin` where the rule needs a constant", "0 no `fsqrt` reaches the early rules"},
		switches.Off: slices.Repeat([]string{"0 `algebraic` is off"}, 3),
	} {
		program, faults := ir.Parse(shader)
		if faults != nil {
			t.Fatal(faults)
		}
		var got []string
		err := passes.Optimize(program, passes.Config{Rules: rules, Settings: switches.Settings{"algebraic": setting}, OnRules: func(reports []passes.RuleReport) {
			for _, report := range reports[:len(want)] {
				got = append(got, fmt.Sprint(report.Fired, " ", report.Miss))
			}
		}})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("algebraic=%s: got %q, %v", setting, got, err)
		}
	}
}
