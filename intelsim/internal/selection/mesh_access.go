package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// The entries of a task and of a mesh are addressed in dwords, and a message in slots. A constant address
// is taken apart here. For one that varies, each component has a message of its own:
//
//	store at a   =>  write to slot a/4, with the value in all four dwords and a mask for dword a%4
//	load at a    =>  read slot a/4, and move from register a%4 of the response

// dwordPlace is a dword of an entry that the whole workgroup shares.
type dwordPlace struct {
	handle  int // the dword of g0 that has it
	dword   int
	offsets eu.Reg // more dwords for each channel, or no operand
}

// entryHandles returns a register that is filled with the handle.
func (s *selector) entryHandles(at dwordPlace) eu.Reg {
	all := s.b.WholeReg()
	handles := all.Value(eu.Mov, eu.UD, eu.G0(eu.UD).Component(at.handle))
	all.Emit(eu.And, handles, handles, eu.ImmUD(eu.HalfMask))
	return handles
}

// constantPlace returns the slot that a dword lies in. What a descriptor cannot reach is added to the handle.
func (s *selector) constantPlace(at dwordPlace) urbPlace {
	place := urbPlace{handles: s.entryHandles(at), slot: at.dword / eu.SlotDwords % maxMeshSlots}
	// A store may reach the next slot too.
	if place.slot >= maxGlobalOffset {
		s.b.WholeReg().Emit(eu.Add, place.handles, place.handles, eu.ImmUD(uint32(place.slot)))
		place.slot = 0
	}
	return place
}

// eachMessage calls emit for each group of channels that one message serves.
func (s *selector) eachMessage(emit func(b eu.Builder)) {
	channels := s.program.DwordsPerReg()
	for group := range s.program.Width / channels {
		emit(s.b.Slice(channels, group))
	}
}

// addresses returns the dword of a component in each of a group's channels.
func (at dwordPlace) addresses(b eu.Builder, c int) eu.Reg {
	dwords := b.Value(eu.Mov, eu.UD, at.offsets.FromChannel(b.Group))
	b.Emit(eu.Add, dwords, dwords, eu.ImmUD(uint32(at.dword+c)))
	return dwords
}

// storeDwords writes adjacent values, and skips those that are no operand.
func (s *selector) storeDwords(at dwordPlace, values []eu.Reg) {
	if s.Hardware.HasOnlyLSC() {
		s.storeShared(at, values)
		return
	}
	if at.offsets.File == eu.None {
		s.storeAtConstant(at, values)
		return
	}
	handles := s.entryHandles(at)
	for c, value := range values {
		if value.File == eu.None {
			continue
		}
		s.eachMessage(func(b eu.Builder) {
			dwords := at.addresses(b, c)
			mask := maskOfDword(b, dwords)
			b.Emit(eu.Shr, dwords, dwords, eu.ImmUD(slotShift))
			urbPlace{handles: handles, offsets: dwords}.writeToAny(b, mask, value.FromChannel(b.Group))
		})
	}
}

func (s *selector) storeAtConstant(at dwordPlace, values []eu.Reg) {
	place := s.constantPlace(at)
	for first := -(at.dword % eu.SlotDwords); first < len(values); first += eu.SlotDwords {
		s.eachMessage(func(b eu.Builder) {
			var data slotData
			for c := max(first, 0); c < min(first+eu.SlotDwords, len(values)); c++ {
				if values[c].File != eu.None {
					data.set(c-first, values[c].FromChannel(b.Group))
				}
			}
			if data.mask != 0 {
				place.write(b, channelMask(data.mask), data.upToLast()...)
			}
		})
		place.slot++
	}
}

func (s *selector) loadDwords(v ir.Value, at dwordPlace) {
	if s.Hardware.HasOnlyLSC() {
		s.loadShared(s.dest(v, ir.Uint), at, s.ir.Comps(v))
		return
	}
	if at.offsets.File != eu.None {
		s.loadAtVarying(v, at)
		return
	}
	all := s.b.WholeReg()
	place := s.constantPlace(at)
	first := at.dword % eu.SlotDwords
	n := first + s.ir.Comps(v)
	response := all.Vector(eu.F, n)
	place.read(all, response, n)
	s.moveComponents(v, ir.Float, func(c int) eu.Reg { return all.Nth(response, first+c).Component(0) })
}

func (s *selector) loadAtVarying(v ir.Value, at dwordPlace) {
	all := s.b.WholeReg()
	dst := s.dest(v, ir.Uint)
	handles := s.entryHandles(at)
	channels := all.Value(eu.Mov, eu.UW, eu.ImmOf(eu.V, eu.CountToSeven))
	column := timesPowerOfTwo(all, all.Value(eu.Mov, eu.UD, channels), eu.DwordSize)
	for c := range s.ir.Comps(v) {
		s.eachMessage(func(b eu.Builder) {
			dwords := at.addresses(b, c)
			row := timesPowerOfTwo(b, b.Value(eu.And, eu.UD, dwords, eu.ImmUD(eu.SlotDwords-1)), s.program.RegSize())
			offsets := b.Value(eu.Add, eu.UD, row, column)
			b.Emit(eu.Shr, dwords, dwords, eu.ImmUD(slotShift))
			response := b.Vector(eu.UD, eu.SlotDwords)
			urbPlace{handles: handles, offsets: dwords}.read(b, response, eu.SlotDwords)
			size := eu.ImmUD(uint32(eu.SlotDwords * s.program.RegSize()))
			b.Emit(eu.MovIndirect, s.b.Nth(dst, c).FromChannel(b.Group), response, offsets, size)
		})
	}
}
