package eu

// What the encoding of a region can say. [Mesa]
const (
	MaxStride      = 4  // from one element of a row to the next
	maxRegionWidth = 16 // elements in a row
)

// rowSize is the most bytes that the compiler gives a row, even where registers are larger. [Mesa]
const rowSize = 32

// IsCompressed reports whether the hardware runs the instruction as two
// halves, which it does when the destination spans more than a register.
func (p *Program) IsCompressed(in *Inst) bool {
	return in.Dst.File != None && in.Dst.Span(int(in.ExecSize)) > p.RegSize()
}

// HardwareRegion returns a source with its region spelled out as the encoding
// has it. A row never crosses a register or a half of a compressed instruction.
func (p *Program) HardwareRegion(in *Inst, src Reg) Reg {
	stride := int(src.Stride)
	switch {
	case in.ExecSize == 1 || src.IsScalar():
		return src.Region(0, 1, 0)
	case src.Width != 0:
		return src
	case stride > MaxStride:
		return src.Region(stride, 1, 0)
	}
	channels := int(in.ExecSize)
	if in.Dst.File != None && in.Dst.Span(channels) > rowSize {
		channels /= 2
	}
	width := min(rowSize/(stride*src.Type.Size()), channels, maxRegionWidth)
	if width == 1 {
		return src.Region(stride, 1, 0)
	}
	return src.Region(width*stride, width, stride)
}

// IsAlign16 reports whether the instruction is encoded in the Align16 mode.
func (p *Program) IsAlign16(in *Inst) bool {
	return in.Swizzle[0] != 0 || p.Hardware.Regions.Align16 && in.Op.Is(ThreeSource)
}

// IsEncoded reports whether the instruction takes up room in a final program.
func (in *Inst) IsEncoded() bool { return in.Op != Do }
