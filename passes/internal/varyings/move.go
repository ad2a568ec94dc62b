package varyings

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/internal/ir"
)

// move takes an interface's components to their packed places.
type move struct {
	*link
	slots []packedSlot
	// to gives, for each old place that moves, one more than its index in slots.
	to [placeCount]int
}

func (m *move) apply() {
	for i, slot := range m.slots {
		for _, p := range slot.from {
			m.to[p] = i + 1
		}
	}
	m.repackLoads(m.consumer, m.loads)
	m.repackLoads(m.producer, m.reloads)
	if m.storesOnce {
		m.storeAtEnd()
	} else {
		m.splitStores()
	}
	names := make([]string, len(m.slots))
	for i, slot := range m.slots {
		names[i] = m.nameOf(slot)
	}
	m.redeclare(m.producer, ir.ModeOut, names)
	m.redeclare(m.consumer, ir.ModeIn, names)
}

// moves reports whether a load or a store is of components that are packed anew.
func (m *move) moves(s *ir.Shader, v ir.Value) bool {
	first := placeOf(s, v)
	return first >= firstGeneric && !m.pinned[first]
}

// find returns the packed slot of an old place, and its position there.
func (m *move) find(p place) (*packedSlot, int) {
	slot := &m.slots[m.to[p]-1]
	return slot, slices.Index(slot.from, p)
}

// repackLoads reads whole slots, which cse then shares.
func (m *move) repackLoads(s *ir.Shader, loads []ir.Value) {
	for _, load := range loads {
		if !m.moves(s, load) {
			continue
		}
		var whole ir.Value
		var loaded *packedSlot
		regather(s, load, func(b *ir.Builder, p place) ir.Src {
			slot, c := m.find(p)
			if slot != loaded {
				isFlat := s.Stage == ir.Fragment && slot.class.interp == ir.InterpFlat
				whole = emitLoad(b, load, isFlat, slot.first, len(slot.from))
				loaded = slot
			}
			return ir.Chan(whole, c)
		})
	}
}

// storeAtEnd stores each slot once.
func (m *move) storeAtEnd() {
	s := m.producer
	b := s.AtEnd(ir.Main)
	for _, store := range m.stores {
		if m.moves(s, store) {
			s.Remove(store)
		}
	}
	for _, slot := range m.slots {
		channels := make([]ir.Src, len(slot.from))
		for c, p := range slot.from {
			channels[c] = m.written[p]
		}
		emitStore(&b, ir.OpStoreOutput, ir.None, slot.first, channels)
	}
}

// splitStores gives each store one for every slot that its components go to.
func (m *move) splitStores() {
	s := m.producer
	for _, store := range m.stores {
		if !m.moves(s, store) {
			continue
		}
		b := s.Before(store)
		first, value := placeOf(s, store), s.Arg(store, 0)
		for _, slot := range m.slots {
			channels := make([]ir.Src, len(slot.from))
			for i, p := range slot.from {
				if c := int(p - first); c >= 0 && s.At(store).Get(ir.WriteMask)>>c&1 != 0 {
					channels[i] = s.Chase(ir.Chan(value, c))
				}
			}
			emitStore(&b, s.Op(store), s.ArrayIndex(store), slot.first, channels)
		}
		s.Remove(store)
	}
}

// emitStore stores those of the channels that are set, if there are any. The vertex is None unless the op has one.
func emitStore(b *ir.Builder, op ir.Op, vertex ir.Value, first place, channels []ir.Src) {
	if !slices.ContainsFunc(channels, func(channel ir.Src) bool { return channel.Value != ir.None }) {
		return
	}
	mask := int32(0)
	for c := range channels {
		if channels[c].Value == ir.None {
			channels[c].Value = b.Undef(32, 1)
		} else {
			mask |= 1 << c
		}
	}
	args := []ir.Value{b.Vec(channels...), vertex}
	store := b.Intrinsic(op, 0, 0, args[:len(op.Info().InComps)]...)
	setPlace(b.S, store, first)
	b.S.At(store).Set(ir.WriteMask, mask)
}

// nameOf joins the names of the variables that share a slot.
func (m *move) nameOf(slot packedSlot) string {
	var names []string
	for _, p := range slot.from {
		if variable := m.declared[p]; variable != nil {
			names = append(names, variable.Name)
		}
	}
	return cmp.Or(strings.Join(slices.Compact(names), "_"), "unread")
}

// redeclare replaces the varyings that have moved with a variable for each slot.
func (m *move) redeclare(s *ir.Shader, mode ir.Mode, names []string) {
	for variable := range m.variables(s, mode) {
		if first := firstPlaceOf(variable); first >= firstGeneric && !m.pinned[first] {
			variable.Mode = ir.ModeRemoved
		}
	}
	for i, slot := range m.slots {
		variable := ir.Variable{
			Name:      names[i],
			Location:  slot.first.slot(),
			Component: slot.first.component(),
			Interp:    slot.class.interp,
			Centroid:  slot.class.centroid,
			Sample:    slot.class.sample,
			Mediump:   slot.class.mediump,
			Patch:     m.ofPatch,
		}
		declareWords(s, mode, variable, len(slot.from))
	}
}

// declareWords adds an input or an output of so many components, for each vertex if the stage has several.
func declareWords(s *ir.Shader, mode ir.Mode, variable ir.Variable, words int) {
	variable.Mode = mode
	variable.Type = s.VectorType(ir.Float32, words)
	if s.IsArrayed(&variable) {
		variable.Type = s.AddType(ir.Type{Shape: ir.ShapeArray, Elem: variable.Type, Len: verticesOf(s, mode)})
	}
	s.AddVar(variable)
}

// verticesOf returns the length of a stage's arrayed inputs or outputs.
func verticesOf(s *ir.Shader, mode ir.Mode) int32 {
	switch {
	case mode == ir.ModeOut:
		return s.VerticesOut
	case s.Stage == ir.Geometry:
		return s.Input.Vertices()
	}
	return cmp.Or(s.VerticesIn, ir.MaxPatchVertices)
}
