package lab

import (
	"testing"

	"nirlab/internal/diag"
	"nirlab/internal/testenv"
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
	for _, file := range testenv.ShaderTests(t, "shader-db") {
		expectNoMiscompile(t, compiler.Verify(experiment.Source(file), VerifyOptions{Inputs: 4, MiscompilesOnly: true}))
	}
}

func TestRandomProgramsHaveNoMiscompile(t *testing.T) {
	t.Parallel()
	const programs, inputs = 200, 8
	for number := range uint64(programs) {
		v := RandomTrial(number).Verify(inputs)
		if expectNoMiscompile(t, v); v.Conclusive != inputs {
			t.Errorf("%s proves little: %+v", v.Name, v.Inconclusive)
		}
	}
}
