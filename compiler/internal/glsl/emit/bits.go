package emit

import (
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// The IR's bit fields are those of words. These functions have them at every size.

// CountBits applies bit_count or one of the searches for a bit. The result has 32 bits.
func (e *Emitter) CountBits(op ir.Op, x Vec) Vec {
	if op == ir.OpIFindMsb && x.bits != 32 { // it finds the highest bit that differs from the sign
		signs := e.Op(ir.OpIShr, x, Int(int(x.bits)-1))
		return e.Op(ir.OpUFindMsb, e.Op(ir.OpIXor, x, signs))
	}
	return e.Op(op, x)
}

// ReverseBits turns each component around.
func (e *Emitter) ReverseBits(x Vec) Vec {
	if x.bits == 64 {
		low := e.ReverseBits(e.Op(ir.OpUnpack64To2x32SplitY, x))
		high := e.ReverseBits(e.Op(ir.OpUnpack64To2x32SplitX, x))
		return e.Op(ir.OpPack64From2x32Split, low, high)
	}
	word := e.Op(ir.OpBitfieldReverse, e.Resized(x, types.Uint, 32))
	if x.bits == 32 {
		return word
	}
	return e.Resized(e.Op(ir.OpUShr, word, Int(32-int(x.bits))), types.Uint, x.bits)
}

// ExtractBits returns a field, extended as its kind says. The offset and the count have 32 bits.
func (e *Emitter) ExtractBits(kind types.Kind, x, offset, count Vec) Vec {
	if x.bits <= 32 {
		op := ByKind{Int: ir.OpIBitfieldExtract, Uint: ir.OpUBitfieldExtract}.For(kind)
		return e.Resized(e.Op(op, e.Resized(x, kind, 32), offset, count), kind, x.bits)
	}
	spare := e.Op(ir.OpISub, Int(64), count)
	atTop := e.Op(ir.OpIShl, x, e.Op(ir.OpISub, spare, offset))
	field := e.Op(ByKind{Int: ir.OpIShr, Uint: ir.OpUShr}.For(kind), atTop, spare)
	return e.Select(e.Op(ir.OpIEq, count, Int(0)), Const(64, 0), field)
}

// InsertBits replaces a field by the low bits of another number.
func (e *Emitter) InsertBits(x, field, offset, count Vec) Vec {
	if x.bits <= 32 {
		x32, field32 := e.Resized(x, types.Uint, 32), e.Resized(field, types.Uint, 32)
		return e.Resized(e.Op(ir.OpBitfieldInsert, x32, field32, offset, count), types.Uint, x.bits)
	}
	ones := e.ExtractBits(types.Uint, Const(64, ir.Mask(64)), Int(0), count)
	changes := e.Op(ir.OpIXor, x, e.Op(ir.OpIShl, field, offset))
	return e.Op(ir.OpIXor, x, e.Op(ir.OpIAnd, changes, e.Op(ir.OpIShl, ones, offset)))
}
