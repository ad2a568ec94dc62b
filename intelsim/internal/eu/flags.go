package eu

// Cond is a conditional modifier.
type Cond uint8

// The conditional modifiers.
const (
	CondNone Cond = iota
	CondZ
	CondNZ
	CondG
	CondGE
	CondL
	CondLE
)

var conds = [...]struct {
	name             string
	swapped, negated Cond
}{
	CondZ: {"z", CondZ, CondNZ}, CondNZ: {"nz", CondNZ, CondZ},
	CondG: {"g", CondL, CondLE}, CondGE: {"ge", CondLE, CondL},
	CondL: {"l", CondG, CondGE}, CondLE: {"le", CondGE, CondG},
}

func (c Cond) String() string { return conds[c].name }

// Swapped returns the condition that holds with the operands exchanged.
func (c Cond) Swapped() Cond { return conds[c].swapped }

// Negated returns the opposite condition, for operands that are not NaN.
func (c Cond) Negated() Cond { return conds[c].negated }

// Pred says how flag bits enable a channel.
type Pred uint8

// The predicates. Any combines each aligned group of that many flag bits. With platform.Registers.WholePredicates,
// the only group is all of an instruction's channels.
const (
	PredNone Pred = iota
	PredNormal
	PredAny4
	PredAny8
	PredAny16
	PredAny32
)

var preds = [...]struct {
	name  string
	group int
}{
	PredNone: {"", 1}, PredNormal: {"", 1},
	PredAny4: {"any4h", 4}, PredAny8: {"any8h", 8}, PredAny16: {"any16h", 16}, PredAny32: {"any32h", 32},
}

func (p Pred) String() string { return preds[p].name }

// GroupSize returns how many adjacent flag bits decide for one channel.
func (p Pred) GroupSize() int { return preds[p].group }

// PredAny returns the predicate that holds when any of width channels is set.
func PredAny(width int) Pred { return PredAny8 + Pred(width/16) }

// MayUseFlags is a quick test that fails for most instructions, and never for one
// that reads or writes a flag.
func (in *Inst) MayUseFlags() bool {
	if uint8(in.Pred)|uint8(in.Cond) != 0 || in.Op >= FindLiveChannel {
		return true
	}
	return in.Dst.File == ARF || in.Src[0].File == ARF || in.Src[1].File == ARF || in.Src[2].File == ARF
}

// FlagBytes is a set of the bytes of the flag registers: bits 0 and 1 are f0.0.
type FlagBytes = uint16

// FlagSize is the bytes of one flag register.
const FlagSize = 4

// MaxFlagBytes is the most that a chip has.
const MaxFlagBytes = 16

// FlagsRead returns those that the instruction reads.
func (in *Inst) FlagsRead() FlagBytes {
	var mask FlagBytes
	if in.Pred != PredNone {
		mask = in.channelFlags(in.Pred.GroupSize())
	}
	for i := range in.Src {
		if src := &in.Src[i]; src.IsArch(ARFFlag) {
			mask |= byteMask(int(src.Offset), src.Span(int(in.ExecSize)))
		}
	}
	return mask
}

// FlagsWritten returns the bytes of the flag registers that the instruction
// writes, as FlagsRead does.
func (in *Inst) FlagsWritten() FlagBytes {
	switch {
	case in.Op == FindLiveChannel || in.Op == LoadLiveChannels:
		return in.channelFlags(32)
	case in.Cond != CondNone && in.Op != Sel && in.Op != Csel && in.Op != If && in.Op != While:
		return in.channelFlags(1)
	case in.Dst.IsArch(ARFFlag):
		return byteMask(int(in.Dst.Offset), int(in.Written))
	}
	return 0
}

// channelFlags returns the flag bytes of the instruction's channels, widened
// to whole groups.
func (in *Inst) channelFlags(group int) FlagBytes {
	first := (int(in.FlagSub)*16 + int(in.Group)) &^ (group - 1)
	end := first + max(int(in.ExecSize), group)
	return byteMask(first/8, (end+7)/8-first/8)
}

func byteMask(first, count int) FlagBytes { return FlagBytes((1<<count - 1) << first) }

// FlagsKilled returns the flag bytes whose earlier value the instruction replaces.
func (in *Inst) FlagsKilled() FlagBytes {
	const channelsPerByte = 8
	if in.Pred != PredNone || in.ExecSize < channelsPerByte {
		return 0
	}
	return in.FlagsWritten()
}
