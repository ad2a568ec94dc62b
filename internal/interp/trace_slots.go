package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// accessSlot follows what Interpreter.accessSlot runs.
func (t *StageTrace) accessSlot(v ir.Value, lane int32) {
	a := t.in.slotOfAccess(v, lane)
	p := t.in.inSlot(lane, a)
	switch {
	case !t.in.s.Op(v).Is(ir.HasResult):
		t.store(v, lane, p)
	case a.mode == ir.ModeOut:
		t.load(v, lane, p)
	case a.ofPatch:
		t.give(v, lane, func(c int) Origin {
			return t.trace.PatchVaryings[a.position/ir.MaxComps][int(a.position)%ir.MaxComps+c]
		})
	default:
		t.give(v, lane, func(c int) Origin { return t.varying(a.position + uint32(c)) })
	}
}

// loadPayload follows a mesh shader's read of its task's payload.
func (t *StageTrace) loadPayload(v ir.Value, lane int32) {
	p := t.in.addressed(v, 0, lane)
	t.give(v, lane, func(c int) Origin {
		at := t.in.scalarAt(&p, c, t.in.s.Bits(v))
		if word := int(at.offset / machine.WordBytes); at.memory != nil && word < len(t.trace.Payload) {
			return t.trace.Payload[word]
		}
		return 0
	})
}

func (t *StageTrace) collectPayload() {
	words := t.in.payload.words
	t.trace.Payload = make([]Origin, len(words))
	for i := range words {
		t.trace.Payload[i] = t.trace.words[&words[i]]
	}
}

func (t *StageTrace) originsOf(words []uint32, slots int) [][ir.MaxComps]Origin {
	origins := make([][ir.MaxComps]Origin, slots)
	for i := range slots * ir.MaxComps {
		origins[i/ir.MaxComps][i%ir.MaxComps] = t.trace.words[&words[i]]
	}
	return origins
}

// pathOf joins the paths of the lanes from first up to end.
func (t *StageTrace) pathOf(first, end int) (origin Origin) {
	for _, path := range t.paths[first:end] {
		origin = t.trace.Join(origin, path)
	}
	return origin
}
