package rules

import (
	"fmt"
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ranges"
)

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
		{Name: "is_not_only_used_by_fadd", means: "used by anything but `fadd`",
			instr: func(s *ir.Shader, v ir.Value) bool { return !onlyFeedsSums(s, v) }},
		onlyUsedAsFloat(true),
		onlyUsedBy(ir.OpIf), onlyUsedBy(ir.OpIAdd), onlyUsedBy(ir.OpIAnd), onlyUsedBy(ir.OpIOr),
		{Name: "is_used_by_non_ldc_nv", means: "used by an instruction", instr: func(s *ir.Shader, v ir.Value) bool {
			return anyUse(s, v, func(s *ir.Shader, use ir.Use) bool { return !isIf(s, use) })
		}},
		{Name: "is_used_more_than_once", means: "used more than once",
			instr: func(s *ir.Shader, v ir.Value) bool { return !s.Unused(v) && !s.UsedOnce(v) }},
		{Name: "xz_components_unused", means: "unread in x and z",
			instr: func(s *ir.Shader, v ir.Value) bool { return s.ReadMask(v)&0b101 == 0 }},
		onlyLowBitsUsed(8), onlyLowBitsUsed(16),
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

func onlyUsedBy(op ir.Op) *Condition {
	return &Condition{
		Name:  "is_only_used_by_" + op.String(),
		means: "used only by `" + op.String() + "`",
		instr: func(s *ir.Shader, v ir.Value) bool {
			return !anyUse(s, v, func(s *ir.Shader, use ir.Use) bool { return s.Op(s.User(use)) != op })
		},
	}
}

func onlyLowBitsUsed(count uint8) *Condition {
	unread := ^ir.Mask(count)
	return &Condition{
		Name:   fmt.Sprintf("only_lower_%d_bits_used", count),
		means:  fmt.Sprintf("read only in its low %d bits", count),
		Unread: unread,
		instr:  func(s *ir.Shader, v ir.Value) bool { return ranges.BitsUsed(s, v)&unread == 0 },
	}
}

// onlyUsedAsFloat is Mesa 26's test, which looks through copies and choices, and accepts lookups.
func onlyUsedAsFloat(zerosAlike bool) *Condition {
	const mostCopies = 8
	c := &Condition{Name: "is_only_used_as_float", means: "used only as a float", ZerosAlike: zerosAlike}
	if zerosAlike {
		c.Name += "_nsz"
		c.means += ", by instructions that neglect the sign of a zero"
	}
	c.instr = func(s *ir.Shader, v ir.Value) bool { return onlyFeedsFloats(s, v, zerosAlike, mostCopies) }
	return c
}

func onlyFeedsFloats(s *ir.Shader, v ir.Value, zerosAlike bool, copies int) bool {
	return !anyUse(s, v, func(s *ir.Shader, use ir.Use) bool {
		reader := s.User(use)
		switch op := s.Op(reader); {
		case op.Class() == ir.ClassTex:
			return !takesFloat(op, s.UseSrc(use).Tag)
		case op.Class() != ir.ClassALU:
			return true
		case op == ir.OpMov, op.IsVec(), op == ir.OpBcsel && s.UseIndex(use) > 0:
			return copies == 0 || !onlyFeedsFloats(s, reader, zerosAlike, copies-1)
		case op.Info().In[s.UseIndex(use)].Kind != ir.Float:
			return true
		default:
			keepsZeros := s.RestraintsOf(reader)&(ir.Exact|ir.PreserveSignedZero) != 0 && !op.Is(ir.Comparison)
			return zerosAlike && (keepsZeros || op.Is(ir.Derivative))
		}
	})
}

// takesFloat reports whether a source of a texture op is a float.
func takesFloat(op ir.Op, source ir.TexSrc) bool {
	isFetch := op == ir.OpTxf || op == ir.OpTxfMs || op == ir.OpTxs
	floats := []ir.TexSrc{ir.TexCoord, ir.TexLod, ir.TexBias, ir.TexComparator, ir.TexDdx, ir.TexDdy}
	return !isFetch && slices.Contains(floats, source)
}
