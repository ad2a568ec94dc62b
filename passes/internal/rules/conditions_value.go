package rules

import (
	"fmt"
	"math"
	"math/bits"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ranges"
)

func sourceConditions() []*Condition {
	// The op of a value, seen through negations.
	opOf := func(s *ir.Shader, v ir.Value) ir.Op {
		for s.Op(v) == ir.OpFNeg {
			v = s.Arg(v, 0)
		}
		return s.Op(v)
	}
	varies := func(s *ir.Shader, v ir.Value) bool { return s.Op(v) != ir.OpConst }
	isFloat := func(s *ir.Shader, v ir.Value) bool {
		return s.Op(v).Class() == ir.ClassALU && s.Op(v).Info().Out.Kind == ir.Float
	}
	return []*Condition{
		{Name: "is_undef", means: "undefined", Undefined: true,
			instr: func(s *ir.Shader, v ir.Value) bool { return s.Op(v) == ir.OpUndef }},
		{Name: "is_created_as_float", means: "the result of a float op", instr: isFloat},
		{Name: "can_add_output_modifier", means: "the result of a float op, with one use",
			instr: func(s *ir.Shader, v ir.Value) bool { return isFloat(s, v) && s.UsedOnce(v) }},
		{Name: "cannot_add_output_modifier", means: "other than the result of a float op with one use",
			instr: func(s *ir.Shader, v ir.Value) bool { return !isFloat(s, v) || !s.UsedOnce(v) }},
		zeroIn(0), zeroIn(1), zeroIn(2), zeroIn(3),
		{Name: "is_not_const", means: "other than a constant", instr: varies},
		{Name: "is_not_const_zero", means: "other than a constant zero",
			instr: varies, number: func(n Number) bool { return n.facts()&ranges.Zero == 0 }},
		{Name: "is_not_const_and_not_fsign", means: "other than a constant or an `fsign`",
			instr: func(s *ir.Shader, v ir.Value) bool {
				return varies(s, v) && opOf(s, v) != ir.OpFSign
			}},
		{Name: "is_fsign", means: "an `fsign`",
			instr: func(s *ir.Shader, v ir.Value) bool { return opOf(s, v) == ir.OpFSign }},
		{Name: "is_fmul", means: "an `fmul`",
			instr: func(s *ir.Shader, v ir.Value) bool { return opOf(s, v) == ir.OpFMul }},
		{Name: "is_not_fmul", means: "other than an `fmul`",
			instr: func(s *ir.Shader, v ir.Value) bool { return opOf(s, v) != ir.OpFMul }},
		flagCondition("no_signed_wrap", "marked `nsw`", ir.NoSignedWrap),
		flagCondition("no_unsigned_wrap", "marked `nuw`", ir.NoUnsignedWrap),
	}
}

func flagCondition(name, means string, flag ir.Flags) *Condition {
	hasFlag := func(s *ir.Shader, v ir.Value) bool { return s.At(v).Flags&flag != 0 }
	return &Condition{Name: name, means: means, Promises: flag, instr: hasFlag}
}

// zeroIn is the test that one channel is a float zero, which may have come through a vecN.
func zeroIn(channel int) *Condition {
	letter := "xyzw"[channel : channel+1]
	isZero := func(n Number) bool { return n.Channel != channel || n.floatFacts()&^ranges.Zero == 0 }
	return &Condition{
		Name: letter + "_is_zero", means: "zero in " + letter, number: isZero,
		scalar: func(s *ir.Shader, read ir.Src, at int) bool {
			value, constant := s.ConstChan(s.Chase(read), 0)
			return at != channel || constant && isZero(Number{ir.Scalar{Bits: s.Bits(read.Value)}, value, at})
		},
	}
}

func rangeConditions() []*Condition {
	list := []*Condition{
		{Name: "is_a_number", means: "known to be a number", excludes: ranges.NaN},
		{Name: "is_finite", means: "known to be finite", excludes: ranges.NaN | ranges.Infinite},
		{Name: "is_finite_not_zero", means: "known to be finite and not zero",
			excludes: ranges.NaN | ranges.Infinite | ranges.Zero},
		{Name: "is_integral", means: "known to have no fraction", excludes: ranges.Fraction},
	}
	const aboveOne = ranges.AboveOne | ranges.PositiveInf
	for _, sign := range []struct {
		names    []string
		relation string
		excludes ranges.Facts
	}{
		{[]string{"not_negative", "ge_zero"}, ">= 0", ranges.BelowZero},
		{[]string{"not_positive", "le_zero"}, "<= 0", ranges.AboveZero},
		{[]string{"not_zero", "ne_zero"}, "!= 0", ranges.Zero},
		{[]string{"gt_zero"}, "> 0", ranges.BelowZero | ranges.Zero},
		{[]string{"lt_zero"}, "< 0", ranges.AboveZero | ranges.Zero},
		{[]string{"le_pos_one"}, "<= 1", aboveOne},
		{[]string{"ge_pos_one"}, ">= 1", ranges.BelowZero | ranges.Zero | ranges.SmallPositive},
		{[]string{"zero_to_one"}, "in [0, 1]", ranges.BelowZero | aboveOne},
		{[]string{"gt_0_and_lt_1"}, "strictly between 0 and 1", ranges.BelowZero | ranges.Zero | ranges.One | aboveOne},
	} {
		for _, name := range sign.names {
			list = append(list,
				&Condition{Name: "is_" + name, means: "known to be " + sign.relation + " or NaN",
					excludes: sign.excludes},
				&Condition{Name: "is_a_number_" + name, means: "known to be a number " + sign.relation,
					excludes: sign.excludes | ranges.NaN})
		}
	}
	return list
}

func constantConditions() []*Condition {
	isPower := func(n uint64) bool { return bits.OnesCount64(n) == 1 }
	return []*Condition{
		{Name: "is_pos_power_of_two", means: "a constant integer power of two", number: func(n Number) bool {
			return isPower(n.Bits) && (n.Type.Kind == ir.Uint || n.Type.Kind == ir.Int && n.signed() > 0)
		}},
		{Name: "is_neg_power_of_two", means: "a constant negated power of two, above the lowest integer",
			number: func(n Number) bool {
				isLowest := n.Bits == ir.SignBit(n.Type.Bits)
				return n.Type.Kind == ir.Int && n.signed() < 0 && isPower(uint64(-n.signed())) && !isLowest
			}},
		{Name: "is_bitcount2", means: "a constant with two bits set",
			number: func(n Number) bool { return bits.OnesCount64(n.Bits) == 2 }},
		{Name: "is_lower_half_zero", means: "a constant whose lower half is zero",
			number: func(n Number) bool { return n.Bits&ir.Mask(n.Type.Bits/2) == 0 }},
		{Name: "is_upper_half_zero", means: "a constant whose upper half is zero",
			number: func(n Number) bool { return n.Bits>>(n.Type.Bits/2) == 0 }},
		{Name: "is_ult_32", means: "a constant from 0 to 31", number: func(n Number) bool { return n.Bits < 32 }},
		{Name: "is_first_5_bits_uge_2", means: "a constant that is 2 or more, modulo 32",
			number: func(n Number) bool { return n.Bits%32 >= 2 }},
		{Name: "is_nan", means: "a constant NaN", number: isNaN},
		{Name: "is_any_comp_nan", means: "a constant with a NaN", number: isNaN, inAny: true},
		fitsHalfWord("is_16_bits", 1), fitsHalfWord("is_2x_16_bits", 2), fitsHalfWord("is_neg2x_16_bits", -2),
	}
}

func isNaN(n Number) bool { return n.floatFacts() == ranges.NaN }

// fitsHalfWord is the test that a multiple of a constant has 16 bits, signed or not. Mesa extends it with zeros.
func fitsHalfWord(name string, factor int64) *Condition {
	return &Condition{Name: name, means: fmt.Sprintf("a constant that, times %d, fits 16 bits", factor),
		number: func(n Number) bool {
			product := factor * int64(n.Bits)
			return product >= math.MinInt16 && product <= math.MaxUint16
		}}
}

func bitConditions() []*Condition {
	constant := func(name, means string, holds func(bits, all uint64) bool) *Condition {
		number := func(n Number) bool { return holds(n.Bits, ir.Mask(n.Type.Bits)) }
		return &Condition{Name: name, means: "a constant " + means, number: number}
	}
	lowerHalf := func(all uint64) uint64 { return all >> (bits.Len64(all) / 2) }
	list := []*Condition{
		constant("is_odd", "that is odd", func(u, _ uint64) bool { return u%2 == 1 }),
		constant("is_5lsb_not_zero", "that is not 0, modulo 32", func(u, _ uint64) bool { return u%32 != 0 }),
		constant("is_not_uint_zero", "other than 0", func(u, _ uint64) bool { return u != 0 }),
		constant("is_not_uint_max", "other than all ones", func(u, all uint64) bool { return u != all }),
		constant("is_ult_0xfffc07fc", "below 0xfffc07fc", func(u, _ uint64) bool { return u < 0xfffc07fc }),
		constant("is_const_bitmask", "mask of some low bits",
			func(u, all uint64) bool { return u&(u+1) == 0 && u != all }),
		constant("is_const_bfm", "mask of one field",
			func(u, all uint64) bool { return u != 0 && u != all && u&(u+u&-u) == 0 }),
		constant("is_lower_half_negative_one", "whose lower half is all ones",
			func(u, all uint64) bool { return u&lowerHalf(all) == lowerHalf(all) }),
		constant("is_upper_half_negative_one", "whose upper half is all ones",
			func(u, all uint64) bool { return u|lowerHalf(all) == all }),
	}
	for zeros := 1; zeros <= mostLowZeros; zeros++ {
		multiple := multipleOf(zeros)
		multiple.means = fmt.Sprint("known to be a multiple of ", 1<<zeros)
		multiple.scalar = func(s *ir.Shader, read ir.Src, _ int) bool { return ranges.LowZeros(s, read) >= zeros }
		list = append(list, multiple)
	}
	return list
}

const mostLowZeros = 6

func multipleOf(zeros int) *Condition {
	return &Condition{
		Name:   fmt.Sprint("is_unsigned_multiple_of_", 1<<zeros),
		means:  fmt.Sprint("a constant multiple of ", 1<<zeros),
		number: func(n Number) bool { return bits.TrailingZeros64(n.Bits) >= zeros },
	}
}

// constantOnlyConditions are the earlier forms of those that Mesa 26 answers by analysis.
func constantOnlyConditions() []*Condition {
	list := []*Condition{
		{Name: "is_zero_to_one", means: "a constant in [0, 1]", number: func(n Number) bool {
			return n.Type.Kind == ir.Float && n.Value() >= 0 && n.Value() <= 1
		}},
		{Name: "is_gt_0_and_lt_1", means: "a constant strictly between 0 and 1", number: func(n Number) bool {
			return n.Type.Kind == ir.Float && n.Value() > 0 && n.Value() < 1
		}},
	}
	for zeros := 1; zeros <= mostLowZeros; zeros++ {
		list = append(list, multipleOf(zeros))
	}
	return list
}
