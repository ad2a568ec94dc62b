package validate

import "nirlab/intelsim/internal/eu"

// tie is a stride at which a narrow source may be packed, if it lies where its channels line up with the result's.
type tie struct {
	size, pitch int // bytes of the source's type, and between results
	stride      int // bytes between the source's channels
	period      int // channels after which the places repeat
}

// ties lists them all. [via Mesa: BSpec 56640]
var ties = []tie{
	{size: wordSize, pitch: 2, stride: 4, period: 16},
	{size: byteSize, pitch: 2, stride: 4, period: 16},
	{size: byteSize, pitch: 2, stride: 8, period: 8},
	{size: byteSize, pitch: 1, stride: 2, period: 32},
	{size: byteSize, pitch: 1, stride: 4, period: 16},
}

// narrowSource checks source i of an instruction against platform.Regions.NarrowIntegers.
func (c *checker) narrowSource(i int, src eu.Reg) {
	in := c.in
	size := src.Type.Size()
	pitch := max(in.Dst.ByteStride(), in.Dst.Type.Size())
	if pitch >= eu.DwordSize || size >= eu.DwordSize || src.Type.IsFloat() || in.Dst.Type.IsFloat() || src.IsScalar() {
		return
	}
	stride := src.ChannelOffset(1)
	hasOneStride := src.ChannelOffset(int(in.ExecSize)-1) == (int(in.ExecSize)-1)*stride
	place := int(c.program.SubRegOf(&in.Dst))
	c.forbid(!hasOneStride && place%eu.DwordSize != 0, "a narrow result of a region with rows starts at a dword")
	if stride < 2*pitch && stride < eu.DwordSize {
		return
	}
	isTied := false
	for _, t := range ties {
		linesUp := place/pitch%t.period == int(c.program.SubRegOf(&src))/stride%t.period
		isTied = isTied || t.size == size && t.pitch == pitch && t.stride == stride && linesUp
	}
	c.forbid(!isTied || !hasOneStride || i == 1, "the integer pipe cannot pack this source")
}
