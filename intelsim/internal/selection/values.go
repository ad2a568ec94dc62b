package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/phiweb"
	"nirlab/internal/ir"
)

type webState struct {
	vgrf      int32 // one more than its virtual register, once it has one
	lastWrite int32 // position of the latest instruction that wrote it
	// Scratch for ordering parallel copies.
	readers int32
	writer  int32 // one more than the index of the pending copy to it
}

// typeOf returns the register type for a kind and size. Booleans are dwords of
// all zeros or all ones.
func typeOf(kind ir.Kind, bits uint8) eu.Type {
	switch {
	case kind == ir.Float && bits == 16:
		return eu.HF
	case kind == ir.Float:
		return eu.F
	case bits == 1:
		bits = 32
	}
	return eu.IntType(int(bits)/8, kind != ir.Uint)
}

// register returns the virtual register in slot, and makes one for v's shape if there is none.
func (s *selector) register(slot *int32, v ir.Value, kind ir.Kind) eu.Reg {
	t := typeOf(kind, s.ir.Bits(v))
	if t == eu.HF {
		s.require(s.platform.HalfFloat, "16-bit floats")
	}
	if *slot == 0 {
		*slot = s.b.Vector(t, s.ir.Comps(v)).Nr + 1
	}
	return eu.Reg{File: eu.VGRF, Type: t, Stride: 1, Nr: *slot - 1}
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

// numberWebs makes the registers that phis share. As in Mesa they come before
// those of other values, and so are handed out first.
func (s *selector) numberWebs() {
	if !s.uses.ops[ir.OpPhi] {
		return
	}
	for v := range s.ir.All() {
		if s.webs.Of(v) != 0 {
			s.whole(v, ir.Int)
		}
	}
}

// dest returns the register that v's instruction is about to write.
func (s *selector) dest(v ir.Value, kind ir.Kind) eu.Reg {
	r := s.whole(v, kind)
	if web := s.webs.Of(v); web != 0 {
		s.shared[web].lastWrite = s.cfg.Position[v]
	} else if s.b.ExecSize*r.Type.Size() < eu.RegSize {
		s.b.Undef(r)
	}
	return r
}

// scalar returns the register of the component that a source reads first.
func (s *selector) scalar(src ir.Src, kind ir.Kind) eu.Reg {
	r := s.whole(src.Value, kind)
	r.Offset = int32(int(src.Swizzle[0]) * s.b.ExecSize * r.Type.Size())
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
		// There are no byte immediates.
		t := eu.IntType(max(dst.Type.Size(), 2), true)
		s.b.Mov(s.b.Nth(dst, c), eu.ImmOf(t, uint64(value)))
	}
}

// moveComponents writes the components of v that something reads.
func (s *selector) moveComponents(v ir.Value, kind ir.Kind, component func(c int) eu.Reg) {
	dst, read := s.dest(v, kind), s.ir.ReadMask(v)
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
		if web != 0 && (s.cfg.BlockOf[v] != s.cfg.BlockOf[s.current] || s.shared[web].lastWrite >= s.cfg.Position[v]) {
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
	return s.ir.Srcs(src.Value)[i].Chan(int(src.Swizzle[0]))
}

// uniformize returns, as a scalar, what the first enabled channel has in r.
func (s *selector) uniformize(r eu.Reg) eu.Reg {
	s.require(s.platform.BitField, "indexing samplers or uniform blocks with a variable")
	all := s.b.Unmasked(s.b.ExecSize)
	channel := all.Value(eu.FindLiveChannel, eu.UD)
	return all.Value(eu.Broadcast, r.Type, r, channel.Component(0)).Component(0)
}

// emitCopies emits the parallel copy before or after an instruction.
func (s *selector) emitCopies(v ir.Value, after bool) {
	n := 0
	for n < len(s.copies) && s.copies[n].At == v && s.copies[n].After == after {
		n++
	}
	if n > 0 {
		s.parallelCopy(s.copies[:n])
		s.copies = s.copies[n:]
	}
}

// parallelCopy orders copies so that no register is written before it is read.
func (s *selector) parallelCopy(copies []phiweb.Copy) {
	for i, c := range copies {
		s.shared[c.From].readers++
		s.shared[c.To].writer = int32(i) + 1
	}
	// Emitting a copy may free its source to be written, and so on down a chain.
	follow := func(web phiweb.Web, saved phiweb.Web, savedIn eu.Reg) {
		for s.shared[web].readers == 0 && s.shared[web].writer != 0 {
			c := copies[s.shared[web].writer-1]
			s.shared[web].writer = 0
			dst := s.register(&s.shared[web].vgrf, c.Value, ir.Uint)
			switch c.From {
			case 0:
				s.copyValue(dst, s.whole(c.Value, ir.Uint), c.Value)
			case saved:
				s.copyValue(dst, savedIn, c.Value)
				return
			default:
				s.copyValue(dst, s.register(&s.shared[c.From].vgrf, c.Value, ir.Uint), c.Value)
			}
			s.shared[c.From].readers--
			web = c.From
		}
	}
	for i := range copies {
		follow(copies[len(copies)-1-i].To, 0, eu.Reg{})
	}
	// What is left forms cycles, each broken by saving one register.
	for _, c := range copies {
		if web := &s.shared[c.To]; web.writer != 0 {
			saved := s.register(new(int32), c.Value, ir.Uint)
			s.copyValue(saved, s.register(&web.vgrf, c.Value, ir.Uint), c.Value)
			web.readers = 0
			follow(c.To, c.To, saved)
		}
	}
}

func (s *selector) copyValue(dst, src eu.Reg, shape ir.Value) {
	for c := range s.ir.Comps(shape) {
		s.b.Mov(s.b.Nth(dst, c), s.b.Nth(src, c))
	}
}
