package flow

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// Vars numbers every register of every virtual register. These variables are
// the unit of liveness.
type Vars struct {
	// First gives the first variable of each virtual register, then their count.
	First []int32

	program *eu.Program
}

// Number numbers the variables of a program.
func (v *Vars) Number(p *eu.Program) {
	first := buffer.Sized(v.First, len(p.VGRFSize)+1)
	var next int32
	for nr, size := range p.VGRFSize {
		first[nr] = next
		next += size
	}
	first[len(p.VGRFSize)] = next
	v.First = first
	v.program = p
}

// Count returns the number of variables.
func (v *Vars) Count() int { return int(v.First[len(v.First)-1]) }

// Of returns the variable in which a virtual operand starts.
func (v *Vars) Of(r *eu.Reg) int32 { return v.First[r.Nr] + v.program.RegOf(r) }

// From returns so many variables from a virtual operand's start on, within its register.
func (v *Vars) From(r *eu.Reg, regs int) (first, end int32) {
	first = v.First[r.Nr] + v.program.RegOf(r)
	return first, min(first+int32(regs), v.First[r.Nr+1])
}
