package flow

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// A def is a virtual register that holds one value: a single instruction writes all of it, dominates its reads,
// and reads nothing that changes. In structured code an instruction dominates one run of positions, so it is
// enough to know where a register is first and last read. A def's sources are written before it, so to judge
// the instructions in order settles each register at once.
//
//	frc v0 g2; if; frc v1 v0; endif; frc v2 v1   =>  v0 is a def; v1 is read past its arm, and v2 comes from v1

// Defs says which virtual registers are defs.
type Defs struct {
	// Writer gives the instruction that defines each virtual register, or None if that is no def.
	Writer []int32
	// Uses counts the sources that name each virtual register.
	Uses []int32

	mentions []mentions // per virtual register
	// overwritten has the general registers that lose the value that the thread starts with.
	overwritten []bool
}

// mentions sums up where a program names a virtual register.
type mentions struct {
	writes int32
	reads  Interval // from the first to the last, or Never
}

// Compute finds the defs of a program, whose graph is g.
func (d *Defs) Compute(p *eu.Program, g *Graph) {
	d.survey(p)
	d.Writer = buffer.Filled(d.Writer, len(p.VGRFSize), None)
	for i := range p.Insts {
		in := &p.Insts[i]
		at := int32(i)
		if in.Op == eu.Undef || !p.WritesWholeVGRF(in) {
			continue
		}
		m := d.mentions[in.Dst.Nr]
		dominatesReads := at < m.reads.Start && m.reads.End < g.Reach(at)
		if m.writes == 1 && dominatesReads && (in.Op == eu.LoadReg || d.readsSteadyValues(p, in)) {
			d.Writer[in.Dst.Nr] = at
		}
	}
}

// survey counts what the program reads and writes, and judges nothing.
func (d *Defs) survey(p *eu.Program) {
	d.Uses = buffer.Zeroed(d.Uses, len(p.VGRFSize))
	d.mentions = buffer.Filled(d.mentions, len(p.VGRFSize), mentions{reads: Never})
	d.overwritten = buffer.Zeroed(d.overwritten, int(p.RegCount()))
	for i := range p.Insts {
		in := &p.Insts[i]
		for _, src := range p.Sources(in) {
			if src.File == eu.VGRF {
				d.Uses[src.Nr]++
				reads := &d.mentions[src.Nr].reads
				*reads = Interval{min(reads.Start, int32(i)), int32(i)}
			}
		}
		switch {
		case in.Op == eu.Undef: // it writes nothing
		case in.Dst.File == eu.VGRF:
			d.mentions[in.Dst.Nr].writes++
		case in.Dst.File == eu.GRF:
			first := int(p.RegOf(&in.Dst))
			for reg := first; reg < min(first+p.RegsWritten(in), len(d.overwritten)); reg++ {
				d.overwritten[reg] = true
			}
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
