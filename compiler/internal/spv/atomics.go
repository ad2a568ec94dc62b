package spv

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/spirv"
)

var atomicOps = map[spirv.Op]int32{
	"AtomicIAdd": ir.AtomicAdd, "AtomicSMin": ir.AtomicIMin, "AtomicUMin": ir.AtomicUMin, "AtomicSMax": ir.AtomicIMax,
	"AtomicUMax": ir.AtomicUMax, "AtomicAnd": ir.AtomicAnd, "AtomicOr": ir.AtomicOr, "AtomicXor": ir.AtomicXor,
	"AtomicExchange": ir.AtomicExchange,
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
		t.define(t.atomic(t.pointer(2), ir.AtomicAdd, t.Op(ir.OpINeg, t.integer(operand))))
	case "AtomicIIncrement":
		t.define(t.atomic(t.pointer(2), ir.AtomicAdd, emit.Int(1)))
	case "AtomicIDecrement":
		t.define(t.atomic(t.pointer(2), ir.AtomicAdd, emit.Int(-1)))
	case "AtomicCompareExchange":
		t.define(t.atomic(t.pointer(2), compareAndSwap, t.integer(operand+2), t.integer(operand+1)))
	case "AtomicLoad":
		t.define(t.atomic(t.pointer(2), ir.AtomicOr, emit.Int(0)))
	case "AtomicStore":
		t.atomic(t.pointer(0), ir.AtomicExchange, t.vec(3))
	case "MemoryBarrier":
		t.memoryBarrier(t.constant(1))
	case "ControlBarrier":
		// A subgroup runs in step, so only a workgroup has to wait.
		t.memoryBarrier(t.constant(2))
		if t.constant(0) != scopeSubgroup && t.s.Stage == ir.Compute {
			t.B.Intrinsic(ir.OpControlBarrier, 0, 0)
		}
	default:
		return false
	}
	return true
}

// atomic is an atomic operation with the barriers that its memory semantics ask for.
func (t *translator) atomic(p *pointer, operation int32, data ...emit.Vec) emit.Vec {
	semantics := t.atomicSemantics()
	if semantics&(semanticsRelease|semanticsBothWays) != 0 {
		t.memoryBarrier(semantics)
	}
	old := t.relaxedAtomic(p, operation, data)
	if semantics&(semanticsAcquire|semanticsBothWays) != 0 {
		t.memoryBarrier(semantics)
	}
	return old
}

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
	if p.texel != nil {
		op, swap = ir.OpImageAtomic, ir.OpImageAtomicSwap
		args = t.texelAddress(p, p.texel[0], p.texel[1])
	} else {
		args = append(args, t.deref(p))
		if p.root.param != ir.None {
			t.unsupported("an atomic operation through a function's parameter")
		}
		mode := t.s.Var(p.root.irVar).Mode
		isWord := p.typ.glsl.IsScalar()
		t.expect(isWord && emit.IsCommonMemory(mode), "a word in a storage buffer or in shared memory")
	}
	for _, v := range data {
		t.expect(fits(types.UintType, t.Value(v)), "a 32-bit operand")
		args = append(args, t.Def(v))
	}
	if operation == compareAndSwap {
		op = swap
	}
	v := t.B.Intrinsic(op, 32, 1, args...)
	if op != swap {
		t.s.At(v).Set(ir.Atomic, operation)
	}
	if p.texel != nil {
		t.describeImage(v, p)
	}
	return t.Result(v)
}

// The bits of memory semantics: an order, and the kinds of memory that keep to it.
const (
	semanticsAcquire  = 0x2
	semanticsRelease  = 0x4
	semanticsBothWays = 0x8 | 0x10 // AcquireRelease, SequentiallyConsistent

	semanticsUniform   = 0x40
	semanticsWorkgroup = 0x100
	semanticsImage     = 0x800
)

func (t *translator) memoryBarrier(semantics uint32) {
	memory := int32(0)
	if semantics&semanticsUniform != 0 {
		memory |= ir.MemoryBuffer
	}
	if semantics&semanticsWorkgroup != 0 {
		memory |= ir.MemoryShared
	}
	if semantics&semanticsImage != 0 {
		memory |= ir.MemoryImage
	}
	if memory != 0 {
		barrier := t.B.Intrinsic(ir.OpMemoryBarrier, 0, 0)
		t.s.At(barrier).Set(ir.Memory, memory)
	}
}
