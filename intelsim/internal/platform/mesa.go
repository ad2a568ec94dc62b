package platform

func mesa22_3(chip *Hardware) Release {
	gen := chip.generation
	return Release{
		Name:    "22.3",
		Version: "22.3.6",
		Lowering: Lowering{
			VectorVertex:    gen < gen8,
			Pow:             gen >= gen12,
			GatherOffsets:   gen >= gen12_5,
			IndexedArrays:   gen < gen7_5,
			IndexedSamplers: gen < gen7,
		},
		Selection: Selection{
			PixelCoordinates:      pixelCoordinates(chip),
			MultiPatch:            gen >= gen12,
			UniformAtomics:        gen >= gen8,
			ShortResponses:        gen >= gen9,
			FencesCommit:          gen >= gen9,
			ThreeSourceImmediates: gen >= gen12,
			PushBenefit:           2,
			PullBytes:             64,
		},
		Optimizer: Optimizer{
			SelectPairs:       8,
			DuplicateMRFWidth: 8,
			LastSendRegs:      15,
			CoIssue:           gen == gen7 || gen == gen7_5,
			CoIssueUses:       4,
			HalfAddends:       gen == gen12,
		},
		Latencies: latencies22_3(gen),
		Allocation: Allocation{
			LoopWeight:           10,
			ArmWeight:            0.5,
			ReservesSpillPayload: !chip.HasMRFs() && !chip.HasSplitSends(),
			UnusedTakeTurns:      true,
			SamplerSpares:        11,
		},
		Estimate: Estimate{Iterations: 10, Survivors: survivors(chip)},
		Counting: Counting{SyncNops: true},
	}
}

// pixelCoordinates picks the shortest way that the chip's regions allow.
func pixelCoordinates(chip *Hardware) PixelCoordinates {
	switch {
	case chip.Regions.Aligned:
		return SpacedAdds
	case chip.Regions.RigidHalves:
		return AddForEachAxis
	}
	return AddForBoth
}

// survivors is why SIMD32 looks worse on fused EUs: there, both threads of a wide pair hardly ever stop.
func survivors(chip *Hardware) float64 {
	if chip.Threads.Fused {
		return 0.5
	}
	return 1
}

// latencies22_3 has measurements of Ivy Bridge and of Haswell. The later chips get Ivy Bridge's arithmetic.
func latencies22_3(gen generation) Latencies {
	l := Latencies{
		ALU: 14, Mad: 18, Math: 16, Pow: 24,
		Sample: 200, RareSample: 200, Query: 100,
		Block: 200, Fill: 50, Memory: 300, Surface: 300, Target: 600,
		Atomic: 14000, LSCAtomic: 1400,
	}
	if gen < gen7 {
		l.RareSample = l.ALU // the scheduler has no figure for them
	}
	if gen < gen7_5 {
		l.Surface = 600
	}
	if gen == gen7_5 {
		l.Mad = 16
		l.Math = 14
		l.Pow = 22
	}
	return l
}
