package selection

import (
	"slices"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// Constants and uniforms are kept once for all channels, and so is what is computed from those alone. That is less
// than what is uniform: a phi's register and a texture's result are always full, and so is all that follows from them.
//
//	u = push data; a = u * u; b = a + x   =>  mov(8) s0 u0 NoMask; mul(8) s1 s0 s0 NoMask; add(16) v3 s1<0> v2

// findConvergent decides which values get the registers that eu/convergent.go describes.
func (s *Shader) findConvergent() {
	s.convergent = buffer.Zeroed(s.convergent, s.ir.NumValues())
	if !s.Release.Selection.Values.Convergent {
		return
	}
	for v := range s.ir.All() {
		s.convergent[v] = s.webs.Of(v) == 0 && s.isComputedOnce(v) && s.staysUniform(v)
	}
}

func (s *Shader) isComputedOnce(v ir.Value) bool {
	switch op := s.ir.Op(v); {
	case op == ir.OpConst, op == ir.OpLoadPushDataIntel, op == ir.OpLoadWorkgroupID:
		return true
	case op == ir.OpLoadSimdWidthIntel: // by now a constant, except in a fragment shader
		return s.ir.Stage != ir.Fragment
	case op == ir.OpLoadSubgroupID: // it is pushed
		return !s.Hardware.Threads.IDInG0
	case s.isBlockLoad(v):
		return op != ir.OpLoadShared
	case op == ir.OpLoadUbo:
		return s.convergent[s.ir.Arg(v, 1)]
	case op.Class() != ir.ClassALU || op.Is(ir.Derivative):
		return false
	}
	for _, src := range s.ir.Srcs(v) {
		if !s.convergent[src.Value] {
			return false
		}
	}
	return true
}

// staysUniform is false for a value that channels may take from different iterations of a loop.
func (s *Shader) staysUniform(v ir.Value) bool {
	if s.cfg.Blocks[s.cfg.BlockOf[v]].LoopDepth == 0 || s.ir.Op(v) == ir.OpConst {
		return true
	}
	for use := range s.ir.Uses(v) {
		if !s.divergence().IsUniformAt(v, s.ir.User(use)) {
			return false
		}
	}
	return true
}

// convergentRegister returns the register of such a value, as it is written.
func (s *selector) convergentRegister(v ir.Value, kind ir.Kind) eu.Reg {
	t := typeOf(kind, s.ir.Bits(v))
	if s.vgrfs[v] == 0 {
		s.vgrfs[v] = s.b.ConvergentVector(t, s.ir.Comps(v)).Nr + 1
	}
	return eu.VirtualReg(s.vgrfs[v]-1, t).Converged()
}

// copied returns a source as a mere copy reads it: a convergent one whole, if it has enough channels.
func (s *selector) copied(r eu.Reg) eu.Reg {
	if r.IsConvergent() && s.b.ExecSize <= s.program.DwordsPerReg() {
		return r.Strided(1)
	}
	return r
}

// derived returns the result of an instruction, which is convergent if its sources are.
func (s *selector) derived(op eu.Op, t eu.Type, sources ...eu.Reg) eu.Reg {
	isFull := func(r eu.Reg) bool { return !r.IsConvergent() && r.File != eu.Imm }
	if !s.Release.Selection.Values.Convergent || slices.ContainsFunc(sources, isFull) {
		return s.b.Value(op, t, sources...)
	}
	result := s.b.ConvergentVector(t, 1)
	s.b.Convergent().Emit(op, result, sources...)
	return result.Strided(0)
}

// narrowTo makes the rest of v's instructions convergent, if v is.
func (s *selector) narrowTo(v ir.Value) {
	if s.convergent[v] {
		s.b = s.b.Convergent()
	}
}

// findsAddress reports whether an op must first work out where it loads from, which may take every channel.
func findsAddress(op ir.Op) bool { return op.Has(ir.UniformBlock) }
