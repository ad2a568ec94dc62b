package ranges

import (
	"math"
	"math/bits"

	"nirlab/internal/ir"
)

// depth is how many instructions back a question about an integer looks. It needs no memo at that.
const depth = 6

const widestSubgroup = 32

// SignOf returns the facts of a scalar that is read as an integer of some kind. Like Mesa's analysis of
// signs, it knows constants, booleans and choices between them.
func SignOf(s *ir.Shader, src ir.Src, kind ir.Kind) Facts { return signOf(s, src, kind, depth) }

func signOf(s *ir.Shader, src ir.Src, kind ir.Kind, left int) Facts {
	src = s.Chase(src)
	if value, constant := s.ConstChan(src, 0); constant {
		if kind == ir.Int {
			return Of(float64(ir.Signed(s.Bits(src.Value), value)))
		}
		return Of(float64(value))
	}
	switch op := s.Op(src.Value); {
	case op >= ir.OpB2I8 && op <= ir.OpB2I64:
		return PositiveZero | One
	case op == ir.OpBcsel && left > 0:
		return signOf(s, s.Operand(src, 1), kind, left-1) | signOf(s, s.Operand(src, 2), kind, left-1)
	}
	return Anything
}

// LowZeros returns how many of a scalar's lowest bits are known to be 0.
func LowZeros(s *ir.Shader, src ir.Src) int { return lowZeros(s, src, depth) }

func lowZeros(s *ir.Shader, src ir.Src, left int) int {
	src = s.Chase(src)
	size := int(s.Bits(src.Value))
	if value, constant := s.ConstChan(src, 0); constant {
		return min(bits.TrailingZeros64(value), size)
	}
	if left == 0 {
		return 0
	}
	of := func(i int) int { return lowZeros(s, s.Operand(src, i), left-1) }
	switch op := s.Op(src.Value); op {
	case ir.OpIAdd, ir.OpIOr, ir.OpIXor:
		return min(of(0), of(1))
	case ir.OpBcsel:
		return min(of(1), of(2))
	case ir.OpIAnd:
		return max(of(0), of(1))
	case ir.OpIMul:
		return min(of(0)+of(1), size)
	case ir.OpIShl:
		count, _ := shiftCount(s, src)
		return min(of(0)+count, size)
	case ir.OpIShr, ir.OpUShr:
		if count, constant := shiftCount(s, src); constant {
			return max(of(0)-count, 0)
		}
	}
	return 0
}

// shiftCount returns by how much a scalar of a shift moves its first source, or 0 if that varies.
func shiftCount(s *ir.Shader, shift ir.Src) (count int, constant bool) {
	value, constant := s.ConstChan(s.Operand(shift, 1), 0)
	return int(value % uint64(s.Bits(shift.Value))), constant
}

// UpperBound returns a number that a scalar never exceeds, read as unsigned.
func UpperBound(s *ir.Shader, src ir.Src) uint64 { return upperBound(s, src, depth) }

func upperBound(s *ir.Shader, src ir.Src, left int) uint64 {
	src = s.Chase(src)
	if value, constant := s.ConstChan(src, 0); constant {
		return value
	}
	most := ir.Mask(s.Bits(src.Value))
	switch op := s.Op(src.Value); {
	case op == ir.OpLoadLocalInvocationID && s.WorkgroupSize[src.Comp()] > 0:
		return uint64(s.WorkgroupSize[src.Comp()]) - 1
	case op == ir.OpLoadSubgroupInvocation:
		return widestSubgroup - 1
	case op == ir.OpPhi && left > 0 && len(s.Srcs(src.Value)) == 2: // one that feeds itself runs out of depth
		edge := func(i int) uint64 { return upperBound(s, ir.Chan(s.Arg(src.Value, i), src.Comp()), left-1) }
		return max(edge(0), edge(1))
	case op.Class() != ir.ClassALU || left == 0:
		return most
	}
	return min(most, boundOfOp(s, src, func(i int) uint64 { return upperBound(s, s.Operand(src, i), left-1) }))
}

// boundOfOp returns a bound that may lie beyond the op's size, where the result could wrap.
func boundOfOp(s *ir.Shader, src ir.Src, of func(source int) uint64) uint64 {
	const unbounded = ^uint64(0)
	filled := func(i int) uint64 { return ir.Mask(uint8(bits.Len64(of(i)))) }
	unlessOverflow := func(result, overflow uint64) uint64 {
		if overflow != 0 {
			return unbounded
		}
		return result
	}
	product := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a, b)
		return unlessOverflow(low, high)
	}
	switch s.Op(src.Value) {
	case ir.OpUMin, ir.OpIAnd:
		return min(of(0), of(1))
	case ir.OpUMax, ir.OpIMin, ir.OpIMax: // each gives one of its sources
		return max(of(0), of(1))
	case ir.OpBcsel:
		return max(of(1), of(2))
	case ir.OpIOr, ir.OpIXor:
		return filled(0) | filled(1)
	case ir.OpIAdd:
		return unlessOverflow(bits.Add64(of(0), of(1), 0))
	case ir.OpIMul:
		return product(of(0), of(1))
	case ir.OpIShl:
		return product(of(0), 1<<min(of(1), uint64(s.Bits(src.Value))-1))
	case ir.OpUShr:
		count, _ := shiftCount(s, src)
		return of(0) >> count
	case ir.OpIShr:
		if count, _ := shiftCount(s, src); of(0) < ir.SignBit(s.Bits(src.Value)) {
			return of(0) >> count
		}
	case ir.OpUDiv:
		divisor, _ := s.ConstChan(s.Operand(src, 1), 0)
		return of(0) / max(divisor, 1)
	case ir.OpUMod:
		return max(of(1), 1) - 1
	case ir.OpUBfe:
		return ir.Mask(uint8(min(of(2), 32)))
	case ir.OpExtractU8:
		return min(of(0), ir.Mask(8))
	case ir.OpExtractU16:
		return min(of(0), ir.Mask(16))
	case ir.OpU2U8, ir.OpU2U16, ir.OpU2U32, ir.OpU2U64:
		return of(0)
	case ir.OpB2I8, ir.OpB2I16, ir.OpB2I32, ir.OpB2I64:
		return 1
	case ir.OpBitCount:
		return uint64(bits.Len64(of(0)))
	}
	return unbounded
}

// BitsUsed returns the bits of a value that can matter to its readers. It looks at them and at their readers.
func BitsUsed(s *ir.Shader, v ir.Value) uint64 { return bitsUsed(s, v, 2) }

func bitsUsed(s *ir.Shader, v ir.Value, left int) (used uint64) {
	all := ir.Mask(s.Bits(v))
	if left == 0 || s.Comps(v) > 1 {
		return all
	}
	for use := range s.Uses(v) {
		reader := s.User(use)
		if s.Comps(reader) != 1 {
			return all
		}
		used |= all & bitsRead(s, reader, s.UseIndex(use), func() uint64 { return bitsUsed(s, reader, left-1) })
		if used == all {
			break
		}
	}
	return used
}

// bitsRead returns the bits of a source that can reach the wanted bits of a scalar instruction.
func bitsRead(s *ir.Shader, reader ir.Value, source int, wanted func() uint64) uint64 {
	const all = ^uint64(0)
	op := s.Op(reader)
	switch op {
	case ir.OpPhi, ir.OpMov, ir.OpU2U8, ir.OpU2U16, ir.OpU2U32, ir.OpU2U64:
		return wanted()
	case ir.OpI2I8, ir.OpI2I16, ir.OpI2I32, ir.OpI2I64:
		return withinField(wanted(), s.Bits(s.Arg(reader, 0)), true)
	case ir.OpBcsel:
		if source > 0 {
			return wanted()
		}
	case ir.OpIAnd, ir.OpIOr:
		if mask, constant := s.ConstChan(s.Srcs(reader)[1-source], 0); constant && op == ir.OpIAnd {
			return wanted() & mask
		} else if constant {
			return wanted() &^ mask
		}
	case ir.OpIShl, ir.OpIShr, ir.OpUShr:
		return bitsShifted(s, reader, source, wanted)
	case ir.OpExtractU8, ir.OpExtractI8, ir.OpExtractU16, ir.OpExtractI16:
		width := uint8(8)
		if op == ir.OpExtractU16 || op == ir.OpExtractI16 {
			width = 16
		}
		index, constant := s.ConstChan(s.Srcs(reader)[1], 0)
		if source == 0 && constant && index < uint64(s.Bits(reader)/width) {
			return withinField(wanted(), width, op.Info().Out.Kind == ir.Int) << (index * uint64(width))
		}
	case ir.OpUBfe, ir.OpIBfe:
		if source > 0 {
			return 32 - 1
		}
	}
	return all
}

func bitsShifted(s *ir.Shader, shift ir.Value, source int, wanted func() uint64) uint64 {
	size := s.Bits(shift)
	count, constant := shiftCount(s, ir.Chan(shift, 0))
	switch {
	case source == 1:
		return uint64(size) - 1
	case !constant:
		return ir.Mask(size)
	case s.Op(shift) == ir.OpIShl:
		return wanted() >> count
	}
	return withinField(wanted(), size-uint8(count), s.Op(shift) == ir.OpIShr) << count
}

// withinField returns the bits of a field that give the wanted bits of its extension.
func withinField(wanted uint64, width uint8, signed bool) uint64 {
	if signed && wanted&^ir.Mask(width) != 0 {
		wanted |= ir.SignBit(width)
	}
	return wanted & ir.Mask(width)
}

// SignedBounds returns the least and the greatest that a scalar of 32 bits can be, read as signed.
func SignedBounds(s *ir.Shader, src ir.Src) (least, most int64) { return signedBounds(s, src, depth) }

func signedBounds(s *ir.Shader, src ir.Src, left int) (least, most int64) {
	src = s.Chase(src)
	if value, constant := s.ConstChan(src, 0); constant {
		return int64(int32(value)), int64(int32(value))
	}
	of := func(i int) (least, most int64) { return signedBounds(s, s.Operand(src, i), left-1) }
	switch op := s.Op(src.Value); {
	case left == 0:
	case op == ir.OpIMin || op == ir.OpIMax:
		least, most = of(0)
		otherLeast, otherMost := of(1)
		if op == ir.OpIMin {
			return min(least, otherLeast), min(most, otherMost)
		}
		return max(least, otherLeast), max(most, otherMost)
	case op == ir.OpINeg || op == ir.OpIAbs:
		least, most = of(0)
		if least == math.MinInt32 { // which is its own negation
			return math.MinInt32, math.MaxInt32
		}
		if op == ir.OpINeg {
			return -most, -least
		}
		return max(least, -most, 0), max(most, -least)
	}
	if bound := UpperBound(s, src); bound <= math.MaxInt32 {
		return 0, int64(bound)
	}
	return math.MinInt32, math.MaxInt32
}
