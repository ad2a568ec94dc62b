package ir

// Vector holds the components of a value, each zero-extended.
type Vector [MaxComps]uint64

// Mask returns size one-bits.
func Mask(size uint8) uint64 { return 1<<size - 1 }

// SignBit returns the highest bit of a value of the given size.
func SignBit(size uint8) uint64 { return 1 << (size - 1) }

// Signed sign-extends the low size bits of a.
func Signed(size uint8, a uint64) int64 { return int64(a) << (64 - size) >> (64 - size) }

func boolBits(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// ResultBits returns the size of an ALU op's result, given that of its unsized operands.
func (info *OpInfo) ResultBits(size uint8) uint8 {
	if info.Out.Bits != 0 {
		return info.Out.Bits
	}
	return size
}

// EvalScalar computes one component of an op that has an Eval.
func (op Op) EvalScalar(size uint8, a Args) uint64 {
	info := op.Info()
	return info.Eval(size, a) & Mask(info.ResultBits(size))
}

// EvalVector computes any ALU op on sources that are already swizzled. size is
// that of the unsized operands. A derivative gives 0, as that of a constant does.
func (op Op) EvalVector(size uint8, comps int, srcs []Vector) (result Vector) {
	info := op.Info()
	channel := func(c int) (a Args) {
		for i := range srcs {
			a[i] = srcs[i][c]
		}
		return a
	}
	switch {
	case op.IsVec():
		return Vector(channel(0))
	case info.Channel != 0:
		last := int(info.InComps[0]) - 1
		result[0] = info.Channel.EvalScalar(size, channel(last))
		for c := last - 1; c >= 0; c-- {
			term := info.Channel.EvalScalar(size, channel(c))
			result[0] = info.Merge.EvalScalar(info.ResultBits(size), Args{result[0], term})
		}
	case info.Eval != nil:
		for c := range comps {
			result[c] = op.EvalScalar(size, channel(c))
		}
	}
	return result
}

// OperandBits returns the size of an ALU instruction's unsized operands, or 32 if it has none.
func (s *Shader) OperandBits(v Value) uint8 { return s.operandBits(s.Op(v), s.Srcs(v)) }

func (s *Shader) operandBits(op Op, srcs []Src) uint8 {
	for i, in := range op.Info().In {
		if in.Bits == 0 {
			return s.instrs[srcs[i].Value].Bits
		}
	}
	return 32
}

// ApplyAtomic returns what an atomic operation leaves in a word.
func ApplyAtomic(atomic int32, old, data uint32) uint32 {
	if atomic == AtomicExchange {
		return data
	}
	op := [...]Op{OpIAdd, OpIMin, OpUMin, OpIMax, OpUMax, OpIAnd, OpIOr, OpIXor}[atomic]
	return uint32(op.EvalScalar(32, Args{uint64(old), uint64(data)}))
}

// OddInverse returns the number whose product with an odd one is 1, modulo 2^64.
// Each of Newton's steps doubles the bits that are right, from three.
func OddInverse(odd uint64) uint64 {
	result := odd
	for range 5 {
		result *= 2 - odd*result
	}
	return result
}
