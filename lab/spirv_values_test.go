package lab

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"nirlab/internal/backend"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/spirv/spirvtest"
	"nirlab/lab/experiment"
	"nirlab/passes"
)

// The modules below compute %29 from the floats %20 and %21. %13 is GLSL.std.450, %15 is 0.0 and %16 is 1.0.
const twoInputs = `OpExtInstImport 13 "GLSL.std.450"
OpDecorate 7 14
OpDecorate 14 14
OpDecorate 14 30 1
OpVariable 9 14 1
OpConstant 4 15 0
OpConstant 4 16 0x3f800000
OpTypeStruct 17 4 4`

var (
	notANumber = math.NaN()
	minusZero  = math.Copysign(0, -1)
	edgeFloats = []float64{notANumber, math.Inf(-1), -2, -0.75, -0x1p-20, minusZero, 0, 0.5, 1, 3, math.Inf(1)}
)

// everyForm returns executors for a fragment shader as it is read, optimized, and generated.
func everyForm(t *testing.T, source experiment.Source) map[string]machine.Executor {
	t.Helper()
	program, diagnostics := validatingCompiler(t, "tgl", nil).side.Parse(source)
	if program == nil {
		t.Fatal(diagnostics, source.Text)
	}
	executors := map[string]machine.Executor{"source": interp.New(program.Shaders[0])}
	for _, platform := range []string{"ivb", "tgl", "dg2"} {
		target, optimized := validatingCompiler(t, platform, nil).side, program.Clone()
		if err := target.Optimize(optimized, passes.Config{Validate: true}); err != nil {
			t.Fatal(err)
		}
		executors[platform+" ir"] = interp.New(optimized.Shaders[0])
		variants, err := target.Generate(optimized.Shaders[0].Clone(), backend.Config{Validate: true})
		if err != nil {
			t.Fatal(err)
		}
		executors[platform+" eu"] = variants[0].Executor()
	}
	return executors
}

// shadePixel returns the output of a shader of two flat inputs.
func shadePixel(t *testing.T, executor machine.Executor, x, y uint32) (result uint32, survives bool) {
	t.Helper()
	var primitive machine.Primitive
	primitive.Planes[ir.SlotVar0][0] = machine.ConstantPlane(x)
	primitive.Planes[ir.SlotVar0+1][0] = machine.ConstantPlane(y)
	quads := []machine.Quad{{Covered: 1<<machine.QuadLanes - 1}}
	if err := executor.ShadeQuads(&machine.Bindings{Budget: 1000}, &primitive, quads); err != nil {
		t.Fatal(err)
	}
	return quads[0].Out[0][ir.ResultData0][0], quads[0].Covered != 0
}

// checkAtTheEdges runs a shader of two floats. A pixel that is discarded counts as -1.
func checkAtTheEdges(t *testing.T, name string, source experiment.Source, want func(x, y float64) float64) {
	t.Helper()
	for form, executor := range everyForm(t, source) {
		for _, x := range edgeFloats {
			for _, y := range edgeFloats {
				bits, survives := shadePixel(t, executor, math.Float32bits(float32(x)), math.Float32bits(float32(y)))
				got := float64(math.Float32frombits(bits))
				if !survives {
					got = -1
				}
				if fmt.Sprint(got) != fmt.Sprint(want(x, y)) {
					t.Errorf("%s of %v and %v, on %s: got %v, want %v", name, x, y, form, got, want(x, y))
					return
				}
			}
		}
	}
}

func moduleOf(code string) experiment.Source {
	const load, store = "OpLoad 4 20 7\nOpLoad 4 21 14\n", "\nOpStore 8 29\nOpReturn"
	return experiment.Source{Text: spirvtest.Fragment(twoInputs, load+code+store)}
}

func either(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

func TestSPIRVComparisonsKeepTheirAnswerForNaN(t *testing.T) {
	const branch = "OpSelectionMerge 31 0\nOpBranchConditional 22 30 31\nOpLabel 30\n"
	// Each use of the comparison %22 invites a rewrite that is wrong for NaN.
	uses := map[string]struct {
		code string
		want func(holds bool, x, y float64) float64
	}{
		"alone": {"OpSelect 4 29 22 16 15", func(holds bool, _, _ float64) float64 { return either(holds, 1, 0) }},
		"negated": {
			"OpLogicalNot 6 23 22\nOpSelect 4 29 23 16 15",
			func(holds bool, _, _ float64) float64 { return either(holds, 0, 1) },
		},
		"selecting": {"OpSelect 4 29 22 20 21", either},
		"branching": {
			branch + "OpBranch 31\nOpLabel 31\nOpPhi 4 29 21 30 20 11",
			func(holds bool, x, y float64) float64 { return either(holds, y, x) },
		},
		"killing": {
			branch + "OpKill\nOpLabel 31\nOpCopyObject 4 29 16",
			func(holds bool, _, _ float64) float64 { return either(holds, -1, 1) },
		},
	}
	for relation, related := range map[string]func(x, y float64) bool{
		"Equal":            func(x, y float64) bool { return x == y },
		"NotEqual":         func(x, y float64) bool { return x != y },
		"LessThan":         func(x, y float64) bool { return x < y },
		"LessThanEqual":    func(x, y float64) bool { return x <= y },
		"GreaterThan":      func(x, y float64) bool { return x > y },
		"GreaterThanEqual": func(x, y float64) bool { return x >= y },
	} {
		for prefix, forNaN := range map[string]bool{"OpFOrd": false, "OpFUnord": true} {
			for name, use := range uses {
				module := moduleOf(prefix + relation + " 6 22 20 21\n" + use.code)
				checkAtTheEdges(t, prefix+relation+", "+name, module, func(x, y float64) float64 {
					if math.IsNaN(x) || math.IsNaN(y) {
						return use.want(forNaN, x, y)
					}
					return use.want(related(x, y), x, y)
				})
			}
		}
	}
}

func numberMin(x, y float64) float64 {
	return either(math.IsNaN(x), y, either(math.IsNaN(y), x, min(x, y)))
}

func numberMax(x, y float64) float64 {
	return either(math.IsNaN(x), y, either(math.IsNaN(y), x, max(x, y)))
}

func signedFraction(x, _ float64) float64 {
	_, part := math.Modf(x)
	return math.Copysign(either(math.IsInf(x, 0), 0, part), x)
}

func TestSPIRVFunctionsAtTheEdges(t *testing.T) {
	numbers := strings.NewReplacer(
		"NMin", "13 79", "NMax", "13 80", "NClamp", "13 81", "Step", "13 48", "ModfStruct", "13 36",
	)
	for code, want := range map[string]func(x, y float64) float64{
		"OpExtInst 4 29 NMin 20 21": numberMin,
		"OpExtInst 4 29 NMax 20 21": numberMax,
		"OpExtInst 4 22 NMin 20 16\nOpExtInst 4 29 NMax 22 15": func(x, _ float64) float64 {
			return numberMax(numberMin(x, 1), 0)
		},
		"OpExtInst 4 29 NClamp 20 15 16": func(x, _ float64) float64 {
			return numberMin(numberMax(x, 0), 1)
		},
		"OpExtInst 4 22 13 4 20\nOpExtInst 4 29 NClamp 22 15 21": func(x, y float64) float64 {
			return numberMin(numberMax(math.Abs(x), 0), y)
		},
		"OpExtInst 4 29 Step 20 21": func(edge, x float64) float64 {
			return either(x < edge, 0, 1)
		},
		"OpIsNan 6 22 20\nOpSelect 4 29 22 16 15": func(x, _ float64) float64 {
			return either(math.IsNaN(x), 1, 0)
		},
		"OpIsInf 6 22 20\nOpSelect 4 29 22 16 15": func(x, _ float64) float64 {
			return either(math.IsInf(x, 0), 1, 0)
		},
		"OpQuantizeToF16 4 29 20": func(x, _ float64) float64 {
			return either(x == -0x1p-20, minusZero, x)
		},

		"OpExtInst 17 22 ModfStruct 20\nOpCompositeExtract 4 29 22 0": signedFraction,
	} {
		checkAtTheEdges(t, code, moduleOf(numbers.Replace(code)), want)
	}
}

func TestGLSLForVulkanComparesAsItsSPIRVDoes(t *testing.T) {
	for expression, want := range map[string]func(x, y float64) float64{
		"x < y ? x : y":   func(x, y float64) float64 { return either(x < y, x, y) },
		"float(!(x < y))": func(x, y float64) float64 { return either(x < y, 0, 1) },
		"step(x, y)":      func(edge, x float64) float64 { return either(x < edge, 0, 1) },
		"modf(x, whole)":  signedFraction,
	} {
		checkAtTheEdges(t, expression, experiment.Source{Name: "a.frag", Text: `#version 450
			layout(set = 0, binding = 0) uniform sampler forVulkan;
			layout(location = 0) flat in float x;
			layout(location = 1) flat in float y;
			layout(location = 0) out float result;
			void main() { float whole; result = ` + expression + `; }`}, want)
	}
}
