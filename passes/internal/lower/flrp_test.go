package lower

import (
	"math/rand/v2"
	"testing"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// interpolate lowers one flrp of constants, and computes it.
func interpolate(from, to, t float32, flags ir.Flags, exact bool) float32 {
	s := ir.NewShader(ir.Fragment)
	b := s.AtEnd(ir.Main)
	b.Flags = flags
	store(&b, b.ALU(ir.OpFLrp, b.Float(from), b.Float(to), b.Float(t)))
	FLrp.Run(&pass.Context{S: s, Options: ir.Options{LowerFLrp32: true}, Exact: exact})
	if s.Contains(ir.OpFLrp) {
		panic("the flrp stays")
	}
	return float32(fp.Decode(32, evaluate(s, nil, nil)[0]))
}

func TestAPreciseLerpKeepsBothEnds(t *testing.T) {
	for _, ends := range [][2]float32{{1e20, 1e-3}, {-1e-3, 1e20}, {1000.1, 0.7}, {1, 0.1}} {
		for weight, want := range ends {
			if got := interpolate(ends[0], ends[1], float32(weight), ir.Exact, false); got != want {
				t.Errorf("%v at %d is %v", ends, weight, got)
			}
		}
	}
}

func TestExactModeLerpsByTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		from, to, weight := random.Float32()*100, random.Float32()-0.5, random.Float32()
		want := float32(from*(1-weight)) + float32(to*weight)
		if got := interpolate(from, to, weight, ir.Exact, true); got != want {
			t.Fatalf("flrp(%v, %v, %v) = %v, want %v", from, to, weight, got, want)
		}
	}
}
