package eu

import "nirlab/intelsim/internal/buffer"

// Any is the filter that lets every instruction through.
func Any(*Inst) bool { return true }

// Rewrite calls expand for each wanted instruction in turn, with a builder like
// it. Whatever expand emits replaces the instruction; if it emits nothing, the
// instruction stays. Rewrite reports whether any was replaced.
func (p *Program) Rewrite(wanted func(*Inst) bool, expand func(b Builder, at int, in *Inst)) bool {
	out := p.spare[:0]
	copied := 0
	for at := range p.Insts {
		in := &p.Insts[at]
		if !wanted(in) {
			continue
		}
		expand(p.BuilderLike(in, &p.emitted), at, in)
		if len(p.emitted) == 0 {
			continue
		}
		checkLength(len(out) + len(p.emitted) + len(p.Insts) - copied - 1)
		if copied == 0 {
			out = buffer.Emptied(out, len(p.Insts))
		}
		out = append(out, p.Insts[copied:at]...)
		out = append(out, p.emitted...)
		p.emitted = p.emitted[:0]
		copied = at + 1
	}
	if copied == 0 {
		return false
	}
	out = append(out, p.Insts[copied:]...)
	p.spare = p.Insts
	p.Insts = out
	return true
}

// Replace is Rewrite for the instructions with one opcode.
func (p *Program) Replace(op Op, expand func(b Builder, at int, in *Inst)) bool {
	return p.Has(op) && p.Rewrite(func(in *Inst) bool { return in.Op == op }, expand)
}

// Has reports whether any instruction has the opcode.
func (p *Program) Has(op Op) bool { return p.HasAny(func(in *Inst) bool { return in.Op == op }) }

// HasAny reports whether any instruction is wanted.
func (p *Program) HasAny(wanted func(*Inst) bool) bool {
	for at := range p.Insts {
		if wanted(&p.Insts[at]) {
			return true
		}
	}
	return false
}

// Restart empties the program for a pass that emits all of it anew, and returns
// the old instructions. They are valid until the next Rewrite or Restart.
func (p *Program) Restart() []Inst {
	old := p.Insts
	p.Insts = buffer.Emptied(p.spare, len(old))
	p.spare = old
	return old
}

// ForOperands visits every destination and source in a file.
func (p *Program) ForOperands(file File, visit func(*Reg)) {
	for at := range p.Insts {
		in := &p.Insts[at]
		if in.Dst.File == file {
			visit(&in.Dst)
		}
		sources := p.Sources(in)
		for i := range sources {
			if sources[i].File == file {
				visit(&sources[i])
			}
		}
	}
}

// RemoveNops deletes the instructions whose opcode a pass has set to Nop.
func (p *Program) RemoveNops() {
	kept := 0
	for i := range p.Insts {
		if p.Insts[i].Op == Nop {
			continue
		}
		if kept != i {
			p.Insts[kept] = p.Insts[i]
		}
		kept++
	}
	p.Insts = p.Insts[:kept]
}
