package flow

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// Slots number everything that an instruction can depend on: each general and
// message register, the address and scalar registers, the accumulators, each byte of the
// flags, and from SlotVirtual on the variables of Vars.
const (
	SlotMRF         = platform.MaxRegisters
	SlotAddress     = SlotMRF + maxMRFs
	SlotScalar      = SlotAddress + 1
	SlotAccumulator = SlotScalar + 1
	SlotFlag        = SlotAccumulator + 2
	SlotVirtual     = SlotFlag + eu.MaxFlagBytes
)

const maxMRFs = 24

// Role is the way in which an instruction touches a run of slots.
type Role uint8

// The roles.
const (
	Operand     Role = iota
	Payload          // read by a shared function, some time after the send
	Accumulator      // used without being named
	Flags
)

// Run is the slots from First up to End.
type Run struct {
	First, End int32
	Role       Role
}

// Footprint is what one instruction reads and writes.
type Footprint struct {
	Reads, Writes []Run
	// Special says that an operand is an architecture register other than an
	// accumulator, whose effects reach beyond its slots.
	Special bool
}

// Of makes f the footprint of an instruction. vars may be nil once the program
// has no virtual registers.
func (f *Footprint) Of(p *eu.Program, vars *Vars, in *eu.Inst) {
	f.Reads = f.Reads[:0]
	f.Writes = f.Writes[:0]
	f.Special = false
	sources := p.Sources(in)
	for i := range sources {
		src := &sources[i]
		if src.File == eu.None || src.File == eu.Imm {
			continue
		}
		role := Operand
		if in.Op == eu.Send && i != eu.SendDescriptor {
			role = Payload
		}
		if first, limit := f.slots(p, vars, src); first < limit {
			f.Reads = append(f.Reads, Run{first, min(first+int32(p.RegsRead(in, i)), limit), role})
		}
	}
	if first, limit := f.slots(p, vars, &in.Dst); first < limit {
		f.Writes = append(f.Writes, Run{first, min(first+int32(p.RegsWritten(in)), limit), Operand})
	}
	if in.ReadsAccumulator() {
		f.Reads = append(f.Reads, Run{SlotAccumulator, SlotFlag, Accumulator})
	}
	// Where PLN has a restriction, Mesa keeps the accumulator free for a LINE and MAC in its place.
	mayBeTwoSteps := in.Op == eu.Pln && p.Hardware.ALU.Planes == platform.EvenPLN
	if in.UsesAccumulator() || mayBeTwoSteps {
		f.Writes = append(f.Writes, Run{SlotAccumulator, SlotFlag, Accumulator})
	}
	if in.MayUseFlags() {
		f.Reads = addFlags(f.Reads, in.FlagsRead())
		f.Writes = addFlags(f.Writes, in.FlagsWritten())
	}
}

// slots returns an operand's first slot, and the end of those that it could reach.
func (f *Footprint) slots(p *eu.Program, vars *Vars, r *eu.Reg) (first, limit int32) {
	switch {
	case r.File == eu.GRF:
		return p.RegOf(r), SlotMRF
	case r.File == eu.VGRF:
		return SlotVirtual + vars.Of(r), SlotVirtual + vars.First[r.Nr+1]
	case r.File == eu.MRF:
		return SlotMRF + p.RegOf(r), SlotAddress
	case r.IsArch(eu.ARFAccumulator):
		return SlotAccumulator + p.RegOf(r), SlotFlag
	}
	if r.File == eu.ARF && !r.IsNull() {
		f.Special = true
	}
	if r.IsArch(eu.ARFAddress) {
		return SlotAddress, SlotScalar
	}
	if r.IsArch(eu.ARFScalar) {
		return SlotScalar, SlotAccumulator
	}
	return 0, 0
}

func addFlags(runs []Run, mask eu.FlagBytes) []Run {
	for ; mask != 0; mask &= mask - 1 {
		slot := SlotFlag + int32(bits.TrailingZeros16(mask))
		runs = append(runs, Run{slot, slot + 1, Flags})
	}
	return runs
}
