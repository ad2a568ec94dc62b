package flow

import "nirlab/intelsim/internal/eu"

// Vars numbers every register of every virtual register. These variables are
// the unit of liveness.
type Vars struct {
	// First gives the first variable of each virtual register, then their count.
	First []int32

	reads []Run
}

// Number numbers the variables of a program.
func (v *Vars) Number(p *eu.Program) {
	v.First = append(v.First[:0], 0)
	var next int32
	for _, size := range p.VGRFSize {
		next += size
		v.First = append(v.First, next)
	}
}

// Count returns the number of variables.
func (v *Vars) Count() int { return int(v.First[len(v.First)-1]) }

// Of returns the variable in which a virtual operand starts.
func (v *Vars) Of(r eu.Reg) int32 { return v.First[r.Nr] + r.Offset/eu.RegSize }

// Written returns the range of variables that an instruction writes.
func (v *Vars) Written(in *eu.Inst) (first, end int32) {
	if in.Dst.File != eu.VGRF {
		return 0, 0
	}
	return v.from(&in.Dst, in.RegsWritten())
}

// Reads returns the variables that an instruction reads, a run for each virtual
// source. The list is valid until the next call.
func (v *Vars) Reads(p *eu.Program, in *eu.Inst) []Run {
	v.reads = v.reads[:0]
	sources := p.Sources(in)
	for i := range sources {
		if src := &sources[i]; src.File == eu.VGRF {
			first, end := v.from(src, p.RegsRead(in, i))
			v.reads = append(v.reads, Run{First: first, End: end})
		}
	}
	return v.reads
}

// from returns so many variables from a virtual operand's start on, within its register.
func (v *Vars) from(r *eu.Reg, regs int) (first, end int32) {
	first = v.First[r.Nr] + r.Offset/eu.RegSize
	return first, min(first+int32(regs), v.First[r.Nr+1])
}
