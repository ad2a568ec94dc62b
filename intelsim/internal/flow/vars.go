package flow

import "nirlab/intelsim/internal/eu"

// Vars numbers every register of every virtual register. These variables are
// the unit of liveness.
type Vars struct {
	// First gives the first variable of each virtual register, then their count.
	First []int32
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
	first = v.Of(in.Dst)
	return first, min(first+int32(in.RegsWritten()), v.First[in.Dst.Nr+1])
}

// Read returns the range of variables that source i, which is src, reads.
func (v *Vars) Read(p *eu.Program, in *eu.Inst, i int, src eu.Reg) (first, end int32) {
	if src.File != eu.VGRF {
		return 0, 0
	}
	first = v.Of(src)
	return first, min(first+int32(p.RegsRead(in, i)), v.First[src.Nr+1])
}
