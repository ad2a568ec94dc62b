package ranges

import (
	"math"
	"math/rand/v2"
	"testing"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

func TestKnownFacts(t *testing.T) {
	s := ir.NewShader(ir.Fragment)
	b := s.AtEnd(ir.Main)
	x := b.Undef(32, 1)
	saturated, integer := b.ALU(ir.OpFSat, x), b.ALU(ir.OpI2F32, x)
	long := saturated
	for range 10_000 {
		long = b.ALU(ir.OpFAdd, long, long)
	}
	var a Analysis
	a.Reset(s)
	for name, c := range map[string]struct {
		v    ir.Value
		want Facts
	}{
		"saturated":    {saturated, PositiveZero | Positive | Fraction},
		"square":       {b.ALU(ir.OpFMul, x, x), PositiveZero | AboveZero | NaN | Fraction},
		"offset":       {b.ALU(ir.OpFAdd, saturated, b.Float(1)), AboveZero | Fraction},
		"bounded":      {b.ALU(ir.OpFMin, x, b.Float(-1)), BelowZero | Fraction},
		"integral":     {b.ALU(ir.OpFAbs, integer), PositiveZero | Positive},
		"out of reach": {long, Anything},
	} {
		if got := a.BySign(ir.Whole(c.v), 0); got != c.want {
			t.Errorf("%s: got %08b, want %08b", name, got, c.want)
		}
	}
}

// Whatever a random expression evaluates to must be among its facts.
func TestFactsAreSound(t *testing.T) {
	ops := []ir.Op{ir.OpFFma, ir.OpFPow, ir.OpFSin, ir.OpFFract, ir.OpF2F32}
	for op, table := range transfers() {
		if table != nil {
			ops = append(ops, ir.Op(op))
		}
	}
	leaves := []float64{0, 1.2e-38, 1.3e-38, 1e-30, 0.25, 0.9, 1, 3, 1e30, math.MaxFloat32, math.Inf(1), math.NaN()}
	leaves = append(leaves, 1-0x1p-24, 1+0x1p-23, 0.5, 2)
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		s := ir.NewShader(ir.Fragment)
		b := s.AtEnd(ir.Main)
		var values []ir.Value
		bits := map[ir.Value]uint64{}
		for range 4 {
			leaf := fp.Encode(32, leaves[random.IntN(len(leaves))]) | random.Uint64N(2)<<31
			values = append(values, b.Const(32, leaf))
			bits[values[len(values)-1]] = leaf
		}
		var a Analysis
		a.Reset(s)
		for range 12 {
			op := ops[random.IntN(len(ops))]
			var args []ir.Value
			var inputs ir.Args
			for i := range op.Info().In {
				args = append(args, values[random.IntN(len(values))])
				inputs[i] = bits[args[i]]
			}
			v := b.ALU(op, args...)
			values, bits[v] = append(values, v), op.EvalScalar(32, inputs)
			claimed := a.At(ir.Whole(v), 0) & a.BySign(ir.Whole(v), 0)
			if actual := Of(fp.Decode(32, bits[v])); actual&^claimed != 0 {
				t.Fatalf("%%%d is %08b, outside %08b\n%s", v, actual, claimed, s)
			}
		}
	}
}
