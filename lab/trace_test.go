package lab

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"nirlab/lab/experiment"
)

var tracedShader = experiment.Source{Name: "traced.frag", Text: `#version 330
in vec2 uv;
out vec4 color;
uniform vec2 scale = vec2(1.0);
uniform mat2 turn;
void main() {
    vec2 p = turn * uv * scale;
    color = vec4(p, sqrt(uv.x) * 0.125, 1.0);
}
`}

func trace(t *testing.T, platform, rules string) *Trace {
	compiler, err := NewCompiler(platform, experiment.Config{Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	return compiler.Trace(tracedShader)
}

func textAt(t *testing.T, trace *Trace, variant string, step int) string {
	listing, err := trace.Listing("FS", variant, step)
	if err != nil || len(listing.Lines) == 0 {
		t.Fatalf("step %d has %d lines: %v", step, len(listing.Lines), err)
	}
	var text strings.Builder
	for _, line := range listing.Lines {
		if !line.IsProgress() {
			text.WriteString(line.Text + "\n")
		}
	}
	return text.String()
}

func TestTraceListsAStepAlikeFromAnyDirection(t *testing.T) {
	forwards := trace(t, "tgl", "")
	ir, backEnd := forwards.Outcome.Steps("FS", "SIMD16")
	steps := slices.Concat(ir, backEnd)
	texts := make([]string, len(steps))
	for i, step := range steps {
		texts[i] = textAt(t, forwards, "SIMD16", i)
		if !step.Changed && texts[i] != texts[i-1] {
			t.Errorf("step %d, %s, changed the program and does not say so", i, step.Pass)
		}
	}
	backwards := trace(t, "tgl", "")
	backwards.sizes["FS"] = 1 << 30 // so large that each replay prints only the nearest steps
	for i, want := range slices.Backward(texts) {
		if got := textAt(t, backwards, "SIMD16", i); got != want {
			t.Errorf("step %d is\n%s\nwant\n%s", i, got, want)
		}
	}
	if !strings.Contains(texts[0], "load_deref") || !strings.Contains(texts[len(ir)], "(16)") {
		t.Errorf("the first steps are\n%s\n%s", texts[0], texts[len(ir)])
	}
	if _, err := forwards.Listing("FS", "SIMD16", len(steps)); err == nil {
		t.Error("a step past the last has a listing")
	}
}

func TestTraceHasTheFiguresOfMeasure(t *testing.T) {
	for _, platform := range []string{"tgl", "agx"} {
		traced := trace(t, platform, "")
		for i, want := range traced.compiler.Measure(tracedShader).Stages[0].Variants {
			if got := traced.Outcome.Stages[0].Variants[i]; !reflect.DeepEqual(got.Measures, want.Measures) {
				t.Errorf("%s %s: got %v, want %v", platform, got.Name, got.Measures, want.Measures)
			}
		}
	}
}

func TestAFiringNamesItsStep(t *testing.T) {
	traced := trace(t, "tgl", "(('fmul', a, 0.125), ('fsin', a)),\n(('fmul', a, 9.0), a),")
	fired, missed := traced.Outcome.Rules[0], traced.Outcome.Rules[1]
	if fired.Fired != 1 || fired.Firings[0].Line != 8 || missed.Line != 2 || missed.Miss == "" {
		t.Fatalf("got %+v and %+v", fired, missed)
	}
	step := fired.Firings[0].Step
	hasSine := func(step int) bool { return strings.Contains(textAt(t, traced, "", step), "fsin") }
	if hasSine(step-1) || !hasSine(step) {
		t.Errorf("the rewrite is not in step %d", step)
	}
}

func TestDraw(t *testing.T) {
	for _, platform := range []string{"tgl", "agx"} {
		traced := trace(t, platform, "")
		for _, test := range []struct {
			scale    string
			topRight [2]byte
			fault    bool
		}{
			{"", [2]byte{253, 253}, false},
			{"0.5", [2]byte{127, 127}, false},
			{"0, 2", [2]byte{0, 255}, false},
			{"1 2 3", [2]byte{253, 253}, true},
			{"much", [2]byte{253, 253}, true},
		} {
			drawing, err := traced.Draw(map[string]string{"scale": test.scale})
			if err != nil {
				t.Fatal(err)
			}
			if got := [2]byte(drawing.Pixels[4*(drawing.Size-1):]); got != test.topRight {
				t.Errorf("%s, %q: red and green are %v, want %v", platform, test.scale, got, test.topRight)
			}
			for _, u := range drawing.Uniforms {
				want := map[string]string{"scale": "vec2 as declared", "turn": "mat2x2 1 0 0 1"}[u.Name]
				if u.Type+" "+u.Default != want || (u.Fault != "") != (test.fault && u.Name == "scale") {
					t.Errorf("%s, %q: %+v", platform, test.scale, u)
				}
			}
		}
	}
}

func TestProfile(t *testing.T) {
	estimated := trace(t, "agx", "")
	peak := experiment.Measure{Name: "halfregs", Value: slices.Max(estimated.Profile("FS", "").Live)}
	if measures := estimated.Outcome.Stages[0].Variants[0].Measures; !slices.Contains(measures, peak) {
		t.Errorf("the profile peaks at %v, and the figures are %v", peak, measures)
	}
	compiled := trace(t, "tgl", "")
	narrow := compiled.Profile("FS", "SIMD8")
	wide := compiled.Profile("FS", "SIMD16")
	if slices.Max(narrow.Live) >= slices.Max(wide.Live) {
		t.Errorf("SIMD8 has %v live, and SIMD16 %v", narrow.Live, wide.Live)
	}
	if absent := compiled.Profile("CS", "SIMD8"); absent.Live != nil {
		t.Errorf("a stage that is not there has %v", absent)
	}
}
