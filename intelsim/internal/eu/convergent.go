package eu

// A value that is the same in all channels need not be kept for each. Its register is as wide as the narrowest
// thread, whatever the program's width, and is written whole, with NoMask. So an instruction of that width or less
// may read it with a stride of 1 or of 0, as its regions require. A wider one reads it with a stride of 0.
//
//	mul(8) s1<1>F u0<0>F u1<0>F { WE_all }; add(16) v3<1>F v2<1>F s1<0>F

// IsConvergent reports whether r is such a register.
func (r *Reg) IsConvergent() bool { return r.Mode == Convergent }

// Converged returns r, marked as such a register.
func (r Reg) Converged() Reg {
	r.Mode = Convergent
	return r
}

// Convergent returns a builder of the instructions that write such registers.
func (b Builder) Convergent() Builder { return b.WholeReg() }

// ConvergentVector returns a new register for n convergent values.
func (b Builder) ConvergentVector(t Type, n int) Reg { return b.Convergent().Vector(t, n).Converged() }

// nthConvergent is Nth for such a register, whose components are as far apart for readers of any width.
func (b Builder) nthConvergent(r Reg, n int) Reg {
	channels := b.Program.DwordsPerReg()
	r = r.Plus(n * channels * max(int(r.Stride), 1) * r.Type.Size())
	if b.ExecSize > channels {
		return r.Strided(0)
	}
	return r
}
