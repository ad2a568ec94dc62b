package passes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nirlab/compiler"
	"nirlab/internal/ir"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
	"nirlab/passes"
)

// everything gives each lowering something to do.
const everything = `[vertex shader]
#version 430 compatibility
in vec4 position;
uniform mat4 transform;
out vec2 taps[2];
out float unread;
void main() {
    gl_Position = transform * position;
    taps = vec2[](position.xy, vec2(0.5));
    gl_FrontColor = position;
    unread = position.z;
}
[fragment shader]
#version 430 compatibility
#extension GL_KHR_blend_equation_advanced : require
layout(blend_support_hsl_hue) out;
in vec2 taps[2];
out vec4 colour;
uniform samplerCube sky[2];
uniform int n;
buffer Counts { int counts[]; };
const float weights[10] = float[](1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
float find(float values[20], float limit) {
    for (int i = 0; i < n; i++)
        if (values[i] > limit)
            return weights[i];
    return 0.0;
}
void main() {
    float values[20];
    for (int i = 0; i < n; i++)
        values[i] = taps[i & 1][i / n];
    if (find(values, gl_FragCoord.y) > 3.0)
        discard;
    counts[n] = counts.length() + gl_SampleID;
    colour = mix(gl_Color, textureGrad(sky[n], vec3(taps[0], 1), vec3(0.1), vec3(0.2)), dFdy(taps[1].x));
}
`

var demanding = ir.Options{LowerFDiv: true, LowerFLrp32: true, LowerIDiv: true, LowerInterpolation: true}

func compile(t *testing.T, text string) *ir.Program {
	t.Helper()
	program, faults := compiler.Compile("test.shader_test", text)
	if program == nil {
		t.Fatal(faults)
	}
	return program
}

// optimize checks that the result is in the form that a back end takes.
func optimize(t *testing.T, program *ir.Program, config passes.Config) {
	t.Helper()
	config.Options, config.Validate = demanding, true
	if err := passes.Optimize(program, config); err != nil {
		t.Fatal(err)
	}
	lowered := []ir.Op{
		ir.OpCall, ir.OpReturn, ir.OpFDiv, ir.OpFSub, ir.OpFLrp, ir.OpIDiv, ir.OpTxd, ir.OpLoadInterpolatedInput,
	}
	for _, s := range program.Shaders {
		for v := range s.All() {
			op := s.Op(v)
			computes := op == ir.OpPhi || (op.Class() == ir.ClassALU && op != ir.OpMov && !op.IsVec())
			if op.Class() == ir.ClassDeref || slices.Contains(lowered, op) || (computes && s.Comps(v) > 1) {
				t.Fatalf("%%%d = %s is left in the %s shader", v, op, s.Stage)
			}
		}
	}
}

func TestEverySwitchLeavesWhatABackEndTakes(t *testing.T) {
	optimize(t, compile(t, everything), passes.Config{LoweringsOnly: true, Observe: func(step passes.Step) {
		if !step.Lowering {
			t.Errorf("%s ran with only the lowerings on", step.Pass)
		}
	}})
	for _, sw := range passes.Switches() {
		for _, value := range sw.Values {
			if value == sw.Default {
				continue
			}
			t.Run(sw.Name+"="+value, func(t *testing.T) {
				settings := switches.Settings{sw.Name: value}
				optimize(t, compile(t, everything), passes.Config{Settings: settings, Observe: func(step passes.Step) {
					if step.Pass == sw.Name && value == switches.Off {
						t.Error("the pass ran")
					}
				}})
			})
		}
	}
}

func TestTheTableListsThePassesThatRun(t *testing.T) {
	var listed, ran []string
	for _, sw := range passes.Switches() {
		if sw.Name != "exact" && sw.Name != "restart" && !strings.Contains(sw.Name, ".") {
			listed = append(listed, sw.Name)
		}
	}
	config := passes.Config{Settings: switches.Settings{"sink": switches.On}}
	config.Observe = func(step passes.Step) { ran = append(ran, step.Pass) }
	optimize(t, compile(t, everything), config)
	// Those of the later release need not all have work here.
	later := pipeline.Builtin("mesa-26.1/gl")
	for word := range strings.FieldsSeq(later) {
		if name, _, _ := strings.Cut(word, "."); slices.Contains(listed, name) {
			ran = append(ran, name)
		}
	}
	slices.Sort(listed)
	slices.Sort(ran)
	ran = slices.Compact(ran)
	if !slices.Equal(listed, ran) {
		t.Errorf("listed: %v\nran:    %v", listed, ran)
	}
}

func TestTheIRAfterAnyStepCompilesAgain(t *testing.T) {
	var texts []string
	program := compile(t, everything)
	optimize(t, program, passes.Config{Observe: func(step passes.Step) {
		if step.Changed {
			texts = append(texts, program.String())
		}
	}})
	for _, text := range texts {
		optimize(t, compile(t, text), passes.Config{})
	}
}

func TestExponentialInliningEndsAtTheLimit(t *testing.T) {
	for _, body := range []string{"", "gl_FragColor += 1.0;"} {
		source := "[fragment shader]\nvoid f0() {" + body + "}\n"
		for i := range 40 {
			source += fmt.Sprintf("void f%d() { f%d(); f%d(); }\n", i+1, i, i)
		}
		err := passes.Optimize(compile(t, source+"void main() { f40(); }"), passes.Config{})
		const want = "inline_functions takes the fragment shader past the limit of 500000"
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v", err)
		}
	}
}

func TestRulesThatCannotMatterChangeNothing(t *testing.T) {
	plain := compile(t, everything)
	optimize(t, plain, passes.Config{})
	for text, want := range map[string]bool{
		"(('fsin', a), a)":              false,
		"(('fadd', ('fsin', a), b), b)": false,
		"-(('fabs', ('fsin', a)), a)":   false,
		"(('fdiv', a, b), a)":           true, // the result has none left
		"(('frcp', a), a)":              true, // the source has none
		"-(('fmul', a, 1.0), a)":        true,
		"(('fsin', a), a), (('f2i', ('fsin', a)), 0), (('fneg', a), a)": true,
	} {
		rules, _ := passes.ParseRules(text)
		changed := compile(t, everything)
		optimize(t, changed, passes.Config{Rules: rules})
		got, differs := rules.MayMatter(new(plain.OpsEver())), changed.String() != plain.String()
		if got != want || differs && !got {
			t.Errorf("%s: may matter: %t; changes the program: %t", text, got, differs)
		}
	}
}
