package lab

import (
	"fmt"
	"testing"

	"nirlab/internal/diag"
	"nirlab/internal/testenv"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
)

func expectNoMiscompile(t *testing.T, v experiment.Verification) {
	t.Helper()
	if v.Miscompiled() || diag.HasErrors(v.Diagnostics) {
		t.Errorf("%s: %v %+v", v.Name, v.Diagnostics, v.Differences)
	}
}

// Wherever a bit differs, this also compares the exact compile with the lowerings alone.
func TestShaderDBHasNoMiscompile(t *testing.T) {
	t.Parallel()
	compiler := validatingCompiler(t, "tgl", nil)
	for _, file := range testenv.Sample(testenv.ShaderTests(t, "shader-db"), 10) {
		source := experiment.Source{Name: file.Name, Text: file.Text}
		expectNoMiscompile(t, compiler.Verify(source, VerifyOptions{Inputs: 4, MiscompilesOnly: true}))
	}
}

func TestShaderDBHasNoMiscompileOnOtherGenerationsAndWithOtherSwitches(t *testing.T) {
	t.Parallel()
	vary := variations(t)
	const every = 3 // which still gives each switch a turn
	files := testenv.ShaderTests(t, "shader-db")
	for i := range len(files) / every {
		file := files[i*every]
		platform, set := vary(i)
		source := experiment.Source{Name: file.Name, Text: file.Text}
		v := validatingCompiler(t, platform, set).Verify(source, VerifyOptions{Inputs: 2, MiscompilesOnly: true})
		v.Name += fmt.Sprint(" on ", platform, " with ", set)
		if platform != "snb" || !hasUnsupported(v.Diagnostics) {
			expectNoMiscompile(t, v)
		}
	}
}

func TestCaseStudiesHaveNoMiscompileOnEitherSide(t *testing.T) {
	t.Parallel()
	for _, example := range examples.All() {
		e := example.Experiment
		for _, side := range []experiment.Config{e.Before, e.After} {
			v := validatingCompiler(t, e.Platform, side.Set).Verify(e.Sources[0], VerifyOptions{MiscompilesOnly: true})
			expectNoMiscompile(t, v)
			if v.Conclusive == 0 {
				t.Errorf("%s has no conclusive input: %+v", v.Name, v.Inconclusive)
			}
		}
	}
}

func TestRandomProgramsHaveNoMiscompile(t *testing.T) {
	t.Parallel()
	const programs, inputs = 60, 8
	for number := range uint64(programs / testenv.OneIn(4)) {
		v := RandomTrial(number).Verify(inputs)
		expectNoMiscompile(t, v)
		if v.Conclusive != inputs {
			t.Errorf("%s proves little: %+v", v.Name, v.Inconclusive)
		}
	}
}

func TestLRPFlushesItsProductsAsTheIRDoes(t *testing.T) {
	source := experiment.Source{Name: "a.frag", Text: `#version 330
		uniform vec3 u = vec3(1.1754944e-38, 1.1754944e-38, 0.5);
		out float color;
		void main() { color = mix(u.x, u.y, u.z); }`}
	compiler := validatingCompiler(t, "bdw", map[string]string{"exact": "on"})
	expectNoMiscompile(t, compiler.Verify(source, VerifyOptions{Inputs: 1}))
}
