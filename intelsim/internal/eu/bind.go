package eu

// BindPayload replaces the Uniform and Attr operands with the general registers
// that the thread finds them in.
func (p *Program) BindPayload() {
	for i := range p.Insts {
		sources := p.Sources(&p.Insts[i])
		for j, src := range sources {
			switch src.File {
			case Uniform:
				sources[j] = src.rebased(p.PushStart)
			case Attr:
				sources[j] = src.rebased(p.InputStart)
			}
		}
	}
}

func (r Reg) rebased(first int) Reg {
	offset := int(r.Offset)
	r.File, r.Nr, r.Offset = GRF, int32(first), 0
	return r.Plus(offset)
}
