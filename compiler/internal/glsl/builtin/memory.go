package builtin

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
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

func addMemory(g group) {
	buffers := g.with(lang.StorageBlocks.Or("ARB_compute_shader"))
	for _, a := range atomics {
		buffers.add("atomic"+a.name, atomic(a.signed), "int(memory int, int)")
		buffers.add("atomic"+a.name, atomic(a.unsigned), "uint(memory uint, uint)")
	}
	buffers.add("atomicCompSwap", onReference(ir.OpDerefAtomicSwap), "int(memory int, int, int)", "uint(memory uint, uint, uint)")
	addCounters(g)

	const everything = ir.MemoryShared | ir.MemoryBuffer | ir.MemoryImage
	g.with(lang.Images).add("memoryBarrier", memoryBarrier(everything), "void()")
	barriers := g.with(lang.Compute)
	barriers.add("memoryBarrierAtomicCounter", memoryBarrier(ir.MemoryBuffer), "void()")
	barriers.add("memoryBarrierBuffer", memoryBarrier(ir.MemoryBuffer), "void()")
	barriers.add("memoryBarrierImage", memoryBarrier(ir.MemoryImage), "void()")
	barriers = barriers.in(compute)
	barriers.add("memoryBarrierShared", memoryBarrier(ir.MemoryShared), "void()")
	barriers.add("groupMemoryBarrier", memoryBarrier(everything), "void()")
	barriers.add("barrier", func(c *Call) emit.Value {
		memoryBarrier(ir.MemoryShared)(c) // barrier() also orders shared memory
		c.B.Intrinsic(ir.OpControlBarrier, 0, 0)
		return nil
	}, "void()")
}

func addCounters(g group) {
	const counter = "uint(ref atomic_uint"
	g = g.with(lang.AtomicCounters)
	g.add("atomicCounter", onReference(ir.OpLoadDeref), counter+")")
	g.add("atomicCounterIncrement", func(c *Call) emit.Value { return c.Value(c.atomic(ir.AtomicAdd, emit.Int(1))) }, counter+")")
	g.add("atomicCounterDecrement", func(c *Call) emit.Value {
		return c.Value(c.Op(ir.OpIAdd, c.atomic(ir.AtomicAdd, emit.Int(-1)), emit.Int(-1)))
	}, counter+")")
	for suffix, feature := range map[string]lang.Feature{"": lang.Since(460, lang.Never), "ARB": lang.Only("ARB_shader_atomic_counter_ops")} {
		g = g.with(feature)
		for _, a := range atomics {
			g.add("atomicCounter"+a.name+suffix, atomic(a.unsigned), counter+", uint)")
		}
		g.add("atomicCounterSubtract"+suffix, func(c *Call) emit.Value {
			return c.Value(c.atomic(ir.AtomicAdd, c.Op(ir.OpINeg, c.arg(1))))
		}, counter+", uint)")
		g.add("atomicCounterCompSwap"+suffix, onReference(ir.OpDerefAtomicSwap), counter+", uint, uint)")
	}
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
	return c.B.Intrinsic(op, 32, c.Overload.Result.Rows, srcs...)
}

// onReference expands to one intrinsic with the arguments of the call.
func onReference(op ir.Op) Expansion {
	return func(c *Call) emit.Value { return c.Value(c.Result(c.intrinsic(op, c.Args[1:]...))) }
}

func (c *Call) atomic(operation int32, data vec) vec {
	v := c.intrinsic(ir.OpDerefAtomic, c.Value(data))
	c.B.S.At(v).Set(ir.Atomic, operation)
	return c.Result(v)
}

func atomic(operation int32) Expansion {
	return func(c *Call) emit.Value { return c.Value(c.atomic(operation, c.arg(1))) }
}

func addImages(g group) {
	updates := g.with(lang.Since(420, 320, "ARB_shader_image_load_store", "OES_shader_image_atomic"))
	for _, opaque := range types.Opaques() {
		t := opaque.Type
		if t.Kind != types.Image {
			continue
		}
		texel, word := Param{Type: types.Vector(t.Texel, 4)}, Param{Type: types.Vector(t.Texel, 1)}
		params := func(role Role, data ...Param) []Param {
			return slices.Concat([]Param{{t, role}}, imageAddress(t), data)
		}
		g.with(lang.Images).overload("imageLoad", texel.Type, params(ReadImage), image(ir.OpImageLoad, 0))
		g.with(lang.Images).overload("imageStore", types.VoidType, params(WriteImage, texel), image(ir.OpImageStore, 0))
		g.with(lang.Since(430, 310, "ARB_shader_image_size")).overload("imageSize", sizeType(t), []Param{{t, Opaque}}, image(ir.OpImageSize, 0))
		if t.Dim == types.DimMultisample {
			g.with(sampleQueries).overload("imageSamples", types.IntType, []Param{{t, Opaque}}, image(ir.OpImageSamples, 0))
		}
		if t.Texel == types.Float {
			g.with(lang.Since(450, 320, "ARB_ES3_1_compatibility", "OES_shader_image_atomic")).
				overload("imageAtomicExchange", word.Type, params(UpdateImage, word), image(ir.OpImageAtomic, ir.AtomicExchange))
			continue
		}
		for _, a := range atomics {
			operation := a.unsigned
			if t.Texel == types.Int {
				operation = a.signed
			}
			updates.overload("imageAtomic"+a.name, word.Type, params(UpdateImage, word), image(ir.OpImageAtomic, operation))
		}
		updates.overload("imageAtomicCompSwap", word.Type, params(UpdateImage, word, word), image(ir.OpImageAtomicSwap, 0))
	}
}

// imageAddress returns the parameters that pick a texel. The faces and layers
// of a cube array share one coordinate.
func imageAddress(t *types.Type) []Param {
	address := []Param{{Type: types.Vector(types.Int, min(Coordinates(t), 3))}}
	if t.Dim == types.DimMultisample {
		address = append(address, Param{Type: types.IntType})
	}
	return address
}

func image(op ir.Op, operation int32) Expansion {
	return func(c *Call) emit.Value {
		t, args := c.Overload.Params[0].Type, c.Args[1:]
		if len(args) > 0 && t.Dim != types.DimMultisample {
			args = slices.Insert(slices.Clone(args), 1, c.Value(emit.Int(0)))
		}
		v := c.intrinsic(op, args...)
		in := c.B.S.At(v)
		DescribeTexture(in, t)
		in.Set(ir.Access, c.Access)
		if op.Has(ir.Atomic) {
			in.Set(ir.Atomic, operation)
		}
		if !op.Is(ir.HasResult) {
			return nil
		}
		return c.Value(c.Result(v))
	}
}
