package scalar

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nirlab/compiler"
	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/execute"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/pipeline"
	"nirlab/passes"
)

// busyPipes has work for each pipe, and sends whose payloads are soon used again.
const busyPipes = `#version 450
	layout(local_size_x = 16) in;
	layout(std430, binding = 0) buffer Data { vec4 values[]; };
	void main() {
		uint id = gl_LocalInvocationIndex;
		vec4 v = values[id];
		for (int i = 0; i < 2 + int(v.w); i++) {
			double d = double(v.y);
			v = vec4(sqrt(v.x) + 1.0, float(d * d + d), float(int(v.z) * 3 ^ i), v.w) * v.x;
			values[id + 16u] = v;
		}
		for (uint i = 0u; i < 2u + id; i++) {
			values[i].x = float(i);
		}
	}`

// compileFor returns the narrowest program of a compute shader, under the target's own pipeline.
func compileFor(t *testing.T, target *platform.Target, source string) (*ir.Shader, *eu.Program) {
	t.Helper()
	program, diagnostics := compiler.Compile("a.comp", source)
	if program == nil {
		t.Fatal(diagnostics)
	}
	folder := "mesa-" + target.Release.Name + "/"
	order := pipeline.MustParse(pipeline.Builtin(folder+target.Driver.Name, folder+Name))
	if err := passes.Optimize(program, passes.Config{Options: target.Options(), Pipeline: order}); err != nil {
		t.Fatal(err)
	}
	config := backend.Config{Validate: true, Pipeline: order}
	variants, err := Backend{Target: target}.Variants(program.Shaders[0], config)
	if err != nil {
		t.Fatal(err)
	}
	return program.Shaders[0], variants[0].program
}

func runGroup(shader *ir.Shader, p *eu.Program) error {
	resources := machine.NewResources(1, machine.Tame, 1)
	resources.StorageBuffers[0] = &machine.Buffer{Words: make([]uint32, 128)}
	resources.Budget = 1000
	return execute.New(p).RunWorkgroup(machine.NewLayout(shader).Bind(resources), machine.Workgroup{})
}

// weakened returns an annotation without each of its waits, by the name of that wait.
func weakened(annotation eu.SWSB) map[string]eu.SWSB {
	without := map[string]eu.SWSB{}
	if annotation.Distance != 0 {
		without[asm.PipeNames[annotation.Pipe]+"@"] = eu.SWSB{Mode: annotation.Mode, Token: annotation.Token}
	}
	if annotation.Mode == eu.TokenSrc || annotation.Mode == eu.TokenDst {
		without[asm.TokenSuffixes[annotation.Mode]] = eu.SWSB{Distance: annotation.Distance, Pipe: annotation.Pipe}
	}
	return without
}

// Many a wait is covered by another, so not every one that is dropped can show. One of each kind must.
func TestADroppedAnnotationIsCaught(t *testing.T) {
	for chip, kinds := range map[string]string{
		"tgl": "@ .src .dst", "dg2": "F@ I@ .src .dst", "mtl": "F@ I@ .src .dst",
		"lnl": "F@ I@ L@ M@ .dst", "ptl": "F@ I@ A@ .src .dst",
	} {
		shader, p := compileFor(t, platform.Lookup(chip), busyPipes)
		if err := runGroup(shader, p); err != nil {
			t.Fatalf("%s: %v", chip, err)
		}
		missed := strings.Fields(kinds)
		for at := range p.Insts {
			whole := p.Insts[at].SWSB
			for kind, annotation := range weakened(whole) {
				p.Insts[at].SWSB = annotation
				if slices.Contains(missed, kind) && strings.Contains(fmt.Sprint(runGroup(shader, p)), "does not wait") {
					missed = slices.DeleteFunc(missed, func(other string) bool { return other == kind })
				}
			}
			p.Insts[at].SWSB = whole
		}
		if len(missed) > 0 {
			t.Errorf("%s: no wait of the kinds %v is missed when it is dropped", chip, missed)
		}
	}
}
