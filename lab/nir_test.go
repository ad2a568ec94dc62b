package lab

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nirlab/lab/examples"
	"nirlab/lab/experiment"
)

func dumpNamed(t *testing.T, name string) experiment.Source {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../compiler/internal/nir/testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return experiment.Source{Name: "dump", Text: string(data)}
}

func TestADumpGoesStraightToTheBackEnd(t *testing.T) {
	// These are Mesa's own counts, which the dumps end with.
	for name, want := range map[string][]string{
		"walk.22.3.nir":   {"VS SIMD8 shader: 40 inst", "FS SIMD8 shader: 47 inst"},
		"tally.22.3.nir":  {"CS SIMD16 shader: 49 inst"},
		"stages.22.3.nir": {"VS SIMD8 shader: 14 inst", "TES SIMD8 shader: 23 inst", "GS SIMD8 shader: 111 inst"},
		"walk.26.1.nir":   nil, "tally.26.1.nir": nil, "stages.26.1.nir": nil,
	} {
		source := dumpNamed(t, name)
		_, release, _ := strings.Cut(strings.TrimSuffix(name, ".nir"), ".")
		compiler := compilerFor(t, "tgl", experiment.Config{Set: map[string]string{"mesa": release}})
		log := strings.Join(compiler.Measure(source).Log, "\n")
		for _, line := range want {
			if !strings.Contains(log, line) || !strings.Contains(source.Text, line) {
				t.Errorf("%s lacks %q:\n%s", name, line, log)
			}
		}
		for restart, runsPasses := range map[string]bool{"off": false, "on": true} {
			config := experiment.Config{Set: map[string]string{"restart": restart}}
			outcome := compilerFor(t, "tgl", config).Trace(source).Outcome
			for _, stage := range outcome.Stages {
				if len(stage.Steps) > 1 != runsPasses || stage.Variants == nil {
					t.Errorf("%s %s has %d steps with restart=%s", name, stage.Name, len(stage.Steps), restart)
				}
			}
			if outcome.Diagnostics != nil {
				t.Errorf("%s: %v", name, outcome.Diagnostics)
			}
		}
	}
}

func TestDumpsRunWithoutAMiscompile(t *testing.T) {
	for _, name := range []string{"walk", "walk-early", "tally", "stages"} {
		for _, release := range []string{"22.3", "26.1"} {
			source := dumpNamed(t, name+"."+release+".nir")
			v := compilerFor(t, "tgl", experiment.Config{}).Verify(source, VerifyOptions{Inputs: 4})
			expectNoMiscompile(t, v)
			if v.Conclusive == 0 {
				t.Errorf("%s of %s proves nothing: %+v", name, release, v.Inconclusive)
			}
		}
	}
}

func TestPrintedNIRReadsBackWithTheSameFigures(t *testing.T) {
	compiler := compilerFor(t, "tgl", experiment.Config{})
	for _, source := range append(examples.Corpus(), dumpNamed(t, "stages.shader_test"), dumpNamed(t, "tally.comp")) {
		trace := compiler.Trace(source)
		last := map[string]int{}
		for _, stage := range trace.Outcome.Stages {
			last[stage.Name] = len(stage.Steps) - 1
		}
		printed := experiment.Source{Name: source.Name}
		for _, stage := range trace.NIR(last) {
			for _, line := range stage.Listing.Lines {
				printed.Text += line.Text + "\n"
			}
		}
		if got, want := compiler.Measure(printed), compiler.Measure(source); !slices.Equal(got.Log, want.Log) {
			t.Errorf("%s: %v\n%q, not\n%q", source.Name, got.Diagnostics, got.Log, want.Log)
		}
	}
}
