package platform

// Latencies is the cycles from issue to result that the scheduler believes in.
// They are cruder than Timing, and they decide the order.
type Latencies struct {
	ALU, Mad, Math, Pow int32

	Sample  int32
	Query   int32 // a surface's size, or its samples
	Block   int32 // a whole block of memory, or any message to the URB
	Fill    int32 // a block of scratch memory, without a header
	Memory  int32 // scattered accesses, and blocks of the load/store cache
	Surface int32 // other accesses to buffers and images
	Target  int32 // a write to a render target

	Atomic, LSCAtomic int32
	// RareSample is for a bias, a gather, a query of the level and a multisampled fetch.
	RareSample int32
}

// latencies22_3 has measurements of Ivy Bridge and of Haswell. The later chips get Ivy Bridge's arithmetic.
func latencies22_3(chip *Hardware) Latencies {
	gen := chip.generation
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

func latencies26_1(chip *Hardware) Latencies {
	return latencies22_3(chip)
}

// Allocation has the register allocator's heuristics.
type Allocation struct {
	// How often a loop's body and a branch's arm are taken to run, when spills are priced.
	LoopWeight, ArmWeight float64
	// ReservesSpillPayload sets the last registers aside for scratch messages, as if they were message registers.
	ReservesSpillPayload bool
	// UnusedTakeTurns lets a virtual register that fell out of use still move the rotation on.
	UnusedTakeTurns bool
	// SamplerSpares is the unused virtual registers that each sampler message
	// numbers. By taking turns, they keep one payload from landing on the last.
	SamplerSpares int
}

func allocation22_3(chip *Hardware) Allocation {
	return Allocation{
		LoopWeight:           10,
		ArmWeight:            0.5,
		ReservesSpillPayload: !chip.HasMRFs() && !chip.HasSplitSends(),
		UnusedTakeTurns:      true,
		SamplerSpares:        11,
	}
}

func allocation26_1(chip *Hardware) Allocation {
	return allocation22_3(chip)
}
