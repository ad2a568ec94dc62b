package execute

import (
	"errors"

	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// The URB holds the entries that a thread reads and writes. A handle is the address of a slot, and
// the entries lie so far apart that no offset leads from one into another. The load/store cache counts bytes instead.

const (
	entryShift = 14
	// denseEntryShift leaves the first entries with handles of 16 bits, which is all that a geometry thread may keep.
	denseEntryShift = 12
	handleMask      = 1<<eu.InvocationShift - 1
	slotShift       = 4 // to bytes
)

// entry is the dwords of one.
type entry []uint32

type urb struct {
	entries []entry
	words   []uint32 // the storage of the latest ones
	inBytes bool
	isDense bool
}

// shift returns how far apart the entries lie, as a power of two.
func (u *urb) shift() uint32 {
	if u.isDense {
		return denseEntryShift
	}
	return entryShift
}

// reset gives up all entries.
func (u *urb) reset() {
	u.entries = u.entries[:0]
	u.words = u.words[:0]
}

// allocate adds an entry of no particular content, and returns its handle too.
func (u *urb) allocate(slots int) (entry, uint32) {
	start := len(u.words)
	for range slots * eu.SlotDwords {
		u.words = append(u.words, poison)
	}
	u.entries = append(u.entries, u.words[start:])
	handle := uint32(len(u.entries)) << u.shift()
	if u.inBytes {
		handle <<= slotShift
	}
	return u.words[start:], handle
}

// atByte is from for the address of a dword.
func (u *urb) atByte(address uint32) (rest entry, isHandle bool) {
	rest, isHandle = u.from(address>>slotShift, 0)
	return rest[min(int(address/eu.DwordSize%eu.SlotDwords), len(rest)):], isHandle
}

// from returns the rest of an entry from some slots past a handle, which is empty past the entry's end.
func (u *urb) from(handle, slots uint32) (rest entry, isHandle bool) {
	handle &= handleMask
	index := handle>>u.shift() - 1
	if index >= uint32(len(u.entries)) {
		return nil, false
	}
	whole := u.entries[index]
	slots += handle % (1 << u.shift())
	return whole[min(uint64(slots)*eu.SlotDwords, uint64(len(whole))):], true
}

// urbPlace returns what one channel of a message addresses.
func (m *message) urbPlace(c int) (rest entry, isHandle bool) {
	if m.urb.inBytes {
		return m.urb.atByte(m.header[c] + uint32(m.Msg.Offset))
	}
	slots := uint32(m.Msg.Offset)
	if m.Msg.PerSlot {
		slots += m.header[m.DwordsPerReg()+c]
	}
	return m.urb.from(m.header[c], slots)
}

// urbRead returns poison for what is in no entry: a flattened branch may read a vertex that does not exist.
func (m *message) urbRead() {
	for c := range m.each() {
		place, _ := m.urbPlace(c)
		for n := range m.RegsFor(int(m.Written)) {
			value := uint32(poison)
			if n < len(place) {
				value = place[n]
			}
			m.respondWith(n*m.valueDwords()+c, value)
		}
	}
}

func (m *message) urbWrite() error {
	for c := range m.each() {
		place, isHandle := m.urbPlace(c)
		if !isHandle {
			return errors.New("its header holds no URB handle")
		}
		mask := ^uint32(0)
		if m.Msg.Masked {
			mask = m.header[len(m.header)-m.DwordsPerReg()+c] >> eu.ChannelMaskShift
		}
		for n := range min(len(m.body)/m.valueDwords(), len(place)) {
			if mask>>n&1 != 0 {
				place[n] = m.value(n, c)
			}
		}
	}
	return nil
}

func (e entry) slot(n int) entry { return e[n*eu.SlotDwords:] }

// fill lays out the slots of the IR as locations says, from the entry's start.
func (e entry) fill(locations []int32, from *machine.Slots) {
	for n, location := range locations {
		switch {
		case location == eu.SlotHeader:
			for i, part := range eu.HeaderLocations {
				e.slot(n)[i] = from[part][0]
			}
		case location >= 0:
			copy(e.slot(n), from[location][:])
		}
	}
}

// collect is the inverse of fill.
func (e entry) collect(locations []int32, to *machine.Slots) {
	for n, location := range locations {
		switch {
		case location == eu.SlotHeader:
			for i, part := range eu.HeaderLocations {
				to[part][0] = e.slot(n)[i]
			}
			decodeShadingRate(to)
		case location >= 0:
			copy(to[location][:], e.slot(n))
		}
	}
}

func decodeShadingRate(slots *machine.Slots) {
	rate := &slots[ir.SlotShadingRate][0]
	*rate = eu.RateOfHeader(*rate)
}

// addVertex gives an input vertex its entry.
func (t *thread) addVertex(vertex *machine.Slots) (entry, uint32) {
	e, handle := t.urb.allocate(len(t.Entries.Vertex))
	e.fill(t.Entries.Vertex, vertex)
	return e, handle
}

// deliver sets a dword of a field, counting from its first register, if the thread has that field.
func (t *thread) deliver(kind eu.FieldKind, dword int, value uint32) {
	if field := t.Field(kind, 0, 0, eu.UD); field.File != eu.None {
		t.regs.setDword(grfBase+field.Start()+dword*eu.DwordSize, value)
	}
}

// makeVertices runs a thread that has been started, each of whose channels writes one vertex.
func (t *thread) makeVertices(count int, out func(c int) *machine.Slots) error {
	first := len(t.urb.entries)
	for c := range count {
		_, handle := t.urb.allocate(len(t.Outputs))
		t.deliver(eu.URBHandles, c, handle)
	}
	if err := t.run(); err != nil {
		return err
	}
	for c, e := range t.urb.entries[first:] {
		e.collect(t.Outputs, out(c))
	}
	return nil
}
