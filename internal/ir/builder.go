package ir

import "nirlab/internal/fp"

// Builder inserts instructions at a cursor.
type Builder struct {
	S      *Shader
	Cursor Value // new instructions go before this one
	Line   int32
	Flags  Flags // for new ALU instructions
}

// Before returns a builder for code that stands in for v: it inserts before v,
// and passes on its line and its Restraints.
func (s *Shader) Before(v Value) Builder {
	return Builder{S: s, Cursor: v, Line: s.instrs[v].Line, Flags: s.instrs[v].Flags & Restraints}
}

// After is like Before, but inserts after v and any phis that follow it.
func (s *Shader) After(v Value) Builder {
	b := s.Before(v)
	b.Cursor = s.AfterPhis(v)
	return b
}

// AtEnd returns a builder that appends to a function.
func (s *Shader) AtEnd(id FuncID) Builder { return s.Before(s.End(s.Funcs[id].Begin)) }

// Emit inserts any instruction. Without a result, bits and comps are 0.
func (b *Builder) Emit(op Op, bits uint8, comps int, srcs ...Src) Value {
	in := Instr{Op: op, Bits: bits, Comps: uint8(comps), Line: b.Line}
	if op.Class() == ClassALU {
		in.Flags = b.Flags
		if in.Flags&Mediump != 0 && !op.TakesMediump() {
			in.Flags &^= Mediump
		}
	}
	v := b.S.create(in, b.Cursor)
	if len(srcs) > 0 {
		b.S.SetSrcs(v, srcs...)
	}
	return v
}

// Intrinsic inserts an instruction whose sources are whole values. Set its indices through At.
func (b *Builder) Intrinsic(op Op, bits uint8, comps int, args ...Value) Value {
	var room [8]Src
	srcs := room[:0]
	for _, arg := range args {
		srcs = append(srcs, Whole(arg))
	}
	return b.Emit(op, bits, comps, srcs...)
}

// ALU inserts an ALU instruction as wide as its widest argument. Scalars are broadcast.
func (b *Builder) ALU(op Op, args ...Value) Value {
	var srcs [MaxOperands]Src
	comps := 1
	for i, arg := range args {
		srcs[i].Value = arg
		if n := b.S.Comps(arg); n > 1 {
			srcs[i].Swizzle = Identity
			comps = max(comps, n)
		}
	}
	return b.Swizzled(op, comps, srcs[:len(args)]...)
}

// Swizzled inserts an ALU instruction with explicit swizzles. An op whose
// result has a fixed number of components ignores comps.
func (b *Builder) Swizzled(op Op, comps int, srcs ...Src) Value {
	info := op.Info()
	if info.OutComps != 0 {
		comps = int(info.OutComps)
	}
	return b.Emit(op, info.ResultBits(b.S.operandBits(op, srcs)), comps, srcs...)
}

// Read returns a value that holds the first comps channels of a source: the
// source's own value if it is just that, and otherwise a mov.
func (b *Builder) Read(src Src, comps int) Value {
	if b.S.IsWhole(src, comps) {
		return src.Value
	}
	return b.Swizzled(OpMov, comps, src)
}

// Channel returns one component of v.
func (b *Builder) Channel(v Value, c int) Value { return b.Read(Chan(v, c), 1) }

// Vec gathers the first channel of each source.
func (b *Builder) Vec(srcs ...Src) Value {
	if len(srcs) == 1 {
		return b.Read(srcs[0], 1)
	}
	return b.Swizzled(VecOp(len(srcs)), len(srcs), srcs...)
}

// Const inserts a constant, truncating each component.
func (b *Builder) Const(bits uint8, comps ...uint64) Value {
	v := b.Emit(OpConst, bits, len(comps))
	b.S.MakeConst(v, comps...)
	return v
}

// Int inserts a 32-bit integer.
func (b *Builder) Int(n int32) Value { return b.Const(32, uint64(n)) }

// Float inserts a 32-bit float.
func (b *Builder) Float(x float32) Value { return b.Const(32, uint64(fp.Bits(x))) }

// FloatOf inserts a float of any size.
func (b *Builder) FloatOf(bits uint8, x float64) Value { return b.Const(bits, fp.Encode(bits, x)) }

// Resize converts a value of a kind to another size of that kind, unless it has the size.
func (b *Builder) Resize(v Value, kind Kind, bits uint8) Value {
	if b.S.Bits(v) == bits {
		return v
	}
	return b.ALU(ConversionOp(kind, Scalar{kind, bits}), v)
}

// Bool inserts a boolean.
func (b *Builder) Bool(x bool) Value { return b.Const(1, boolBits(x)) }

// Undef inserts an undefined value.
func (b *Builder) Undef(bits uint8, comps int) Value { return b.Emit(OpUndef, bits, comps) }

// DerefVar refers to a variable.
func (b *Builder) DerefVar(id VarID) Value {
	v := b.deref(OpDerefVar, b.S.Vars[id].Type)
	b.S.At(v).Set(Var, int32(id))
	return v
}

// DerefArray refers to an element of an array, or a component of a vector.
func (b *Builder) DerefArray(parent, index Value) Value {
	return b.deref(OpDerefArray, b.S.Type(b.S.DerefType(parent)).Elem, parent, index)
}

// DerefStruct refers to a field.
func (b *Builder) DerefStruct(parent Value, field int) Value {
	v := b.deref(OpDerefStruct, b.S.Type(b.S.DerefType(parent)).Fields[field].Type, parent)
	b.S.At(v).Set(FieldIndex, int32(field))
	return v
}

// DerefCast refers to what lies at a device address. Set its Access and alignment through At.
func (b *Builder) DerefCast(address Value, t TypeID) Value {
	b.S.DeviceAddresses = true
	return b.deref(OpDerefCast, t, address)
}

func (b *Builder) deref(op Op, t TypeID, args ...Value) Value {
	v := b.Intrinsic(op, 32, 1, args...)
	b.S.At(v).Set(DerefType, int32(t))
	return v
}

// Load reads the scalar or vector behind a deref.
func (b *Builder) Load(deref Value) Value {
	t := b.S.Type(b.S.DerefType(deref))
	return b.Intrinsic(OpLoadDeref, t.Scalar.Bits, int(t.Comps), deref)
}

// Store writes the scalar or vector behind a deref. To write a part, narrow the result's WriteMask.
func (b *Builder) Store(deref, value Value) Value {
	v := b.Intrinsic(OpStoreDeref, 0, 0, deref, value)
	b.S.At(v).Set(WriteMask, 1<<b.S.Comps(value)-1)
	return v
}

// LoadParam reads an argument of the function. derefType is 0 unless that is a deref.
func (b *Builder) LoadParam(position int32, bits uint8, comps int, derefType TypeID) Value {
	v := b.Intrinsic(OpLoadParam, bits, comps)
	b.S.At(v).Set(Param, position)
	b.S.At(v).Set(DerefType, int32(derefType))
	return v
}

// Call calls a function.
func (b *Builder) Call(callee FuncID, args ...Value) Value {
	v := b.Intrinsic(OpCall, 0, 0, args...)
	b.S.At(v).Set(Callee, int32(callee))
	return v
}

// Jump inserts a break, continue or return. Nothing may follow it in its block.
func (b *Builder) Jump(op Op) Value { return b.Emit(op, 0, 0) }

// If inserts an empty if, and moves into its first branch.
func (b *Builder) If(condition Value) Value {
	start := b.Intrinsic(OpIf, 0, 0, condition)
	middle := b.pair(OpElse, OpEndIf)
	b.S.At(start).link, b.S.At(b.S.End(middle)).link = middle, start
	b.Cursor = middle
	return start
}

// Else moves to the end of an if's second branch.
func (b *Builder) Else(ifMarker Value) { b.Cursor = b.S.End(ifMarker) }

// Loop inserts an empty loop, and moves into it.
func (b *Builder) Loop() Value {
	start := b.pair(OpLoop, OpEndLoop)
	b.Cursor = b.S.End(start)
	return start
}

// Leave moves to after an if or a loop, and its phis.
func (b *Builder) Leave(marker Value) { b.Cursor = b.S.AfterPhis(b.S.End(marker)) }

// Phi inserts a phi after a marker and the phis that it has, wherever the cursor is.
func (b *Builder) Phi(marker Value, bits uint8, comps int, srcs ...Src) Value {
	at := Builder{S: b.S, Cursor: b.S.AfterPhis(marker), Line: b.Line}
	return at.Emit(OpPhi, bits, comps, srcs...)
}

// IfPhi joins a value from each branch of an if.
func (b *Builder) IfPhi(ifMarker, then, otherwise Value) Value {
	s := b.S
	thenSrc := From(s.Else(ifMarker), then)
	elseSrc := From(s.End(ifMarker), otherwise)
	return b.Phi(s.End(ifMarker), s.Bits(then), s.Comps(then), thenSrc, elseSrc)
}

func (b *Builder) pair(open, closing Op) Value {
	start, end := b.Emit(open, 0, 0), b.Emit(closing, 0, 0)
	b.S.At(start).link, b.S.At(end).link = end, start
	return start
}
