package lab

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/lab/experiment"
)

// The rules fire on x * 3.0. The right one changes the code, and no bit of a result.
const (
	rightRule = "(('fmul', a, 3.0), ('ffma', a, 2.0, a))"
	wrongRule = "(('fmul', a, 3.0), ('fadd', a, a))"
)

// fragmentWith returns a shader whose body starts on line 3.
func fragmentWith(body string) experiment.Source {
	const head = "#version 450\n" +
		"uniform float x; uniform vec4 u; uniform ivec4 n; uniform uint key; uniform bool flags[12]; " +
		"uniform Block { mat4 m; int k[4]; }; " +
		"buffer B { int words[64]; }; in vec4 v; flat in int id; out vec4 color; void main() { color = vec4(0);\n"
	return experiment.Source{Name: "a.frag", Text: head + body + "\n}"}
}

// sealed is a condition that no input meets, and no pass knows to be false.
const sealed = "key * key == 2u"

// verdictUnder says what becomes of changed code behind a guard that no input meets, and behind one that some do.
var verdictUnder = map[string]experiment.Verdict{
	sealed:         experiment.VerdictUnchecked,
	"key == 5000u": experiment.VerdictIdentical,
}

func verifyChange(t *testing.T, source experiment.Source, change experiment.Config) experiment.Verification {
	t.Helper()
	compiler, err := NewCompiler("tgl", change)
	if err != nil || len(compiler.RuleDiagnostics()) > 0 {
		t.Fatal(err, compiler.RuleDiagnostics())
	}
	v := compiler.Verify(source, VerifyOptions{Inputs: 8})
	if len(v.Shaders) == 0 {
		t.Fatal(v.Diagnostics)
	}
	return v
}

func remarksOf(v *experiment.Verification) string { return fmt.Sprint(v.Remarks()) }

// expectExercised requires that a wrong rule shows as a miscompile, and that a right one is checked.
func expectExercised(t *testing.T, source experiment.Source) {
	t.Helper()
	wrong := verifyChange(t, source, experiment.Config{Rules: wrongRule})
	if !wrong.Miscompiled() || wrong.Differences[0].Rule != wrongRule {
		t.Errorf("with the wrong rule: %+v %s", wrong.Differences, remarksOf(&wrong))
	}
	right := verifyChange(t, source, experiment.Config{Rules: rightRule})
	if tally := right.Tally(); !tally.Passed() || len(tally.Notes()) > 0 || len(right.Remarks()) > 0 {
		t.Errorf("with the right rule: %s %s %s", tally.Summary(), tally.Notes(), remarksOf(&right))
	}
}

func TestInputsAreSteeredThroughGuards(t *testing.T) {
	t.Parallel()
	guards := []string{
		"id * 7 + 3 == 864195",
		"n.x == 1001 && n.y == -77 && u.z > 5000.0",
		"(key ^ 0x5a5a5a5au) >> 8 == 0x123456u",
		"(key & 0xff00u) == 0x3700u && (key & 0xffu) == 0x12u",
		"key % 1000u == 999u",
		"key * 2654435761u == 12345u",
		"v.x == 0.12345",
		"v.x * 2.0 + u.y > 900.0 && v.y < -900.0",
		"sqrt(u.x) > 100.0 && exp2(u.y) < 0.001",
		"int(u.x) == 4711",
		"float(n.w) / 4.0 > 5000.0",
		"m[2].y > 700.0 && k[3] == 31337",
		"words[40] == 99999",
		"flags[0] && flags[1] && flags[2] && flags[3] && flags[4] && " +
			"flags[5] && flags[6] && flags[7] && flags[8] && !flags[9]",
		"gl_FragCoord.x > 1900.0 && gl_FragCoord.y > 1000.0",
	}
	for _, guard := range guards {
		t.Run(guard, func(t *testing.T) {
			// The first becomes a select, and the second stays a branch.
			expectExercised(t, fragmentWith("if ("+guard+") color.x = x * 3.0;"))
			expectExercised(t, fragmentWith("if ("+guard+") words[0] = floatBitsToInt(x * 3.0);"))
		})
	}
}

func TestInputsAreSteeredThroughControlFlow(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		"if (n.x == 500) { words[1] = 1; if (n.y == 600) { words[2] = 1; " +
			"if (n.z != 700) words[3] = 1; else color.x = x * 3.0; } }",
		"switch (n.x) { case 1: color = u; break; case 4242: color.x = x * 3.0; break; default: color = v; }",
		"if (n.x != 4242) discard; color.x = x * 3.0;",
		"if (n.x != 4242) return; color.x = x * 3.0;",
		"for (int i = 5000; i < n.x; i += 1000) color.x += (x + float(i)) * 3.0;",
		"for (int i = 0; i < (n.x & 255); i++) if (i == 200) words[0] = floatBitsToInt(x * 3.0);",
		"color.x = x * 3.0 * step(1000.0, u.x);",
		"color.x = max(x * 3.0, 1000.0);",
	} {
		t.Run(body, func(t *testing.T) { expectExercised(t, fragmentWith(body)) })
	}
}

const subgroupHead = `#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
`

func computeWith(body string) experiment.Source {
	const head = subgroupHead + "layout(local_size_x = 20) in; buffer B { float b[20]; float c[20]; }; " +
		"shared float s[20]; layout(r32f) uniform image2D picture;\n" +
		"void main() { uint i = gl_LocalInvocationIndex; float x = b[i];\n"
	return experiment.Source{Name: "a.comp", Text: head + body + "\n}"}
}

func TestChangesAreFollowedThroughMemoryAndStages(t *testing.T) {
	t.Parallel()
	for name, source := range map[string]experiment.Source{
		"shared memory": computeWith("s[i] = x * 3.0; barrier(); c[i] = s[19u - i];"),
		"an image":      computeWith("imageStore(picture, ivec2(i, 0), vec4(x * 3.0));"),
		"a workgroup":   computeWith("if (gl_WorkGroupID.y == 777u) c[i] = x * 3.0;"),
		"a varying": {Name: "a.shader_test", Text: `[require]
GLSL >= 3.30
[vertex shader]
in vec4 p; out float t; out float gate;
void main() { gl_Position = p; t = p.x * 3.0; gate = p.y + float(gl_InstanceID); }
[fragment shader]
in float t; in float gate; out float color;
void main() { color = gate > 5000.0 ? t : 0.0; }`},
	} {
		t.Run(name, func(t *testing.T) { expectExercised(t, source) })
	}
}

func TestFloatSubgroupResultsAreCompared(t *testing.T) {
	t.Parallel()
	for _, call := range []string{
		"subgroupAdd(x * 3.0)", "subgroupMul(x * 3.0)", "subgroupMin(x * 3.0)", "subgroupMax(x * 3.0)",
		"subgroupInclusiveAdd(x * 3.0)", "subgroupExclusiveAdd(x * 3.0)", "subgroupClusteredAdd(x * 3.0, 4u)",
	} {
		t.Run(call, func(t *testing.T) { expectExercised(t, computeWith("if (i != 5u) c[i] = "+call+";")) })
	}
}

func TestWhatWasNotExercisedIsUnchecked(t *testing.T) {
	t.Parallel()
	inFragment := experiment.Source{
		Name: "a.frag",
		Text: subgroupHead + "in float x; out vec2 color; void main() { color = vec2(subgroupAdd(x * 3.0), x); }",
	}
	for _, test := range []struct {
		source experiment.Source
		cause  string
	}{
		{fragmentWith("if (" + sealed + ") words[0] = floatBitsToInt(x * 3.0);"), "never reached (line 3)"},
		{fragmentWith("color.x = " + sealed + " ? x * 3.0 : x;"), "without effect on any result (line 3)"},
		{fragmentWith("color.x = x * 3.0 * float(" + sealed + ");"), "without effect on any result"},
		{fragmentWith("color.x = x * 3.0; if (!(" + sealed + ") || color.x > v.x) discard;"), "without effect on any"},
		{
			fragmentWith("color.y = u.y * 3.0;\nif (" + sealed + ") words[0] = floatBitsToInt(x * 3.0);"),
			"never reached (line 4)",
		},
		{
			fragmentWith("if ((int(gl_FragCoord.x) & 1) == 0) color.x = dFdx(v.x * 3.0 + float(words[id & 1]));"),
			"takes a derivative in divergent control flow",
		},
		{inFragment, "depends on how invocations form subgroups"},
	} {
		v := verifyChange(t, test.source, experiment.Config{Rules: rightRule})
		isUnchecked := v.Shaders[0].Verdict == experiment.VerdictUnchecked && !v.Tally().HasVerdict()
		if !isUnchecked || !strings.Contains(remarksOf(&v), test.cause) {
			t.Errorf("%s\ngot %s %s, want it unchecked: %s",
				test.source.Text, v.Shaders[0].Verdict, remarksOf(&v), test.cause)
		}
		v = verifyChange(t, test.source, experiment.Config{Rules: wrongRule})
		if !v.Tally().FoundFault() || len(v.Rules) != 1 || !v.Rules[0].Check.Wrong {
			t.Errorf("%s\nthe wrong rule is not blamed: %+v", test.source.Text, v)
		}
	}
}

func TestARuleIsCheckedAtTheSizesAtWhichItFired(t *testing.T) {
	const rightAt32Bits = "(('ishr', a, 31), ('ineg', ('ushr', a, 31)))"
	v := verifyChange(t, fragmentWith("words[0] = n.x >> 31;"), experiment.Config{Rules: rightAt32Bits})
	if len(v.Rules) != 1 || !v.Tally().Passed() {
		t.Errorf("got %+v", v)
	}
}

func TestCodeThatARuleRemovesHasToBeExercised(t *testing.T) {
	const rule = "(('ixor', ('iand', a, 77), ('iand', a, -78)), a)"
	const use = ") words[0] = (n.x & 77) ^ (n.x & -78);"
	for guard, want := range verdictUnder {
		v := verifyChange(t, fragmentWith("if ("+guard+use), experiment.Config{Rules: rule})
		if v.Shaders[0].Verdict != want {
			t.Errorf("under %s: got %+v, want %s", guard, v.Shaders, want)
		}
	}
}

func TestAChangedComparisonHasToGoBothWays(t *testing.T) {
	change := experiment.Config{Rules: "(('ieq', a, 2), ('ult', ('ixor', a, 2), 1))"}
	v := verifyChange(t, fragmentWith("color.x = "+sealed+" ? x : u.x;"), change)
	if v.Shaders[0].Verdict != experiment.VerdictUnchecked || !strings.Contains(remarksOf(&v), "never true") {
		t.Errorf("got %+v", v.Shaders)
	}
}

func TestWhatASwitchChangesHasToBeExercised(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ name, code string }{
		{"idiv_const", "words[0] = n.x / 7;"},
		{"saturate_propagation", "words[0] = floatBitsToInt(clamp(x * v.x, 0.0, 1.0)) + 1;"},
		{"cmod_propagation", "if (id + n.y < 0) words[0] = 1;"},
	} {
		change := experiment.Config{Set: map[string]string{test.name: "off"}}
		for guard, want := range verdictUnder {
			v := verifyChange(t, fragmentWith("if ("+guard+") { words[1] = 1; "+test.code+" }"), change)
			if v.Shaders[0].Verdict != want {
				t.Errorf("%s under %s: got %+v, want %s", test.name, guard, v.Shaders, want)
			}
		}
		v := verifyChange(t, fragmentWith("color = u;"), change)
		if v.Shaders[0].Verdict != experiment.VerdictUnchanged {
			t.Errorf("%s where it has nothing to do: got %+v", test.name, v.Shaders)
		}
	}
}

func TestWithoutAChangeAllTheCodeHasToBeExercised(t *testing.T) {
	v := verifyChange(t, fragmentWith("if ("+sealed+") words[0] = n.x;"), experiment.Config{})
	passesInPart := v.Shaders[0].Verdict == experiment.VerdictInPart && v.Tally().Passed()
	if !passesInPart || !strings.Contains(remarksOf(&v), "never reached") {
		t.Errorf("got %+v", v.Shaders)
	}
}

func TestTheChangeIsFromTheBase(t *testing.T) {
	before := validatingCompiler(t, "tgl", map[string]string{"idiv_const": "off"})
	source := fragmentWith("if (" + sealed + ") words[0] = n.x / 7;")
	v := validatingCompiler(t, "tgl", nil).Verify(source, VerifyOptions{Inputs: 2, Base: before})
	if v.Shaders[0].Verdict != experiment.VerdictUnchecked {
		t.Errorf("got %+v", v.Shaders)
	}
}
