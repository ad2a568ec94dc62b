package varyings

import (
	"testing"

	"nirlab/internal/golden"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/cleanup"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/passtest"
)

var byVariables = []*pass.Pass{Propagate, RemoveUnused, Compact, Unify}

func TestComponents(t *testing.T) { runGoldens(t, "testdata/link/*.ir", ir.Options{}, byVariables...) }

func TestPack(t *testing.T) { runGoldens(t, "testdata/pack/*.ir", ir.Options{}, Pack) }

func TestOptimize(t *testing.T) {
	runGoldens(t, "testdata/optimize/*.ir", ir.Options{}, Optimize(ir.Geometry), Optimize(ir.Fragment))
}

func TestInputsToTop(t *testing.T) { passtest.Run(t, "to_top", ir.Options{}, InputsToTop) }

func TestWholeVectors(t *testing.T) {
	runGoldens(t, "testdata/whole/*.ir", ir.Options{VectorVertex: true}, byVariables...)
}

func runGoldens(t *testing.T, pattern string, options ir.Options, passes ...*pass.Pass) {
	golden.Run(t, pattern, func(t *testing.T, input string, settings switches.Settings) string {
		program, faults := ir.Parse(input)
		if faults != nil {
			t.Fatal(faults)
		}
		before, c := program.String(), &pass.Context{Program: program, Options: options}
		c.Settings = settings
		c.Exact = settings["exact"] == switches.On
		for _, p := range passes {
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
