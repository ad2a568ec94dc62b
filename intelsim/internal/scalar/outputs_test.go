package scalar_test

import (
	"math"
	"testing"

	"nirlab/internal/backend"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

func TestStencilExport(t *testing.T) {
	const text = `#version 450
		#extension GL_ARB_shader_stencil_export : require
		out vec4 first, second;
		void main() {
			gl_FragStencilRefARB = 0x1fe + int(gl_FragCoord.x);
			gl_FragDepth = 0.25;
			first = second = vec4(1);
		}`
	for _, platform := range []string{"skl", "dg2"} {
		variants := compileOn(t, platform, "a.frag", text, backend.Config{})
		if got := summary(variants); got != "8" {
			t.Errorf("%s has the widths %s", platform, got)
		}
		shader := optimized(t, platform, "a.frag", text)[0]
		bindings := machine.NewLayout(shader).Bind(machine.NewResources(0, machine.Tame, 1))
		for _, executor := range []machine.Executor{interp.New(shader), variants[0].Executor()} {
			quads := []machine.Quad{{Covered: 0xf}, {X: 2, Covered: 0xf}}
			if err := executor.ShadeQuads(bindings, &machine.Primitive{}, quads); err != nil {
				t.Fatal(err)
			}
			for x, want := range []uint32{0xfe, 0xff, 0, 1} {
				out := quads[x/2].Out[x%2]
				if out[ir.ResultStencil][0] != want || out[ir.ResultDepth][0] != math.Float32bits(0.25) {
					t.Errorf("%s, %T: pixel %d has %x", platform, executor, x, out)
				}
			}
		}
	}
	if _, err := on("bdw").Variants(optimized(t, "bdw", "a.frag", text)[0], backend.Config{}); err == nil {
		t.Error("Broadwell exports stencil values")
	}
}
