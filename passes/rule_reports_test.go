package passes_test

import (
	"fmt"
	"slices"
	"strings"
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
			"0 there is no `fsqrt` at any point of the pipeline",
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

const productAndSum = `nirlab-ir 1
shader fragment
impl main {
    32x4 %1 = @load_frag_coord ()
    32   %2 = fmul %1.z, %1.w
    32   %3 = fadd %2, %1.z
    32   %4 = fsub %3, %1.w
    32   %5 = fsin %4
    32   %6 = fcos %5
    @store_output (%6) (base=4, wrmask=x)
}
`

// lastReport returns that on the last of some rules.
func lastReport(t *testing.T, text string, settings switches.Settings) (report passes.RuleReport) {
	t.Helper()
	rules, faults := passes.ParseRules(text)
	program, _ := ir.Parse(productAndSum)
	config := passes.Config{Rules: rules, Settings: settings}
	config.OnRules = func(reports []passes.RuleReport) { report = reports[len(rules.List())-1] }
	if err := passes.Optimize(program, config); err != nil || faults != nil {
		t.Fatal(err, faults)
	}
	return report
}

func TestAMissNamesTheListThatWouldSeeTheShape(t *testing.T) {
	for _, c := range []struct{ rule, in, want, list string }{
		{"(('ffma', a, b, c), a)", "optimizations",
			"no `ffma` reaches the early rules, but `ffma` at line 6 matches from `peephole_ffma` on",
			"late_optimizations"},
		{"(('fsin', ('fsub', a, b)), a)", "late_optimizations",
			"`fsin` at line 8 matches from the start until `algebraic`; a rule in `optimizations` would see it. " +
				"Where the late rules run, `fsin` at line 8 reads `fadd` where the rule needs `fsub`", "optimizations"},
		{"(('fadd', ('fmul', a, b), c), a)", "late_optimizations",
			"matches from the start until `peephole_ffma`", "before_ffma_optimizations"},
	} {
		miss := lastReport(t, c.in+".append("+c.rule+")", nil).Miss
		if !strings.Contains(miss, c.want) || !strings.Contains(miss, "`"+c.list+"`") {
			t.Errorf("%s: %s", c.rule, miss)
		}
		if moved := lastReport(t, c.list+".append("+c.rule+")", nil); moved.Fired == 0 {
			t.Errorf("%s does not fire in %s: %s", c.rule, c.list, moved.Miss)
		}
	}
}

func TestOtherReasonsForAMiss(t *testing.T) {
	const madeAndTaken = "(('fsin', a), ('fexp2', a)),\n(('fexp2', a), a),\n"
	for _, c := range []struct{ rules, off, want string }{
		{"(('ffma', a, b, 1.0), a)", "", "but it comes nearest from `peephole_ffma` on, where `ffma` at line 6 reads"},
		{"(('fsin', a), a, 'options->lower_fpow')", "", "idle on this target, since `options->lower_fpow` is"},
		{"(('ffma', a, b, c), a, 'info->stage == MESA_SHADER_VERTEX')", "", "would see it, but `info->stage =="},
		{"(('fcos', ('fsin', a)), a),\n(('fsin', a), ('fabs', a)),", "",
			"at line 8 matches, but another rule takes it first (your rule at line 1): `(('fcos', ('fsin', a)), a)`"},
		{madeAndTaken + "(('fexp2', a), 0.0),", "", "another rule takes it first (your rule at line 2)"},
		{madeAndTaken + "late_optimizations.append((('fexp2', a), 0.0))", "",
			"matches for a time in `algebraic`; a rule in `optimizations` would see it"},
		{"late_optimizations.append((('fsin', a), a))", "algebraic_late", "`algebraic_late` is off, but `fsin`"},
	} {
		miss := lastReport(t, c.rules, switches.Settings{c.off: switches.Off}).Miss
		if !strings.Contains(miss, c.want) {
			t.Errorf("%s: %s", c.rules, miss)
		}
	}
}
