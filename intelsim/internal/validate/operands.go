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
		case src.Type.IsLong():
			fits := c.ALU.LongImmediates == platform.InOneSource && in.NumSrc == 1 || in.Op == eu.Dim
			c.forbid(!fits, "the instruction has no room for a 64-bit immediate")
		case in.Op.Is(eu.ThreeSource):
			fits := c.ALU.ThreeSourceImmediates && i != 1 && src.Type.Size() == 2
			c.forbid(!fits, "a three-source instruction cannot take this immediate")
		case in.Op.Is(eu.Math) && !c.Math.Immediate:
			c.report("math takes no immediate")
		default:
			c.forbid(i != int(in.NumSrc)-1, "only the last source may be an immediate")
		}
	}
}

// Limits of a region.
const (
	maxOperandRegs = 2 // [via Mesa: PRM, regions, "Region Alignment Rules"]
	maxStride      = 4
	maxVStride     = 32
)

func isStride(n, most uint8) bool { return bits.OnesCount8(n) <= 1 && n <= most }

func (c *checker) regions() {
	in := c.in
	written := c.program.RegsWritten(in)
	standsStill := in.Dst.Stride == 0 && in.ExecSize > 1 // cited like the rules of rows
	c.forbid(!isStride(in.Dst.Stride, maxStride) || standsStill, "a destination's stride is 1, 2 or 4")
	c.forbid(written > maxOperandRegs, "the destination spans more than two registers")
	if in.Op.Is(eu.ThreeSource) {
		c.forbid(c.Regions.Align16 && in.Dst.File == eu.ARF, "a three-source instruction must write a register")
		c.forbid(c.Regions.NarrowAlign16 && written > 1, "a three-source instruction writes one register")
	}
	for i, src := range c.sources() {
		c.forbid(src.File == eu.None || src.IsNull(), "a source is missing")
		c.forbid(src.File == eu.MRF, "only a send reads a message register")
		c.forbid(src.HasModifiers() && !in.Op.Is(eu.Modifiers), "the opcode takes no source modifiers")
		c.forbid(in.Op.Is(eu.Logic) && src.Abs && c.ALU.LogicalNegate, "a logic instruction takes no absolute value")
		if src.File == eu.GRF && !src.IsIndirect() && in.Op != eu.Pln {
			c.sourceRegion(i, c.program.HardwareRegion(in, src))
		}
		if src.IsIndirect() {
			c.indirect(src)
		}
	}
	if c.Regions.RigidHalves && written == maxOperandRegs && !in.NoMask {
		c.rigidMask()
	}
	if c.Regions.EvenSplit && in.Dst.File == eu.GRF {
		c.evenSplit()
	}
	if in.Op == eu.Pln {
		c.forbid(in.Src[0].Offset%eu.PlaneSize != 0, "a plane starts at a multiple of 16 bytes")
		isOdd := c.program.RegOf(&in.Src[1])%2 != 0
		c.forbid(c.ALU.Planes == platform.EvenPLN && isOdd, "the barycentrics must start at an even register")
	}
}

func (c *checker) indirect(src eu.Reg) {
	c.forbid(src.Type.Size() == byteSize && c.Regions.IndirectWords, "no byte is read indirectly")
	needsInteger := !src.IsScalar() && c.Regions.Aligned
	c.forbid(needsInteger && (src.Type.IsFloat() || src.Type.Size() == quadwordSize),
		"floats and quadwords have no address for each channel")
}

// rigidMask checks that the second register's channels are those whose mask the hardware gives it.
func (c *checker) rigidMask() {
	in := c.in
	computesLong := in.ExecType().Size() == quadwordSize
	hasDouble := computesLong || in.Dst.Type.Size() == quadwordSize
	c.forbid(c.Regions.PairedDoubles && hasDouble, "both halves of an instruction on doubles get the same mask")
	channels := uint8(16)
	if computesLong {
		channels = 8
	}
	c.forbid(in.ExecSize != channels, "the second half gets the wrong channels' mask")
}

func (c *checker) evenSplit() {
	p := c.program
	in := c.in
	middle := int32(p.RegSize())
	if p.RegsWritten(in) < maxOperandRegs {
		middle /= 2
		hasWideSource := false
		for i := range c.sources() {
			hasWideSource = hasWideSource || p.RegsRead(in, i) == maxOperandRegs
		}
		if !hasWideSource {
			return
		}
	}
	below := 0
	for channel := range int(in.ExecSize) {
		if p.SubRegOf(&in.Dst)+int32(in.Dst.ChannelOffset(channel)) < middle {
			below++
		}
	}
	isEven := below == 0 || below == int(in.ExecSize) || 2*below == int(in.ExecSize)
	c.forbid(!isEven, "the destination is not split evenly")
}

func (c *checker) sourceRegion(i int, src eu.Reg) {
	in := c.in
	regs := c.program.RegsRead(in, i)
	vector := !src.IsScalar()
	hasEncoding := isStride(src.Stride, maxStride) && isStride(src.VStride, maxVStride)
	c.forbid(!hasEncoding, "a source's stride has no encoding")

	c.forbid(regs > maxOperandRegs, "a source spans more than two registers")
	if vector {
		c.rows(src)
	}
	if c.program.IsAlign16(in) {
		c.forbid(vector && !src.IsContiguous(), "an Align16 source is a scalar or contiguous")
	}
	if in.Op.Is(eu.ThreeSource) {
		c.thirdSource(src)
	}
	if in.Op.Is(eu.Math) {
		c.mathSource(src)
	}
	if c.Regions.NarrowIntegers {
		c.narrowSource(i, src)
	}
	advances := vector || c.Regions.PairedDoubles && src.Type == eu.DF
	if c.Regions.RigidHalves && c.program.RegsWritten(in) == maxOperandRegs && regs == 1 && advances {
		packedWords := src.Type.Size() == 2 && !src.Type.IsFloat() && src.Stride == 1
		widening := packedWords && in.Dst.ByteStride() == eu.DwordSize
		c.forbid(!widening, "a destination of two registers needs sources of two")
	}
	if c.Regions.Aligned && vector && !in.Dst.IsNull() && !in.Op.Is(eu.Math) {
		c.alignedSource(src)
	}
}

func (c *checker) mathSource(src eu.Reg) {
	isVector := !src.IsScalar()
	c.forbid(isVector && src.ChannelOffset(1) != c.in.Dst.ByteStride(),
		"a source of math must have the destination's stride")
	c.forbid(!c.Math.Regions && (!src.IsContiguous() || src.HasModifiers()),
		"math takes only plain, contiguous sources")
	isSpread := !isVector && c.in.ExecSize > 1
	c.forbid(c.Errata.VectorHalfMath && src.Type == eu.HF && isSpread, "math on half floats takes no scalar")
}

// alignedSource checks a vector against platform.Regions.Aligned.
func (c *checker) alignedSource(src eu.Reg) {
	dst := &c.in.Dst
	sameStride := src.ChannelOffset(1) == dst.ByteStride()
	if sameStride && c.program.SubRegOf(&src) == c.program.SubRegOf(dst) {
		return
	}
	c.forbid(dst.Type.IsFloat(), "the float pipe cannot move data between channels")
	isLong := dst.Type.Size() == quadwordSize || c.in.ExecType().Size() == quadwordSize
	c.forbid(isLong && !dst.Type.IsFloat(), "an instruction on 64 bits cannot move data between channels")
}

// thirdSource checks a source of a three-source instruction. [via Mesa: BDW PRM 7, p. 944]
func (c *checker) thirdSource(src eu.Reg) {
	const vectorAlignment = 16
	if c.Regions.Align16 {
		c.forbid(src.IsScalar() && src.Type.Size() == quadwordSize, "a three-source instruction takes no 64-bit scalar")
		alignment := int32(vectorAlignment)
		if src.IsScalar() {
			alignment = eu.DwordSize
		}
		c.forbid(src.Offset%alignment != 0, "an Align16 source is not aligned")
	}
	if c.Errata.WholeHalfMad && src.Type == eu.HF {
		c.forbid(src.IsScalar() || c.program.SubRegOf(&src) != 0, "a half-float source of MAD must start a register")
	}
}

// rows checks the rows of a region. [via Mesa: PRM, regions, "General Restrictions on Regioning Parameters"]
func (c *checker) rows(src eu.Reg) {
	c.forbid(src.Width > c.in.ExecSize, "a region is wider than the execution size")
	for channel := 0; channel < int(c.in.ExecSize); channel += int(src.Width) {
		first := src.FromChannel(channel)
		last := src.FromChannel(channel + int(src.Width) - 1)
		crosses := c.program.RegOf(&first) != c.program.RegOf(&last)
		c.forbid(crosses, "a row of a region crosses into the next register")
	}
}
