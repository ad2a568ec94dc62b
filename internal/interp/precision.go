package interp

import (
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// precision is what the error analysis charges for floats of one size.
type precision struct {
	// rounding is charged for an arithmetic operation, relative to its operands. It is several roundings.
	rounding float64
	// underflow is charged besides, where the range is too short to keep clear of denormals.
	underflow float64
	// Beyond these magnitudes a reordered product can overflow or vanish, or a Slack cannot hold the error.
	huge, minute float64
	// exactBelow bounds the integers that need no rounding.
	exactBelow float64
}

var (
	halves  = precision{rounding: 0x1p-9, underflow: 0x1p-20, huge: 0x1p12, exactBelow: 0x1p11}
	singles = precision{rounding: rounding, huge: 0x1p60, minute: 0x1p-60, exactBelow: 0x1p24}
	doubles = precision{rounding: 0x1p-48, huge: 0x1p100, minute: 0x1p-48, exactBelow: 0x1p53}
)

func precisionOf(size uint8) *precision {
	switch size {
	case 16:
		return &halves
	case 64:
		return &doubles
	}
	return &singles
}

func (p *precision) isExtreme(x float64) bool {
	magnitude := math.Abs(x)
	return !(magnitude < p.huge) || magnitude != 0 && magnitude < p.minute
}

// isCanonicalNaN reports whether bits of some size are the NaN that operations make, of either sign.
func isCanonicalNaN(size uint8, bits uint64) bool {
	return size >= 16 && bits&^ir.SignBit(size) == fp.Encode(size, math.NaN())
}

// AreNaNs reports whether two results are NaNs. Results have no type, and small
// negative integers look like NaNs, so one must be a NaN that arithmetic makes.
func AreNaNs(size uint8, a, b uint64) bool {
	return isCanonicalNaN(size, a) && math.IsNaN(fp.Decode(size, b)) ||
		isCanonicalNaN(size, b) && math.IsNaN(fp.Decode(size, a))
}

// isFlushed reports whether a float is one that no operation of its format returns.
func isFlushed(f fp.Format, bits uint64) bool {
	return f.Flushes && bits&^ir.SignBit(f.Bits)-1 < 1<<fp.FractionBits(f.Bits)-1
}
