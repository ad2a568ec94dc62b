package ir

import "nirlab/internal/fp"

// FloatControls are what a shader asks of its arithmetic: Float* bits for each of 16, 32 and 64 bits.
// Without any, results round to the nearest, and only those of 32 bits lose their denormals.
type FloatControls [3]int32

// The bits of FloatControls, which are SPIR-V's execution modes.
const (
	FloatDenormPreserve = 1 << iota
	FloatDenormFlush
	FloatSignedZeroInfNaNPreserve
	FloatRoundToEven
	FloatRoundToZero
)

var floatControlNames = []string{"denorm_preserve", "denorm_flush", "sz_inf_nan_preserve", "rtne", "rtz"}

// Of returns the bits for a size, which are none if no float has that size.
func (c FloatControls) Of(size uint8) int32 {
	if size < leastFloatBits {
		return 0
	}
	return c[size/32]
}

// Add sets bits for 16, 32 or 64 bits.
func (c *FloatControls) Add(size uint8, bits int32) { c[size/32] |= bits }

// Format returns how results of a size are rounded.
func (c FloatControls) Format(size uint8) fp.Format {
	f, asked := fp.Usual(size), c.Of(size)
	f.Flushes = asked&FloatDenormFlush != 0 || f.Flushes && asked&FloatDenormPreserve == 0
	f.TowardZero = asked&FloatRoundToZero != 0
	return f
}

// EvalScalar is Op.EvalScalar under the controls.
func (c FloatControls) EvalScalar(op Op, size uint8, a Args) uint64 {
	info := op.Info()
	if info.EvalIn == nil || c == (FloatControls{}) {
		return op.EvalScalar(size, a)
	}
	return info.EvalIn(c.Format(info.ResultBits(size)), size, a)
}

// roundedOp is the row of an op whose result is a rounded float.
func roundedOp(
	op Op, name string, traits Traits, out Scalar, in []Scalar, help string, eval func(fp.Format, uint8, Args) uint64,
) OpInfo {
	row := aluOp(op, name, traits, out, in, help, func(size uint8, a Args) uint64 {
		if out.Bits != 0 {
			return eval(fp.Usual(out.Bits), size, a)
		}
		return eval(fp.Usual(size), size, a)
	})
	row.EvalIn = eval
	return row
}
