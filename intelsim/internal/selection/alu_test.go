package selection_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	platforms "nirlab/intelsim/internal/platform"
	"nirlab/intelsim/internal/scalar"
	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

var edgeValues = []uint32{
	0, 1, 2, 3, 7, 16, 31, 32, 33, 0x03ff, 0x0400, 0x7c00, 0x7c01, 0x8001, 0xffff, 0xfc00_0001,
	math.MaxInt32, 1 << 31, math.MaxUint32, math.MaxUint32 - 6,
	0x3f80_0000, 0xbf80_0000, 0x3f00_0000, 0x4020_0000, 0xc060_0000, 0x4f80_0000, // 1, -1, 0.5, 2.5, -3.5, 2^32
	0x7f80_0000, 0xff80_0000, 0x7fc0_0000,
	// Ties and limits of halves.
	0x477f_e000, 0x477f_f000, 0x3880_0000, 0x387f_f000, 0x3300_0000, 0x33c0_0000, 0x3f80_1000, 0x3f80_3000,
}

// probe returns a fragment shader that applies op to flat inputs, or "" if op
// is not one on dwords and booleans.
func probe(info *ir.OpInfo) string {
	if info.Eval == nil || len(info.In) > 3 || info.Out.Bits != 0 && info.Out.Bits != 1 && info.Out.Bits != 32 {
		return ""
	}
	if info.Op == ir.OpF2F32 {
		return "" // from 32 bits it is no conversion, and a move keeps denormals
	}
	if info.Op == ir.OpB2B1 {
		return "" // it takes only what a uniform boolean holds, and here inputs are any bits
	}
	var sources []string
	for i, in := range info.In {
		switch in.Bits {
		case 1:
			sources = append(sources, "%2")
		case 0, 32:
			sources = append(sources, "%1."+"xyz"[i:i+1])
		default:
			return ""
		}
	}
	result := fmt.Sprintf("32 %%4 = %s %s", info.Name, strings.Join(sources, ", "))
	if info.Out.Kind == ir.Bool {
		result = fmt.Sprintf("1 %%3 = %s %s\n32 %%4 = b2i32 %%3", info.Name, strings.Join(sources, ", "))
	}
	return "nirlab-ir 1\nshader fragment\nimpl main {\n32x3 %1 = @load_input () (base=32)\n1 %2 = i2b1 %1.x\n" +
		result + "\n@store_output (%4) (base=4, wrmask=x)\n}\n"
}

// Every ALU op that a platform accepts computes what the op table says.
func TestALUAgreesWithTheIR(t *testing.T) {
	const leastOps = 65
	for _, target := range platforms.Targets {
		accepted := 0
		for op := range ir.OpCount {
			if text := probe(op.Info()); text != "" && checkProbe(t, target, op, text) {
				accepted++
			}
		}
		if accepted < leastOps {
			t.Errorf("%s accepts only %d ops", target.Hardware.Name, accepted)
		}
	}
}

func checkProbe(t *testing.T, target *platforms.Target, op ir.Op, text string) (accepted bool) {
	program, faults := ir.Parse(text)
	if faults != nil {
		t.Fatal(op, faults)
	}
	variants, err := scalar.Backend{Target: target}.Variants(program.Shaders[0], backend.Config{Validate: true})
	if err != nil && strings.Contains(err.Error(), "internal error") {
		t.Errorf("%s on %s: %v", op, target.Hardware.Name, err)
	}
	for _, variant := range variants {
		if err := compareWithTable(variant.Executor(), op.Info()); err != nil {
			t.Errorf("%s on %s at SIMD%d: %v", op, target.Hardware.Name, variant.Width, err)
		}
	}
	return err == nil
}

func compareWithTable(executor machine.Executor, info *ir.OpInfo) error {
	const quadsPerThread = 8
	random := rand.New(rand.NewPCG(1, uint64(info.Op)))
	var primitive machine.Primitive
	quads := make([]machine.Quad, quadsPerThread)
	for _, first := range edgeValues {
		args := chooseInputs(info, first, random, &primitive)
		if info.Op == ir.OpFSign && isNaN(first) {
			continue // the languages leave it open, and the code that Mesa 22.3 emits gives 1 or -1
		}
		for q := range quads {
			quads[q].Covered = 1<<machine.QuadLanes - 1
		}
		if err := executor.ShadeQuads(&machine.Bindings{}, &primitive, quads); err != nil {
			return err
		}
		got := quads[len(quads)-1].Out[machine.QuadLanes-1][ir.ResultData0][0]
		want := uint32(info.Eval(32, args))
		if bothNaN := info.Out.Kind == ir.Float && isNaN(got) && isNaN(want); got != want && !bothNaN {
			return fmt.Errorf("%#x gives %#x, want %#x", args[:len(info.In)], got, want)
		}
	}
	return nil
}

// chooseInputs gives an op a first source and random others, as planes and as arguments.
func chooseInputs(info *ir.OpInfo, first uint32, random *rand.Rand, primitive *machine.Primitive) ir.Args {
	var args ir.Args
	for i := range info.In {
		bits := first
		if i > 0 {
			bits = edgeValues[random.IntN(len(edgeValues))]
		}
		if strings.HasPrefix(info.Name, "extract") && i == 1 {
			bits %= 2
		}
		primitive.Planes[ir.SlotVar0][i] = machine.ConstantPlane(bits)
		args[i] = uint64(bits)
		if info.In[i].Kind == ir.Bool {
			args[i] = min(args[i], 1)
		}
	}
	return args
}

func isNaN(bits uint32) bool { return math.IsNaN(float64(math.Float32frombits(bits))) }

func on(platform string) scalar.Backend { return scalar.Backend{Target: platforms.Lookup(platform)} }
