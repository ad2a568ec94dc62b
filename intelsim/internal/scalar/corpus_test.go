package scalar_test

import (
	"errors"
	"testing"

	"nirlab/compiler"
	platforms "nirlab/intelsim/internal/platform"
	"nirlab/intelsim/internal/scalar"
	"nirlab/internal/backend"
	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/testenv"
	"nirlab/passes"
)

// optimized returns the stages of a file as the back end receives them.
func optimized(tb testing.TB, platform, name, text string) []*ir.Shader {
	tb.Helper()
	program, diagnostics := compiler.Compile(name, text)
	if program == nil {
		tb.Fatal(diagnostics)
	}
	if err := passes.Optimize(program, passes.Config{Options: on(platform).Target.Options()}); err != nil {
		tb.Fatal(err)
	}
	return program.Shaders
}

func TestCorpusObeysEveryPlatform(t *testing.T) {
	files := testenv.ShaderTests(t, "shader-db")
	// Each file meets one platform, which keeps the test quick.
	for i, file := range files {
		platform := platforms.Targets[i%len(platforms.Targets)].Hardware.Name
		for _, shader := range optimized(t, platform, file.Name, file.Text) {
			_, err := on(platform).Variants(shader, backend.Config{Validate: true})
			// Like Mesa, Sandy Bridge refuses the shaders that index samplers.
			lacking, _ := errors.AsType[diag.Diagnostic](err)
			if err != nil && !errors.Is(err, scalar.ErrVec4) && (platform != "snb" || !lacking.Unsupported) {
				t.Errorf("%s on %s: %v", file.Name, platform, err)
			}
		}
	}
}

func on(platform string) scalar.Backend { return scalar.Backend{Target: platforms.Lookup(platform)} }
