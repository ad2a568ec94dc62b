package builtin

import (
	"strings"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

var (
	memoryScopes = lang.Only("KHR_memory_scope_semantics")

	floatAtomics2   = lang.Only("EXT_shader_atomic_float2")
	floatAdditions  = floatAtomics2.Or("EXT_shader_atomic_float", "NV_shader_atomic_float")
	doubleAdditions = floatAtomics2.Or("EXT_shader_atomic_float", "NV_shader_atomic_float64")
)

// addAtomics adds those of buffers and shared memory that work on 32 bits.
func addAtomics(g group) {
	buffers := g.with(lang.StorageBlocks.Or("ARB_compute_shader"))
	addIntegerAtomics(buffers.of(types.IntType))
	addIntegerAtomics(buffers.of(types.UintType))

	const intel = "INTEL_shader_atomic_float_minmax"
	addAtomic(g.with(floatAdditions), "Add", atomic(ir.AtomicFAdd), 1)
	addExchanges(g.with(floatAdditions.Or(intel)))
	addFloatBounds(g.with(floatAtomics2.Or(intel)))
	addAtomic(g.with(lang.Only(intel)), "CompSwap", compareAndSwap, 2)
}

func addSizedAtomics(g group) {
	long := g.with(lang.Only("EXT_shader_atomic_int64", "NV_shader_atomic_int64"))
	addIntegerAtomics(long.of(types.Scalar(types.Int, 64)))
	addIntegerAtomics(long.of(types.Uint64Type))
	for i, additions := range []lang.Feature{floatAtomics2, doubleAdditions} {
		t := sizedFloats[i]
		addAtomic(g.of(t).with(additions), "Add", atomic(ir.AtomicFAdd), 1)
		addExchanges(g.of(t).with(additions))
		addFloatBounds(g.of(t).with(floatAtomics2))
	}
}

func addIntegerAtomics(g group) {
	for _, a := range atomics {
		operation := a.unsigned
		if g.component.Kind == types.Int {
			operation = a.signed
		}
		if operation != ir.AtomicExchange {
			addAtomic(g, a.name, atomic(operation), 1)
		}
	}
	addExchanges(g)
	addAtomic(g, "CompSwap", compareAndSwap, 2)
}

func addFloatBounds(g group) {
	addAtomic(g, "Min", atomic(ir.AtomicFMin), 1)
	addAtomic(g, "Max", atomic(ir.AtomicFMax), 1)
}

// scopeOperands are a scope, the kinds of memory to order, and the order.
const scopeOperands = ", const int, const int, const int"

// addAtomic adds a function of so many values, as it is and with a scope and an order.
func addAtomic(g group, name string, expand Expansion, values int) {
	head := "t(memory t" + strings.Repeat(", t", values)
	g.add("atomic"+name, expand, head+")")
	whenUnequal := strings.Repeat(", const int, const int", values-1)
	g.with(memoryScopes).add("atomic"+name, ordered(expand, 1+values), head+scopeOperands+whenUnequal+")")
}

func addExchanges(g group) {
	addAtomic(g, "Exchange", atomic(ir.AtomicExchange), 1)
	load := func(c *Call) emit.Value { return c.Value(c.atomic(ir.AtomicOr, emit.Const(c.Overload.Result.Bits, 0))) }
	g = g.with(memoryScopes)
	g.add("atomicLoad", ordered(load, 1), "t(memory t"+scopeOperands+")")
	g.add("atomicStore", ordered(atomic(ir.AtomicExchange), 2), "void(memory t, t"+scopeOperands+")")
}

func compareAndSwap(c *Call) emit.Value {
	swap := c.intrinsic(ir.OpDerefAtomicSwap, c.Args[1:3]...)
	if c.Overload.Result.Kind == types.Float {
		c.B.S.At(swap).Set(ir.FloatSwap, 1)
	}
	return c.Value(c.Result(swap))
}

// The bits of memory semantics, which GLSL has from SPIR-V: an order, and the kinds of memory that keep to it.
const (
	semanticsAcquire  = 0x2
	semanticsRelease  = 0x4
	semanticsBothWays = 0x8 | 0x10 // AcquireRelease, SequentiallyConsistent

	semanticsBuffer = 0x40
	semanticsShared = 0x100
	semanticsImage  = 0x800
	semanticsOutput = 0x1000

	// ScopeSubgroup is the one scope whose invocations run in step.
	ScopeSubgroup = 3
)

// Ordered inserts an atomic operation with the barriers that its memory semantics ask for.
func Ordered(e *emit.Emitter, semantics uint32, operate func()) {
	if semantics&(semanticsRelease|semanticsBothWays) != 0 {
		MemoryBarrier(e, semantics)
	}
	operate()
	if semantics&(semanticsAcquire|semanticsBothWays) != 0 {
		MemoryBarrier(e, semantics)
	}
}

// MemoryBarrier orders the kinds of memory that some semantics name.
func MemoryBarrier(e *emit.Emitter, semantics uint32) {
	memory := int32(0)
	if semantics&semanticsBuffer != 0 {
		memory |= ir.MemoryBuffer
	}
	if semantics&semanticsShared != 0 {
		memory |= ir.MemoryShared
	}
	if semantics&semanticsImage != 0 {
		memory |= ir.MemoryImage
	}
	if semantics&semanticsOutput != 0 {
		memory |= sharedOutputs(e.B.S.Stage)
	}
	if memory != 0 {
		barrier := e.B.Intrinsic(ir.OpMemoryBarrier, 0, 0)
		e.B.S.At(barrier).Set(ir.Memory, memory)
	}
}

// ControlBarrier makes the invocations of a scope wait for each other. It always orders the outputs that they share.
func ControlBarrier(e *emit.Emitter, scope, semantics uint32) {
	MemoryBarrier(e, semantics|semanticsOutput)
	stage := e.B.S.Stage
	if scope != ScopeSubgroup && (stage.HasWorkgroups() || stage == ir.TessControl) {
		e.B.Intrinsic(ir.OpControlBarrier, 0, 0)
	}
}

// semanticsAfter joins the two arguments that follow a scope.
func (c *Call) semanticsAfter(scope int) uint32 {
	return c.arg(scope+1).Bits(0) | c.arg(scope+2).Bits(0)
}

func ordered(expand Expansion, scope int) Expansion {
	return func(c *Call) (result emit.Value) {
		Ordered(c.Emitter, c.semanticsAfter(scope), func() { result = expand(c) })
		return result
	}
}

func addScopedBarriers(g group) {
	g.add("memoryBarrier", func(c *Call) emit.Value {
		MemoryBarrier(c.Emitter, c.semanticsAfter(0))
		return nil
	}, "void("+scopeOperands+")")
	g.add("controlBarrier", func(c *Call) emit.Value {
		ControlBarrier(c.Emitter, c.arg(0).Bits(0), c.semanticsAfter(1))
		return nil
	}, "void(const int"+scopeOperands+")")
}

func declareScopes(d declarer) {
	for name, value := range map[string]int{
		"ScopeDevice": 1, "ScopeWorkgroup": 2, "ScopeSubgroup": ScopeSubgroup, "ScopeInvocation": 4,
		"ScopeQueueFamily": 5,

		"SemanticsRelaxed": 0, "SemanticsAcquire": semanticsAcquire, "SemanticsRelease": semanticsRelease,
		"SemanticsAcquireRelease": 0x8, "SemanticsMakeAvailable": 0x2000, "SemanticsMakeVisible": 0x4000,
		"SemanticsVolatile": 0x8000,

		"StorageSemanticsNone": 0, "StorageSemanticsBuffer": semanticsBuffer, "StorageSemanticsShared": semanticsShared,
		"StorageSemanticsImage": semanticsImage, "StorageSemanticsOutput": semanticsOutput,
	} {
		d.with(memoryScopes).constant("gl_"+name, emit.Int(value))
	}
}
