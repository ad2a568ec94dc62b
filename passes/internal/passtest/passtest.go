// Package passtest runs the golden tests of passes.
package passtest

import (
	"testing"

	"nirlab/internal/golden"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/pass"
)

// Run runs passes, once each and in order, on each file testdata/FOLDER/*.ir.
func Run(t *testing.T, folder string, options ir.Options, passes ...*pass.Pass) {
	t.Helper()
	c := &pass.Context{Options: options}
	golden.RunPass(t, "testdata/"+folder+"/*.ir", func(s *ir.Shader, settings switches.Settings) bool {
		c.S = s
		c.Program = &ir.Program{Shaders: []*ir.Shader{s}}
		c.Settings = settings
		c.Exact = settings["exact"] == switches.On
		changed := false
		for _, p := range passes {
			c.Changed()
			changed = p.Run(c) || changed
		}
		if c.Err != nil {
			t.Error(c.Err)
		}
		return changed
	})
}
