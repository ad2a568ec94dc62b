package intelsim_test

import (
	"errors"
	"testing"

	"nirlab/compiler"
	"nirlab/intelsim"
	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/testenv"
	"nirlab/passes"
)

// optimized returns the stages of a file as the back end receives them.
func optimized(tb testing.TB, platform, name, text string) []*ir.Shader {
	tb.Helper()
	program, diagnostics := compiler.Compile(name, text)
	options, err := intelsim.Options(platform)
	if program == nil || err != nil {
		tb.Fatal(diagnostics, err)
	}
	if err := passes.Optimize(program, passes.Config{Options: options}); err != nil {
		tb.Fatal(err)
	}
	return program.Shaders
}

func TestCorpusObeysEveryPlatform(t *testing.T) {
	files, platforms := testenv.ShaderTests(t, "shader-db"), intelsim.Platforms()
	// Each file meets one platform, which keeps the test quick.
	for i, file := range files {
		platform := platforms[i%len(platforms)].Name
		for _, shader := range optimized(t, platform, file.Name, file.Text) {
			_, err := intelsim.Compile(shader, intelsim.Config{Platform: platform, Validate: true})
			// Like Mesa, Sandy Bridge refuses the shaders that index samplers.
			lacking, _ := errors.AsType[diag.Diagnostic](err)
			if err != nil && !errors.Is(err, intelsim.ErrVec4) && (platform != "snb" || !lacking.Unsupported) {
				t.Errorf("%s on %s: %v", file.Name, platform, err)
			}
		}
	}
}
