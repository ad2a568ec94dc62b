package scalar_test

import (
	"fmt"
	"math"
	"testing"

	"nirlab/intelsim/internal/eu"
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

func TestShadingRates(t *testing.T) {
	const text = `#version 450
		#extension GL_EXT_fragment_shading_rate : require
		void main() {
			gl_Position = vec4(0);
			gl_PrimitiveShadingRateEXT = %s;
		}`
	const twoByFour = "gl_ShadingRateFlag2HorizontalPixelsEXT | gl_ShadingRateFlag4VerticalPixelsEXT"
	for rate, want := range map[string][2]uint32{twoByFour: {6, 6}, "gl_VertexID + 24": {8, 9}} {
		shader := optimized(t, "dg2", "a.vert", fmt.Sprintf(text, rate))[0]
		variants, err := on("dg2").Variants(shader, backend.Config{Validate: true})
		if err != nil {
			t.Fatal(err)
		}
		bindings := machine.NewLayout(shader).Bind(machine.NewResources(0, machine.Tame, 1))
		for _, executor := range []machine.Executor{interp.New(shader), variants[0].Executor()} {
			vertices := []machine.Vertex{{ID: 0}, {ID: 1}}
			if err := executor.ShadeVertices(bindings, vertices); err != nil {
				t.Fatal(err)
			}
			got := [2]uint32{vertices[0].Out[ir.SlotShadingRate][0], vertices[1].Out[ir.SlotShadingRate][0]}
			if got != want {
				t.Errorf("%T gives %v for %s, want %v", executor, got, rate, want)
			}
		}
		if _, err := on("tgl").Variants(shader, backend.Config{}); err == nil {
			t.Error("Tiger Lake has a shading rate for each primitive")
		}
	}
	if got := eu.RateInHeader(6); got != 0x4400_4000 {
		t.Errorf("2 by 4 is %#x in a header", got)
	}
}
