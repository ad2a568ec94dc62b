package wide

import "nirlab/internal/ir"

// format is one of IEEE 754's binary formats.
type format struct {
	bits         uint8
	fractionBits int64
}

var (
	binary16 = format{16, 10}
	binary32 = format{32, 23}
	binary64 = format{64, 52}
	formats  = map[uint8]format{16: binary16, 32: binary32, 64: binary64}
)

// topField is the exponent field of infinity and NaN.
func (f format) topField() int64 { return 1<<(int64(f.bits)-1-f.fractionBits) - 1 }

func (f format) bias() int64 { return f.topField() / 2 }

func (f format) infinity() uint64 { return uint64(f.topField()) << f.fractionBits }

// The parts of a double's high word.
const (
	signBit       = -1 << 31
	fieldPosition = 20
	fieldMask     = 0x7ff << fieldPosition
)

// signOf returns a word with only the sign bit of a double.
func (c *code) signOf(x value) value { return c.mask(c.high(x), signBit) }

// fieldOf returns the exponent field of a double.
func (c *code) fieldOf(x value) value {
	return c.mask(c.right(c.high(x), fieldPosition), binary64.topField())
}

func (c *code) withField(x, field value) value {
	return c.join(c.low(x), c.ALU(ir.OpBfi, c.word(fieldMask), field, c.high(x)))
}

// fractionOf returns the bits of a double below its exponent.
func (c *code) fractionOf(x value) value { return c.mask(x, 1<<binary64.fractionBits-1) }

// withSign sets a double's sign bit where a word from signOf has it.
func (c *code) withSign(x, sign value) value { return c.join(c.low(x), c.or(c.high(x), sign)) }
