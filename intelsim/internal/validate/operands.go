package validate

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

func (c *checker) immediates() {
	in := c.in
	for i, src := range c.sources() {
		if src.File != eu.Imm {
			continue
		}
		c.forbid(src.Type.Size() == 1, "there are no byte immediates")
		c.forbid(src.HasModifiers(), "an immediate takes no modifiers")
		switch {
		case in.Op.Is(eu.ThreeSource):
			c.forbid(!c.Hardware.ALU.ThreeSourceImmediates || i == 1 || src.Type.Size() != 2, "a three-source instruction cannot take this immediate")
		case in.Op.Is(eu.Math) && !c.Hardware.Math.Immediate:
			c.report("math takes no immediate")
		default:
			c.forbid(i != int(in.NumSrc)-1, "only the last source may be an immediate")
		}
	}
}

// Limits of a region.
const (
	maxOperandRegs = 2
	maxStride      = 4
	maxVStride     = 32
)

func isStride(n, most uint8) bool { return bits.OnesCount8(n) <= 1 && n <= most }

func (c *checker) regions() {
	in := c.in
	c.forbid(!isStride(in.Dst.Stride, maxStride) || in.Dst.Stride == 0 && in.ExecSize > 1, "a destination's stride is 1, 2 or 4")
	c.forbid(c.program.RegsWritten(in) > maxOperandRegs, "the destination spans more than two registers")
	if in.Op.Is(eu.ThreeSource) {
		c.forbid(c.Hardware.Regions.Align16 && in.Dst.File == eu.ARF, "a three-source instruction must write a register")
		c.forbid(c.Hardware.Regions.NarrowAlign16 && c.program.RegsWritten(in) > 1, "a three-source instruction writes one register")
	}
	for i, src := range c.sources() {
		c.forbid(src.File == eu.None || src.IsNull(), "a source is missing")
		c.forbid(src.File == eu.MRF, "only a send reads a message register")
		c.forbid(src.HasModifiers() && !in.Op.Is(eu.Modifiers), "the opcode takes no source modifiers")
		c.forbid(in.Op.Is(eu.Logic) && src.Abs && c.Hardware.ALU.LogicalNegate, "a logic instruction takes no absolute value")
		if src.File == eu.GRF && !src.Indirect && in.Op != eu.Pln {
			c.sourceRegion(c.program.HardwareRegion(in, src), c.program.RegsRead(in, i))
		}
	}
	if in.Op == eu.Pln {
		c.forbid(in.Src[0].Offset%eu.PlaneSize != 0, "a plane starts at a multiple of 16 bytes")
		c.forbid(c.Hardware.ALU.Planes == platform.EvenPLN && c.program.RegOf(&in.Src[1])%2 != 0, "the barycentrics must start at an even register")
	}
}

func (c *checker) sourceRegion(src eu.Reg, regs int) {
	in := c.in
	vector := !src.IsScalar()
	c.forbid(!isStride(src.Stride, maxStride) || !isStride(src.VStride, maxVStride), "a source's stride has no encoding")
	c.forbid(src.Width > in.ExecSize, "a region is wider than the execution size")
	c.forbid(regs > maxOperandRegs, "a source spans more than two registers")
	first := int(src.Offset)
	rowSize := (int(src.Width) - 1) * src.ByteStride()
	for row := 0; row < int(in.ExecSize) && vector; row += int(src.Width) {
		c.forbid(first/c.program.RegSize() != (first+rowSize)/c.program.RegSize(), "a row of a region crosses into the next register")
		first += int(src.VStride) * src.Type.Size()
	}
	if c.program.IsAlign16(in) {
		c.forbid(vector && !src.IsContiguous(), "an Align16 source is a scalar or contiguous")
	}
	if in.Op.Is(eu.Math) && !c.Hardware.Math.Regions {
		c.forbid(!src.IsContiguous() || src.HasModifiers(), "math takes only plain, contiguous sources")
	}
	if c.Hardware.Regions.RigidHalves && c.program.RegsWritten(in) == maxOperandRegs && regs == 1 && vector {
		widening := src.Type.Size() == 2 && !src.Type.IsFloat() && src.Stride == 1 && in.Dst.ByteStride() == eu.UD.Size()
		c.forbid(!widening, "a destination of two registers needs sources of two")
	}
	if c.Hardware.Regions.Aligned && in.Dst.Type.IsFloat() && vector && !in.Dst.IsNull() {
		aligned := src.ChannelOffset(1) == in.Dst.ByteStride() && c.program.SubRegOf(&src) == c.program.SubRegOf(&in.Dst)
		c.forbid(!aligned, "the float pipe cannot move data between channels")
	}
}

func (c *checker) types() {
	in := c.in
	exec := c.in.ExecType()
	for _, src := range c.sources() {
		c.forbid(src.Type == eu.HF && c.Hardware.ALU.Halves != platform.HalfType, "the platform has no half-float type")
		c.forbid(max(src.Type.Size(), in.Dst.Type.Size()) > eu.DwordSize && !c.Hardware.ALU.Int64, "the platform has no 64-bit integers")
		c.forbid(in.Op.Is(eu.Logic) && src.Type.IsFloat(), "a logic instruction takes integers")
		c.forbid(src.Type.IsFloat() != in.Src[0].Type.IsFloat(), "the sources mix floats and integers")
	}
	c.forbid(in.Op.Is(eu.ThreeSource) && !exec.IsFloat() && !c.Hardware.ALU.ThreeSourceIntegers, "three-source instructions take only floats")
	if in.Op == eu.Mul && !exec.IsFloat() && c.Hardware.ALU.Multiplier != platform.TwoDwords && !in.Dst.IsArch(eu.ARFAccumulator) {
		word := in.Src[1]
		if c.Hardware.ALU.Multiplier == platform.WordInSource0 {
			word = in.Src[0]
		}
		c.forbid(word.Type.Size() > 2, "the platform multiplies only 32 by 16 bits")
	}
	narrows := exec.Size() > in.Dst.Type.Size() && in.ExecSize > 1 && !in.Dst.IsNull()
	copiesBytes := in.IsRawMove()
	packsHalves := in.Dst.Type == eu.HF && exec == eu.F
	if narrows && !copiesBytes && !packsHalves {
		c.forbid(in.Dst.ByteStride() != exec.Size(), "a narrow destination must have the stride of the execution type")
	}
}
