package eu

// Banks is the number of banks of general registers.
const Banks = 4

// Bank returns the bank of a unit of the general registers: even and odd units are
// apart, and so is each run of 64 from the next. [Mesa]
func Bank(unit int32) int { return int(unit>>6&1<<1 | unit&1) }

// bankUnit returns the unit that decides a source's bank. Before allocation, Mesa
// takes a virtual register's number for its place.
func (r *Reg) bankUnit() (unit int32, isBanked bool) {
	if r.File == VGRF {
		return r.Nr + r.Unit(), true
	}
	return r.Unit(), r.File == GRF
}

// SharesReadPort reports whether an instruction reads its last two
// sources in the same cycle, so that their banks matter.
func (p *Program) SharesReadPort(in *Inst) bool {
	if !in.Op.Is(ThreeSource) {
		return false
	}
	first, hasFirst := in.Src[0].bankUnit()
	second, hasSecond := in.Src[1].bankUnit()
	third, hasThird := in.Src[2].bankUnit()
	repeatsFirst := hasFirst && (first == second || first == third)
	repeats := repeatsFirst || second == third
	return hasSecond && hasThird && (!repeats || !p.Hardware.Registers.SourceReuse)
}

// HasBankConflict reports whether an instruction loses a cycle per
// unit, because its last two sources are in one bank.
func (p *Program) HasBankConflict(in *Inst) bool {
	second, _ := in.Src[1].bankUnit()
	third, _ := in.Src[2].bankUnit()
	return p.SharesReadPort(in) && Bank(second) == Bank(third)
}
