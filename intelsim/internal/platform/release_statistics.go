package platform

// Estimate has the guesses behind the cycle count.
type Estimate struct {
	Iterations float64 // of each loop
	// Survivors is the share of threads, up to SIMD16, that go on after a discard, and WideSurvivors that in SIMD32.
	Survivors, WideSurvivors float64
	// FlatAtomics says that an atomic holds the load/store cache equally long at any width.
	FlatAtomics bool
	// ConfusesPorts prices a message by its type's number alone, whichever data port it goes to.
	ConfusesPorts bool
}

func estimate22_3(chip *Hardware) Estimate {
	return Estimate{
		Iterations:    10,
		Survivors:     survivors(chip),
		WideSurvivors: 1,
		ConfusesPorts: true,
	}
}

func estimate26_1(chip *Hardware) Estimate {
	e := estimate22_3(chip)
	e.FlatAtomics = true
	e.ConfusesPorts = false
	if chip.generation >= xe3 {
		e.Survivors = 0.525
		e.WideSurvivors = 0.75
	}
	return e
}

// survivors is why SIMD32 looks worse on fused EUs: there, both threads of a wide pair hardly ever stop.
func survivors(chip *Hardware) float64 {
	if chip.Threads.Fused {
		return 0.5
	}
	return 1
}

// Counting says what the figures of a log take in.
type Counting struct {
	// SyncNops takes in, as instructions, the syncs that the scoreboard adds.
	SyncNops bool
}

func counting22_3() Counting { return Counting{SyncNops: true} }

func counting26_1() Counting { return Counting{} }
