package varyings

import (
	"testing"

	"nirlab/internal/golden"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/cleanup"
	"nirlab/passes/internal/pass"
)

func TestGoldens(t *testing.T) {
	golden.Run(t, "testdata/link/*.ir", func(t *testing.T, input string, _ switches.Settings) string {
		program, faults := ir.Parse(input)
		if faults != nil {
			t.Fatal(faults)
		}
		before, c := program.String(), &pass.Context{Program: program}
		for _, p := range []*pass.Pass{Propagate, RemoveUnused, Compact} {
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
