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
		switches.On: {
			"2 ",
			"0 `fcos` at line 7 reads `fsin` where the rule needs a constant",
			"0 no `fsqrt` reaches the early rules",
		},
		switches.Off: slices.Repeat([]string{"0 `algebraic` is off"}, 3),
	} {
		program, faults := ir.Parse(shader)
		if faults != nil {
			t.Fatal(faults)
		}
		var got []string
		config := passes.Config{Rules: rules, Settings: switches.Settings{"algebraic": setting}}
		config.OnRules = func(reports []passes.RuleReport) {
			for _, report := range reports[:len(want)] {
				got = append(got, fmt.Sprint(report.Fired, " ", report.Miss))
			}
		}
		err := passes.Optimize(program, config)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("algebraic=%s: got %q, %v", setting, got, err)
		}
	}
}

func TestARewriteNamesItsInstructions(t *testing.T) {
	const shader = `nirlab-ir 1
shader fragment
impl main {
    32x4 %1 = @load_frag_coord ()
    32   %2 = fsin %1.z
    32   %3 = fcos %2
    32   %4 = fsqrt %3
    @store_output (%4) (base=4, wrmask=x)
}
`
	rules, _ := passes.ParseRules("(('fcos', ('fsin', a)), ('frsq', ('ffract', a))), " +
		"(('fsqrt', a), a), (('ine', a, 7), ('flt', a, 0.5))")
	program, _ := ir.Parse(shader)
	var got []string
	err := passes.Optimize(program, passes.Config{Rules: rules, OnRewrite: func(r passes.Rewrite) {
		var made []ir.Op
		for _, v := range r.Made {
			made = append(made, r.Shader.Op(v))
		}
		got = append(got, fmt.Sprint(r.Matched, made, r.Result))
	}})
	if want := []string{"[4] [] 3", "[3 2] [ffract frsq] 3"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if got := fmt.Sprint(rules.Constants()); got != "[7] [0.5]" {
		t.Errorf("the constants are %s", got)
	}
}
