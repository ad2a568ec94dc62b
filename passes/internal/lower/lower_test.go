package lower

import (
	"math"
	"math/rand/v2"
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/cleanup"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/passtest"
)

func TestPaddedUniforms(t *testing.T) {
	passtest.Run(t, "pad_uniforms", ir.Options{PaddedUniforms: true}, PackUniforms, Buffers)
}

func TestWhatTheHardwareHasStays(t *testing.T) {
	passtest.Run(t, "native", ir.Options{}, FLrp, IDiv, Interpolation)
}

func TestGoldens(t *testing.T) {
	for folder, passes := range map[string][]*pass.Pass{
		"initializers":         {Initializers},
		"returns":              {Returns},
		"inline":               {Inline},
		"blend":                {AdvancedBlend},
		"vector_index":         {VectorIndex},
		"vars_to_ssa":          {VarsToSSA},
		"scalar":               {ConstToScalar, ALUToScalar, PhisToScalar},
		"flrp":                 {FLrp},
		"indirect":             {IndirectTemporaries},
		"io":                   {OutputsToTemporaries, VarsToSSA, IO, cleanup.DCE},
		"system_values":        {WindowOrigin, SystemValues, LocalInvocations},
		"explicit_io":          {PackUniforms, Buffers, Shared, Scratch},
		"units":                {Units},
		"non_uniform":          {NonUniform},
		"colors":               {ClampColors},
		"texture":              {Textures},
		"interpolation":        {Interpolation},
		"interpolation_to_top": {InterpolationToTop},
	} {
		t.Run(folder, func(t *testing.T) {
			passtest.Run(t, folder, ir.Options{LowerFLrp32: true, LowerInterpolation: true}, passes...)
		})
	}
}

// evaluate computes the value that a straight shader of constants and ALU ops stores.
func evaluate(s *ir.Shader) uint64 {
	values := make([]uint64, s.NumValues())
	for v := range s.All() {
		var args ir.Args
		for i := range s.Srcs(v) {
			args[i] = values[s.Arg(v, i)]
		}
		switch op := s.Op(v); {
		case op == ir.OpConst:
			values[v], _ = s.ConstScalar(v)
		case op.Class() == ir.ClassALU:
			values[v] = op.EvalScalar(s.OperandBits(v), args)
		case op == ir.OpStoreOutput:
			return args[0]
		}
	}
	panic("nothing is stored")
}

func TestIDivMatchesTheOps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := []int32{0, 1, -1, 2, 3, -7, 1 << 24, 1<<24 + 1, math.MaxInt32, math.MinInt32}
	for range 40 {
		numbers = append(numbers, int32(random.Uint32())>>random.IntN(32))
	}
	for _, op := range ir.Divisions {
		for _, n := range numbers {
			for _, d := range numbers {
				s := ir.NewShader(ir.Fragment)
				b := s.AtEnd(ir.Main)
				b.Intrinsic(ir.OpStoreOutput, 0, 0, b.ALU(op, b.Int(n), b.Int(d)))
				want := evaluate(s)
				if !IDiv.Run(&pass.Context{S: s, Options: ir.Options{LowerIDiv: true}}) || evaluate(s) != want {
					t.Fatalf("%s %d, %d gives %#x, not %#x", op, n, d, evaluate(s), want)
				}
			}
		}
	}
}
