package varyings

import (
	"testing"

	"nirlab/internal/golden"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/cleanup"
	"nirlab/passes/internal/pass"
)

func TestComponents(t *testing.T) { runGoldens(t, "testdata/link/*.ir", ir.Options{}) }

func TestWholeVectors(t *testing.T) {
	runGoldens(t, "testdata/whole/*.ir", ir.Options{VectorVertex: true})
}

func runGoldens(t *testing.T, pattern string, options ir.Options) {
	golden.Run(t, pattern, func(t *testing.T, input string, _ switches.Settings) string {
		program, faults := ir.Parse(input)
		if faults != nil {
			t.Fatal(faults)
		}
		before, c := program.String(), &pass.Context{Program: program, Options: options}
		for _, p := range []*pass.Pass{Propagate, RemoveUnused, Compact, Unify} {
			if !p.Run(c) {
				continue
			}
			for _, c.S = range program.Shaders {
				if err := c.S.Validate(); err != nil {
					t.Fatalf("after %s: %v", p.Switch.Name, err)
				}
				cleanup.CopyProp.Run(c)
				cleanup.DCE.Run(c)
			}
		}
		if after := program.String(); after != before {
			return after
		}
		return ""
	})
}
