package compact

import (
	"slices"

	"nirlab/intelsim/internal/eu"
)

func allFloatRegisters(in *eu.Inst) bool {
	const float = grf | f
	return kindOf(in.Dst) == float &&
		kindOf(in.Src[0]) == float && kindOf(in.Src[1]) == float && kindOf(in.Src[2]) == float
}

func (e *encoder) threeSource(in *eu.Inst) bool {
	if !allFloatRegisters(in) || in.Dst.Stride > 1 {
		return false
	}
	shape := make([]byte, 0, len("|-v |-v |-v "))
	for _, src := range in.Src {
		if src.Abs {
			shape = append(shape, '|')
		}
		if src.Negate {
			shape = append(shape, '-')
		}
		if src.IsScalar() {
			shape = append(shape, "s "...)
		} else {
			shape = append(shape, "v "...)
		}
	}
	return slices.Contains(e.threeShapes, string(shape[:len(shape)-1])) &&
		slices.Contains(e.threeControls, e.control(in)) &&
		slices.Contains(e.threeOffsets, e.offsetsOf(in.Dst, in.Src[:]))
}

// align16Compacts applies the four-row tables of Broadwell and Skylake: plain
// SIMD8 or SIMD16 float arithmetic on vectors, with at most one source negated.
func (e *encoder) align16Compacts(in *eu.Inst) bool {
	negated := 0
	for _, src := range in.Src {
		if src.Abs || src.IsScalar() {
			return false
		}
		if src.Negate {
			negated++
		}
	}
	missesRow := negated > 1 || in.Src[2].Negate && e.program.Release.Code.WholeNegatedThird
	channels := in.Group == 0 && in.ExecSize >= 8 || in.Group == 16 && in.ExecSize == 16
	noControls := !in.NoMask && in.Pred == eu.PredNone && in.Cond == eu.CondNone && in.FlagSub == 0
	return channels && noControls && allFloatRegisters(in) && !missesRow && e.program.SubRegOf(&in.Dst) == 0
}
