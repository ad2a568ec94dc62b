package lower

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// divisionsInGo gives udiv, umod, idiv, irem and imod.
func divisionsInGo(n, d uint32) []uint64 {
	if d == 0 {
		return make([]uint64, 5)
	}
	a, b := int64(int32(n)), int64(int32(d))
	word := func(x int64) uint64 { return uint64(uint32(x)) }
	return []uint64{uint64(n / d), uint64(n % d), word(a / b), word(a % b), word((a%b + b) % b)}
}

// hardDivisors are those beside the powers of two, where floats round worst, and seeded ones of each length.
func hardDivisors(random *rand.Rand) (divisors []uint32) {
	for shift := range 32 {
		power := uint32(1) << shift
		halfUnit := power >> 24
		for _, d := range []uint32{power - 1, power, power + 1, power + halfUnit, power + 3*halfUnit} {
			divisors = append(divisors, d, -d)
		}
		for range 20 {
			divisors = append(divisors, random.Uint32()>>shift)
		}
	}
	return divisors
}

func TestDivisionIsExactWithARoughReciprocal(t *testing.T) {
	s := ir.NewShader(ir.Compute)
	b := s.AtEnd(ir.Main)
	dividend, divisor := b.Undef(32, 1), b.Undef(32, 1)
	for _, op := range []ir.Op{ir.OpUDiv, ir.OpUMod, ir.OpIDiv, ir.OpIRem, ir.OpIMod} {
		store(&b, b.ALU(op, dividend, divisor))
	}
	IDiv.Run(&pass.Context{S: s, Options: ir.Options{LowerIDiv: true}})
	if s.Contains(ir.Divisions...) {
		t.Fatalf("a division stays:\n%s", s)
	}

	check := func(n, d uint32, unitsOff int64) {
		operands := map[ir.Value]uint32{dividend: n, divisor: d}
		load := func(v ir.Value) uint64 { return uint64(operands[v]) }
		roughen := func(op ir.Op, result uint64) uint64 {
			if op == ir.OpFRcp && d != 0 {
				return uint64(int64(result) + unitsOff)
			}
			return result
		}
		got := evaluate(s, load, roughen)
		if want := divisionsInGo(n, d); !slices.Equal(got, want) {
			t.Fatalf("%#x by %#x, with the reciprocal %d units off: %#x, want %#x", n, d, unitsOff, got, want)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, d := range hardDivisors(random) {
		// The estimate is furthest off for the greatest dividends, and that shows at a multiple.
		last := math.MaxUint32 - math.MaxUint32%max(d, 1)
		for _, n := range []uint32{0, d - 1, d, -d, last - 1, last, 1<<31 - 1, 1 << 31, 1<<32 - 1, random.Uint32()} {
			for _, unitsOff := range []int64{-6, 0, 6} {
				check(n, d, unitsOff)
			}
		}
	}
}
