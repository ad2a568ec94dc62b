package eu

// Banks is the number of banks of general registers.
const Banks = 4

// Bank returns the bank of a general register: even and odd registers are
// apart, and so are the two halves of the file. [Mesa]
func (p *Program) Bank(nr int32) int {
	if nr >= p.RegCount()/2 {
		return 2 + int(nr&1)
	}
	return int(nr & 1)
}

// SharesReadPort reports whether an allocated instruction reads its last two
// sources in the same cycle, so that their banks matter.
func (p *Program) SharesReadPort(in *Inst) bool {
	if !in.Op.Is(ThreeSource) || in.Src[1].File != GRF || in.Src[2].File != GRF {
		return false
	}
	first := p.RegOf(&in.Src[0])
	second := p.RegOf(&in.Src[1])
	third := p.RegOf(&in.Src[2])
	repeatsFirst := in.Src[0].File == GRF && (first == second || first == third)
	repeats := repeatsFirst || second == third
	return !repeats || !p.Hardware.Registers.SourceReuse
}

// HasBankConflict reports whether an allocated instruction loses a cycle per
// register, because its last two sources are in one bank.
func (p *Program) HasBankConflict(in *Inst) bool {
	return p.SharesReadPort(in) && p.Bank(p.RegOf(&in.Src[1])) == p.Bank(p.RegOf(&in.Src[2]))
}
