package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// A vector starts as one virtual register. Cut wherever no operand spans the cut, its pieces can live
// and die apart, and need no adjacent registers.
//
//	mov v1 1F; mov v1+1 2F   =>  mov v2 1F; mov v1 2F

// splitRegisters cuts the virtual registers wherever no operand spans the cut, and
// reports whether it did. It also drops those that nothing mentions.
func (o *optimizer) splitRegisters() bool {
	vars := &o.history.Vars
	vars.Number(o.Program)
	cut := o.numberPieces(vars, o.findUsed(), o.findJoined(vars))
	o.dropValues()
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
	o.VGRFSize = o.VGRFSize[:0]
	lastPiece := func(nr int) int32 {
		start := vars.First[nr+1] - 1
		for start > vars.First[nr] && joined[start] {
			start--
		}
		return start
	}
	// Registers are handed out in the order of their numbers. As in Mesa, the
	// last piece keeps its place in that order, and the others go to the end.
	for nr, isUsed := range used {
		if isUsed {
			o.addPieces(lastPiece(nr), vars.First[nr+1], joined)
		}
	}
	kept := len(o.VGRFSize)
	for nr, isUsed := range used {
		if isUsed {
			o.addPieces(vars.First[nr], lastPiece(nr), joined)
		}
	}
	return len(o.VGRFSize) > kept
}

// addPieces makes new virtual registers of the variables from first up to end.
func (o *optimizer) addPieces(first, end int32, joined []bool) {
	for v := first; v < end; v++ {
		if v == first || !joined[v] {
			o.VGRFSize = append(o.VGRFSize, 0)
		}
		piece := len(o.VGRFSize) - 1
		o.pieces[v] = home{int32(piece), o.BytesIn(o.VGRFSize[piece])}
		o.VGRFSize[piece]++
	}
}

// cutUndefs gives each piece an Undef of its own, still under the old register's number.
func (o *optimizer) cutUndefs(vars *flow.Vars) {
	o.Replace(eu.Undef, func(b eu.Builder, _ int, in *eu.Inst) {
		for v, end := vars.From(&in.Dst, o.RegsWritten(in)); v < end; {
			piece := o.pieces[v]
			regs := min(o.VGRFSize[piece.nr]-o.RegAt(piece.offset), end-v)
			dst := o.PlusRegs(eu.VirtualReg(in.Dst.Nr, eu.UD), int(v-vars.First[in.Dst.Nr]))
			b.Emit(eu.Undef, dst).Written = o.BytesIn(regs)
			v += regs
		}
	})
}
