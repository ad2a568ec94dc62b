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
	r := s.whole(v, kind)
	if web := s.webs.Of(v); web != 0 {
		s.shared[web].lastWrite = s.cfg.Position[v]
	} else if r.Type.Size() < eu.DwordSize {
		s.b.Undef(r)
	}
	return r
}

// scalar returns the register of the component that a source reads first.
func (s *selector) scalar(src ir.Src, kind ir.Kind) eu.Reg {
	r := s.whole(src.Value, kind)
	r.Offset = int32(src.Comp() * s.b.ExecSize * r.Type.Size())
	return r
}

// arg returns the register of an intrinsic's source.
func (s *selector) arg(v ir.Value, i int, kind ir.Kind) eu.Reg { return s.whole(s.ir.Arg(v, i), kind) }

// constantIn returns a component of v if it is constant, however it was gathered.
func (s *Shader) constantIn(v ir.Value, c int) (uint32, bool) {
	bits, ok := s.ir.ConstChan(s.ir.Chase(ir.Chan(v, c)), 0)
	return uint32(bits), ok
}

func (s *selector) constant(dst eu.Reg, v ir.Value) {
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
	all := s.b.Unmasked(s.b.ExecSize)
	channel := all.Value(eu.FindLiveChannel, eu.UD)
	return s.broadcast(r, channel.Component(0))
}

func (s *selector) copyValue(dst, src eu.Reg, shape ir.Value) {
	for c := range s.ir.Comps(shape) {
		s.b.Mov(s.b.Nth(dst, c), s.b.Nth(src, c))
	}
}
