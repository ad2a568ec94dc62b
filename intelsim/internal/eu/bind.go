package eu

// BindPayload replaces the Uniform and Attr operands with the general registers
// that the thread finds them in.
func (p *Program) BindPayload() {
	for i := range p.Insts {
		sources := p.Sources(&p.Insts[i])
		for j, src := range sources {
			switch src.File {
			case Uniform:
				sources[j] = p.rebased(src, p.PushStart)
			case Attr:
				sources[j] = p.rebased(src, p.InputStart)
			}
		}
	}
}

func (p *Program) rebased(r Reg, firstReg int) Reg {
	r.File = GRF
	return p.PlusRegs(r, firstReg)
}
