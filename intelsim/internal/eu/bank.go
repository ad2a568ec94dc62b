package eu

// Banks is the number of banks of general registers.
const Banks = 4

// Bank returns the bank of a general register: even and odd registers are
// apart, and so are the two halves of the file.
func Bank(nr int32) int { return int(uint32(nr)/(GRFCount/2)*2 + uint32(nr)%2) }

// SharesReadPort reports whether an allocated instruction reads its last two
// sources in the same cycle, so that their banks matter.
func (p *Program) SharesReadPort(in *Inst) bool {
	a, b, c := &in.Src[0], &in.Src[1], &in.Src[2]
	if !in.Op.Is(ThreeSource) || b.File != GRF || c.File != GRF {
		return false
	}
	repeats := b.Nr == c.Nr || a.File == GRF && (a.Nr == b.Nr || a.Nr == c.Nr)
	return !repeats || !p.Hardware.Registers.SourceReuse
}

// HasBankConflict reports whether an allocated instruction loses a cycle per
// register, because its last two sources are in one bank.
func (p *Program) HasBankConflict(in *Inst) bool {
	return p.SharesReadPort(in) && Bank(in.Src[1].Nr) == Bank(in.Src[2].Nr)
}
