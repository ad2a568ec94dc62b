package builtin

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/internal/ir"
)

// atomics lists the operations that buffers, images and counters have in common.
var atomics = []struct {
	name             string
	signed, unsigned int32
}{
	{"Add", ir.AtomicAdd, ir.AtomicAdd},
	{"Min", ir.AtomicIMin, ir.AtomicUMin},
	{"Max", ir.AtomicIMax, ir.AtomicUMax},
	{"And", ir.AtomicAnd, ir.AtomicAnd},
	{"Or", ir.AtomicOr, ir.AtomicOr},
	{"Xor", ir.AtomicXor, ir.AtomicXor},
	{"Exchange", ir.AtomicExchange, ir.AtomicExchange},
}

const allMemory = ir.MemoryShared | ir.MemoryBuffer | ir.MemoryImage

func addMemory(g group) {
	addAtomics(g)
	addCounters(g)
	addScopedBarriers(g.with(memoryScopes))

	g.with(lang.Images).add("memoryBarrier", memoryBarrier(allMemory), "void()")
	barriers := g.with(lang.Compute)
	barriers.add("memoryBarrierAtomicCounter", memoryBarrier(ir.MemoryBuffer), "void()")
	barriers.add("memoryBarrierBuffer", memoryBarrier(ir.MemoryBuffer), "void()")
	barriers.add("memoryBarrierImage", memoryBarrier(ir.MemoryImage), "void()")
	barriers = barriers.in(workgroups)
	barriers.add("memoryBarrierShared", memoryBarrier(ir.MemoryShared), "void()")
	barriers.add("groupMemoryBarrier", memoryBarrier(allMemory), "void()")
	barriers.add("barrier", func(c *Call) emit.Value {
		memoryBarrier(ir.MemoryShared | sharedOutputs(c.B.S.Stage))(c) // it also orders what the workgroup shares
		c.B.Intrinsic(ir.OpControlBarrier, 0, 0)
		return nil
	}, "void()")
}

func addCounters(g group) {
	const signature = "uint(ref atomic_uint)"
	increment := func(c *Call) emit.Value { return c.Value(c.atomic(ir.AtomicAdd, emit.Int(1))) }
	decrement := func(c *Call) emit.Value { // it alone returns the new value
		old := c.atomic(ir.AtomicAdd, emit.Int(-1))
		return c.Value(c.Op(ir.OpIAdd, old, emit.Int(-1)))
	}
	g = g.with(lang.AtomicCounters)
	g.add("atomicCounter", onReference(ir.OpLoadDeref), signature)
	g.add("atomicCounterIncrement", increment, signature)
	g.add("atomicCounterDecrement", decrement, signature)
	addCounterOperations(g.with(lang.Since(460, lang.Never)), "")
	addCounterOperations(g.with(lang.Only("ARB_shader_atomic_counter_ops")), "ARB")
}

func addCounterOperations(g group, suffix string) {
	const signature = "uint(ref atomic_uint, uint)"
	for _, a := range atomics {
		g.add("atomicCounter"+a.name+suffix, atomic(a.unsigned), signature)
	}
	subtract := func(c *Call) emit.Value { return c.Value(c.atomic(ir.AtomicAdd, c.Op(ir.OpINeg, c.arg(1)))) }
	g.add("atomicCounterSubtract"+suffix, subtract, signature)
	g.add("atomicCounterCompSwap"+suffix, onReference(ir.OpDerefAtomicSwap), "uint(ref atomic_uint, uint, uint)")
}

// sharedOutputs returns ir.MemoryOutput in a stage whose invocations share outputs or a payload, and otherwise 0.
func sharedOutputs(stage ir.Stage) int32 {
	if stage.SharesOutputs() || stage == ir.Task {
		return ir.MemoryOutput
	}
	return 0
}

func memoryBarrier(memory int32) Expansion {
	return func(c *Call) emit.Value {
		barrier := c.B.Intrinsic(ir.OpMemoryBarrier, 0, 0)
		c.B.S.At(barrier).Set(ir.Memory, memory)
		return nil
	}
}

// intrinsic inserts an op whose sources are the call's reference and then args.
func (c *Call) intrinsic(op ir.Op, args ...emit.Value) ir.Value {
	srcs := []ir.Value{c.Ref}
	for _, arg := range args {
		srcs = append(srcs, c.Def(arg[0]))
	}
	if !op.Is(ir.HasResult) {
		return c.B.Intrinsic(op, 0, 0, srcs...)
	}
	return c.B.Intrinsic(op, c.Overload.Result.Bits, c.Overload.Result.Rows, srcs...)
}

// onReference expands to one intrinsic with the arguments of the call.
func onReference(op ir.Op) Expansion {
	return func(c *Call) emit.Value { return c.Value(c.Result(c.intrinsic(op, c.Args[1:]...))) }
}

func (c *Call) atomic(operation int32, data vec) vec {
	v := c.B.Intrinsic(ir.OpDerefAtomic, data.BitSize(), 1, c.Ref, c.Def(data))
	c.B.S.At(v).Set(ir.Atomic, operation)
	return c.Result(v)
}

func atomic(operation int32) Expansion {
	return func(c *Call) emit.Value { return c.Value(c.atomic(operation, c.arg(1))) }
}
