package platform

// Waiting has the choices of the software scoreboard.
type Waiting struct {
	// Trims leaves out a wait for a token that the block has already waited for.
	Trims bool
	// WatchesFlags waits for flags that are operands, or that another pipe has used.
	WatchesFlags bool
	// TwoReasonsTakeRoom lets no distance stand beside a token that is named for two
	// reasons: taken and awaited, or awaited for a source and for a result. [observed]
	TwoReasonsTakeRoom bool
}

func waiting22_3() Waiting { return Waiting{TwoReasonsTakeRoom: true} }

func waiting26_1() Waiting { return Waiting{Trims: true, WatchesFlags: true} }

// Code says what the final code has besides the program's own instructions.
type Code struct {
	// WaitsAfterHalts waits for all results where halted channels resume, since a halt may have skipped their waits.
	WaitsAfterHalts bool
	// WaitsAroundState waits before and after a copy of ce0 or sr0, which no annotation covers.
	WaitsAroundState bool
	// ClearsAccumulator says that the next thread must not inherit it. [via Mesa: Wa_14010017096]
	ClearsAccumulator bool
	// PadsElse puts a nop at the end of each else arm, for its jump to land on. [via Mesa: Wa_220160235]
	PadsElse bool
	// ReadsFlags reads, before the end, any flag whose last write may be pending.
	// [via Mesa: WaClearArfDependenciesBeforeEot]
	ReadsFlags bool
	// WholeNegatedThird leaves an Align16 instruction uncompacted if it negates its third source. [observed]
	WholeNegatedThird bool
}

func code22_3() Code { return Code{ClearsAccumulator: true} }

func code26_1(chip *Hardware) Code {
	return Code{
		WaitsAfterHalts:   chip.NeedsAnnotations(),
		WaitsAroundState:  chip.NeedsAnnotations(),
		ClearsAccumulator: chip.generation == gen12,
		PadsElse:          chip.generation == gen9,
		ReadsFlags:        chip.generation == gen9,
		WholeNegatedThird: true,
	}
}
