package scalar_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	platforms "nirlab/intelsim/internal/platform"
	"nirlab/intelsim/internal/scalar"
	"nirlab/internal/backend"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/switches"
)

var typedPrograms = flag.Int("programs", 24, "how many random programs of every type each chip runs")

var widths = []int{8, 16, 32}

// onEachChip calls a test with the steps that the chip accepts. Sandy Bridge has no memory for the results.
func onEachChip(t *testing.T, test func(t *testing.T, target *platforms.Target, steps []step)) {
	for _, target := range platforms.Targets {
		if target.Hardware.Threads.Compute {
			t.Run(target.Hardware.Name, func(t *testing.T) {
				test(t, target, accepted(target, ir.Compute, allSteps()))
			})
		}
	}
}

func TestEveryOpAtEverySizeAgreesWithTheInterpreter(t *testing.T) {
	const stepsPerProgram = 6
	mustHave := map[string][]string{
		"ivb": {"ffma@64", "imul@16", "load_scratch@64"},
		"bdw": {"ishl@64", "ffma@16", "reduce imul@64", "global_atomic 0@64"},
		"skl": {"f2u64@64", "fsin@16", "shuffle@64", "shared_atomic 10@32"},
		"tgl": {"sdot_4x8_iadd_sat@32", "bcsel@64", "exclusive_scan imin@64", "load_global@8"},
		"dg2": {"iadd3@16", "f2f16_rtz@32", "ssbo_atomic 9@32", "ssbo_atomic 11@16"},
	}
	onEachChip(t, func(t *testing.T, target *platforms.Target, steps []step) {
		for _, name := range mustHave[target.Hardware.Name] {
			if !slices.ContainsFunc(steps, func(s step) bool { return s.name == name }) {
				t.Errorf("%s is refused", name)
			}
		}
		seed := uint64(0)
		for some := range slices.Chunk(steps, stepsPerProgram) {
			seed++
			p := newTypedProgram(ir.Compute, widths[seed%3], seed)
			p.isPlain = true
			for _, s := range some {
				first := len(p.values)
				s.add(p)
				p.storeFrom(first, s.name)
			}
			p.check(t, target, seed)
		}
	})
}

// The back end's passes meet constants, uniforms, modifiers, conversions and phis of every type.
func TestRandomTypedProgramsAgreeWithTheInterpreter(t *testing.T) {
	onEachChip(t, func(t *testing.T, target *platforms.Target, steps []step) {
		for seed := range uint64(*typedPrograms) {
			p := newTypedProgram([]ir.Stage{ir.Compute, ir.Fragment}[seed%2], widths[seed%3], seed)
			p.chooseControls()
			length := 16
			if seed%12 == 2 {
				length = 80 // in SIMD32, so that it spills
			}
			p.block(p.favourites(steps), length, 2)
			p.storeFrom(0, "a value")
			p.check(t, target, seed)
		}
	})
}

func (p *typedProgram) chooseControls() {
	if p.random.IntN(4) > 0 {
		return
	}
	for _, size := range sizes[1:] {
		p.S.FloatControls.Add(size, pick[int32](p, 0, ir.FloatDenormFlush, ir.FloatDenormPreserve))
		p.S.FloatControls.Add(size, pick[int32](p, 0, ir.FloatRoundToZero))
	}
}

// favourites returns some steps for a program to repeat. Most are of one size, so that they feed each other.
func (p *typedProgram) favourites(steps []step) (chosen []step) {
	suffix := fmt.Sprint("@", pick(p, sizes...))
	for len(chosen) < 12 {
		s := pick(p, steps...)
		name, _, _ := strings.Cut(s.name, "@")
		op, _ := ir.OpNamed(name)
		isLikely := strings.HasSuffix(s.name, suffix) && op.Class() == ir.ClassALU
		lacksMemory := p.S.Stage != ir.Compute && strings.Contains(name, "shared")
		if !lacksMemory && (isLikely || p.random.IntN(12) == 0) {
			chosen = append(chosen, s)
		}
	}
	return chosen
}

// chooseSettings turns some passes off in a quarter of the programs.
func (p *typedProgram) chooseSettings() switches.Settings {
	settings := switches.Settings{"exact": switches.On, "fs_algebraic.fold_shl": pick(p, switches.On, switches.Off)}
	if p.isPlain || p.random.IntN(4) > 0 {
		return settings
	}
	for _, sw := range (scalar.Backend{}).Switches() {
		if sw.Default == switches.On && !sw.Required && p.random.IntN(4) == 0 {
			settings[sw.Name] = switches.Off
		}
	}
	return settings
}

func (p *typedProgram) check(t *testing.T, target *platforms.Target, seed uint64) {
	t.Helper()
	p.declareBuffers()
	if err := p.S.Validate(); err != nil {
		t.Fatal(err)
	}
	config := backend.Config{Width: p.width, Validate: true, Settings: p.chooseSettings()}
	variants, err := scalar.Backend{Target: target}.Variants(p.S, config)
	if err != nil {
		t.Errorf("seed %d: %v", seed, err)
		return
	}
	if variants[0].Width != p.width {
		return
	}
	interpreter := interp.New(p.S)
	interpreter.SubgroupLanes = int32(p.width)
	want, got := p.run(t, interpreter, seed), p.run(t, variants[0].Executor(), seed)
	for at := uint32(0); at < uint32(len(p.stored)*rowBytes); at += cellBytes {
		if x, y := got.LoadBits(at, 64), want.LoadBits(at, 64); x != y {
			t.Errorf("seed %d, SIMD%d: in lane %d, %s is %#x, want %#x",
				seed, p.width, at%rowBytes/cellBytes, p.stored[at/rowBytes], x, y)
			return
		}
	}
}

func (p *typedProgram) declareBuffers() {
	for unit := range int32(workBuffer + 1) {
		block := p.S.AddType(ir.Type{Shape: ir.ShapeStruct, Block: true, Units: 1})
		p.S.AddVar(ir.Variable{Name: fmt.Sprint("b", unit), Mode: ir.ModeSSBO, Type: block, Binding: unit, Unit: unit})
	}
}

// run returns the output buffer.
func (p *typedProgram) run(t *testing.T, executor machine.Executor, seed uint64) *machine.Buffer {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 1))
	inputs := machine.NewBuffer(len(sizes) * rowsOfEachSize * rowBytes)
	for at := 0; at < int(inputs.Size()); at += cellBytes {
		inputs.StoreBits(uint32(at), 64, edge(random, sizes[at/rowBytes/rowsOfEachSize]))
	}
	resources := machine.NewResources(0, machine.Tame, 1)
	resources.StorageBuffers[inputBuffer] = inputs
	resources.StorageBuffers[outputBuffer] = machine.NewBuffer(len(p.stored) * rowBytes)
	resources.StorageBuffers[workBuffer] = machine.NewBuffer(p.width * workBytes)
	bindings := machine.NewLayout(p.S).Bind(resources)
	copy(bindings.UniformBuffer(0).Words, inputs.Words)

	var err error
	if p.S.Stage == ir.Compute {
		err = executor.RunWorkgroup(bindings, machine.Workgroup{Count: [3]uint32{1, 1, 1}})
	} else {
		quads := slices.Repeat([]machine.Quad{{Covered: 1<<machine.QuadLanes - 1}}, p.width/machine.QuadLanes)
		err = executor.ShadeQuads(bindings, &machine.Primitive{}, quads)
	}
	if err != nil {
		t.Errorf("seed %d: %v", seed, err)
	}
	return resources.StorageBuffers[outputBuffer]
}
