package validate

import (
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// Sizes of types, beside eu.DwordSize.
const (
	byteSize     = 1
	wordSize     = 2
	quadwordSize = 8
)

// The opcodes that take types of 64 bits. Of the narrow types, it is simpler to say which do not.
var (
	doubleOps   = []eu.Op{eu.Mov, eu.Dim, eu.Sel, eu.Cmp, eu.Add, eu.Mul, eu.Mad}
	quadwordOps = []eu.Op{eu.Mov, eu.Sel, eu.Cmp, eu.Add, eu.Not, eu.And, eu.Or, eu.Xor, eu.Shl, eu.Shr, eu.Asr}
	floatOnly   = []eu.Op{eu.Frc, eu.Rndd, eu.Rnde, eu.Rndz, eu.Lrp, eu.Pln}
	dwordOnly   = []eu.Op{
		eu.IntDiv, eu.IntRem, eu.Bfe, eu.Bfi1, eu.Bfi2, eu.Bfrev, eu.Cbit, eu.Fbh, eu.Fbl, eu.Lzd, eu.Dp4a, eu.Mach,
	}
)

func (c *checker) types() {
	in := c.in
	c.typeExists(in.Dst.Type)
	for i, src := range c.sources() {
		c.typeExists(src.Type)
		isExtended := in.Op == eu.Bfe && src.File == eu.Imm // a word stands for a dword
		c.forbid(!c.opcodeTakes(src.Type) && !isExtended, "the opcode does not take this type")
		c.forbid(i > 0 && src.Type.Size() == byteSize && !c.ALU.LateBytes, "only source 0 may be a byte")
		c.forbid(in.Op.Is(eu.Logic) && src.Type.IsFloat(), "a logic instruction takes integers")
		c.forbid(src.Type.IsFloat() != in.Src[0].Type.IsFloat(), "the sources mix floats and integers")
		c.conversion(src)
	}
	exec := in.ExecType()
	if in.Op.Is(eu.ThreeSource) && !exec.IsFloat() {
		c.forbid(!c.ALU.ThreeSourceIntegers, "three-source instructions take only floats")
	}
	if in.Op == eu.Mul && !exec.IsFloat() {
		c.product()
	}
	if in.ExecSize > 1 && !in.Dst.IsNull() {
		c.narrowing(exec)
	}
}

func (c *checker) typeExists(t eu.Type) {
	c.forbid(t == eu.HF && c.ALU.Halves != platform.HalfType, "the platform has no half-float type")
	c.forbid(t == eu.DF && !c.ALU.Float64, "the platform has no doubles")
	c.forbid((t == eu.Q || t == eu.UQ) && !c.ALU.Int64, "the platform has no 64-bit integers")
}

func (c *checker) opcodeTakes(t eu.Type) bool {
	switch op := c.in.Op; {
	case t == eu.DF:
		return slices.Contains(doubleOps, op)
	case t.Size() == quadwordSize:
		return slices.Contains(quadwordOps, op)
	case t == eu.HF:
		return !slices.Contains(floatOnly, op) && (c.Math.Halves || !op.Is(eu.Math))
	}
	return t.Size() == eu.DwordSize || !slices.Contains(dwordOnly, c.in.Op)
}

// conversion checks the way from a source's type to the destination's.
func (c *checker) conversion(src eu.Reg) {
	in := c.in
	from, to := src.Type, in.Dst.Type
	// [via Mesa: BDW PRM 2a, "Move"]
	isSmall := func(t eu.Type) bool { return t.Size() == byteSize || t == eu.HF }
	isLeap := isSmall(from) && to.Size() == quadwordSize || isSmall(to) && from.Size() == quadwordSize
	c.forbid(isLeap, "nothing converts between 64 bits and bytes or half floats")
	c.forbid(in.Op == eu.Sel && from.IsFloat() != to.IsFloat(), "SEL does not convert")

	// [via Mesa: SKL PRM, "Special Restrictions for Handling Mixed Mode Float Operations"]
	isMixed := from == eu.HF && to == eu.F || from == eu.F && to == eu.HF
	if isMixed && in.Op != eu.Mov && src.File != eu.Imm {
		c.forbid(!c.ALU.MixedFloats, "the platform cannot mix floats and half floats")
		c.forbid(int(in.ExecSize) > c.program.DwordsPerReg() && in.Dst.Stride == 1,
			"mixed floats run too many channels")
	}
}

func (c *checker) product() {
	in := c.in
	c.forbid(in.Saturate || in.Cond != eu.CondNone, "an integer product has no flags or saturation")
	if in.Dst.IsArch(eu.ARFAccumulator) || c.ALU.Multiplier == platform.TwoDwords {
		return
	}
	word := in.Src[1]
	if c.ALU.Multiplier == platform.WordInSource0 {
		word = in.Src[0]
	}
	c.forbid(word.Type.Size() > wordSize, "the platform multiplies only 32 by 16 bits")
}

// narrowing checks a destination against the type that the instruction computes in.
// [via Mesa: PRM, regions, "General Restrictions Based on Operand Types"]
func (c *checker) narrowing(exec eu.Type) {
	dst := &c.in.Dst
	if exec.Size() <= dst.Type.Size() || c.in.IsRawMove() {
		return
	}
	c.forbid(dst.ByteStride() != exec.Size(), "a narrow destination must have the stride of the execution type")
	slack := 0
	if dst.Type.Size() == byteSize {
		slack = 1
	}
	c.forbid(dst.Start()%exec.Size() > slack, "a narrow destination must be aligned to the execution type")
}
