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

	TargetRead, Interpolate int32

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
		TargetRead: 14, Interpolate: 14,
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
	l := latencies22_3(chip)
	l.TargetRead = l.Target
	l.Interpolate = 50
	return l
}

// Scheduling has the scheduler's other choices.
type Scheduling struct {
	// TracksArchitecture gives the flags and the address register dependencies of their own, and sr0 none.
	// Otherwise nothing passes an instruction that has one as an operand.
	TracksArchitecture bool
	// HaltsAwaitPeers keeps a halt after what may read other channels than its own.
	HaltsAwaitPeers bool
	// EndWritesAccumulator counts the last send as a write of the accumulator, which may be cleared before it.
	EndWritesAccumulator bool
	// RanksModes first tries the order with the best estimate, and not the top-down one.
	RanksModes bool
	// SpillsLeanest spills from the order that needs the fewest registers, and not from the last that was tried.
	SpillsLeanest bool
}

func scheduling22_3() Scheduling { return Scheduling{} }

func scheduling26_1(chip *Hardware) Scheduling {
	return Scheduling{
		TracksArchitecture:   true,
		HaltsAwaitPeers:      true,
		EndWritesAccumulator: chip.generation == gen12,
		RanksModes:           chip.generation >= xe3,
		SpillsLeanest:        true,
	}
}

// Allocation has the register allocator's heuristics.
type Allocation struct {
	// How often a loop's body and a branch's arm are taken to run, when spills are priced.
	LoopWeight, ArmWeight float32
	// MarksLoopBodies adds one to the length of a life for each loop that starts in it, since a marker stands there.
	MarksLoopBodies bool
	Spills          Spills
	// Goal is how many registers a program is meant to take. Where the chip has more, each value
	// gets the lowest that is free, so that more threads fit. Otherwise they are handed out in rotation.
	Goal int32
	// KeepsHeader keeps g0 and g1 until the thread ends, in case the hardware reads them then.
	KeepsHeader bool
	// SparesLast keeps narrow responses, and the last message, out of the last register.
	SparesLast bool
	// HazardPerSource keeps the result of any wide instruction off just the sources that both its halves read.
	// Otherwise one such source, at 16 channels, keeps it off all of them.
	HazardPerSource bool
	// TradesBanks says that bank_conflicts runs.
	TradesBanks bool
	// ReservesSpillPayload sets the last registers aside for scratch messages, as if they were message registers.
	ReservesSpillPayload bool
	// SamplerSpares is the unused virtual registers that each sampler message
	// numbers. They move the rotation on too, and so keep one payload from landing on the last.
	SamplerSpares int
}

// Spills has the choices of the messages that move spilled values.
type Spills struct {
	// OwnHeaders builds a header for each message, and keeps none for the whole program.
	OwnHeaders bool
	// BlockFills gives the load/store cache one address, and not one for each channel, wherever no mask applies.
	BlockFills bool
	// ScalesFirst makes the addresses of eight channels, and the others from those.
	ScalesFirst bool
}

func allocation22_3(chip *Hardware) Allocation {
	return Allocation{
		LoopWeight:           10,
		ArmWeight:            0.5,
		Goal:                 int32(chip.Registers.General),
		KeepsHeader:          true,
		SparesLast:           chip.generation >= gen8,
		TradesBanks:          true,
		ReservesSpillPayload: !chip.HasMRFs() && !chip.HasSplitSends(),
		SamplerSpares:        11,
	}
}

func allocation26_1(chip *Hardware) Allocation {
	a := allocation22_3(chip)
	a.MarksLoopBodies = true
	a.Spills = Spills{OwnHeaders: true, BlockFills: true, ScalesFirst: true}
	a.KeepsHeader = false
	a.SparesLast = chip.Sends.SparesLast
	a.HazardPerSource = true
	a.TradesBanks = chip.generation < xe2
	if chip.generation >= xe3 {
		a.Goal = 96 // the most with which an EU runs all of its threads
	}
	return a
}

// Widths has the choices of the SIMD widths that are compiled.
type Widths struct {
	// MostPressure, unless it is 0, is the registers beyond which a wider program is not tried,
	// by an estimate from the IR. It is a little over what the chip has, since scheduling may save some.
	MostPressure int
	// TriesWideCompute tries a compute shader's wider program whatever that estimate is.
	TriesWideCompute bool
}

func widths22_3() Widths { return Widths{} }

func widths26_1(chip *Hardware) Widths {
	if chip.generation >= xe3 {
		return Widths{MostPressure: 268, TriesWideCompute: true}
	}
	return Widths{MostPressure: 134}
}
