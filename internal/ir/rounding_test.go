package ir

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

// The answers here are worked out on fractions, from the definition in IEEE 754, and with none of package fp.

// ieee is a binary format, with a way to round to it.
type ieee struct {
	size, fraction      uint8
	towardZero, flushes bool
}

var formats = []ieee{{size: 16, fraction: 10}, {size: 32, fraction: 23}, {size: 64, fraction: 52}}

func (f ieee) bias() int        { return 1<<(f.size-f.fraction-2) - 1 }
func (f ieee) infinity() uint64 { return Mask(f.size-1) &^ Mask(f.fraction) }

func powerOfTwo(n int) *big.Rat {
	power := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(max(n, -n))))
	if n < 0 {
		power.Inv(power)
	}
	return power
}

// value returns what finite bits stand for.
func (f ieee) value(bits uint64) *big.Rat {
	field := int(bits &^ SignBit(f.size) >> f.fraction)
	significand := bits & Mask(f.fraction)
	if field > 0 {
		significand += 1 << f.fraction
	}
	x := new(big.Rat).SetUint64(significand)
	if bits&SignBit(f.size) != 0 {
		x.Neg(x)
	}
	return x.Mul(x, powerOfTwo(max(field, 1)-f.bias()-int(f.fraction)))
}

// whole cuts the fraction off a magnitude, and compares what it cut with a half.
func whole(x *big.Rat) (n *big.Int, againstHalf int) {
	n, rest := new(big.Int).QuoRem(x.Num(), x.Denom(), new(big.Int))
	return n, rest.Lsh(rest, 1).Cmp(x.Denom())
}

func (f ieee) round(x *big.Rat) uint64 {
	if x.Sign() < 0 {
		return SignBit(f.size) | f.round(new(big.Rat).Neg(x))
	}
	exponent := x.Num().BitLen() - x.Denom().BitLen()
	if x.Cmp(powerOfTwo(exponent)) < 0 {
		exponent--
	}
	if exponent < 1-f.bias() || x.Sign() == 0 {
		exponent = 1 - f.bias()
	}
	steps, againstHalf := whole(new(big.Rat).Mul(x, powerOfTwo(int(f.fraction)-exponent)))
	bits := uint64(min(exponent, f.bias()+1)+f.bias()-1)<<f.fraction + steps.Uint64()
	switch {
	case f.towardZero:
		bits = min(bits, f.infinity()-1)
	case againstHalf > 0 || againstHalf == 0 && bits%2 == 1:
		bits++
	}
	if f.flushes && bits <= Mask(f.fraction) {
		return 0
	}
	return min(bits, f.infinity())
}

// draw favours the ends of the range and the neighbourhood of 1, and significands that make ties.
func (f ieee) draw(random *rand.Rand) uint64 {
	top := 2 * f.bias()
	near := f.bias() + random.IntN(2*int(f.fraction)+5) - int(f.fraction) - 2
	field := []int{0, 1, 2, top - 1, top, f.bias(), f.bias() - 1, near, near, random.IntN(top)}[random.IntN(10)]
	lone := uint64(1) << random.IntN(int(f.fraction))
	fraction := []uint64{0, 1, ^uint64(0), lone, lone - 1, -lone, lone + 1, random.Uint64()}[random.IntN(8)]
	return random.Uint64()&SignBit(f.size) | uint64(field)<<f.fraction | fraction&Mask(f.fraction)
}

func (f ieee) controls() (c FloatControls) {
	c.Add(f.size, FloatDenormPreserve)
	if f.flushes {
		c = FloatControls{}
		c.Add(f.size, FloatDenormFlush)
	}
	if f.towardZero {
		c.Add(f.size, FloatRoundToZero)
	}
	return c
}

// check leaves the sign of an exact zero, which fractions lack, to TestEvalAtTheEdges.
func (f ieee) check(t *testing.T, op Op, size uint8, args Args, exact *big.Rat) {
	t.Helper()
	got := f.controls().EvalScalar(op, size, args)
	if exact.Sign() == 0 {
		got &^= SignBit(f.size)
	}
	if want := f.round(exact); got != want {
		t.Fatalf("%s on %d bits of %#x under %+v gives %#x, not %#x", op, size, args, f, got, want)
	}
}

func inEveryMode(try func(f ieee, random *rand.Rand)) {
	random := rand.New(rand.NewPCG(7, 54))
	for _, f := range formats {
		for trial := range 1200 {
			f.towardZero, f.flushes = trial&1 != 0, trial&2 != 0
			try(f, random)
		}
	}
}

func TestArithmeticRoundsAsDefined(t *testing.T) {
	inEveryMode(func(f ieee, random *rand.Rand) {
		args := Args{f.draw(random), f.draw(random), f.draw(random)}
		a, b, c := f.value(args[0]), f.value(args[1]), f.value(args[2])
		product := new(big.Rat).Mul(a, b)
		f.check(t, OpFAdd, f.size, args, new(big.Rat).Add(a, b))
		f.check(t, OpFSub, f.size, args, new(big.Rat).Sub(a, b))
		f.check(t, OpFMul, f.size, args, product)
		f.check(t, OpFFma, f.size, args, new(big.Rat).Add(product, c))
		if rounded := f.round(product); rounded&^SignBit(f.size) < f.infinity() { // all but the lost bits cancel
			args[2] = rounded ^ SignBit(f.size)
			f.check(t, OpFFma, f.size, args, product.Add(product, f.value(args[2])))
		}
	})
}

func TestQuotientsRootsAndWholeNumbersRoundToTheNearest(t *testing.T) {
	inEveryMode(func(f ieee, random *rand.Rand) {
		f.towardZero = false
		args := Args{f.draw(random), f.draw(random)}
		a, b := f.value(args[0]), f.value(args[1])
		if b.Sign() != 0 {
			f.check(t, OpFDiv, f.size, args, new(big.Rat).Quo(a, b))
		}
		magnitude := new(big.Rat).Abs(a)
		const plenty = 200 // no root of a float lies this near a tie
		root, _ := new(big.Float).Sqrt(new(big.Float).SetPrec(plenty).SetRat(magnitude)).Rat(nil)
		f.check(t, OpFSqrt, f.size, Args{args[0] &^ SignBit(f.size)}, root)

		floor := new(big.Rat).SetInt(new(big.Int).Div(a.Num(), a.Denom()))
		f.check(t, OpFFloor, f.size, args, floor)
		f.check(t, OpFFract, f.size, args, new(big.Rat).Sub(a, floor))
		f.check(t, OpFCeil, f.size, Args{args[0] ^ SignBit(f.size)}, floor.Neg(floor))
		n, againstHalf := whole(magnitude)
		signed := func() *big.Rat { return new(big.Rat).SetInt(new(big.Int).Mul(n, big.NewInt(int64(a.Sign())))) }
		f.check(t, OpFTrunc, f.size, args, signed())
		if againstHalf > 0 || againstHalf == 0 && n.Bit(0) == 1 {
			n.Add(n, big.NewInt(1))
		}
		f.check(t, OpFRoundEven, f.size, args, signed())
	})
}

func TestConversionsRoundAsDefined(t *testing.T) {
	inEveryMode(func(f ieee, random *rand.Rand) {
		to := Scalar{Float, f.size}
		for _, from := range formats {
			bits := from.draw(random)
			if from.size > f.size && random.IntN(2) == 0 { // on or beside a tie
				tie := from.round(f.value(f.draw(random))) | 1<<(from.fraction-f.fraction-1)
				bits = tie + random.Uint64N(3) - 1
			}
			f.check(t, ConversionOp(Float, to), from.size, Args{bits}, from.value(bits))
		}
		n := (random.Uint64()<<random.IntN(64) + random.Uint64N(3) - 1) >> random.IntN(64)
		f.check(t, ConversionOp(Uint, to), 64, Args{n}, new(big.Rat).SetUint64(n))
		f.check(t, ConversionOp(Int, to), 64, Args{n}, new(big.Rat).SetInt64(int64(n)))
	})
}
