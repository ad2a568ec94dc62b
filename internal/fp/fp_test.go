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
		a, b := random.NormFloat64(), random.NormFloat64()
		c := math.Ldexp(random.NormFloat64(), -random.IntN(60))
		cases = append(cases, [3]float32{float32(a), float32(b), float32(c)})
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

func TestPowRoundsAsTheLibraryDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	inputs := []float64{
		0, math.Copysign(0, -1), 1, -1, 0.5, -0.5, 2, -2, 3, -3, 10, 33, -33, 1e30,
		math.Inf(1), math.Inf(-1), math.NaN(),
	}
	for range 60 {
		inputs = append(inputs, float64(float32(random.NormFloat64()*8)))
	}
	for _, x := range inputs {
		for _, y := range inputs {
			if got, want := Pow(x, y), math.Pow(x, y); Encode(32, got) != Encode(32, want) {
				t.Errorf("Pow(%v, %v) = %v, want %v", x, y, got, want)
			}
		}
	}
}

func TestFromUintRoundsOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	for range 2000 {
		// Just beside a tie, by less than a float64 can tell.
		tie := (1<<24 | random.Uint64N(1<<24) | 1) << random.IntN(40)
		n := tie + random.Uint64N(3) - 1
		want, _ := new(big.Float).SetUint64(n).Float32()
		if got := FromUint(32, n); got != uint64(math.Float32bits(want)) {
			t.Errorf("FromUint(32, %#x) = %#x, want %v", n, got, want)
		}
	}
}
