package ir

// Vector holds the components of a value that has up to four, each zero-extended.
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

// EvalVector is FloatControls.Eval without any, for sources that are already swizzled.
func (op Op) EvalVector(size uint8, comps int, srcs []Vector) (result Vector) {
	FloatControls{}.Eval(op, size, result[:comps], func(i, channel int) uint64 { return srcs[i][channel] })
	return result
}

// Eval computes any ALU op, given what it reads in each channel of each source. size is that
// of the unsized operands. A derivative gives 0, as that of a constant does.
func (c FloatControls) Eval(op Op, size uint8, result []uint64, read func(i, channel int) uint64) {
	info := op.Info()
	channel := func(comp int) (a Args) {
		for i := range info.In {
			a[i] = read(i, comp)
		}
		return a
	}
	for comp := range result {
		switch {
		case info.Eval != nil:
			result[comp] = c.EvalScalar(op, size, channel(comp))
		case op.IsVec():
			result[comp] = read(comp, 0)
		case op.Is(Composite):
			result[comp] = c.evalSteps(op, size, comp, read)
		case op.Is(Repacks):
			result[comp] = info.repack(comp, read)
		case info.Channel != 0:
			last := int(info.InComps[0]) - 1
			result[comp] = c.EvalScalar(info.Channel, size, channel(last))
			for i := last - 1; i >= 0; i-- {
				term := c.EvalScalar(info.Channel, size, channel(i))
				result[comp] = c.EvalScalar(info.Merge, info.ResultBits(size), Args{result[comp], term})
			}
		default:
			result[comp] = 0
		}
	}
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

// AtomicOp returns the op that an atomic operation applies to its data and the old value, in that order.
func AtomicOp(atomic int32) Op {
	return [...]Op{OpIAdd, OpIMin, OpUMin, OpIMax, OpUMax, OpIAnd, OpIOr, OpIXor, OpMov, OpFAdd, OpFMin, OpFMax}[atomic]
}

// ApplyAtomic returns what an atomic operation leaves in memory. Float controls do not reach it.
func ApplyAtomic(atomic int32, size uint8, old, data uint64) uint64 {
	return AtomicOp(atomic).EvalScalar(size, Args{data, old})
}

// Swaps reports whether a compare and swap finds what it expects.
func Swaps(asFloats bool, size uint8, old, expected uint64) bool {
	if asFloats {
		return OpFEq.EvalScalar(size, Args{old, expected}) != 0
	}
	return old == expected
}

// IsSwap reports whether an op is an atomic that compares and swaps.
func (op Op) IsSwap() bool {
	switch op {
	case OpDerefAtomicSwap, OpSsboAtomicSwap, OpSharedAtomicSwap, OpGlobalAtomicSwap, OpImageAtomicSwap:
		return true
	}
	return false
}

// IsAtomic reports whether an op is an atomic of either sort. Its data come last.
func (op Op) IsAtomic() bool { return op.Has(Atomic) || op.IsSwap() }

// IsGlobal reports whether an op accesses memory at a device address.
func (op Op) IsGlobal() bool { return op >= OpLoadGlobal && op <= OpGlobalAtomicSwap }

// OddInverse returns the number whose product with an odd one is 1, modulo 2^64.
// Each of Newton's steps doubles the bits that are right, from three.
func OddInverse(odd uint64) uint64 {
	result := odd
	for range 5 {
		result *= 2 - odd*result
	}
	return result
}
