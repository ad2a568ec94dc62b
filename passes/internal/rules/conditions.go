package rules

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/ranges"
	"nirlab/passes/internal/ruletext"
)

// Condition is a test that a pattern names in parentheses. It has one of
// number, excludes and instr.
type Condition struct {
	Name string
	// means completes "the value is ...".
	means string
	// Promises is the flag that the instruction must carry, if the test is for one.
	Promises ir.Flags

	number   func(Number) bool // holds for constants only, unless instr also does
	excludes ranges.Facts      // holds for floats that range analysis shows to be none of these
	instr    func(*ir.Shader, ir.Value) bool
}

// Number is one component of a value, with the type that it is read as.
type Number struct {
	Type ir.Scalar
	Bits uint64
}

// Value returns the number that the bits stand for.
func (n Number) Value() float64 {
	switch n.Type.Kind {
	case ir.Float:
		return fp.Decode(n.Type.Bits, n.Bits)
	case ir.Int:
		return float64(n.signed())
	}
	return float64(n.Bits)
}

func (n Number) signed() int64 { return ir.Signed(n.Type.Bits, n.Bits) }

func (n Number) facts() ranges.Facts { return ranges.Of(n.Value()) }

// Admits reports whether a value for which the condition holds can be this number.
func (c *Condition) Admits(n Number) bool {
	return (c.number == nil || c.number(n)) && n.facts()&c.excludes == 0
}

// holds tests the channels of a source that an instruction reads as one kind.
func (c *Condition) holds(s *ir.Shader, analysis *ranges.Analysis, at *operand, use ir.Kind) bool {
	if c.instr != nil && (c.number == nil || s.Op(at.Value) != ir.OpConst) {
		return c.instr(s, at.Value)
	}
	for channel := range at.comps {
		value, constant := s.ConstChan(at.Src, channel)
		n := Number{ir.Scalar{Kind: use, Bits: s.Bits(at.Value)}, value}
		var ok bool
		switch {
		case c.number != nil:
			ok = constant && c.number(n)
		case constant:
			ok = n.facts()&c.excludes == 0
		default:
			ok = use == ir.Float && analysis.At(at.Src, channel)&c.excludes == 0
		}
		if !ok {
			return false
		}
	}
	return true
}

// conditions lists the conditions that a pattern can name.
var conditions = sync.OnceValue(func() []*Condition {
	return slices.Concat(useConditions(), sourceConditions(), rangeConditions(), constantConditions())
})

func conditionsOf(term *ruletext.Term) (tests []*Condition, err error) {
	for _, name := range term.Conditions {
		i := slices.IndexFunc(conditions(), func(c *Condition) bool { return c.Name == name })
		if i < 0 {
			return nil, term.At.Errorf("unknown condition `%s`", name)
		}
		tests = append(tests, conditions()[i])
	}
	return tests, nil
}

const usedOnce = "is_used_once"

func useConditions() []*Condition {
	isIf := func(s *ir.Shader, use ir.Use) bool { return s.Op(s.User(use)) == ir.OpIf }
	return []*Condition{
		{Name: usedOnce, means: "used once", instr: (*ir.Shader).UsedOnce},
		{Name: "is_used_by_if", means: "the condition of an `if`",
			instr: func(s *ir.Shader, v ir.Value) bool { return anyUse(s, v, isIf) }},
		{Name: "is_not_used_by_if", means: "free of uses by an `if`",
			instr: func(s *ir.Shader, v ir.Value) bool { return !anyUse(s, v, isIf) }},
		{Name: "is_used_by_non_fsat", means: "used by anything but `fsat`", instr: func(s *ir.Shader, v ir.Value) bool {
			return anyUse(s, v, func(s *ir.Shader, use ir.Use) bool { return s.Op(s.User(use)) != ir.OpFSat })
		}},
		{Name: "is_only_used_as_float", means: "used only as a float", instr: func(s *ir.Shader, v ir.Value) bool {
			return !anyUse(s, v, func(s *ir.Shader, use ir.Use) bool {
				user := s.Op(s.User(use)).Info()
				return user.Class != ir.ClassALU || user.In[s.UseIndex(use)].Kind != ir.Float
			})
		}},
		{Name: "is_only_compared", means: "used only by comparisons", instr: func(s *ir.Shader, v ir.Value) bool {
			return !anyUse(s, v, func(s *ir.Shader, use ir.Use) bool { return !s.Op(s.User(use)).Is(ir.Comparison) })
		}},
		{Name: "is_only_used_by_fadd", means: "used only by `fadd`, whatever its sign", instr: onlyFeedsSums},
	}
}

func anyUse(s *ir.Shader, v ir.Value, test func(*ir.Shader, ir.Use) bool) bool {
	for use := range s.Uses(v) {
		if test(s, use) {
			return true
		}
	}
	return false
}

// onlyFeedsSums reports whether every reader of a value, and of its copies with either sign, is an fadd.
// It says no to a value with more copies than optimized code has, so that a long chain of them costs little.
func onlyFeedsSums(s *ir.Shader, v ir.Value) bool {
	const mostCopies = 32
	copies := append(make([]ir.Value, 0, mostCopies), v)
	for i := 0; i < len(copies); i++ {
		for use := range s.Uses(copies[i]) {
			reader := s.User(use)
			op := s.Op(reader)
			isCopy := op == ir.OpMov || op == ir.OpFNeg || op == ir.OpFAbs
			if isCopy && len(copies) < mostCopies {
				copies = append(copies, reader)
			} else if op != ir.OpFAdd {
				return false
			}
		}
	}
	return true
}

func sourceConditions() []*Condition {
	// The op of a value, seen through a negation.
	opOf := func(s *ir.Shader, v ir.Value) ir.Op {
		if s.Op(v) == ir.OpFNeg {
			v = s.Arg(v, 0)
		}
		return s.Op(v)
	}
	varies := func(s *ir.Shader, v ir.Value) bool { return s.Op(v) != ir.OpConst }
	return []*Condition{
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

func rangeConditions() []*Condition {
	list := []*Condition{
		{Name: "is_a_number", means: "known to be a number", excludes: ranges.NaN},
		{Name: "is_finite", means: "known to be finite", excludes: ranges.NaN | ranges.Infinite},
		{Name: "is_finite_not_zero", means: "known to be finite and not zero",
			excludes: ranges.NaN | ranges.Infinite | ranges.Zero},
		{Name: "is_integral", means: "known to have no fraction", excludes: ranges.Fraction},
	}
	for _, sign := range []struct {
		names    []string
		relation string
		excludes ranges.Facts
	}{
		{[]string{"not_negative", "ge_zero"}, ">=", ranges.BelowZero},
		{[]string{"not_positive", "le_zero"}, "<=", ranges.AboveZero},
		{[]string{"not_zero", "ne_zero"}, "!=", ranges.Zero},
		{[]string{"gt_zero"}, ">", ranges.BelowZero | ranges.Zero},
		{[]string{"lt_zero"}, "<", ranges.AboveZero | ranges.Zero},
	} {
		for _, name := range sign.names {
			list = append(list,
				&Condition{Name: "is_" + name, means: "known to be " + sign.relation + " 0 or NaN",
					excludes: sign.excludes},
				&Condition{Name: "is_a_number_" + name, means: "known to be a number " + sign.relation + " 0",
					excludes: sign.excludes | ranges.NaN})
		}
	}
	return list
}

func constantConditions() []*Condition {
	isPower := func(n uint64) bool { return bits.OnesCount64(n) == 1 }
	list := []*Condition{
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
		{Name: "is_zero_to_one", means: "a constant in [0, 1]", number: func(n Number) bool {
			return n.Type.Kind == ir.Float && n.Value() >= 0 && n.Value() <= 1
		}},
		{Name: "is_gt_0_and_lt_1", means: "a constant strictly between 0 and 1", number: func(n Number) bool {
			return n.Type.Kind == ir.Float && n.Value() > 0 && n.Value() < 1
		}},
		{Name: "is_lower_half_zero", means: "a constant whose lower half is zero",
			number: func(n Number) bool { return n.Bits&ir.Mask(n.Type.Bits/2) == 0 }},
		{Name: "is_upper_half_zero", means: "a constant whose upper half is zero",
			number: func(n Number) bool { return n.Bits>>(n.Type.Bits/2) == 0 }},
		{Name: "is_ult_32", means: "a constant from 0 to 31", number: func(n Number) bool { return n.Bits < 32 }},
		{Name: "is_first_5_bits_uge_2", means: "a constant that is 2 or more, modulo 32",
			number: func(n Number) bool { return n.Bits%32 >= 2 }},
	}
	for _, factor := range []uint64{2, 4, 8, 16, 32, 64} {
		list = append(list, &Condition{
			Name:   fmt.Sprint("is_unsigned_multiple_of_", factor),
			means:  fmt.Sprint("a constant multiple of ", factor),
			number: func(n Number) bool { return n.Bits%factor == 0 },
		})
	}
	return list
}
