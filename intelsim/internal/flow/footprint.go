package flow

import (
	"math/bits"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// Slots number everything that an instruction can depend on: the address and the scalar register, the
// accumulators, each byte of the flags, each message register, each unit of the general registers,
// and after those the units of the virtual ones.
const (
	SlotAddress     = 0
	SlotScalar      = SlotAddress + 1
	SlotAccumulator = SlotScalar + 1
	SlotFlag        = SlotAccumulator + 2
	SlotMRF         = SlotFlag + eu.MaxFlagBytes
	SlotGeneral     = SlotMRF + maxMRFs
)

const maxMRFs = 24

// PhysicalSlots returns the number of slots before those of the virtual registers.
func PhysicalSlots(p *eu.Program) int32 { return SlotGeneral + p.UnitsIn(p.RegCount()) }

// VirtualSlots gives the first slot of each virtual register, then the number of all slots.
type VirtualSlots []int32

// Number gives a slot to each unit of a program's virtual registers.
func (v *VirtualSlots) Number(p *eu.Program) {
	first := buffer.Sized(*v, len(p.VGRFSize)+1)
	first[0] = PhysicalSlots(p)
	for nr, size := range p.VGRFSize {
		first[nr+1] = first[nr] + p.UnitsIn(size)
	}
	*v = first
}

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
	// Special says that an operand is an architecture register whose effects may reach beyond its slots.
	Special bool
}

// Of makes f the footprint of an instruction. Without virtual, the whole of virtual register n
// counts as unit n of the general ones, as in Mesa's estimate before allocation.
func (f *Footprint) Of(p *eu.Program, virtual VirtualSlots, in *eu.Inst) {
	f.Reads = f.Reads[:0]
	f.Writes = f.Writes[:0]
	f.Special = false
	if in.Op == eu.Send { // in Mesa's order
		f.read(p, virtual, in, eu.SendDescriptor, Operand)
	}
	for i := range int(in.NumSrc) {
		if in.Op != eu.Send {
			f.read(p, virtual, in, i, Operand)
		} else if i != eu.SendDescriptor {
			f.read(p, virtual, in, i, Payload)
		}
	}
	if first, limit := f.slots(p, virtual, &in.Dst); first < limit {
		f.Writes = append(f.Writes, Run{first, min(first+in.UnitsWritten(), limit), Operand})
	}
	if in.ReadsAccumulator() {
		f.Reads = append(f.Reads, Run{SlotAccumulator, SlotFlag, Accumulator})
	}
	// Where PLN has a restriction, Mesa keeps the accumulator free for a LINE and MAC in its place.
	mayBeTwoSteps := in.Op == eu.Pln && p.Hardware.ALU.Planes == platform.EvenPLN
	clears := in.EOT() && p.Release.Scheduling.EndWritesAccumulator
	if in.UsesAccumulator() || mayBeTwoSteps || clears {
		f.Writes = append(f.Writes, Run{SlotAccumulator, SlotFlag, Accumulator})
	}
	if in.MayUseFlags() {
		f.Reads = addFlags(f.Reads, in.FlagsRead())
		f.Writes = addFlags(f.Writes, in.FlagsWritten())
	}
}

func (f *Footprint) read(p *eu.Program, virtual VirtualSlots, in *eu.Inst, i int, role Role) {
	if first, limit := f.slots(p, virtual, &p.Sources(in)[i]); first < limit {
		f.Reads = append(f.Reads, Run{first, min(first+p.UnitsRead(in, i), limit), role})
	}
}

// slots returns an operand's first slot, and the end of those that it could reach.
func (f *Footprint) slots(p *eu.Program, virtual VirtualSlots, r *eu.Reg) (first, limit int32) {
	switch r.File {
	case eu.GRF:
		return SlotGeneral + r.Unit(), PhysicalSlots(p)
	case eu.VGRF:
		if virtual == nil {
			return SlotGeneral + r.Nr, SlotGeneral + r.Nr + 1
		}
		return virtual[r.Nr] + r.Unit(), virtual[r.Nr+1]
	case eu.MRF:
		return SlotMRF + r.Unit(), SlotGeneral
	case eu.ARF:
		return f.architectureSlots(p, r)
	}
	return 0, 0
}

func (f *Footprint) architectureSlots(p *eu.Program, r *eu.Reg) (first, limit int32) {
	switch r.Nr {
	case eu.ARFNull:
	case eu.ARFAccumulator:
		return SlotAccumulator + p.RegOf(r), SlotFlag
	case eu.ARFScalar:
		return SlotScalar, SlotAccumulator
	case eu.ARFAddress:
		f.Special = f.Special || !p.Release.Scheduling.TracksArchitecture
		return SlotAddress, SlotScalar
	case eu.ARFFlag, eu.ARFState:
		f.Special = f.Special || !p.Release.Scheduling.TracksArchitecture
	default:
		f.Special = true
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
