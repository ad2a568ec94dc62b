package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// memory is words that shaders address.
type memory struct {
	words    []uint32
	slacks   []Slack  // under a Watch, unless the memory is read-only
	accesses []access // under a Watch, if invocations share the memory
}

func (m *memory) reset(bytes int, watched bool) {
	m.words = zeroed(m.words, bytes/machine.WordBytes)
	m.slacks = m.slacks[:0]
	m.accesses = m.accesses[:0]
	if watched {
		for range m.words {
			m.slacks = append(m.slacks, undefined(Unwritten, 0))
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
}

// inBuffer returns a place in a read-only buffer, which lasts until the next call.
func (in *Interpreter) inBuffer(words []uint32, offset uint32, slack Slack) place {
	in.borrowed = memory{words: words}
	return place{memory: &in.borrowed, size: uint32(len(words)) * machine.WordBytes, offset: offset, slack: slack}
}

func (in *Interpreter) inStorage(unit, offset uint32, slack Slack) place {
	buffer := in.bindings.StorageBuffer(unit)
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
		offset: component * machine.WordBytes, stride: machine.WordBytes}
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
			in.private.slacks[i] = slack
		}
	}
}

// offsetOf returns where a component of some size lies.
func (p *place) offsetOf(c int, size uint8) uint32 {
	if p.stride != 0 {
		return p.offset + uint32(c)*p.stride
	}
	return p.offset + uint32(c)*uint32(ir.Scalar{Bits: size}.Bytes())
}

// load gives v, in one lane, what lies at a place.
func (in *Interpreter) load(v ir.Value, lane int32, p place) {
	size := in.s.Bits(v)
	for c := range in.s.Comps(v) {
		offset := p.offsetOf(c, size)
		low, slack := in.loadWord(v, lane, &p, offset)
		bits := uint64(low >> (offset % machine.WordBytes * 8))
		switch size {
		case 64:
			high, highSlack := in.loadWord(v, lane, &p, offset+machine.WordBytes)
			bits |= uint64(high) << 32
			slack = slack.Join(highSlack)
		case 1:
			bits = min(bits, 1)
		}
		in.set(v, c, lane, bits&ir.Mask(size), slack.Join(p.slack.discrete()))
	}
}

func (in *Interpreter) loadWord(v ir.Value, lane int32, p *place, offset uint32) (uint32, Slack) {
	if offset >= p.size {
		return 0, in.undefined(OutOfRange, v)
	}
	m, i := p.memory, (p.base+offset)/machine.WordBytes
	if len(m.slacks) == 0 {
		return m.words[i], Exact
	}
	if len(m.accesses) > 0 {
		in.touch(v, lane, &m.accesses[i], reading, false)
	}
	if m.slacks[i].Cause() == Unwritten {
		return m.words[i], in.undefined(Uninitialized, v)
	}
	return m.words[i], m.slacks[i]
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
		offset := p.offsetOf(c, size)
		mask := uint32(ir.Mask(uint8(ir.Scalar{Bits: size}.Bytes() * 8)))
		shift := offset % machine.WordBytes * 8
		in.storeWord(v, lane, &p, offset, uint32(bits)<<shift, mask<<shift, slack)
		if size == 64 {
			in.storeWord(v, lane, &p, offset+machine.WordBytes, uint32(bits>>32), mask, slack)
		}
	}
}

func (in *Interpreter) storeWord(v ir.Value, lane int32, p *place, offset, bits, mask uint32, slack Slack) {
	if offset >= p.size {
		in.decide(lane, in.undefined(OutOfRange, v))
		return
	}
	m, i := p.memory, (p.base+offset)/machine.WordBytes
	word := m.words[i]&^mask | bits
	if len(m.accesses) > 0 {
		in.touch(v, lane, &m.accesses[i], writing, word != m.words[i])
	}
	if len(m.slacks) > 0 {
		if len(m.accesses) > 0 && word == m.words[i] && m.slacks[i].Cause() != Unwritten {
			slack = slack.Join(m.slacks[i]) // the writers agree, but might not after rounding
		}
		m.slacks[i] = slack
	}
	m.words[i] = word
}

func isSwap(op ir.Op) bool {
	switch op {
	case ir.OpDerefAtomicSwap, ir.OpSsboAtomicSwap, ir.OpSharedAtomicSwap, ir.OpImageAtomicSwap:
		return true
	}
	return false
}

// updated returns what the atomic instruction v, whose data comes last, makes of a word.
func (in *Interpreter) updated(v ir.Value, lane int32, old uint32, oldSlack Slack) (uint32, Slack) {
	last := len(in.s.Srcs(v)) - 1
	data, slack := in.word(in.s.Arg(v, last), lane)
	slack = slack.Join(oldSlack).discrete()
	if !isSwap(in.s.Op(v)) {
		return uint32(ir.ApplyAtomic(in.s.At(v).Get(ir.Atomic), 32, uint64(old), uint64(data))), slack
	}
	expected, expectedSlack := in.word(in.s.Arg(v, last-1), lane)
	if old != expected {
		data = old
	}
	return data, slack.Join(expectedSlack).discrete()
}

// atomic runs the atomic instruction v in one lane.
func (in *Interpreter) atomic(v ir.Value, lane int32, p place) {
	if in.isHelper(lane) {
		in.set(v, 0, lane, 0, in.undefined(Divergent, v))
		return
	}
	in.decide(lane, p.slack)
	if p.offset >= p.size {
		in.decide(lane, in.undefined(OutOfRange, v))
		in.set(v, 0, lane, 0, Exact)
		return
	}
	m, i := p.memory, (p.base+p.offset)/machine.WordBytes
	old, oldSlack := m.words[i], Exact
	if len(m.accesses) > 0 {
		in.touch(v, lane, &m.accesses[i], in.atomicKind(v), false)
		oldSlack = m.slacks[i]
		if oldSlack.Cause() == Unwritten {
			oldSlack = in.undefined(Uninitialized, v)
		}
	}
	word, slack := in.updated(v, lane, old, oldSlack)
	m.words[i] = word
	if len(m.slacks) > 0 {
		m.slacks[i] = slack
	}
	in.set(v, 0, lane, uint64(old), oldSlack)
}
