package emit

import (
	"nirlab/compiler/internal/glsl/slab"
	"nirlab/internal/ir"
)

// Emitter computes values. One without a shader to insert into serves for constants.
type Emitter struct {
	B ir.Builder
	// Vulkan gives the operators and functions the meanings of the SPIR-V that glslang compiles them to.
	Vulkan bool
	// Translation chooses among equivalent expansions.
	Translation ir.Translation
	// Controls say how constants are rounded.
	Controls ir.FloatControls
	Vecs     *slab.Slab[Vec] // holds the values that it returns
}

// Value returns a value made of the vectors.
func (e *Emitter) Value(vecs ...Vec) Value { return e.Vecs.Clone(vecs) }

// Columns returns a value of n vectors.
func (e *Emitter) Columns(n int, column func(i int) Vec) Value {
	value := e.Vecs.Make(n)
	for i := range value {
		value[i] = column(i)
	}
	return value
}

// Result returns the value that an instruction defines.
func (e *Emitter) Result(def ir.Value) Vec {
	in := e.B.S.At(def)
	v := Vec{size: in.Comps, bits: in.Bits, computed: 1<<in.Comps - 1}
	for c := range v.size {
		v.lanes[c] = channelOf(def, c)
	}
	return v
}

// Def returns an instruction whose result is exactly v.
func (e *Emitter) Def(v Vec) ir.Value { return e.B.Read(e.source(v), v.Size()) }

// source returns an ALU source that reads v, gathering it first if it must.
func (e *Emitter) source(v Vec) ir.Src {
	if v.IsConst() {
		return e.constantSource(v)
	}
	if v.computed != 1<<v.size-1 {
		return e.gather(v)
	}
	src := ir.Src{Value: v.lanes[0].def()}
	for c := range MaxLanes {
		l := v.lane(c)
		if l.def() != src.Value {
			return e.gather(v)
		}
		src.Swizzle = src.Swizzle.With(c, l.channel())
	}
	return src
}

func (e *Emitter) constantSource(v Vec) ir.Src {
	bits := v.constant()
	if v.At(0).Resize(v.Size()) == v {
		return ir.Chan(e.B.Const(v.bits, bits[0]), 0)
	}
	return ir.Whole(e.B.Const(v.bits, bits[:v.size]...))
}

func (e *Emitter) gather(v Vec) ir.Src {
	var srcs [ir.MaxComps]ir.Src
	for c := range v.Size() {
		srcs[c] = e.source(v.At(c))
	}
	return ir.Whole(e.B.Vec(srcs[:v.size]...))
}

// Op applies an ALU op. Scalars are broadcast.
func (e *Emitter) Op(op ir.Op, args ...Vec) Vec {
	size, constant := 1, true
	for _, arg := range args {
		size = max(size, arg.Size())
		constant = constant && arg.IsConst()
	}
	if constant {
		return e.fold(op, size, args)
	}
	var srcs [ir.MaxComps]ir.Src
	for i, arg := range args {
		srcs[i] = e.source(arg)
	}
	return e.Result(e.B.Swizzled(op, size, srcs[:len(args)]...))
}

func (e *Emitter) fold(op ir.Op, size int, args []Vec) Vec {
	info := op.Info()
	operandBits := uint8(32)
	for i := range args {
		if info.In[i].Bits == 0 {
			operandBits = args[i].bits
		}
	}
	if info.OutComps != 0 {
		size = int(info.OutComps)
	}
	result := Vec{size: uint8(size), bits: info.ResultBits(operandBits)}
	var bits ir.Vector
	e.Controls.Eval(op, operandBits, bits[:size], func(i, channel int) uint64 { return uint64(args[i].lane(channel)) })
	for c := range size {
		result.lanes[c] = lane(bits[c])
	}
	return result
}

// Exactly computes a vector with instructions that the optimizer must keep true for NaN and infinity.
func (e *Emitter) Exactly(compute func() Vec) Vec {
	flags := e.B.Flags
	e.B.Flags |= ir.Exact
	result := compute()
	e.B.Flags = flags
	return result
}

// Add adds floats.
func (e *Emitter) Add(a, b Vec) Vec { return e.Op(ir.OpFAdd, a, b) }

// Sub subtracts floats.
func (e *Emitter) Sub(a, b Vec) Vec { return e.Op(ir.OpFSub, a, b) }

// Mul multiplies floats.
func (e *Emitter) Mul(a, b Vec) Vec { return e.Op(ir.OpFMul, a, b) }

// Div divides floats.
func (e *Emitter) Div(a, b Vec) Vec { return e.Op(ir.OpFDiv, a, b) }

// Neg negates floats.
func (e *Emitter) Neg(a Vec) Vec { return e.Op(ir.OpFNeg, a) }

// Abs drops the sign of floats.
func (e *Emitter) Abs(a Vec) Vec { return e.Op(ir.OpFAbs, a) }

// WithSignOf gives floats that are not negative the signs of others.
func (e *Emitter) WithSignOf(magnitude, signed Vec) Vec {
	signBit := Const(signed.bits, ir.SignBit(signed.bits))
	return e.Op(ir.OpIOr, magnitude, e.Op(ir.OpIAnd, signed, signBit))
}

// Select picks a where the condition holds, and b elsewhere.
func (e *Emitter) Select(condition, a, b Vec) Vec { return e.Op(ir.OpBcsel, condition, a, b) }

// Dot returns the dot product. OpenGL's of doubles is a chain of multiply-adds, as in Mesa.
func (e *Emitter) Dot(a, b Vec) Vec {
	switch {
	case a.bits == 64 && !e.Vulkan:
		return e.dotFrom(a, b, a.Size()-1, -1)
	case e.B.Flags&ir.Exact != 0 && e.Translation.RisingExactDots:
		return e.dotFrom(a, b, 0, 1)
	}
	return e.reduce(ir.OpFDot2, a, b)
}

// dotFrom adds up the products from one end of the vectors to the other.
func (e *Emitter) dotFrom(a, b Vec, first, step int) Vec {
	sum := e.Mul(a.At(first), b.At(first))
	for c := first + step; c >= 0 && c < a.Size(); c += step {
		sum = e.Op(ir.OpFFma, a.At(c), b.At(c), sum)
	}
	return sum
}

// reduce applies the member of a family of reductions that fits a's size. A family's ops are consecutive.
func (e *Emitter) reduce(forTwo ir.Op, a, b Vec) Vec {
	if a.size == 1 {
		return e.Op(forTwo.Info().Channel, a, b)
	}
	return e.Op(forTwo+ir.Op(a.size-2), a, b)
}

// Extract returns the component at a computed index, or the nearest when that is out of range.
func (e *Emitter) Extract(v, index Vec) Vec { return e.extractAmong(v, index, 0, v.Size()) }

// extractAmong is a binary search made of selects.
func (e *Emitter) extractAmong(v, index Vec, low, high int) Vec {
	if high-low == 1 {
		return v.At(low)
	}
	middle := (low + high) / 2
	above := e.extractAmong(v, index, middle, high)
	below := e.extractAmong(v, index, low, middle)
	return e.Select(e.Op(ir.OpILt, index, Int(middle)), below, above)
}

// Insert replaces the component at a computed index, if there is one.
func (e *Emitter) Insert(v, index, scalar Vec) Vec {
	return e.Select(e.Op(ir.OpIEq, index, Generate(v.Size(), Int)), scalar, v)
}
