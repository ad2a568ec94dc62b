package builtin

import (
	"math"
	"testing"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/internal/ir"
)

func TestShortArctangent(t *testing.T) {
	const steps, mostError = 500, 5e-6
	c := &Call{Emitter: &emit.Emitter{Translation: ir.Translation{ShortArctangent: true}}}
	check := func(result vec, want float64) {
		if got := float64(math.Float32frombits(result.Bits(0))); !(math.Abs(got-want) <= mostError*math.Abs(want)) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	for i := -steps; i <= steps; i++ {
		sin, cos := math.Sincos(float64(i) / steps * math.Pi)
		y, x := float32(sin), float32(cos)
		check(c.atan(emit.Float(y/x)), math.Atan(float64(y/x)))
		check(c.atan2(emit.Float(y), emit.Float(x)), math.Atan2(float64(y), float64(x)))
	}
}
