package lower

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// loweredOp returns a function that computes an op as a pass has left it, or nil if the pass has left it alone.
func loweredOp(t *testing.T, op ir.Op, size uint8, p *pass.Pass) func(ir.Args) uint64 {
	t.Helper()
	s := ir.NewShader(ir.Compute)
	b := s.AtEnd(ir.Main)
	var inputs []ir.Value
	place := map[ir.Value]int{}
	for i, in := range op.Info().In {
		if in.Bits == 0 {
			in.Bits = size
		}
		inputs = append(inputs, b.Undef(in.Bits, 1))
		place[inputs[i]] = i
	}
	store(&b, b.ALU(op, inputs...))
	c := &pass.Context{S: s, Exact: true, Options: ir.Options{LowerMath16: true}}
	if !p.Run(c) {
		return nil
	}
	if p.Run(c) {
		t.Errorf("%s on %d bits is lowered twice", op, size)
	}
	return func(args ir.Args) uint64 {
		return evaluate(s, func(v ir.Value) uint64 { return args[place[v]] }, nil)[0]
	}
}

// edgyBits favours the ends of both ranges, and small numbers.
func edgyBits(random *rand.Rand, size uint8) uint64 {
	near := []uint64{0, ir.SignBit(size), random.Uint64(), random.Uint64()}[random.IntN(4)]
	return (near + uint64(random.IntN(7)) - 3) & ir.Mask(size)
}

// eachLowered visits the ops that a pass changes at any of some sizes, and counts them.
func eachLowered(t *testing.T, p *pass.Pass, sizes []uint8, visit func(ir.Op, uint8, func(ir.Args) uint64)) (n int) {
	for op := range ir.OpCount {
		for _, size := range sizes {
			if info := op.Info(); info.Eval == nil || size == 8 && info.In[0].Kind == ir.Float {
				continue
			}
			if lowered := loweredOp(t, op, size, p); lowered != nil {
				visit(op, size, lowered)
				n++
			}
		}
	}
	return n
}

func TestWidenedOpsGiveTheSameBits(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 16))
	widened := eachLowered(t, BitSize, []uint8{8, 16}, func(op ir.Op, size uint8, lowered func(ir.Args) uint64) {
		// A function that a float only approximates may be rounded twice.
		isNear := op >= ir.OpFRcp && op <= ir.OpFCos || op == ir.OpFPow
		for range 300 {
			var args ir.Args
			for i, in := range op.Info().In {
				args[i] = edgyBits(random, cmp.Or(in.Bits, size))
			}
			got, want := lowered(args), op.EvalScalar(size, args)
			if got != want && (!isNear || max(got, want)-min(got, want) > 1) {
				t.Fatalf("%s on %d bits of %#x gives %#x, not %#x", op, size, args, got, want)
			}
		}
	})
	if widened < 50 {
		t.Errorf("only %d ops were widened", widened)
	}
}

func TestConversionsInTwoStepsRoundOnce(t *testing.T) {
	doubles := []float64{0, math.Inf(1), 1e300, 1e-300, 65519.9999999, 65520, 127.9, 128, 255.5, 256, 3e9}
	for _, tie := range []float64{1 + 0x1p-11, 1 + 0x3p-11, 0x1p-25, 0x3p-25, 1 + 0x1p-10} {
		doubles = append(doubles, math.Nextafter(tie, 0), tie, math.Nextafter(tie, 2))
	}
	random := rand.New(rand.NewPCG(16, 64))
	split := eachLowered(t, Conversions, []uint8{8, 16, 64}, func(op ir.Op, size uint8, lowered func(ir.Args) uint64) {
		for _, x := range doubles {
			float := fp.Encode(max(size, 16), x)
			for _, bits := range []uint64{float, float ^ ir.SignBit(size), 1 << 40, edgyBits(random, size)} {
				args := ir.Args{bits & ir.Mask(size)}
				if got, want := lowered(args), op.EvalScalar(size, args); got != want {
					t.Fatalf("%s on %d bits of %#x gives %#x, not %#x", op, size, args[0], got, want)
				}
			}
		}
	})
	if split != 16 {
		t.Errorf("%d conversions were split, not 16", split)
	}
}
