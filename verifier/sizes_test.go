package verifier

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/compiler"
	"nirlab/internal/ir"
	"nirlab/internal/randomglsl"
	"nirlab/lab/experiment"
	"nirlab/passes"
)

const sizedTypes = "#version 450 core\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"

// scaling multiplies numbers of some type by 7, in a buffer and between a vertex shader's input and output.
func scaling(typ string) map[string]string {
	return map[string]string{
		"a.comp": sizedTypes + fmt.Sprintf(`layout(local_size_x = 3) in;
			layout(std430) buffer B { uint8_t before; %s numbers[3]; };
			void main() { if (gl_WorkGroupID == uvec3(0)) numbers[gl_LocalInvocationIndex] *= %[1]s(7); }`, typ),
		"a.vert": sizedTypes + fmt.Sprintf("in %s a; out %[1]s numbers; void main() { numbers = a * %[1]s(7); }", typ),
	}
}

// underRule verifies a shader's IR for Skylake, which has halves and doubles. Only results can refute the rule.
func underRule(t *testing.T, name, text, rule string) experiment.Verification {
	t.Helper()
	program, _ := compiler.Compile(name, text)
	rules, _ := passes.ParseRules(rule)
	c := Compiler{
		Passes: passes.Config{Options: targetOf("skl").Options, Rules: rules},
		Check:  func(passes.Rewrite) experiment.RuleCheck { return experiment.RuleCheck{} },
	}
	result, err := Run(program, c, Options{Inputs: 8})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestHalvesAndDoublesAreHeldToTheirOwnPrecision(t *testing.T) {
	for _, test := range []struct {
		typ, rule string
		want      experiment.DifferenceKind
	}{
		{"float16_t", "(('~fmul', a, 7.0), ('fmul', a, 7.004))", experiment.Rounding},
		{"float16_t", "(('~fmul', a, 7.0), ('fmul', a, 7.25))", experiment.Miscompile},
		{"float16_t", "(('fmul', a, 7.0), ('fmul', a, 7.004))", experiment.Miscompile},
		{"double", "(('~fmul', a, 7.0), ('fmul', a, 7.000000000000002))", experiment.Rounding},
		{"double", "(('~fmul', a, 7.0), ('fmul', a, 7.000000001))", experiment.Miscompile},
		{"double", "(('fmul', a, 7.0), ('fmul', a, 7.000000000000002))", experiment.Miscompile},
	} {
		for name, text := range scaling(test.typ) {
			result := underRule(t, name, text, test.rule)
			if len(result.Differences) == 0 || result.Differences[0].Kind != test.want {
				t.Errorf("%s with %s: got %+v, want %s", name, test.rule, result.Differences, test.want)
			}
		}
	}
}

func TestADifferenceShowsTheWholeScalar(t *testing.T) {
	const rule = "(('fmul', a, 7.0), 1.5)"
	for typ, want := range map[string]string{"float16_t": "1.5 (0x3e00)", "double": "1.5 (0x3ff8000000000000)"} {
		result := underRule(t, "a.comp", scaling(typ)["a.comp"], rule)
		if !result.Miscompiled() || !strings.HasPrefix(result.Differences[0].After, want) {
			t.Errorf("%s: got %+v, want %s", typ, result.Differences, want)
		}
	}
}

// plantedLowering returns an observer that changes one op into another wherever a pass has made it.
func plantedLowering(pass string, right, wrong ir.Op) func(passes.Step) {
	before := map[*ir.Shader]ir.Value{} // new instructions have higher numbers than any before them
	return func(step passes.Step) {
		s := step.Shader
		newest := before[s]
		for v := range s.All() {
			if step.Pass == pass && v > before[s] && s.Op(v) == right {
				s.At(v).Op = wrong
			}
			newest = max(newest, v)
		}
		before[s] = newest
	}
}

func TestRandomProgramsCatchPlantedLowerings(t *testing.T) {
	const mostSeeds = 5000
	for _, test := range []struct {
		fault, text, pass string // only programs with the text are tried
		right, wrong      ir.Op
	}{
		{"16-bit operands lose their sign", " % i16vec", "lower_bit_size", ir.OpI2I32, ir.OpU2U32},
		{"the low halves of 64 bits are compared as signed", "min(u64vec", "lower_int64", ir.OpULt, ir.OpILt},
	} {
		caught := false
		for seed := uint64(0); seed < mostSeeds && !caught; seed++ {
			text := randomglsl.Program(seed)
			if !strings.Contains(text, test.text) || strings.Count(text, " shader]") > 1 {
				continue
			}
			program, _ := compiler.Compile("random.shader_test", text)
			c := Compiler{Passes: passes.Config{Options: tgl.Options}}
			c.Passes.Observe = plantedLowering(test.pass, test.right, test.wrong)
			result, err := Run(program, c, Options{Inputs: 8, MiscompilesOnly: true})
			if err != nil {
				t.Fatal(seed, err)
			}
			caught = result.Miscompiled() && result.Differences[0].Pass == test.pass
		}
		if !caught {
			t.Errorf("no program shows that %s in %s", test.fault, test.pass)
		}
	}
}

func TestNarrowNumbersInOtherStagesAreConclusive(t *testing.T) {
	const head = sizedTypes + `#extension GL_EXT_mesh_shader : require
		layout(local_size_x = 1) in;
		taskPayloadSharedEXT i8vec3 lessThanAWord;
		`
	for name, text := range map[string]string{
		"a.frag": sizedTypes + "in f16vec2 a; out vec2 slope; void main() { slope = dFdy(a); }",
		"a.shader_test": "[task shader]\n" + head +
			"void main() { lessThanAWord = i8vec3(gl_WorkGroupID); EmitMeshTasksEXT(1, 1, 1); }\n" +
			"[mesh shader]\n" + head + `layout(points, max_vertices = 1, max_primitives = 1) out;
			void main() { SetMeshOutputsEXT(1, 0); gl_MeshVerticesEXT[0].gl_Position = lessThanAWord.xyzz; }`,
	} {
		program, diagnostics := compiler.Compile(name, text)
		if program == nil {
			t.Fatal(diagnostics)
		}
		c := Compiler{Passes: passes.Config{Options: targetOf("dg2").Options, Validate: true}}
		result, err := Run(program, c, Options{Inputs: 8})
		if err != nil || result.Miscompiled() || result.Conclusive < 8 {
			t.Errorf("%s: %v, %+v", name, err, result)
		}
	}
}
