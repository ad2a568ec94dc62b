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

// Field returns the register of a delivered value for the channels from group on.
// It is no operand if the thread is not given that value.
func (l *Layout) Field(kind FieldKind, mode BarycentricMode, group int, t Type) Reg {
	for _, f := range l.Fields {
		if f.Kind == kind && f.Mode == mode && int(f.Group) == group&^(FieldWidth-1) {
			return Fixed(int(f.Reg), t)
		}
	}
	return Reg{}
}
