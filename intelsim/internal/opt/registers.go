package opt

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

func (o *optimizer) splitRegisters() bool { return o.renumber(true) }

func (o *optimizer) compactRegisters() bool {
	before := len(o.VGRFSize)
	o.renumber(false)
	return len(o.VGRFSize) < before
}

// renumber drops the virtual registers that nothing mentions. With split, it also
// cuts the others wherever no operand spans the cut, and reports whether it did.
func (o *optimizer) renumber(split bool) bool {
	vars := &o.history.Vars
	vars.Number(o.Program)
	used, joined := o.findOperands(vars, split)
	count := vars.Count()
	o.numbers = flow.Filled(o.numbers, 2*count, flow.None)
	register, position := o.numbers[:count], o.numbers[count:]

	sizes, cut := o.VGRFSize[:0], false
	number := func(first, end int32) {
		for v := first; v < end; v++ {
			if v == first || !joined[v] {
				sizes = append(sizes, 0)
			}
			register[v], position[v] = int32(len(sizes)-1), sizes[len(sizes)-1]
			sizes[len(sizes)-1]++
		}
	}
	// Registers are handed out in the order of their numbers. As in Mesa, the
	// last piece keeps its place in that order, and the others go to the end.
	for _, lastPieces := range [...]bool{true, false} {
		for nr, isUsed := range used {
			first, end := vars.First[nr], vars.First[nr+1]
			last := end - 1
			for last > first && joined[last] {
				last--
			}
			switch {
			case !isUsed:
			case lastPieces:
				number(last, end)
			default:
				number(first, last)
				cut = cut || last > first
			}
		}
	}
	o.VGRFSize, o.liveValid = sizes, false

	move := func(r *eu.Reg) {
		if r.File == eu.VGRF {
			v := vars.Of(*r)
			r.Nr, r.Offset = register[v], position[v]*eu.RegSize+r.Offset%eu.RegSize
		}
	}
	o.Rewrite(func(b eu.Builder, _ int, in *eu.Inst) {
		if in.Op == eu.Undef && cut {
			for v, end := vars.Written(in); v < end; {
				regs := min(sizes[register[v]]-position[v], end-v)
				dst := eu.Reg{File: eu.VGRF, Stride: 1, Nr: register[v], Offset: position[v] * eu.RegSize}
				b.Emit(eu.Undef, dst).Written = regs * eu.RegSize
				v += regs
			}
			return
		}
		move(&in.Dst)
		sources := o.Sources(in)
		for i := range sources {
			move(&sources[i])
		}
	})
	return cut
}

// findOperands returns which virtual registers are mentioned, and which variables
// stay with the one before: with split, those that some operand covers together.
func (o *optimizer) findOperands(vars *flow.Vars, split bool) (used, joined []bool) {
	o.marks = flow.Filled(o.marks, len(o.VGRFSize)+vars.Count(), false)
	used, joined = o.marks[:len(o.VGRFSize)], o.marks[len(o.VGRFSize):]
	for v := range joined {
		joined[v] = !split
	}
	join := func(first, end int32) {
		for v := first + 1; v < end; v++ {
			joined[v] = true
		}
	}
	for at := range o.Insts {
		in := &o.Insts[at]
		if in.Dst.File == eu.VGRF {
			used[in.Dst.Nr] = true
		}
		if in.Op != eu.Undef {
			join(vars.Written(in))
		}
		sources := o.Sources(in)
		for i := range sources {
			if src := &sources[i]; src.File == eu.VGRF {
				used[src.Nr] = true
			}
		}
		for _, run := range vars.Reads(o.Program, in) {
			join(run.First, run.End)
		}
	}
	return used, joined
}

// rename gives a new register to each whole write outside control flow after the
// first, so that the values of one register no longer constrain each other.
func (o *optimizer) rename() bool {
	o.numbers = flow.Filled(o.numbers, len(o.VGRFSize), flow.None)
	current, changed, depth := o.numbers, false, 0
	for at := range o.Insts {
		in := &o.Insts[at]
		depth += nesting(in.Op)
		sources := o.Sources(in)
		for i, src := range sources {
			if src.File == eu.VGRF && current[src.Nr] != flow.None {
				sources[i].Nr = current[src.Nr]
			}
		}
		if in.Dst.File != eu.VGRF {
			continue
		}
		nr := in.Dst.Nr
		if size := o.VGRFSize[nr]; depth == 0 && in.Written == size*eu.RegSize && !in.IsPartialWrite() {
			if current[nr] == flow.None {
				current[nr] = nr
			} else {
				current[nr], changed = o.NewVGRF(int(size), in.Dst.Type).Nr, true
			}
		}
		if current[nr] != flow.None {
			in.Dst.Nr = current[nr]
		}
	}
	return changed
}
