package python

import (
	"math"
	"math/big"
	"strings"
)

// mostIntegerBits is ample for the bits and the range of any float, and keeps each operation quick.
const mostIntegerBits = 4096

func isNumber(value Value) bool {
	switch value.(type) {
	case bool, int64, *big.Int, float64:
		return true
	}
	return false
}

// asInteger returns an int or a bool as a number that must not be changed, and nil for anything else.
func asInteger(value Value) *big.Int {
	switch value := value.(type) {
	case bool:
		if value {
			return big.NewInt(1)
		}
		return big.NewInt(0)
	case int64:
		return big.NewInt(value)
	case *big.Int:
		return value
	}
	return nil
}

func normal(n *big.Int) Value {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

// Unsigned returns an int.
func Unsigned(n uint64) Value { return normal(new(big.Int).SetUint64(n)) }

// float returns a value that must be a number.
func (m *machine) float(value Value) float64 {
	if f, isFloat := value.(float64); isFloat {
		return f
	}
	n := asInteger(value)
	if n == nil {
		m.fail("expected a number, not %s", aType(value))
	}
	f, _ := n.Float64()
	if math.IsInf(f, 0) {
		m.fail("this int is too large for a float")
	}
	return f
}

// truncate turns a float into an int.
func (m *machine) truncate(f float64) Value {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		m.fail("%s has no int", floatRepr(f))
	}
	n, _ := big.NewFloat(f).Int(nil)
	return normal(n)
}

func (m *machine) unary(operator string, value Value) Value {
	f, isFloat := value.(float64)
	switch {
	case operator == "not":
		return !isTrue(value)
	case !isNumber(value) || isFloat && operator == "~":
		m.fail("`%s` cannot stand before %s", operator, aType(value))
	case isFloat && operator == "-":
		return -f
	case isFloat:
		return f
	case operator == "~":
		return m.binary("-", int64(-1), value)
	}
	return m.binary(operator, int64(0), value)
}

func (m *machine) binary(operator string, a, b Value) (result Value) {
	x, y := asInteger(a), asInteger(b)
	switch kind := typeName(a); {
	case kind == "bool" && typeName(b) == kind && strings.ContainsAny(operator, "&|^"):
		result = isTrue(m.integerOperation(operator, x, y))
	case x != nil && y != nil:
		result = m.integerOperation(operator, x, y)
	case isNumber(a) && isNumber(b):
		result = m.floatOperation(operator, m.float(a), m.float(b))
	case operator == "%" && kind == "str":
		result = m.percentFormat(m.text(a), b)
	case operator == "+" && isSequence(a) && typeName(b) == kind:
		result = m.concatenate(a, b)
	case operator == "*" && isSequence(a) && y != nil:
		result = m.repeat(a, m.integer(b))
	case operator == "*" && isSequence(b) && x != nil:
		result = m.repeat(b, m.integer(a))
	case (kind == "set" || kind == "dict") && typeName(b) == kind:
		result = m.combine(operator, a.(*dict), b.(*dict))
	}
	if result == nil {
		m.fail("`%s` cannot stand between %s and %s", operator, aType(a), aType(b))
	}
	return result
}

var plainIntegerOperations = map[string]func(result, x, y *big.Int) *big.Int{
	"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul,
	"&": (*big.Int).And, "|": (*big.Int).Or, "^": (*big.Int).Xor,
}

func (m *machine) integerOperation(operator string, x, y *big.Int) Value {
	result := new(big.Int)
	switch operator {
	case "/":
		return m.floatOperation(operator, m.float(x), m.float(y))
	case "//":
		result, _ = m.floorDivide(x, y)
	case "%":
		_, result = m.floorDivide(x, y)
	case "<<":
		result.Lsh(x, m.shiftCount(y))
	case ">>":
		result.Rsh(x, m.shiftCount(y))
	case "**":
		if y.Sign() < 0 {
			return m.floatOperation(operator, m.float(x), m.float(y))
		}
		result = m.integerPower(x, y)
	default:
		plainIntegerOperations[operator](result, x, y)
	}
	m.checkBits(result)
	if !result.IsInt64() {
		m.allocate(objectBytes + result.BitLen()/8)
	}
	m.spend(1 + x.BitLen()/64)
	return normal(result)
}

// integerPower squares and multiplies. big.Int's Exp would bring its modular arithmetic into the download.
func (m *machine) integerPower(x, y *big.Int) *big.Int {
	result := big.NewInt(1)
	m.spend(y.BitLen())
	for bit := y.BitLen() - 1; bit >= 0; bit-- {
		result.Mul(result, result)
		if y.Bit(bit) == 1 {
			result.Mul(result, x)
		}
		m.checkBits(result)
	}
	return result
}

func (m *machine) checkBits(n *big.Int) {
	if n.BitLen() > mostIntegerBits {
		m.fail("the result exceeds the limit of %d bits", mostIntegerBits)
	}
}

// shiftCount limits a count to what makes a difference.
func (m *machine) shiftCount(count *big.Int) uint {
	if count.Sign() < 0 {
		m.fail("the count of a shift cannot be negative")
	}
	return uint(min(m.integer(count), mostIntegerBits+1))
}

// floorDivide rounds down, so that the remainder has the divisor's sign.
func (m *machine) floorDivide(x, y *big.Int) (quotient, remainder *big.Int) {
	if y.Sign() == 0 {
		m.fail("division by zero")
	}
	quotient, remainder = new(big.Int).QuoRem(x, y, new(big.Int))
	if remainder.Sign()*y.Sign() < 0 {
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, y)
	}
	return quotient, remainder
}

// floatOperation returns nil for an operator that floats lack.
func (m *machine) floatOperation(operator string, x, y float64) Value {
	divides := operator == "/" || operator == "//" || operator == "%"
	if divides && y == 0 || operator == "**" && x == 0 && y < 0 {
		m.fail("division by zero")
	}
	switch operator {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "%":
		return m.floorRemainder(x, y)
	case "//":
		return math.Round((x - m.floorRemainder(x, y)) / y)
	case "**":
		return m.defined(power(x, y), x, y)
	}
	return nil
}

func (m *machine) floorRemainder(x, y float64) float64 {
	const slowestRemainder = 100 // in steps
	m.spend(slowestRemainder)
	remainder := math.Mod(x, y)
	if remainder != 0 && (remainder < 0) != (y < 0) {
		return remainder + y
	}
	return math.Copysign(remainder, y)
}

// power rounds a whole power once, as C does. Go's rounds each product, and so misses 10.0 ** -5.
func power(x, y float64) float64 {
	const mostExact, precision = 2048, 256
	if y != math.Trunc(y) || math.Abs(y) > mostExact || x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return math.Pow(x, y)
	}
	product := big.NewFloat(1).SetPrec(precision)
	factor := big.NewFloat(x).SetPrec(precision)
	for n := int(math.Abs(y)); n > 0; n /= 2 {
		if n%2 == 1 {
			product.Mul(product, factor)
		}
		factor.Mul(factor, factor)
	}
	if y < 0 {
		product.Quo(big.NewFloat(1), product)
	}
	rounded, _ := product.Float64()
	return rounded
}

// defined fails where Python does: if finite arguments give a result that is not.
func (m *machine) defined(result float64, args ...float64) float64 {
	isFinite := func(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }
	for _, arg := range args {
		if !isFinite(arg) {
			return result
		}
	}
	if !isFinite(result) {
		m.fail("the result is no finite number")
	}
	return result
}
