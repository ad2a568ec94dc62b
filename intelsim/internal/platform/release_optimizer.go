package platform

// Optimizer has the thresholds of the back end's passes.
type Optimizer struct {
	SelectPairs       int   // the most pairs of moves that peephole_sel takes out of one if
	DuplicateMRFWidth int   // the widest program in which remove_duplicate_mrf_writes looks
	LastSendRegs      int32 // the most registers that copy_propagation lets a thread's last payloads have
	// CoIssue takes immediates out of simple float instructions, which can then issue in pairs.
	CoIssue bool
	// CoIssueUses is how many such uses pay for the load of a constant. [observed]
	CoIssueUses int
	// HalfAddends writes the addend of a MAD as a half-float immediate, where that is exact.
	HalfAddends bool
}

func optimizer22_3(chip *Hardware) Optimizer {
	gen := chip.generation
	return Optimizer{
		SelectPairs:       8,
		DuplicateMRFWidth: 8,
		LastSendRegs:      15,
		CoIssue:           gen == gen7 || gen == gen7_5,
		CoIssueUses:       4,
		HalfAddends:       gen == gen12,
	}
}

func optimizer26_1(chip *Hardware) Optimizer {
	return optimizer22_3(chip)
}
