package fp

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestFMARoundsOnce(t *testing.T) {
	exact := func(x float32) *big.Float { return new(big.Float).SetPrec(600).SetFloat64(float64(x)) }
	random := rand.New(rand.NewPCG(1, 0))
	// The first product lies halfway between two floats, where a second rounding goes wrong.
	cases := [][3]float32{{1 + 0x1p-12, 1 + 0x1p-12, 0x1p-70}}
	for range 2000 {
		cases = append(cases, [3]float32{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(math.Ldexp(random.NormFloat64(), -random.IntN(60)))})
	}
	for _, c := range cases {
		sum := exact(c[0])
		want, _ := sum.Mul(sum, exact(c[1])).Add(sum, exact(c[2])).Float32()
		if got := FMA(c[0], c[1], c[2]); got != want {
			t.Errorf("FMA%v = %v, want %v", c, got, want)
		}
	}
}

func TestSeriesAgreeWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	inputs := []float64{0, 1, -1, 1024, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 2000 {
		inputs = append(inputs, random.NormFloat64()*30)
	}
	for name, pair := range map[string][2]func(float64) float64{
		"exp2": {Exp2, math.Exp2}, "log2": {Log2, math.Log2}, "sin": {Sin, math.Sin}, "cos": {Cos, math.Cos},
	} {
		for _, x := range inputs {
			got, want := pair[0](x), pair[1](x)
			if Encode(64, got) != Encode(64, want) && !(math.Abs(got-want) <= 1e-11*math.Abs(want)+1e-13) {
				t.Errorf("%s(%v) = %v, want %v", name, x, got, want)
			}
		}
	}
}
