package fp

import "math"

// Format is a size of float, with the way in which results are rounded to it.
// Operands are read as they are: only a result is ever flushed.
type Format struct {
	Bits uint8
	// Flushes turns a denormal result into a zero of its sign.
	Flushes bool
	// TowardZero holds for sums, products and conversions. All else rounds to the nearest.
	TowardZero bool
}

// Usual returns the format that Encode has, for a shader that asks for no other.
func Usual(bits uint8) Format { return Format{Bits: bits, Flushes: bits == 32} }

// FractionBits returns how many bits of a float lie below its exponent.
func FractionBits(size uint8) uint8 {
	switch size {
	case 16:
		return 10
	case 32:
		return 23
	}
	return 52
}

// Nearest rounds x to the nearest float, ties to even, whatever TowardZero says.
func (f Format) Nearest(x float64) uint64 { return f.flushed(f.unflushed(x)) }

func (f Format) unflushed(x float64) uint64 {
	if f.Bits == 32 && !math.IsNaN(x) {
		return uint64(math.Float32bits(float32(x)))
	}
	return Encode(f.Bits, x)
}

func (f Format) flushed(bits uint64) uint64 {
	sign := uint64(1) << (f.Bits - 1)
	if f.Flushes && bits&^sign < 1<<FractionBits(f.Bits) {
		return bits & sign
	}
	return bits
}

// Convert rounds x.
func (f Format) Convert(x float64) uint64 {
	bits := f.unflushed(x)
	if f.TowardZero && math.Abs(Decode(f.Bits, bits)) > math.Abs(x) {
		bits-- // floats of one sign are in the order of their bits, with infinity after the greatest
	}
	return f.flushed(bits)
}

// FromUint rounds an unsigned integer.
func (f Format) FromUint(n uint64) uint64 {
	bits := FromUint(f.Bits, n)
	if x := Decode(f.Bits, bits); f.TowardZero && (x >= 0x1p64 || uint64(x) > n) {
		bits--
	}
	return bits
}

// FromInt rounds a signed integer.
func (f Format) FromInt(n int64) uint64 {
	if n < 0 {
		return f.FromUint(-uint64(n)) | 1<<(f.Bits-1)
	}
	return f.FromUint(uint64(n))
}

// Add returns a + b. Here and below, the operands are floats of the format's size.
func (f Format) Add(a, b float64) uint64 { return f.settle(a+b, a, 1, b) }

// Mul returns a * b.
func (f Format) Mul(a, b float64) uint64 { return f.settle(a*b, a, b, 0) }

// FMA returns a*b + c, rounded once.
func (f Format) FMA(a, b, c float64) uint64 {
	if f.Bits == 32 {
		return f.settle(float64(FMA(float32(a), float32(b), float32(c))), a, b, c)
	}
	return f.settle(math.FMA(a, b, c), a, b, c) // for halves, it is exact wherever it is near a tie
}

// settle rounds a*b + c, given a double whose nearest float is also the nearest to that.
func (f Format) settle(near, a, b, c float64) uint64 {
	bits := f.unflushed(near)
	if f.TowardZero && overshoots(Decode(f.Bits, bits), a, b, c) {
		bits--
	}
	return f.flushed(bits)
}

// overshoots reports whether a rounded result is further from zero than the exact a*b + c.
func overshoots(result, a, b, c float64) bool {
	switch {
	case !isFinite(a) || !isFinite(b) || !isFinite(c) || a == 0 || b == 0 || result == 0:
		return false
	case !isFinite(result):
		return true
	}
	// Everything is scaled to bring the product near 1, where no part of it overflows or underflows.
	const far = 0x1p200
	a, aExponent := math.Frexp(a)
	b, bExponent := math.Frexp(b)
	addend := math.Ldexp(c, -aExponent-bExponent)
	product := float64(a * b)
	switch {
	case math.Abs(addend) > far: // so the result is c
		return (product < 0) != (result < 0)
	case c != 0 && math.Abs(addend) < 1/far:
		addend = math.Copysign(1/far, c)
	}
	lost := leadOfSum(product, math.FMA(a, b, -product), addend, -math.Ldexp(result, -aExponent-bExponent))
	return lost != 0 && (lost < 0) != (result < 0)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// leadOfSum returns a number with the sign of an exact sum. The terms are turned into ones that have
// the same sum and do not overlap, in rising order (Shewchuk's expansions), so that the last decides.
func leadOfSum(terms ...float64) (lead float64) {
	for last := range terms {
		for i := range last {
			terms[last], terms[i] = twoSum(terms[last], terms[i])
		}
	}
	for _, term := range terms {
		if term != 0 {
			lead = term
		}
	}
	return lead
}

// twoSum returns a + b, and exactly what rounding took from it.
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	part := sum - a
	return sum, (a - (sum - part)) + (b - part)
}
