package memory

import "nirlab/internal/ir"

// space is a kind of memory. No two overlap.
type space uint8

const (
	uniformSpace space = iota
	storageSpace       // storage buffers, and all that device addresses reach
	sharedSpace
	scratchSpace
	spaceCount
)

// shape says where an op has its sources. A store's data is the first.
type shape struct {
	space        space
	unit, offset int // unit is -1 if there is none
	writes       bool
}

func shapeOf(op ir.Op) (shape, bool) {
	switch op {
	case ir.OpLoadUbo:
		return shape{space: uniformSpace, offset: 1}, true
	case ir.OpLoadSsbo:
		return shape{space: storageSpace, offset: 1}, true
	case ir.OpStoreSsbo:
		return shape{space: storageSpace, unit: 1, offset: 2, writes: true}, true
	case ir.OpSsboAtomic, ir.OpSsboAtomicSwap:
		return shape{space: storageSpace, offset: 1, writes: true}, true
	case ir.OpLoadGlobal:
		return shape{space: storageSpace, unit: -1}, true
	case ir.OpStoreGlobal:
		return shape{space: storageSpace, unit: -1, offset: 1, writes: true}, true
	case ir.OpGlobalAtomic, ir.OpGlobalAtomicSwap:
		return shape{space: storageSpace, unit: -1, writes: true}, true
	case ir.OpLoadShared:
		return shape{space: sharedSpace, unit: -1}, true
	case ir.OpStoreShared:
		return shape{space: sharedSpace, unit: -1, offset: 1, writes: true}, true
	case ir.OpSharedAtomic, ir.OpSharedAtomicSwap:
		return shape{space: sharedSpace, unit: -1, writes: true}, true
	case ir.OpLoadScratch:
		return shape{space: scratchSpace, unit: -1}, true
	case ir.OpStoreScratch:
		return shape{space: scratchSpace, unit: -1, offset: 1, writes: true}, true
	}
	return shape{}, false
}

// dataOf returns what an access stores, or else its result.
func dataOf(s *ir.Shader, v ir.Value) ir.Value {
	if s.Op(v).Has(ir.WriteMask) {
		return s.Arg(v, 0)
	}
	return v
}

// alignment says that an address is offset modulo mul.
type alignment struct{ mul, offset int32 }

// alignmentOf returns what an access promises. Unless it says, it is aligned to its elements.
func alignmentOf(s *ir.Shader, v ir.Value) alignment {
	if in := s.At(v); in.Get(ir.AlignMul) != 0 {
		return alignment{in.Get(ir.AlignMul), in.Get(ir.AlignOffset)}
	}
	return alignment{mul: int32(s.Bits(dataOf(s, v)) / 8)}
}

func (a alignment) plus(bytes int32) alignment {
	return alignment{a.mul, (a.offset + bytes) & (a.mul - 1)}
}

// bytes returns the greatest power of two that is known to divide the address.
func (a alignment) bytes() int32 {
	both := a.mul | a.offset
	return both & -both
}

// piece is a load or a store that is made after the pattern of another, some bytes from it.
type piece struct {
	distance  int32
	alignment alignment
	bits      uint8
	comps     int
	data      ir.Value // None for a load
}

func (p piece) emit(b *ir.Builder, pattern ir.Value) (v ir.Value) {
	s, op := b.S, b.S.Op(pattern)
	shape, _ := shapeOf(op)
	var room [3]ir.Src
	srcs := append(room[:0], s.Srcs(pattern)...)
	srcs[shape.offset].Value = offsetBy(b, srcs[shape.offset].Value, p.distance)
	if shape.writes {
		srcs[0].Value = p.data
		v = b.Emit(op, 0, 0, srcs...)
		s.At(v).Set(ir.WriteMask, 1<<p.comps-1)
	} else {
		v = b.Emit(op, p.bits, p.comps, srcs...)
	}
	in := s.At(v)
	in.CopyIndices(s.At(pattern), ir.Base, ir.Access, ir.UniformBlock)
	in.Set(ir.AlignMul, p.alignment.mul)
	in.Set(ir.AlignOffset, p.alignment.offset)
	return v
}

func offsetBy(b *ir.Builder, offset ir.Value, bytes int32) ir.Value {
	size := b.S.Bits(offset)
	switch constant, isConstant := b.S.ConstScalar(offset); {
	case bytes == 0:
		return offset
	case isConstant:
		return b.Const(size, constant+uint64(bytes))
	}
	return b.ALU(ir.OpIAdd, offset, b.Const(size, uint64(bytes)))
}
