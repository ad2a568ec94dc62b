package flow

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// Most virtual registers are in SSA form without being asked. Such a register is a def: one instruction writes all
// of it, before every read, from nothing but other defs. It has one value wherever it is read, and so have the
// sources of its writer. A pass can then reason about it from any distance, without liveness.
//
//	add v1 g2 1F                          v1 is a def
//	if; mov v2 v1; else; mov v2 0F; endif     v2 is not,
//	mul v3 v2 v2                          nor is v3, which reads it,
//	load_reg v4 v2                        but v4 is: a snapshot may read anything

// Defs says which virtual registers are defs.
type Defs struct {
	// Writer gives the instruction that defines each virtual register, or None if that is no def.
	Writer []int32
	// Uses counts the sources that name each virtual register.
	Uses []int32

	// reach is, for each register, the end of the instructions that its first writer dominates.
	reach []int32
	// overwritten has the general registers that lose the value that the thread starts with.
	overwritten []bool
}

// Compute analyses a program with its graph.
func (d *Defs) Compute(p *eu.Program, g *Graph) {
	d.Writer = buffer.Filled(d.Writer, len(p.VGRFSize), None)
	d.Uses = buffer.Zeroed(d.Uses, len(p.VGRFSize))
	d.reach = buffer.Filled(d.reach, len(p.VGRFSize), None)
	d.overwritten = buffer.Zeroed(d.overwritten, int(p.RegCount()))
	for at := range p.Insts {
		if in := &p.Insts[at]; in.Op != eu.Undef {
			d.noteReads(p.Sources(in), int32(at))
			d.noteWrite(p, g, in, int32(at))
		}
	}
	// A def's sources are written before it, so one walk takes a failure through all that depends on it.
	for at := range p.Insts {
		in := &p.Insts[at]
		if d.Defines(in, int32(at)) && in.Op != eu.LoadReg && !d.readsSteadyValues(p, in) {
			d.Writer[in.Dst.Nr] = None
		}
	}
}

// IsDef reports whether an operand is in a def.
func (d *Defs) IsDef(r *eu.Reg) bool { return r.File == eu.VGRF && d.Writer[r.Nr] != None }

// Defines reports whether the instruction, which is at a position, writes a def.
func (d *Defs) Defines(in *eu.Inst, at int32) bool {
	return in.Dst.File == eu.VGRF && d.Writer[in.Dst.Nr] == at
}

// IsSteady reports whether an operand has the same value wherever it can be read.
func (d *Defs) IsSteady(p *eu.Program, r *eu.Reg, size int) bool {
	switch r.File {
	case eu.VGRF:
		return d.Writer[r.Nr] != None
	case eu.GRF:
		first := int(p.RegOf(r))
		for reg := first; reg < min(first+p.RegsFor(int(p.SubRegOf(r))+size), len(d.overwritten)); reg++ {
			if d.overwritten[reg] {
				return false
			}
		}
	case eu.ARF, eu.MRF:
		return r.IsNull()
	}
	return true
}

func (d *Defs) noteReads(sources []eu.Reg, at int32) {
	for i := range sources {
		src := &sources[i]
		if src.File != eu.VGRF {
			continue
		}
		d.Uses[src.Nr]++
		if at >= d.reach[src.Nr] {
			d.disqualify(src.Nr)
		}
	}
}

func (d *Defs) noteWrite(p *eu.Program, g *Graph, in *eu.Inst, at int32) {
	switch nr := in.Dst.Nr; {
	case in.Dst.File == eu.GRF:
		first := int(p.RegOf(&in.Dst))
		for reg := first; reg < min(first+p.RegsWritten(in), len(d.overwritten)); reg++ {
			d.overwritten[reg] = true
		}
	case in.Dst.File != eu.VGRF:
	case d.reach[nr] == None && p.WritesWholeVGRF(in):
		d.Writer[nr] = at
		d.reach[nr] = g.Reach(at)
	default:
		d.disqualify(nr)
	}
}

func (d *Defs) disqualify(nr int32) {
	d.Writer[nr] = None
	d.reach[nr] = 0
}

func (d *Defs) readsSteadyValues(p *eu.Program, in *eu.Inst) bool {
	sources := p.Sources(in)
	for i := range sources {
		size := 0
		if sources[i].File == eu.GRF {
			size = p.SizeRead(in, i)
		}
		if !d.IsSteady(p, &sources[i], size) {
			return false
		}
	}
	return !in.UsesAccumulator()
}
