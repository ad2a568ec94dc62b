package spv

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/spirv"
)

var atomicOps = map[spirv.Op]int32{
	"AtomicIAdd": ir.AtomicAdd, "AtomicSMin": ir.AtomicIMin, "AtomicUMin": ir.AtomicUMin, "AtomicSMax": ir.AtomicIMax,
	"AtomicUMax": ir.AtomicUMax, "AtomicAnd": ir.AtomicAnd, "AtomicOr": ir.AtomicOr, "AtomicXor": ir.AtomicXor,
	"AtomicExchange": ir.AtomicExchange,

	"AtomicFAddEXT": ir.AtomicFAdd, "AtomicFMinEXT": ir.AtomicFMin, "AtomicFMaxEXT": ir.AtomicFMax,
}

// compareAndSwap stands in for an ir.Atomic* value: the IR has ops of its own for it.
const compareAndSwap = -1

// synchronize translates an atomic or a barrier, and reports whether the instruction is one.
func (t *translator) synchronize() bool {
	const operand = 5 // after the result, the pointer, the scope and the semantics
	if operation, ok := atomicOps[t.in.Op]; ok {
		t.define(t.atomic(t.pointer(2), operation, t.vec(operand)))
		return true
	}
	switch t.in.Op {
	case "AtomicISub":
		t.define(t.atomic(t.pointer(2), ir.AtomicAdd, t.Op(ir.OpINeg, t.sizedInteger(operand))))
	case "AtomicIIncrement":
		t.define(t.atomic(t.pointer(2), ir.AtomicAdd, t.ofResultSize(1)))
	case "AtomicIDecrement":
		t.define(t.atomic(t.pointer(2), ir.AtomicAdd, t.ofResultSize(-1)))
	case "AtomicCompareExchange":
		t.define(t.atomic(t.pointer(2), compareAndSwap, t.sizedInteger(operand+2), t.sizedInteger(operand+1)))
	case "AtomicLoad":
		t.define(t.atomic(t.pointer(2), ir.AtomicOr, t.ofResultSize(0)))
	case "AtomicStore":
		t.atomic(t.pointer(0), ir.AtomicExchange, t.vec(3))
	case "MemoryBarrier":
		builtin.MemoryBarrier(&t.Emitter, t.constant(1))
	case "ControlBarrier":
		t.latest = loaded{}
		builtin.ControlBarrier(&t.Emitter, t.constant(0), t.constant(2))
	default:
		return false
	}
	return true
}

// atomic is an atomic operation with the barriers that its memory semantics ask for.
func (t *translator) atomic(p *pointer, operation int32, data ...emit.Vec) (old emit.Vec) {
	builtin.Ordered(&t.Emitter, t.atomicSemantics(), func() { old = t.relaxedAtomic(p, operation, data) })
	return old
}

// ofResultSize returns an integer with as many bits as the instruction's result.
func (t *translator) ofResultSize(n int64) emit.Vec { return emit.Const(t.typ(0).glsl.Bits, uint64(n)) }

// atomicSemantics returns the operand after the pointer and the scope.
func (t *translator) atomicSemantics() uint32 {
	if t.in.Op == "AtomicStore" { // it has no result
		return t.constant(2)
	}
	return t.constant(4)
}

func (t *translator) relaxedAtomic(p *pointer, operation int32, data []emit.Vec) emit.Vec {
	op, swap := ir.OpDerefAtomic, ir.OpDerefAtomicSwap
	var args []ir.Value
	scalar := types.UintType
	if p.texel != nil {
		op, swap = ir.OpImageAtomic, ir.OpImageAtomicSwap
		args = t.texelAddress(p, p.texel[0], p.texel[1])
	} else {
		args = append(args, t.deref(p))
		if p.root.param != ir.None {
			t.unsupported("an atomic operation through a function's parameter")
		}
		scalar = p.typ.glsl
		t.expect(scalar.IsScalar() && t.isCommon(p.root), "a scalar in a storage buffer or in shared memory")
	}
	for _, v := range data {
		t.expect(fits(scalar, t.Value(v)), "an operand of the size of what it updates")
		args = append(args, t.Def(v))
	}
	if operation == compareAndSwap {
		op = swap
	}
	v := t.B.Intrinsic(op, scalar.Bits, 1, args...)
	if op != swap {
		t.s.At(v).Set(ir.Atomic, operation)
	}
	if p.texel != nil {
		t.describeImage(v, p)
	}
	return t.Result(v)
}
