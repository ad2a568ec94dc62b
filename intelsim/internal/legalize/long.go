package legalize

import "nirlab/intelsim/internal/eu"

// A value of 64 bits has its two dwords side by side in each channel, so each half is a region of stride 2.
// Any chip can therefore build such values and move them, whatever types it has.
//
//	pack v2UQ v0UD v1UD   =>  mov v2<2>UD v0UD; mov v2.1<2>UD v1UD
//	mov v1Q v0Q           =>  mov v1.1<2>UD v0.1<2>UD; mov v1<2>UD v0<2>UD

// Packs expands each Pack into a move for each half.
func Packs(p *eu.Program) bool {
	return p.Replace(eu.Pack, func(b eu.Builder, _ int, in *eu.Inst) {
		halves := [...]eu.Reg{in.Src[0], in.Src[1]}
		if eu.Overlaps(in.Dst, int(in.Written), halves[1], p.SizeRead(in, 1)) {
			halves[1] = b.Value(eu.Mov, halves[1].Type, halves[1]) // the first move may overwrite it
		}
		b.UndefFor(in)
		for i, half := range halves {
			b.Mov(in.Dst.Subscript(half.Type, i), half)
		}
	})
}

// LongMoves rewrites the moves and selects of a 64-bit type that the chip lacks: as doubles
// if its ordinary pipe has those, and otherwise for each half, the high one first. [observed]
func LongMoves(p *eu.Program) bool {
	if p.Hardware.ALU.Int64 && p.Hardware.ALU.Float64 {
		return false
	}
	isMissing := func(in *eu.Inst) bool {
		return in.Dst.Type.IsLong() && (in.Op == eu.Mov || in.Op == eu.Sel) && !p.HasType(in.Dst.Type)
	}
	return p.Rewrite(isMissing, func(b eu.Builder, _ int, in *eu.Inst) {
		if p.Hardware.ALU.Float64 && !p.Hardware.Pipes.DoublesInMath {
			b.Append(piece(in, eu.DF, 0))
			return
		}
		half := eu.UD
		if in.Dst.Type == eu.DF {
			half = eu.F
		}
		b.UndefFor(in)
		b.Append(piece(in, half, 1))
		b.Append(piece(in, half, 0))
	})
}

// piece returns an instruction for the i-th part of type t in each operand.
func piece(in *eu.Inst, t eu.Type, i int) eu.Inst {
	part := *in
	part.Dst = in.Dst.Subscript(t, i)
	for n := range in.NumSrc {
		part.Src[n] = in.Src[n].Subscript(t, i)
	}
	return part
}
