package opt

import "nirlab/intelsim/internal/eu"

// readConstant makes source i the immediate that its register holds, if the
// instruction has a place for one. With shifts, a SHL may get two, which the
// algebraic pass then folds.
func (o *optimizer) readConstant(in *eu.Inst, i int, c *knownCopy, shifts bool) bool {
	sources := o.Sources(in)
	value, ok := o.constantAsRead(in, sources[i], c)
	if !ok {
		return false
	}
	if o.Release.Optimizer.Copies.EagerConstants {
		return o.placeConstant(in, i, value)
	}
	foldsShift := shifts && in.Op == eu.Shl && !in.Saturate && sources[1].File == eu.Imm
	if value.Type.IsLong() && !foldsShift {
		return false // hardly any instruction has room for it
	}
	if o.takesConstant(in, i) || foldsShift {
		sources[i] = value
		return true
	}
	secondIsFree := i == 0 && len(sources) == 2 && sources[1].File != eu.Imm
	if !secondIsFree || !swapSources(in) {
		return false
	}
	sources[1] = value
	return true
}

// constantAsRead returns what a source makes of a copied constant, with its type and its modifiers.
func (o *optimizer) constantAsRead(in *eu.Inst, src eu.Reg, c *knownCopy) (eu.Reg, bool) {
	size := c.src.Type.Size()
	offset := int(src.Offset-c.dst.Offset) % size
	picksWord := src.Type.Size() == 2 && size == eu.DwordSize && src.ByteStride()%size == 0
	value := c.src.As(src.Type)
	switch {
	case src.HasModifiers() && in.Op.Is(eu.Logic): // they complement
		return value, false
	case picksWord && o.Release.Optimizer.Copies.EagerConstants:
		value = c.src.Subscript(src.Type, offset/2)
	case src.Type.Size() != size:
		return value, false
	}
	if src.Abs && isNegative(value) {
		value = negated(value)
	}
	if src.Negate {
		value = negated(value)
	}
	return value, true
}

// takesConstant reports whether source i may be an immediate, for now: those of
// MAD, LRP and an old POW are for combineConstants to gather.
func (o *optimizer) takesConstant(in *eu.Inst, i int) bool {
	switch in.Op {
	case eu.Mov, eu.LoadPayload, eu.Mad, eu.Lrp, eu.PackHalf, eu.Pack, eu.Broadcast:
		return true
	case eu.Logical:
		return in.ReadsPerChannel(i)
	case eu.Pow:
		return i == 1 && o.Hardware.Math.Regions
	case eu.IntDiv, eu.IntRem:
		return i == 1 && o.Hardware.Math.Immediate
	case eu.Add, eu.Mul, eu.MulHigh, eu.Mach, eu.And, eu.Or, eu.Xor,
		eu.Shl, eu.Shr, eu.Asr, eu.Bfi1, eu.Cmp, eu.Sel:
		return i == 1
	}
	return false
}

// swapSources exchanges the two sources if the result can stay the same.
func swapSources(in *eu.Inst) bool {
	switch {
	case in.Op == eu.Cmp:
		in.Cond = in.Cond.Swapped()
	case in.Op == eu.Sel:
		if in.Cond == eu.CondNone { // a minimum or a maximum commutes
			in.Invert = !in.Invert
		}
	case !in.Op.Is(eu.Commutes), in.Op == eu.Mul && in.Src[0].Type.Size() != in.Src[1].Type.Size():
		return false
	}
	in.Src[0], in.Src[1] = in.Src[1], in.Src[0]
	return true
}
