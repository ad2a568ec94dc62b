package platform

// Estimate has the guesses about control flow behind the cycle count.
type Estimate struct {
	Iterations float64 // of each loop
	// Survivors is the share of threads, up to SIMD16, that go on after a discard.
	Survivors float64
}

func estimate22_3(chip *Hardware) Estimate {
	return Estimate{
		Iterations: 10,
		Survivors:  survivors(chip),
	}
}

func estimate26_1(chip *Hardware) Estimate {
	return estimate22_3(chip)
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
	Nops     bool // the padding that an erratum asks for, as instructions
	SyncNops bool // a sync that only carries an annotation, likewise
	Scratch  bool // spills and fills, as sends
}

func counting22_3() Counting {
	return Counting{
		SyncNops: true,
	}
}

func counting26_1() Counting {
	return Counting{}
}
