package selection

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// The messages that read and write the URB. Each has a register's worth of channels, and a handle for each.

// The limits of the URB, in slots.
const (
	maxGlobalOffset = 1<<11 - 1 // what a descriptor holds [Mesa]
	maxEntrySlots   = 2048      // of a patch, or of a geometry shader's output [via Mesa: IVB PRM 2.1, 7.2.1.1]
)

const (
	slotShift = 2 // from dwords to slots
	wholeSlot = 1<<eu.SlotDwords - 1
)

// urbPlace is a slot of each channel's entry.
type urbPlace struct {
	handles eu.Reg
	slot    int
	offsets eu.Reg // more slots for each channel, or no operand
	shift   int    // to the left, which only the load/store cache has yet to apply to the offsets
	dword   int    // more dwords, which only the load/store cache can add
}

func (at urbPlace) request(b eu.Builder, kind eu.Kind) message.Request {
	if b.Program.Hardware.HasOnlyLSC() {
		return at.cacheRequest(b, kind)
	}
	request := message.Request{Message: eu.Message{Kind: kind, Offset: int32(at.slot)}}
	request.Set(message.Address, at.handles, 1)
	request.Set(message.SlotOffsets, at.offsets, 1)
	return request
}

// read returns the first n dwords from the slot on in dst.
func (at urbPlace) read(b eu.Builder, dst eu.Reg, n int) {
	request := at.request(b, eu.URBRead)
	request.Emit(b, dst, n)
}

// write stores values from the slot's first dword on: all of them, or those in a mask.
func (at urbPlace) write(b eu.Builder, mask eu.Reg, values ...eu.Reg) {
	if b.Program.Hardware.HasOnlyLSC() && mask != unmasked {
		at.writeRuns(b, uint32(mask.Bits())>>eu.ChannelMaskShift, values)
		return
	}
	var data eu.Reg
	if len(values) > 0 {
		data = b.Vector(eu.F, len(values))
		b.LoadPayload(data, 0, values...)
	}
	at.writeVector(b, mask, data, len(values))
}

// writeVector is write for n values that are side by side already.
func (at urbPlace) writeVector(b eu.Builder, mask, data eu.Reg, n int) {
	request := at.request(b, eu.URBWrite)
	request.Set(message.ChannelMask, mask, 1)
	request.Set(message.Data, data, n)
	request.Emit(b, eu.Reg{}, 0)
}

// writeToAny stores a value in whichever dword of the slot each channel's mask names.
func (at urbPlace) writeToAny(b eu.Builder, mask, value eu.Reg) {
	at.write(b, mask, value, value, value, value)
}

// unmasked is the mask of a write that has none.
var unmasked eu.Reg

func channelMask(dwords uint32) eu.Reg { return eu.ImmUD(dwords << eu.ChannelMaskShift) }

// slotData is the values for some dwords of one slot.
type slotData struct {
	values [eu.SlotDwords]eu.Reg
	mask   uint32
}

func (d *slotData) set(dword int, value eu.Reg) {
	d.values[dword] = value
	d.mask |= 1 << dword
}

// upToLast returns the values that a message carries, with gaps for those that are not set.
func (d *slotData) upToLast() []eu.Reg { return d.values[:bits.Len32(d.mask)] }

// storedComponents calls set for each component that a store writes, with its value.
func (s *selector) storedComponents(v ir.Value, set func(c int, value eu.Reg)) {
	value := s.copied(s.arg(v, 0, ir.Int))
	for c := range s.ir.SrcComps(v, 0) {
		if s.ir.At(v).Get(ir.WriteMask)>>c&1 != 0 {
			set(c, s.b.Nth(value, c))
		}
	}
}

// loadSlot gives v the dwords of a slot from first on. Without the load/store cache, a read starts at dword 0.
func (s *selector) loadSlot(v ir.Value, at urbPlace, first int) {
	bringsMore := !s.Hardware.HasOnlyLSC() && s.ir.Comps(v) < eu.SlotDwords
	if group := s.urbGroups[v]; group != nil && (group.accesses > 1 || bringsMore) {
		slot := s.readShared(group, at)
		s.gatherComponents(v, ir.Float, func(c int) eu.Reg { return s.b.Nth(slot, first+c) })
		return
	}
	if first == 0 || s.Hardware.HasOnlyLSC() {
		at.dword = first
		at.read(s.b, s.dest(v, ir.Float), s.ir.Comps(v))
		return
	}
	s.dest(v, ir.Float) // numbered before the response, as in Mesa
	n := first + s.ir.Comps(v)
	response := s.b.Vector(eu.F, n)
	at.read(s.b, response, n)
	s.moveComponents(v, ir.Float, func(c int) eu.Reg { return s.b.Nth(response, first+c) })
}

// endWithLastWrite lets the last URB write end the thread, if every thread runs it and nothing after it matters.
func (s *selector) endWithLastWrite() bool {
	insts := s.program.Insts
	for at := len(insts) - 1; at >= 0; at-- {
		in := &insts[at]
		if in.Msg.Kind == eu.URBWrite {
			in.Msg.EOT = true
			s.program.Insts = insts[:at+1]
			return true
		}
		if in.Op.Is(eu.ControlFlow) || in.HasSideEffects() {
			break
		}
	}
	return false
}
