package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// As a watch does, a trace follows words until a part of one is stored, and then the bytes of that one too.

// word returns the word that holds byte i of a scalar, and that byte's place in it.
func (at scalarAt) word(i uint8) (*uint32, uint32) {
	offset := at.offset + uint32(i)
	return &at.memory.words[offset/machine.WordBytes], offset % machine.WordBytes
}

// originAt returns the origin of a scalar in memory.
func (t *Trace) originAt(at scalarAt) (origin Origin) {
	var last Origin
	for i := uint8(0); at.memory != nil && i < at.size/8; i++ {
		word, place := at.word(i)
		next := t.words[word]
		if bytes := t.bytes[word]; bytes != nil {
			next = bytes[place]
		}
		if next != last {
			origin = t.Join(origin, next)
		}
		last = next
	}
	return origin
}

func (t *Trace) setOrigin(at scalarAt, origin Origin) {
	for i := uint8(0); at.memory != nil && i < at.size/8; i++ {
		word, place := at.word(i)
		if place == 0 && at.size/8-i >= machine.WordBytes {
			t.words[word] = origin
			delete(t.bytes, word)
			i += machine.WordBytes - 1
			continue
		}
		if t.bytes[word] == nil {
			old := t.words[word]
			t.bytes[word] = &[machine.WordBytes]Origin{old, old, old, old}
		}
		bytes := t.bytes[word]
		bytes[place] = origin
		t.words[word] = t.Join(t.Join(bytes[0], bytes[1]), t.Join(bytes[2], bytes[3]))
	}
}

func (t *StageTrace) load(v ir.Value, lane int32, p place) {
	t.give(v, lane, func(c int) Origin { return t.trace.originAt(t.in.scalarAt(&p, c, t.in.s.Bits(v))) })
}

func (t *StageTrace) store(v ir.Value, lane int32, p place) {
	s := t.in.s
	if p.external && t.in.isHelper(lane) {
		return
	}
	value := s.Arg(v, 0)
	address := t.trace.Join(t.operands(v, 1, lane), t.control(v, lane))
	for c := range s.Comps(value) {
		if at := t.in.scalarAt(&p, c, s.Bits(value)); at.memory != nil && s.At(v).Get(ir.WriteMask)>>c&1 != 0 {
			t.trace.setOrigin(at, t.through(v, t.trace.Join(address, *t.of(value, c, lane))))
		}
	}
}

func (t *StageTrace) atomic(v ir.Value, lane int32, p place) {
	if at := t.in.scalarAt(&p, 0, t.in.s.Bits(v)); at.memory != nil && !t.in.isHelper(lane) {
		origin := t.trace.Join(t.trace.originAt(at), t.effect(v, lane))
		t.trace.setOrigin(at, origin)
		*t.of(v, 0, lane) = origin
	}
}
