package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

// typeOf returns the register type for a kind and size. Booleans are dwords of
// all zeros or all ones.
func typeOf(kind ir.Kind, bits uint8) eu.Type {
	switch {
	case kind == ir.Float && bits >= 16:
		return eu.FloatType(int(bits) / 8)
	case kind == ir.Float && bits == 1:
		return eu.F
	case bits == 1:
		bits = 32
	}
	return eu.IntType(int(bits)/8, kind != ir.Uint)
}

// register returns the virtual register in slot, and makes one for v's shape if there is none.
func (s *selector) register(slot *int32, v ir.Value, kind ir.Kind) eu.Reg {
	t := typeOf(kind, s.ir.Bits(v))
	if *slot == 0 {
		*slot = s.b.Vector(t, s.ir.Comps(v)).Nr + 1
	}
	return eu.VirtualReg(*slot-1, t)
}

// whole returns the register that holds all components of a value.
func (s *selector) whole(v ir.Value, kind ir.Kind) eu.Reg {
	if s.convergent[v] {
		return s.convergentRegister(v, kind).Strided(0)
	}
	if web := s.webs.Of(v); web != 0 {
		return s.register(&s.shared[web].vgrf, v, kind)
	}
	if s.ir.Op(v) == ir.OpUndef {
		// A register for each reader, so that none is live in between.
		return s.register(new(int32), v, kind)
	}
	return s.register(&s.vgrfs[v], v, kind)
}

// dest returns the register that v's instruction is about to write.
func (s *selector) dest(v ir.Value, kind ir.Kind) eu.Reg {
	r := s.whole(v, kind).Strided(1)
	if web := s.webs.Of(v); web != 0 {
		s.shared[web].lastWrite = s.cfg.Position[v]
	} else if s.isWrittenInParts(r.Type) {
		s.b.Undef(r)
	}
	return r
}

// isWrittenInParts reports whether a new value of a type must first be declared dead.
func (s *selector) isWrittenInParts(t eu.Type) bool {
	const leastWholeWrite = 32
	if s.Release.Selection.Values.Convergent {
		return s.b.ExecSize*t.Size() < leastWholeWrite
	}
	return t.Size() < eu.DwordSize
}

// scalar returns the register of the component that a source reads first.
func (s *selector) scalar(src ir.Src, kind ir.Kind) eu.Reg {
	return s.b.Nth(s.whole(src.Value, kind), src.Comp())
}

// arg returns the register of an intrinsic's source.
func (s *selector) arg(v ir.Value, i int, kind ir.Kind) eu.Reg { return s.whole(s.ir.Arg(v, i), kind) }

// constantIn returns a component of v if it is constant, however it was gathered.
func (s *Shader) constantIn(v ir.Value, c int) (uint32, bool) {
	bits, ok := s.ir.ConstChan(s.ir.Chase(ir.Chan(v, c)), 0)
	return uint32(bits), ok
}

// constantRegister returns a new convergent register that holds an immediate.
func (s *selector) constantRegister(value eu.Reg) eu.Reg {
	r := s.b.ConvergentVector(value.Type, 1)
	s.b.Convergent().Mov(r, value)
	return r.Strided(0)
}

func (s *selector) constant(v ir.Value) {
	if t := typeOf(ir.Int, s.ir.Bits(v)); s.gathers(v) && !t.IsLong() {
		s.gatherComponents(v, ir.Int, func(c int) eu.Reg {
			return eu.ImmOf(t, uint64(ir.Signed(s.ir.Bits(v), s.ir.Const(v)[c])))
		})
		return
	}
	dst := s.dest(v, ir.Int)
	for c, bits := range s.ir.Const(v) {
		value := ir.Signed(s.ir.Bits(v), bits)
		if dst.Type.IsLong() {
			t := eu.DF
			if s.Hardware.ALU.Int64 {
				t = eu.Q
			}
			s.b.Mov(s.b.Nth(dst, c).As(t), s.longConstant(t, bits))
			continue
		}
		// There are no byte immediates.
		t := eu.IntType(max(dst.Type.Size(), 2), true)
		s.b.Mov(s.b.Nth(dst, c), eu.ImmOf(t, uint64(value)))
	}
}

// longConstant returns 64 bits in a form that a move can read. The sequences are [observed].
func (s *selector) longConstant(t eu.Type, bits uint64) eu.Reg {
	one := s.b.Unmasked(1)
	double := eu.ImmOf(eu.DF, bits)
	switch alu := &s.Hardware.ALU; {
	case alu.LongImmediates == platform.InDIM:
		return one.Value(eu.Dim, eu.DF, double).Component(0).As(t)
	case alu.LongImmediates == platform.NoLongImmediates && alu.Float64:
		scalar := one.Fresh(t)
		for i := range 2 {
			one.Mov(scalar.As(eu.UD).FromChannel(i), double.Subscript(eu.UD, i))
		}
		return scalar.Component(0)
	}
	return double.As(t) // without the type, lower_64bit_moves takes it apart
}

// zero returns 0 as the last source of an instruction, where 64 bits have no room.
func (s *selector) zero(t eu.Type) eu.Reg {
	if t.IsLong() {
		return s.b.Value(eu.Mov, t, s.longConstant(t, 0))
	}
	return eu.ImmOf(t, 0)
}

// moveComponents writes the components of v that something reads.
func (s *selector) moveComponents(v ir.Value, kind ir.Kind, component func(c int) eu.Reg) {
	dst := s.dest(v, kind)
	read := s.ir.ReadMask(v)
	for c := range s.ir.Comps(v) {
		if read>>c&1 != 0 {
			s.b.Mov(s.b.Nth(dst, c), component(c))
		}
	}
}

// gathers reports whether one instruction builds the vector v.
func (s *selector) gathers(v ir.Value) bool {
	size := typeOf(ir.Uint, s.ir.Bits(v)).Size()
	return s.Release.Selection.Values.Gathered && s.ir.Comps(v) > 1 && size > 1
}

// gatherComponents is moveComponents, in one instruction where the release does that.
func (s *selector) gatherComponents(v ir.Value, kind ir.Kind, component func(c int) eu.Reg) {
	if !s.gathers(v) {
		s.moveComponents(v, kind, component)
		return
	}
	var components [ir.MaxWidth]eu.Reg
	for c := range s.ir.Comps(v) {
		components[c] = component(c)
	}
	s.b.LoadPayload(s.dest(v, kind), 0, components[:s.ir.Comps(v)]...)
}

// gatherVector makes v a copy of a vector of floats.
func (s *selector) gatherVector(v ir.Value, vector eu.Reg) {
	if !s.gathers(v) {
		s.copyValue(s.dest(v, ir.Float), vector, v)
		return
	}
	s.gatherComponents(v, ir.Float, func(c int) eu.Reg { return s.b.Nth(vector, c) })
}

// canRepeat reports whether an earlier instruction's sources still hold, at the
// current one, what they held there. Only registers that phis share ever change.
func (s *selector) canRepeat(v ir.Value) bool {
	for _, src := range s.ir.Srcs(v) {
		web := s.webs.Of(src.Value)
		if web == 0 {
			continue
		}
		sameBlock := s.cfg.BlockOf[v] == s.cfg.BlockOf[s.current]
		if !sameBlock || s.shared[web].lastWrite >= s.cfg.Position[v] {
			return false
		}
	}
	return true
}

// lookThrough returns the operand of the one-source op that computes src, if
// that op is the given one and its operand can be read here.
func (s *selector) lookThrough(src ir.Src, op ir.Op) (ir.Src, bool) {
	if s.ir.Op(src.Value) != op || !s.canRepeat(src.Value) {
		return src, false
	}
	return s.operandOf(src, 0), true
}

// operandOf returns the scalar that source i of an ALU op gives to the component src reads.
func (s *selector) operandOf(src ir.Src, i int) ir.Src {
	return s.ir.Srcs(src.Value)[i].Chan(src.Comp())
}

// uniformize returns, as a scalar, what the first enabled channel has in r.
func (s *selector) uniformize(r eu.Reg) eu.Reg {
	s.require(s.Hardware.ALU.BitField, "indexing samplers or uniform blocks with a variable")
	channel := s.broadcaster().Temp(eu.UD)
	find := s.b.Unmasked(s.program.Width).Emit(eu.FindLiveChannel, channel)
	find.Written = int32(channel.Span(s.broadcaster().ExecSize))
	return s.broadcast(r, channel.Component(0))
}

// broadcaster returns the builder whose registers hold what one channel hands to all.
func (s *selector) broadcaster() eu.Builder {
	if s.Release.Selection.Values.Convergent {
		return s.b.Convergent()
	}
	return s.b.Unmasked(s.b.ExecSize)
}

func (s *selector) copyValue(dst, src eu.Reg, shape ir.Value) {
	for c := range s.ir.Comps(shape) {
		s.b.Mov(s.b.Nth(dst, c), s.b.Nth(src, c))
	}
}

// reusable is a value that Mesa computes in the IR, where a later one gives way to an earlier one.
type reusable struct {
	value eu.Reg
	block ir.BlockID
}

// reuse returns the value, which is computed anew unless every path here has passed where it last was.
func (s *selector) reuse(r *reusable, compute func() eu.Reg) eu.Reg {
	if here := s.cfg.BlockOf[s.current]; r.value.File == eu.None || !s.cfg.Dominates(r.block, here) {
		r.value = compute()
		r.block = here
	}
	return r.value
}
