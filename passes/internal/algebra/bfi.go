package algebra

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Two values under opposite masks share no bit, so any way to join them takes each bit from one or the other.
// bfi does that if its mask has bit 0, since it then shifts nothing.
//
//	(a & 0xff) | (b & ~0xff)   =>  bfi 0xff, a, b

// The passes that make and improve bfi.
var (
	GenerateBFI = pass.Optional("generate_bfi",
		"Joins two values under opposite masks with one bfi or bitfield_select.", generateBFI)
	ReassociateBFI = pass.Optional("reassociate_bfi",
		"Turns two insertions into zero into one insertion and a mask, which needs no register for the zero.",
		reassociateBFI)
)

func generateBFI(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpIAnd) {
		return false
	}
	anySize, _ := c.Options.Named("has_bitfield_select")
	for v := range s.All() {
		isJoin := s.Op(v) == ir.OpIOr || s.Op(v) == ir.OpIXor || s.Op(v) == ir.OpIAdd
		size := s.Bits(v)
		if !isJoin || s.Comps(v) != 1 || size == 1 || size != 32 && !anySize {
			continue
		}
		low, lowMask := masked(s, s.Srcs(v)[0])
		high, highMask := masked(s, s.Srcs(v)[1])
		if low.Value == ir.None || high.Value == ir.None || lowMask^highMask != ir.Mask(size) {
			continue
		}
		if highMask%2 == 1 {
			low, high, lowMask = high, low, highMask
		}
		op := ir.OpBfi
		if anySize {
			op = ir.OpBitfieldSelect
		}
		b := s.Before(v)
		s.Rewrite(v, op, ir.Whole(b.Const(size, lowMask)), low, high)
		s.At(v).Flags = 0
		changed = true
	}
	return changed
}

// masked takes apart a scalar that is some bits of a value that varies. For any other it returns no source.
func masked(s *ir.Shader, src ir.Src) (value ir.Src, mask uint64) {
	op := s.Op(src.Value)
	if op != ir.OpIAnd && op != ir.OpExtractU8 && op != ir.OpExtractU16 {
		return ir.Src{}, 0
	}
	value, other := s.Operand(src, 0), s.Operand(src, 1)
	if op == ir.OpIAnd && s.Op(value.Value) == ir.OpConst {
		value, other = other, value
	}
	constant, isConstant := s.ConstChan(other, 0)
	switch {
	case !isConstant || s.Op(value.Value) == ir.OpConst:
	case op == ir.OpIAnd:
		return value, constant
	case constant == 0 && op == ir.OpExtractU8:
		return value, ir.Mask(8)
	case constant == 0:
		return value, ir.Mask(16)
	}
	return ir.Src{}, 0
}

// reassociateBFI swaps two insertions into fields that are apart. The one at bit 0 is then only a mask.
func reassociateBFI(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpBfi) {
		return false
	}
	for v := range s.All() {
		if s.Op(v) != ir.OpBfi || s.Comps(v) != 1 {
			continue
		}
		outer := [3]ir.Src(s.Srcs(v))
		if first := outer[2].Value; s.Op(first) != ir.OpBfi || s.Comps(first) != 1 || !s.UsedOnce(first) {
			continue
		}
		inner := [3]ir.Src(s.Srcs(outer[2].Value))
		lowMask, _ := s.ConstChan(outer[0], 0)
		otherMask, hasMask := s.ConstChan(inner[0], 0)
		base, hasBase := s.ConstChan(inner[2], 0)
		if lowMask%2 == 1 && hasMask && lowMask&otherMask == 0 && hasBase && base == 0 {
			b := s.Before(v)
			s.Rewrite(v, ir.OpBfi, inner[0], inner[1], ir.Whole(b.Swizzled(ir.OpIAnd, 1, outer[0], outer[1])))
			changed = true
		}
	}
	return changed
}
