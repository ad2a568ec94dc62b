package assemble

import (
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

const wordBits = 32

// numberType is an OpTypeInt or an OpTypeFloat.
type numberType struct {
	bits            int
	float, isSigned bool
}

var plainNumber = numberType{bits: wordBits}

func (t numberType) String() string {
	kind := "unsigned integer"
	if t.float {
		kind = "float"
	} else if t.isSigned {
		kind = "integer"
	}
	return strconv.Itoa(t.bits) + "-bit " + kind
}

// encode returns the words of a number, the lowest first.
func (t numberType) encode(text string) ([]uint32, bool) {
	parse := t.parseInteger
	if t.float {
		parse = t.parseFloat
	}
	bits, ok := parse(text)
	if t.bits > wordBits {
		return []uint32{uint32(bits), uint32(bits >> wordBits)}, ok
	}
	return []uint32{uint32(bits)}, ok
}

// parseInteger extends the sign of a narrow integer. Hexadecimal gives the bits, even of a negative one.
func (t numberType) parseInteger(text string) (uint64, bool) {
	if t.isSigned && !strings.HasPrefix(strings.ToLower(text), "0x") {
		value, err := strconv.ParseInt(text, 0, t.bits)
		return uint64(value), err == nil
	}
	value, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 0, t.bits)
	if spare := 64 - t.bits; t.isSigned && err == nil {
		value = uint64(int64(value<<spare) >> spare)
	}
	return value, err == nil
}

func (t numberType) parseFloat(text string) (uint64, bool) {
	if bits, special := t.parseSpecial(text); special {
		return bits, true
	}
	value, err := strconv.ParseFloat(text, max(t.bits, wordBits))
	switch {
	case t.bits > wordBits:
		return math.Float64bits(value), err == nil
	case t.bits == wordBits:
		return uint64(math.Float32bits(float32(value))), err == nil
	}
	return uint64(float16.Fromfloat32(float32(value)).Bits()), err == nil
}

// parseSpecial reads an infinity or a NaN. They are written with the exponent after the
// largest: for 32 bits, 0x1p+128 is infinity and 0x1.8p+128 is a NaN.
func (t numberType) parseSpecial(text string) (uint64, bool) {
	exponentBits, isIEEE := map[int]int{16: 5, 32: 8, 64: 11}[t.bits]
	digits, exponentText, _ := strings.Cut(strings.ToLower(text), "p")
	exponent, err := strconv.Atoi(exponentText)
	if !isIEEE || err != nil || exponent != 1<<(exponentBits-1) {
		return 0, false
	}
	significand, err := strconv.ParseFloat(digits+"p0", 64)
	fraction := math.Abs(significand) - 1
	if err != nil || fraction < 0 || fraction >= 1 {
		return 0, false
	}
	fractionBits := t.bits - 1 - exponentBits
	bits := (uint64(1)<<exponentBits-1)<<fractionBits | uint64(math.Ldexp(fraction, fractionBits))
	if significand < 0 {
		bits |= 1 << (t.bits - 1)
	}
	return bits, true
}
