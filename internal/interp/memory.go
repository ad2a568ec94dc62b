package interp

import (
	"cmp"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// memory is words that shaders address.
type memory struct {
	words    []uint32
	slacks   []Slack     // under a Watch, unless the memory is read-only
	accesses []access    // under a Watch, if invocations share the memory
	bytes    []byteState // under a Watch, once a word is split
}

func (m *memory) reset(bytes int, watched bool) {
	m.words = zeroed(m.words, bytes/machine.WordBytes)
	m.slacks = m.slacks[:0]
	m.accesses = m.accesses[:0]
	m.bytes = m.bytes[:0]
	if watched {
		for range m.words {
			m.slacks = append(m.slacks, NeverWritten)
		}
	}
}

// place is where one lane's access starts.
type place struct {
	memory             *memory
	base, size, offset uint32 // in bytes; the access must keep offset below size
	stride             uint32 // between components; 0 if they are adjacent
	slack              Slack  // of the address
	external           bool   // a helper may not write it
	slotted            bool   // it is in an input or an output, where no component takes less than a word
	// A physical place has a device address, and neither memory nor offset.
	physical bool
	address  uint64
}

// inBuffer returns a place in a read-only buffer, which lasts until the next call.
func (in *Interpreter) inBuffer(words []uint32, offset uint32, slack Slack) place {
	in.borrowed = memory{words: words}
	return place{memory: &in.borrowed, size: uint32(len(words)) * machine.WordBytes, offset: offset, slack: slack}
}

func (in *Interpreter) inStorage(unit, offset uint32, slack Slack) place {
	return in.inWritable(in.bindings.StorageBuffer(unit), offset, slack)
}

func (in *Interpreter) inWritable(buffer *machine.Buffer, offset uint32, slack Slack) place {
	p := in.inBuffer(wordsOf(buffer), offset, slack)
	p.external = true
	if in.Watch != nil && buffer != nil {
		p.memory = in.Watch.buffer(buffer)
	}
	return p
}

func wordsOf(b *machine.Buffer) []uint32 {
	if b == nil {
		return nil
	}
	return b.Words
}

// inOutput returns the place of a component of a lane's outputs, counted from slot 0.
func (in *Interpreter) inOutput(lane int32, component uint32) place {
	if in.s.Stage == ir.Fragment && component/ir.MaxComps == ir.ResultColor {
		component += (ir.ResultData0 - ir.ResultColor) * ir.MaxComps
	}
	return place{memory: &in.outputs, base: uint32(lane) * in.outputBytes, size: in.outputBytes,
		offset: component * machine.WordBytes, slotted: true}
}

// initialize starts the life of a private variable in the active lanes.
func (in *Interpreter) initialize(id ir.VarID) {
	v := in.s.Var(id)
	if v.Init == nil && in.Watch == nil {
		return
	}
	slack := Exact
	if v.Init == nil {
		slack = undefined(Unwritten, 0)
	}
	for _, lane := range in.active {
		first := (uint32(lane)*in.privateBytes + in.privateAt[id]) / machine.WordBytes
		end := first + wholeWords(in.s.Type(v.Type).Size)/machine.WordBytes
		copy(in.private.words[first:end], v.Init)
		for i := first; i < end && in.Watch != nil; i++ {
			in.private.setSlack(i*machine.WordBytes, 32, slack)
		}
	}
}

// scalarAt is a scalar in memory. Out of range, it has no memory.
type scalarAt struct {
	memory *memory
	offset uint32 // in bytes
	size   uint8  // as it is stored
}

// scalarAt locates a component of some size. The result lasts as long as that of inBuffer.
func (in *Interpreter) scalarAt(p *place, c int, size uint8) scalarAt {
	if size == 1 || p.slotted {
		size = max(size, 32)
	}
	bytes := uint32(size / 8)
	distance := uint32(c) * cmp.Or(p.stride, bytes)
	if p.physical {
		buffer, offset := in.bindings.Resolve(p.address + uint64(distance))
		resolved := in.inWritable(buffer, offset, Exact)
		return resolved.within(offset, size)
	}
	return p.within(p.offset+distance, size)
}

func (p *place) within(offset uint32, size uint8) scalarAt {
	if uint64(offset)+uint64(size/8) > uint64(p.size) {
		return scalarAt{}
	}
	return scalarAt{p.memory, p.base + offset, size}
}

func (at scalarAt) bits() uint64 {
	if at.size == 32 && at.offset%machine.WordBytes == 0 {
		return uint64(at.memory.words[at.offset/machine.WordBytes])
	}
	return (&machine.Buffer{Words: at.memory.words}).LoadBits(at.offset, at.size)
}

func (at scalarAt) set(bits uint64, slack Slack) {
	(&machine.Buffer{Words: at.memory.words}).StoreBits(at.offset, at.size, bits)
	if len(at.memory.slacks) > 0 {
		at.memory.setSlack(at.offset, at.size, slack)
	}
}

// load gives v, in one lane, what lies at a place.
func (in *Interpreter) load(v ir.Value, lane int32, p place) {
	size := in.s.Bits(v)
	for c := range in.s.Comps(v) {
		bits, slack := in.read(v, lane, in.scalarAt(&p, c, size), reading)
		switch {
		case size == 1:
			bits = min(bits, 1)
		case p.slotted:
			bits = in.fromSlot(v, bits)
		}
		in.set(v, c, lane, bits&ir.Mask(size), slack.Join(p.slack.discrete()))
	}
}

// read returns a scalar, for a load or an atomic.
func (in *Interpreter) read(v ir.Value, lane int32, at scalarAt, kind accessKinds) (uint64, Slack) {
	if at.memory == nil {
		return 0, in.undefined(OutOfRange, v)
	}
	if len(at.memory.slacks) == 0 {
		return at.bits(), Exact
	}
	in.touchScalar(v, lane, at, kind, false)
	slack := at.memory.slackAt(at.offset, at.size)
	if slack.Cause() == Unwritten {
		slack = in.undefined(Uninitialized, v)
	}
	return at.bits(), slack
}

// store runs the store v in one lane.
func (in *Interpreter) store(v, value ir.Value, lane int32, p place) {
	if p.external && in.isHelper(lane) {
		return
	}
	in.decide(lane, p.slack)
	size, writeMask := in.s.Bits(value), in.s.At(v).Get(ir.WriteMask)
	for c := range in.s.Comps(value) {
		if writeMask>>c&1 == 0 {
			continue
		}
		bits, slack := in.get(value, c, lane)
		at := in.scalarAt(&p, c, size)
		switch {
		case p.slotted && in.reachesHalves(v):
			bits = ir.OpF2F32.EvalScalar(16, ir.Args{bits})
		case at.size != size:
			slack = slack.discrete()
		}
		in.write(v, lane, at, bits, slack)
	}
}

func (in *Interpreter) write(v ir.Value, lane int32, at scalarAt, bits uint64, slack Slack) {
	if at.memory == nil {
		in.decide(lane, in.undefined(OutOfRange, v))
		return
	}
	if len(at.memory.accesses) > 0 {
		changes := bits != at.bits()
		in.touchScalar(v, lane, at, writing, changes)
		if old := at.memory.slackAt(at.offset, at.size); !changes && old.Cause() != Unwritten {
			slack = slack.Join(old) // the writers agree, but might not after rounding
		}
	}
	at.set(bits, slack)
}

// updated returns what the atomic instruction v, whose data comes last, makes of a scalar.
func (in *Interpreter) updated(v ir.Value, lane int32, old uint64, oldSlack Slack) (uint64, Slack) {
	last, size := len(in.s.Srcs(v))-1, in.s.Bits(v)
	data, slack := in.get(in.s.Arg(v, last), 0, lane)
	if in.s.Op(v).IsSwap() {
		expected, expectedSlack := in.get(in.s.Arg(v, last-1), 0, lane)
		if !ir.Swaps(in.s.At(v).Get(ir.FloatSwap) != 0, size, old, expected) {
			data = old
		}
		return data, slack.Join(oldSlack).Join(expectedSlack).discrete()
	}
	atomic := in.s.At(v).Get(ir.Atomic)
	result := ir.ApplyAtomic(atomic, size, old, data)
	switch {
	case atomic == ir.AtomicExchange:
		return result, slack
	case in.Watch == nil:
		return result, Exact
	}
	step := operation{op: ir.AtomicOp(atomic), size: size, line: in.s.At(v).Line, result: result}
	step.args = ir.Args{data, old}
	step.slacks[0], step.slacks[1] = slack, oldSlack
	return result, step.slack()
}

// atomic runs the atomic instruction v in one lane.
func (in *Interpreter) atomic(v ir.Value, lane int32, p place) {
	if in.isHelper(lane) {
		in.set(v, 0, lane, 0, in.undefined(Divergent, v))
		return
	}
	in.decide(lane, p.slack)
	at := in.scalarAt(&p, 0, in.s.Bits(v))
	old, oldSlack := in.read(v, lane, at, in.atomicKind(v))
	if at.memory == nil {
		in.decide(lane, oldSlack)
		in.set(v, 0, lane, 0, Exact)
		return
	}
	at.set(in.updated(v, lane, old, oldSlack))
	in.set(v, 0, lane, old, oldSlack)
}
