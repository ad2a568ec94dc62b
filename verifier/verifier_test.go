package verifier

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nirlab/compiler"
	"nirlab/intelsim"
	"nirlab/internal/backend"
	"nirlab/internal/fault"
	"nirlab/lab/experiment"
	"nirlab/passes"
)

// fragment returns a shader whose body starts on line 3.
func fragment(body string) string {
	return "#version 450\nuniform vec4 u; uniform ivec4 n; in vec4 v; out vec4 color; void main() {\n" + body + "\n}"
}

func targetOf(platform string) backend.Target {
	all := intelsim.Targets()
	return all[slices.IndexFunc(all, func(t backend.Target) bool { return t.Platform == platform })]
}

var tgl = targetOf("tgl")

func verify(t *testing.T, name, text, rules string, planted fault.Planted) experiment.Verification {
	t.Helper()
	program, diagnostics := compiler.Compile(name, text)
	parsed, ruleDiagnostics := passes.ParseRules(rules)
	options := tgl.Options
	if program == nil || len(ruleDiagnostics) > 0 {
		t.Fatal(diagnostics, ruleDiagnostics)
	}
	c := Compiler{
		Passes:  passes.Config{Options: options, Rules: parsed},
		BackEnd: &BackEnd{tgl.Backend, backend.Config{Planted: planted}},
	}
	c.Check = func(r passes.Rewrite) experiment.RuleCheck {
		return experiment.RuleCheck{Rule: r.Rule.Text, Wrong: parsed.CheckAt(0, r.Sizes).Failed}
	}
	if rules != "" {
		c.Base = &Compiler{Passes: passes.Config{Options: options}, BackEnd: &BackEnd{Backend: tgl.Backend}}
	}
	result, err := Run(program, c, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRulesAreJudgedAndBlamed(t *testing.T) {
	for _, test := range []struct {
		name, rule, body string
		want             experiment.DifferenceKind
	}{
		{"wrong for integers", "(('ishr', ('ishl', a, '#b'), b), ('iand', a, ('ushr', -1, b)))",
			"color = vec4((n << 29) >> 29);", experiment.Miscompile},
		{"grossly wrong, and marked inexact", "(('~fmul', a, 3.0), ('fadd', a, a))",
			"color = v * 3.0;", experiment.Miscompile},
		{"wrong by a thousandth, and marked inexact", "(('~fmul', a, 3.0), ('fmul', a, 3.003))",
			"color = sqrt(abs(v * 3.0)) + u;", experiment.Miscompile},
		{"wrong where a tie leaves the slack unbounded, and marked inexact", "(('~fmax', a, b), ('fmin', a, b))",
			"color = max(v, u) + floor(vec4(n) * 0.5 * 2.0);", experiment.Miscompile},
		{"wrong only near the window's origin", "(('fsat', a), 0.0)",
			"color = vec4(clamp(5.0 - length(gl_FragCoord.xy), 0.0, 1.0)) * u;", experiment.Miscompile},
		{"wrong for NaN alone, and not marked", "(('fmin', a, ('fabs', a)), ('fmin', a, 3e38))",
			"color = min(u, abs(u));", experiment.Miscompile},
		{"wrong by rounding, and not marked", "(('fmul', a, 7.0), ('fmul', a, 7.000001))",
			"color = v * 7.0;", experiment.Miscompile},
		{"wrong by rounding, and marked", "(('~fmul', a, 7.0), ('fmul', a, 7.000001))",
			"color = v * 7.0;", experiment.Rounding},
		{"wrong for NaN alone, and marked", "(('~fmin', a, ('fabs', a)), ('fmin', a, 3e38))",
			"color = min(v, abs(v));", experiment.Special},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := verify(t, "a.frag", fragment(test.body), test.rule, fault.Planted{})
			if len(result.Differences) == 0 {
				t.Fatalf("nothing found: %+v", result)
			}
			d := result.Differences[0]
			parsed, _ := passes.ParseRules(test.rule)
			if d.Kind != test.want || d.Pass != "algebraic" || d.Rule != parsed.List()[0].Text || d.Line != 3 {
				t.Errorf("got %+v, want %s by the rule at line 3", d, test.want)
			}
			if !strings.HasPrefix(d.Output, "color.") || d.Before == d.After || len(d.Inputs) == 0 {
				t.Errorf("the report lacks its values: %+v", d)
			}
		})
	}
}

func TestSubgroupResultsOfComputeShadersAreCompared(t *testing.T) {
	const compute = `#version 450
		#extension GL_KHR_shader_subgroup_arithmetic : require
		#extension GL_KHR_shader_subgroup_shuffle : require
		layout(local_size_x = 20, local_size_y = 2) in;
		buffer B { uint b[40]; };
		void main() {
			uint i = gl_LocalInvocationIndex;
			if (gl_WorkGroupID == uvec3(0) && i != 5u)
				b[i] = subgroupInclusiveAdd(b[i] * 3u) + subgroupShuffleXor(i, 1u) + gl_SubgroupID;
		}`
	if result := verify(t, "a.comp", compute, "", fault.Planted{}); result.Miscompiled() || result.Conclusive == 0 {
		t.Errorf("with no fault: %+v", result)
	}
	result := verify(t, "a.comp", compute, "(('imul', a, 3), ('iadd', a, a))", fault.Planted{})
	if !result.Miscompiled() {
		t.Errorf("with a wrong rule: %+v", result)
	}
}

func TestPlantedAllocationFaultsAreBlamed(t *testing.T) {
	// All the values are live until the last is known, so some are spilled.
	var body strings.Builder
	const values = 48
	body.WriteString("vec4 a0 = v;\n")
	for i := 1; i < values; i++ {
		fmt.Fprintf(&body, "vec4 a%d = fract(a%d.yzwx * 3.0 + u);\n", i, i-1)
	}
	fmt.Fprintf(&body, "color = a%d;\n", values-1)
	for i := values - 2; i >= 0; i-- {
		fmt.Fprintf(&body, "color = fract(color + a%d);\n", i)
	}
	result := verify(t, "a.frag", fragment(body.String()), "", fault.Planted{})
	if result.Miscompiled() || result.Conclusive == 0 {
		t.Fatalf("with no fault: %+v", result)
	}
	for _, planted := range []fault.Planted{{RegisterClash: true}, {DroppedFill: true}} {
		result := verify(t, "a.frag", fragment(body.String()), "", planted)
		if !result.Miscompiled() || result.Differences[0].Pass != "assign_regs" || result.Differences[0].Width != 8 {
			t.Errorf("%+v: got %+v, want a miscompile in assign_regs", planted, result.Differences)
		}
	}
}

func TestInputsThatProveNothingAreCounted(t *testing.T) {
	const compute = "#version 450\nlayout(local_size_x = 4) in; buffer B { uint b[]; }; void main() {\n%s\n}"
	for _, test := range []struct {
		name, text, reason string
		someConclusive     bool
	}{
		{"a.frag", fragment("vec4 x; color = x + v;"), "reads something uninitialized at line 3", false},
		{"a.frag", fragment("vec4 x; if (u.x > 0.0) x = v; color = x;"),
			"reads something uninitialized at line 3", true},
		{"a.frag", fragment("vec4 a[] = {u, v, u, v}; color = a[n.x];"), "indexes out of range at line 3", true},
		{"a.frag", fragment("color = v; while (n.x == n.x) color += u;"), "does not leave the loop at line 3", false},
		{"a.comp", fmt.Sprintf(compute, "b[0] = gl_LocalInvocationIndex;"), "races at line 3", false},
	} {
		result := verify(t, test.name, test.text, "", fault.Planted{})
		hasReason := func(i experiment.Inconclusive) bool { return i.Reason == test.reason && i.Count > 0 }
		counted := slices.ContainsFunc(result.Inconclusive, hasReason)
		if !counted || result.Conclusive > 0 != test.someConclusive || result.Miscompiled() {
			t.Errorf("%s\ngot %+v, want some inputs on which it %s", test.text, result, test.reason)
		}
	}
}
