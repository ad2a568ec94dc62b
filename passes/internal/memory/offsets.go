package memory

import (
	"math"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/ranges"
)

// A message that has room for a constant adds it to each address for free. It does not wrap as an iadd
// does, so a constant leaves only a sum that cannot wrap.
//
//	load_ssbo (0, iadd(iand(i, 112), 48))   =>  load_ssbo (0, iand(i, 112)) (base=48)

// Offsets does that for buffers and for shared memory.
var Offsets = pass.Optional("offsets",
	"Moves the constant part of an address into the access, on a chip whose messages have room for it.", foldOffsets)

// The most that a message adds. [via Mesa: BSpec 63997 and 56890]
const (
	mostForKnownBuffer = 1<<11 - ir.WordBytes
	mostForShared      = 1<<19 - ir.WordBytes
)

func foldOffsets(c *pass.Context) (changed bool) {
	s := c.S
	if !c.Options.ImmediateOffsets {
		return false
	}
	for v := range s.All() {
		shape, isAccess := shapeOf(s.Op(v))
		if isAccess && takesOffset(s, v, shape) {
			changed = foldOffset(s, v, shape) || changed
		}
	}
	return changed
}

func takesOffset(s *ir.Shader, v ir.Value, shape shape) bool {
	switch {
	case !s.Op(v).Has(ir.Base):
		return false
	case shape.space == uniformSpace:
		return isBlock(s, v)
	case shape.space == sharedSpace:
		return !isBlock(s, v)
	}
	return shape.space == storageSpace
}

// roomFor returns the most that an access's message adds. A buffer that is computed takes up that field.
func roomFor(s *ir.Shader, v ir.Value, shape shape) uint32 {
	if shape.unit < 0 {
		return mostForShared
	}
	if _, isKnown := s.ConstScalar(s.Arg(v, shape.unit)); isKnown {
		return mostForKnownBuffer
	}
	return 0
}

func foldOffset(s *ir.Shader, v ir.Value, shape shape) bool {
	before := uint32(s.At(v).Get(ir.Base))
	offset := s.Chase(ir.Chan(s.Arg(v, shape.offset), 0))
	constant := constantPart(s, offset, mostSums)
	total := before + constant
	base := min(total, roomFor(s, v, shape)) &^ (ir.WordBytes - 1)
	if base == before {
		return false
	}
	b := s.Before(v)
	excess := int32(total - base)
	if _, isConstant := s.ConstChan(offset, 0); isConstant {
		s.SetArg(v, shape.offset, b.Int(excess))
	} else {
		s.SetArg(v, shape.offset, offsetBy(&b, withoutConstants(s, offset, mostSums), excess))
	}
	s.At(v).Set(ir.Base, int32(base))
	return true
}

// mostSums bounds how deep a tree of sums is searched.
const mostSums = 4

// terms returns the two of a sum that cannot wrap.
func terms(s *ir.Shader, sum ir.Src) (x, y ir.Src, ok bool) {
	if s.Op(sum.Value) != ir.OpIAdd {
		return x, y, false
	}
	x, y = s.Chase(s.Operand(sum, 0)), s.Chase(s.Operand(sum, 1))
	return x, y, ranges.UpperBound(s, x)+ranges.UpperBound(s, y) <= math.MaxUint32
}

// constantPart returns what the constants in a tree of such sums add up to.
func constantPart(s *ir.Shader, sum ir.Src, depth int) uint32 {
	if constant, isConstant := s.ConstChan(sum, 0); isConstant {
		return uint32(constant)
	}
	if x, y, ok := terms(s, sum); ok && depth > 0 {
		return constantPart(s, x, depth-1) + constantPart(s, y, depth-1)
	}
	return 0
}

// withoutConstants returns the rest of that tree. A sum that is built anew stands where the old one does.
func withoutConstants(s *ir.Shader, sum ir.Src, depth int) ir.Value {
	b := s.After(sum.Value)
	if constantPart(s, sum, depth) == 0 {
		return b.Read(sum, 1)
	}
	x, y, _ := terms(s, sum)
	_, isFirstConstant := s.ConstChan(x, 0)
	_, isSecondConstant := s.ConstChan(y, 0)
	switch {
	case isFirstConstant && isSecondConstant:
		return b.Int(0)
	case isFirstConstant:
		return withoutConstants(s, y, depth-1)
	case isSecondConstant:
		return withoutConstants(s, x, depth-1)
	}
	first, second := withoutConstants(s, x, depth-1), withoutConstants(s, y, depth-1)
	return b.ALU(ir.OpIAdd, first, second)
}
