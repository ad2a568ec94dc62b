package memory

import (
	"math/bits"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// The runs of uniforms that save the most loads are pushed. What is read from them is then no load from
// memory: it is not merged with its neighbours, and not moved.
//
//	32x4 %3 = load_ubo (0, 80); use %3.y   =>  32x2 %3 = load_push_data_intel (base=16), if the run starts at 64

// PushRanges does early what the back end would do by itself.
var PushRanges = pass.Optional("push_ubo_ranges",
	"Chooses the uniforms that a thread starts with, and turns their loads into load_push_data_intel.", pushRanges)

// mostPushed is the bytes that the driver pushes in all.
const mostPushed = 2048

func pushRanges(c *pass.Context) bool {
	s := c.S
	if s.Push.Chosen || s.Stage.HasWorkgroups() || !s.Contains(ir.OpLoadUbo) {
		return false
	}
	usage := ir.PushUsage{Chunk: 32}
	if c.Options.WideRegisters {
		usage.Chunk = 64
	}
	for v := range s.All() {
		if read, ok := constantRead(s, v); ok {
			usage.Add(read)
		}
	}
	s.Push.Chosen = true
	left := int32(mostPushed)
	for i, run := range usage.Rank() {
		if i < ir.MaxPushRanges && left > 0 {
			run.Size = min(run.Size, left)
			left -= run.Size
			s.Push.Ranges[i] = run
		}
	}
	for v := range s.All() {
		if read, ok := constantRead(s, v); ok {
			usePushed(s, v, read)
		}
	}
	return true
}

// constantRead returns the bytes that are needed of a load from a uniform buffer, if they are known.
func constantRead(s *ir.Shader, v ir.Value) (ir.PushRange, bool) {
	if s.Op(v) != ir.OpLoadUbo || s.Unused(v) {
		return ir.PushRange{}, false
	}
	unit, knowsUnit := s.ConstScalar(s.Arg(v, 0))
	offset, knowsOffset := s.ConstScalar(s.Arg(v, 1))
	size := widthFor(compsRead(s, v)) * int(s.Bits(v)/8)
	read := ir.PushRange{Unit: int32(unit), Offset: int32(offset) + s.At(v).Get(ir.Base), Size: int32(size)}
	return read, knowsUnit && knowsOffset && read.Unit >= 0 && read.Offset >= 0
}

// compsRead counts the components of a value up to the last that is read.
func compsRead(s *ir.Shader, v ir.Value) int { return max(bits.Len16(s.ReadMask(v)), 1) }

// widthFor rounds a number of components up to one that a value can have.
func widthFor(comps int) int {
	if comps <= ir.MaxComps {
		return comps
	}
	return 1 << bits.Len(uint(comps-1))
}

func usePushed(s *ir.Shader, load ir.Value, read ir.PushRange) {
	base := int32(0)
	for _, run := range s.Push.Ranges {
		within := read.Offset - run.Offset
		if run.Unit == read.Unit && within >= 0 && within <= run.Size-read.Size {
			b := s.Before(load)
			pushed := b.Intrinsic(ir.OpLoadPushDataIntel, s.Bits(load), widthFor(compsRead(s, load)))
			s.At(pushed).Set(ir.Base, base+within)
			s.At(pushed).Set(ir.Range, int32(s.Comps(load))*int32(s.Bits(load)/8))
			s.Replace(load, pushed)
			return
		}
		base += run.Size
	}
}
