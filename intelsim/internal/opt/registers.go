package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// compactRegisters drops the virtual registers that nothing mentions.
func (o *optimizer) compactRegisters() bool {
	o.numbers = buffer.Sized(o.numbers, len(o.VGRFSize))
	numbers := o.numbers
	sizes := o.VGRFSize[:0]
	for nr, used := range o.findUsed() {
		if used {
			numbers[nr] = int32(len(sizes))
			sizes = append(sizes, o.VGRFSize[nr])
		}
	}
	if len(sizes) == len(o.VGRFSize) {
		return false
	}
	o.VGRFSize = sizes
	o.ForOperands(eu.VGRF, func(r *eu.Reg) { r.Nr = numbers[r.Nr] })
	return true
}

// findUsed returns which virtual registers are mentioned.
func (o *optimizer) findUsed() []bool {
	used := buffer.Zeroed(o.used, len(o.VGRFSize))
	o.ForOperands(eu.VGRF, func(r *eu.Reg) { used[r.Nr] = true })
	o.used = used
	return used
}

// splitRegisters cuts the virtual registers wherever no operand spans the cut, and
// reports whether it did. It also drops those that nothing mentions.
func (o *optimizer) splitRegisters() bool {
	vars := &o.history.Vars
	vars.Number(o.Program)
	cut := o.numberPieces(vars, o.findUsed(), o.findJoined(vars))
	o.liveValid = false
	if cut {
		o.cutUndefs(vars)
	}
	o.ForOperands(eu.VGRF, func(r *eu.Reg) {
		piece := o.pieces[vars.Of(r)]
		r.Nr = piece.nr
		r.Offset = piece.offset + o.SubRegOf(r)
	})
	return cut
}

// findJoined returns the variables that some operand covers together with the one before.
func (o *optimizer) findJoined(vars *flow.Vars) []bool {
	o.marks = buffer.Zeroed(o.marks, vars.Count())
	joined := o.marks
	join := func(first, end int32) {
		for v := first + 1; v < end; v++ {
			joined[v] = true
		}
	}
	for at := range o.Insts {
		in := &o.Insts[at]
		if in.Dst.File == eu.VGRF && in.Op != eu.Undef {
			join(vars.From(&in.Dst, o.RegsWritten(in)))
		}
		sources := o.Sources(in)
		for i := range sources {
			if src := &sources[i]; src.File == eu.VGRF && o.VGRFSize[src.Nr] > 1 {
				join(vars.From(src, o.RegsRead(in, i)))
			}
		}
	}
	return joined
}

// numberPieces makes a register of each run of joined variables, and notes in
// o.pieces where each variable goes. It reports whether any register is cut.
func (o *optimizer) numberPieces(vars *flow.Vars, used, joined []bool) (cut bool) {
	o.pieces = buffer.Sized(o.pieces, vars.Count())
	sizes := o.VGRFSize[:0]
	// Registers are handed out in the order of their numbers. As in Mesa, the
	// last piece keeps its place in that order, and the others go to the end.
	for _, lastPieces := range [...]bool{true, false} {
		for nr, isUsed := range used {
			if !isUsed {
				continue
			}
			first, end := vars.First[nr], vars.First[nr+1]
			last := end - 1
			for last > first && joined[last] {
				last--
			}
			cut = cut || last > first
			if lastPieces {
				first = last
			} else {
				end = last
			}
			for v := first; v < end; v++ {
				if v == first || !joined[v] {
					sizes = append(sizes, 0)
				}
				piece := len(sizes) - 1
				o.pieces[v] = home{int32(piece), o.BytesIn(sizes[piece])}
				sizes[piece]++
			}
		}
	}
	o.VGRFSize = sizes
	return cut
}

// cutUndefs gives each piece an Undef of its own, still under the old register's number.
func (o *optimizer) cutUndefs(vars *flow.Vars) {
	o.Replace(eu.Undef, func(b eu.Builder, _ int, in *eu.Inst) {
		for v, end := vars.From(&in.Dst, o.RegsWritten(in)); v < end; {
			piece := o.pieces[v]
			regs := min(o.VGRFSize[piece.nr]-o.RegAt(piece.offset), end-v)
			dst := eu.Reg{File: eu.VGRF, Stride: 1, Nr: in.Dst.Nr, Offset: o.BytesIn(v - vars.First[in.Dst.Nr])}
			b.Emit(eu.Undef, dst).Written = o.BytesIn(regs)
			v += regs
		}
	})
}
