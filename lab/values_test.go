package lab

import (
	"os"
	"path/filepath"
	"testing"

	"nirlab/lab/experiment"
)

// Each script says at its top which value it is about.
func TestValuesInEveryForm(t *testing.T) {
	paths, err := filepath.Glob("testdata/values/*.shader_test")
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, platform := range []string{"ivb", "skl", "tgl", "dg2"} {
			compiler := validatingCompiler(t, platform, nil)
			for _, on := range forms {
				result := compiler.Test(experiment.Source{Name: path, Text: string(text)}, on)
				if result.Status != experiment.Passed {
					t.Errorf("%s on %s, %s: %v", result.Status, platform, on, result.Diagnostics)
				}
			}
		}
	}
}
