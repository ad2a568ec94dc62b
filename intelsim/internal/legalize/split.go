package legalize

import "nirlab/intelsim/internal/eu"

// Each piece of a split instruction writes its part of the destination, if it can. Otherwise it writes a register of
// its own, which is copied out once all pieces have run. As in Mesa, the highest group's register is made first, and
// copied first. A payload of two values, split in two:
//
//	load_payload(32) v2 v0 v1   =>  load_payload(16) v9 v0 v1;  load_payload(16) v8 v0+2 v1+2
//	                                mov v2+2 v8; mov v2+6 v8+2;  mov v2 v9; mov v2+4 v9+2

// maxPieces is the channels of the widest instruction over those of the narrowest piece.
const maxPieces = 32

// split emits the instruction in pieces of a width.
func split(b eu.Builder, in *eu.Inst, width int) {
	count := int(in.ExecSize) / width
	values := 1
	if in.Op == eu.LoadPayload {
		values = int(in.NumSrc)
	}
	staged := values > 1 || clobbersSource(b.Program, in)
	var results [maxPieces]eu.Reg
	for n := count - 1; n >= 0; n-- {
		results[n] = in.Dst.FromChannel(n * width)
		if staged {
			results[n] = stage(b.Slice(width, n), in, results[n], values)
		}
	}
	for n := range count {
		emitPiece(b.Slice(width, n), in, results[n], n*width).Written *= int32(values)
	}
	for n := count - 1; n >= 0 && staged; n-- {
		slice := b.Slice(width, n)
		for i := range values {
			slice.Mov(in.Dst.Nth(b.ExecSize, i).FromChannel(n*width), slice.Nth(results[n], i))
		}
	}
}

// stage returns a register for a piece's results, with what a predicate is to leave of dst.
func stage(b eu.Builder, in *eu.Inst, dst eu.Reg, values int) eu.Reg {
	if values > 1 {
		return b.Vector(dst.Type, values*int(dst.Stride)).Strided(int(dst.Stride))
	}
	temp := stridedTemp(b, dst.Type, int(dst.Stride))
	if in.SkipsChannels() {
		b.Mov(temp, dst)
	}
	return temp
}

// emitPiece adds the instruction for b's channels, which start at its channel first.
func emitPiece(b eu.Builder, in *eu.Inst, dst eu.Reg, first int) *eu.Inst {
	piece := b.Append(b.Program.Clone(in))
	piece.ExecSize = uint8(b.ExecSize)
	piece.Group = uint8(b.Group)
	piece.Dst = dst
	piece.Written = int32(dst.Span(b.ExecSize))
	sources := b.Program.Sources(piece)
	for i := range sources {
		if in.Op != eu.MovIndirect || i != 0 {
			sources[i] = sources[i].FromChannel(first)
		}
	}
	return piece
}

// clobbersSource reports whether one channel's result lands in another's source.
func clobbersSource(p *eu.Program, in *eu.Inst) bool {
	for i, src := range p.Sources(in) {
		inStep := src.Start() == in.Dst.Start() && src.ByteStride() == in.Dst.ByteStride() && in.Op != eu.MovIndirect
		if !inStep && eu.Overlaps(in.Dst, int(in.Written), src, p.SizeRead(in, i)) {
			return true
		}
	}
	return false
}
