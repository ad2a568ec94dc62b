package opt

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
)

// With platform.Copies.EagerConstants, an instruction gets a constant even where it cannot hold one. It may
// then fold. If it does not, combine_constants loads the constant, in one channel and once for all its uses.
//
//	mov v1 3D; mov v2 5D; or v3 v1 v2; shl v4 v1 v0   =>  mov v3 7D; shl v4 3D v0

// placeConstant makes source i a constant, or the other source by an exchange, and reports whether it could.
func (o *optimizer) placeConstant(in *eu.Inst, i int, value eu.Reg) bool {
	if value.Type.IsLong() {
		var fits bool
		if value, fits = o.shortened(in, i, value); !fits {
			return false
		}
	}
	sources := o.Sources(in)
	canExchange := i == 0 && len(sources) > 1 && sources[1].File != eu.Imm
	switch {
	case prefersSecond(in) && canExchange && exchange(in):
		i = 1
	case !o.takesAnyConstant(in, i):
		return false
	}
	sources[i] = value
	return true
}

// shortened returns a 64-bit integer as a dword, for the instructions that can extend one.
func (o *optimizer) shortened(in *eu.Inst, i int, value eu.Reg) (eu.Reg, bool) {
	extends := in.Op == eu.Add || in.Op == eu.Asr || in.Op == eu.Shr || in.Op == eu.Shl && i == 1
	if !o.Release.Optimizer.Copies.ShortensLongs || !extends || value.Type.IsFloat() {
		return value, false
	}
	if in.Op != eu.Add && i == 0 {
		return value, false // the size of a shifted value says where the count wraps
	}
	if value.Type.IsSigned() {
		return eu.ImmD(int32(value.Int())), value.Int() == int64(int32(value.Int()))
	}
	return eu.ImmUD(uint32(value.Bits())), value.Bits() <= math.MaxUint32
}

// prefersSecond reports whether a constant for source 0 goes to source 1 if it can.
func prefersSecond(in *eu.Inst) bool {
	switch in.Op {
	case eu.Add, eu.MulHigh, eu.Xor, eu.Cmp, eu.Sel, eu.Csel:
		return true
	}
	return in.Op == eu.Mul && !in.Dst.IsArch(eu.ARFAccumulator)
}

// exchange is swapSources for a CSEL too. The opposite of an ordering is wrong for NaN.
func exchange(in *eu.Inst) bool {
	if in.Op != eu.Csel {
		return swapSources(in)
	}
	if in.Src[2].Type.IsFloat() && !isZeroTest(in.Cond) {
		return false
	}
	in.Cond = in.Cond.Negated()
	in.Src[0], in.Src[1] = in.Src[1], in.Src[0]
	return true
}

// takesAnyConstant reports whether source i may be an immediate until combine_constants.
func (o *optimizer) takesAnyConstant(in *eu.Inst, i int) bool {
	switch in.Op {
	case eu.Mov, eu.LoadPayload, eu.Pack, eu.PackHalf, eu.Broadcast, eu.Pow, eu.IntDiv, eu.IntRem,
		eu.And, eu.Or, eu.Shl, eu.Shr, eu.Asr, eu.Rol, eu.Ror, eu.Sel, eu.Csel,
		eu.Add3, eu.Mad, eu.Lrp, eu.Bfe, eu.Bfi1, eu.Bfi2, eu.Bfn:
		return true
	case eu.Add, eu.MulHigh, eu.Mach, eu.Xor, eu.Cmp:
		return i == 1
	case eu.Mul:
		return i == 1 || in.Src[1].File != eu.Imm && in.Src[1].Type.Size() < in.Src[0].Type.Size()
	case eu.Logical:
		return in.ReadsPerChannel(i) && takesConstantArgument(in.Msg.Kind, message.Arg(i))
	}
	return false
}

func takesConstantArgument(kind eu.Kind, arg message.Arg) bool {
	switch kind {
	case eu.URBRead, eu.URBWrite, eu.Interpolate:
		return false
	case eu.RenderWrite:
		return arg != message.Stencil && arg != message.SampleMask
	}
	return true
}

// settleConstants moves an instruction's immediates to where its encoding has room, and folds it if it can.
func (o *optimizer) settleConstants(in *eu.Inst, shifts bool) {
	src := &in.Src
	isConstant := func(i int) bool { return src[i].File == eu.Imm }
	switch {
	case in.Op == eu.Add3 && isConstant(1) && !isConstant(0):
		src[0], src[1] = src[1], src[0]
	case (in.Op == eu.Add3 || in.Op == eu.Mad) && isConstant(1) && !isConstant(2):
		src[1], src[2] = src[2], src[1]
	case in.NumSrc == 2 && isConstant(0) && !isConstant(1) && o.commutes(in):
		swapSources(in)
	}
	o.fold(in, shifts)
}
