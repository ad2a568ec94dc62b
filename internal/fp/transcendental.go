package fp

import "math"

// The series below are summed in float64 to well beyond float32's precision.
// Each product is converted explicitly, which forbids Go to fuse it with a sum.

// Exp2 returns 2 to the power x.
func Exp2(x float64) float64 {
	const beyondRange = 1100
	switch {
	case math.IsNaN(x):
		return x
	case x > beyondRange:
		return math.Inf(1)
	case x < -beyondRange:
		return 0
	}
	whole := math.RoundToEven(x)
	t := float64((x - whole) * math.Ln2)
	sum := 1.0
	for n := 12.0; n > 0; n-- {
		sum = 1 + float64(sum*t)/n
	}
	return math.Ldexp(sum, int(whole))
}

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	case math.IsNaN(x) || math.IsInf(x, 1):
		return x
	}
	mantissa, exponent := math.Frexp(x)
	if mantissa < math.Sqrt2/2 {
		mantissa += mantissa
		exponent--
	}
	// ln m = 2 atanh((m-1)/(m+1))
	t := (mantissa - 1) / (mantissa + 1)
	square, sum := float64(t*t), 0.0
	for n := 17.0; n > 0; n -= 2 {
		sum = 1/n + float64(sum*square)
	}
	return float64(exponent) + float64(float64(sum*t)*(2/math.Ln2))
}

// Pow returns x to the power y, with the special cases of C's pow.
func Pow(x, y float64) float64 {
	isWhole := y == math.Trunc(y)
	switch {
	case y == 0 || x == 1 || x == -1 && math.IsInf(y, 0):
		return 1
	case x < 0 && !math.IsInf(x, 0) && !isWhole:
		return math.NaN()
	}
	magnitude := positivePow(math.Abs(x), y)
	if isOdd := math.Abs(math.Mod(y, 2)) == 1; isOdd {
		return math.Copysign(magnitude, x)
	}
	return magnitude
}

// positivePow multiplies small whole powers out. Then one that lies exactly
// between two floats is computed exactly, and so rounds to the even one.
func positivePow(x, y float64) float64 {
	const mostFactors = 32
	if y < 0 || y > mostFactors || y != math.Trunc(y) {
		return Exp2(float64(y * Log2(x)))
	}
	product := 1.0
	for range int(y) {
		product *= x
	}
	return product
}

// Exp returns e to the power x.
func Exp(x float64) float64 { return Exp2(float64(x * math.Log2E)) }

// Log returns the natural logarithm of x.
func Log(x float64) float64 { return Log2(x) * math.Ln2 }

// Sin returns the sine of x.
func Sin(x float64) float64 { return sineOfQuadrant(x, 0) }

// Cos returns the cosine of x.
func Cos(x float64) float64 { return sineOfQuadrant(x, 1) }

// sineOfQuadrant returns sin(x + shift*pi/2).
func sineOfQuadrant(x float64, shift int) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return math.NaN()
	}
	if math.Abs(x) > 2*math.Pi {
		x = math.Mod(x, 2*math.Pi)
	}
	turns := math.RoundToEven(x / (math.Pi / 2))
	if turns != 0 {
		x -= float64(turns * (math.Pi / 2))
	}
	quadrant := int(turns) + shift
	top, scale := 15.0, x
	if quadrant&1 != 0 {
		top, scale = 14, 1
	}
	square, sum := float64(x*x), 1.0
	for n := top; n > 1; n -= 2 {
		sum = 1 - float64(sum*square)/float64(n*(n-1))
	}
	if quadrant&2 != 0 {
		sum = -sum
	}
	return sum * scale
}
