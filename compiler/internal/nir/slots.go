package nir

import (
	"math/bits"
	"slices"

	"nirlab/internal/ir"
)

// Mesa's intrinsics for inputs and outputs have a base, which is the driver's to number, and a location.
// The IR's base is the location.

// slots is what the reader keeps about inputs and outputs.
type slots struct {
	// firstFetched is one more than the base of the slot that the vertex fetcher adds.
	firstFetched int32
	// storedKinds has the types that stores name.
	storedKinds map[ir.Value]ir.Kind
	handles     map[ir.Value]urbHandle
	entries     [2]*urbEntry // of the inputs and the outputs
}

// slotPlace is where a load or a store leads.
type slotPlace struct {
	op              ir.Op
	slot, component int32
	// first is the vertex, the primitive or the barycentric coordinates, if the op takes any.
	first ir.Value
	// offset counts slots at run time, up to reach.
	offset ir.Value
	reach  int32
}

func (r *reader) slotIntrinsic(use *intrinsicUse) {
	op := use.op
	if takes := len(op.Info().InComps) + 1; len(use.args) != takes {
		r.failAt(r.at.op, "%s takes %d sources, not %d", r.at.op, takes, len(use.args))
	}
	if r.s.Stage == ir.Vertex && use.named.get("dest_type") == "invalid" {
		r.fetchedValue(use)
		return
	}
	place := r.placeOf(use)
	if !op.Is(ir.HasResult) {
		r.store(use, place)
		return
	}
	if op == ir.OpLoadFsInputInterpDeltas {
		r.define(r.access(place, 3))
		return
	}
	words := use.comps
	if use.bits == 64 {
		words *= 2
	}
	var channels []ir.Src
	if r.hasLevelsReversed(use, place) {
		channels = r.loadLevels(use)
	} else {
		channels = r.s.Channels(r.loadSlot(place, words))
	}
	r.define(r.fromWords(channels, use))
}

func (r *reader) placeOf(use *intrinsicUse) slotPlace {
	s := r.s
	last := len(use.args) - 1
	place := slotPlace{op: use.op, slot: r.locationOf(use), component: r.number(use.named.get("component"))}
	if use.op.IsArrayed() || use.op == ir.OpLoadInterpolatedInput {
		place.first = use.args[last-1]
	}
	if place.slot == ir.SlotPointSize && use.op == ir.OpLoadPerVertexInput {
		place.component = 0 // the driver has it at its place in the header
	}
	isPatchVertex := use.op.IsArrayed() && s.Stage.HasTessellation() &&
		(s.Stage == ir.TessEval || use.op.SlotMode() == ir.ModeOut)
	if isPatchVertex && r.isLate {
		if _, isConstant := r.known(place.first); !isConstant { // the offset leads to the vertex
			place.first = r.b.Int(0)
		}
	}
	if offset, isConstant := r.known(use.args[last]); isConstant && (offset == 0 || !isPatchVertex || !r.isLate) {
		place.slot += offset
	} else {
		place.offset = use.args[last]
		place.reach = r.number(use.named.get("slots"))
	}
	return place
}

func (r *reader) locationOf(use *intrinsicUse) int32 {
	s := r.s
	mode := use.op.SlotMode()
	location := use.named.get("location")
	base := r.number(use.named.get("base"))
	switch {
	case s.Stage == ir.Vertex && mode == ir.ModeIn && (r.isLate || location == ""):
		return ir.AttribGeneric0 + base // the driver may have packed the attributes
	case use.named.has("dualsrc"):
		return ir.ResultDualSource
	case location == "":
		return r.variables.slotAtBase(r, mode, base)
	}
	slot, known := slotNamesOf(s.Stage, mode).slot(location, s.Stage.HasTessellation())
	if !known {
		r.unsupported(location, "nirlab has no slot %s", location)
	}
	if use.named.has("high_dvec2") {
		slot++
	}
	return slot
}

// access inserts a load of so many words, or a store of a value.
func (r *reader) access(place slotPlace, comps int, data ...ir.Value) ir.Value {
	count := ir.SlotsOfStage(r.s.Stage, place.op.SlotMode())
	if place.slot < 0 || place.slot >= count || place.component < 0 || place.component >= ir.MaxComps {
		r.failf("the access is outside the %d slots that a %s shader has for it", count, r.s.Stage.Prose())
	}
	args := data
	if place.first != ir.None {
		args = append(args, place.first)
	}
	if place.offset != ir.None {
		if !place.op.Is(ir.SlotOffset) {
			r.unsupported("", "nirlab cannot index the planes of a fragment's inputs")
		}
		args = append(args, place.offset)
	}
	v := r.b.Intrinsic(place.op, uint8(32*min(comps, 1)), comps, args...)
	in := r.s.At(v)
	in.Set(ir.Base, place.slot)
	in.Set(ir.Component, place.component)
	if place.offset != ir.None {
		in.Set(ir.Range, min(max(place.reach, 1), count-place.slot))
	}
	return v
}

// loadSlot reads words, which may go on into the next slot.
func (r *reader) loadSlot(place slotPlace, words int) ir.Value {
	if place.offset != ir.None && (r.s.Stage == ir.Vertex || r.s.Stage == ir.Fragment) {
		return r.chooseSlot(place, words)
	}
	if int(place.component)+words <= ir.MaxComps {
		return r.access(place, words)
	}
	var channels []ir.Src
	for len(channels) < words {
		part := r.access(place, min(words-len(channels), max(ir.MaxComps-int(place.component), 1)))
		channels = append(channels, r.s.Channels(part)...)
		place.slot++
		place.component = 0
	}
	return r.gather(channels)
}

// chooseSlot reads each slot of an array and selects one, in the stages that cannot index their inputs.
func (r *reader) chooseSlot(place slotPlace, words int) ir.Value {
	offset := place.offset
	place.offset = ir.None
	chosen := r.loadSlot(place, words)
	for n := int32(1); n < place.reach; n++ {
		place.slot++
		chosen = r.b.ALU(ir.OpBcsel, r.b.ALU(ir.OpIEq, offset, r.b.Int(n)), r.loadSlot(place, words), chosen)
	}
	return chosen
}

// gather is vector, with undefined components after the last where no value has so many.
func (r *reader) gather(channels []ir.Src) ir.Value {
	for !ir.IsWidth(len(channels)) && len(channels) < ir.MaxWidth {
		channels = append(channels, ir.Chan(r.b.Undef(32, 1), 0))
	}
	return r.vector(channels)
}

// fromWords returns what a load gives. A slot holds a half as a float, and 64 bits as two words.
func (r *reader) fromWords(words []ir.Src, use *intrinsicUse) ir.Value {
	if use.bits == 64 {
		var wide []ir.Src
		for c := range use.comps {
			wide = append(wide, ir.Chan(r.b.Swizzled(ir.OpPack64From2x32Split, 1, words[2*c], words[2*c+1]), 0))
		}
		return r.vector(wide)
	}
	v := words[0].Value
	if r.s.Comps(v) != use.comps || words[len(words)-1].Value != v {
		v = r.vector(words[:use.comps])
	}
	if use.bits == 1 {
		return r.b.ALU(ir.OpINe, v, r.b.Int(0))
	}
	return r.b.Resize(v, typeOf(kindOf(use.named.get("dest_type")), use.bits).Kind, use.bits)
}

func (r *reader) store(use *intrinsicUse, place slotPlace) {
	s := r.s
	value := use.args[0]
	mask := r.writeMask(use)
	kind := kindOf(use.named.get("src_type"))
	switch size := s.Bits(value); size {
	case 64:
		r.unsupported("", "nirlab reads outputs of 64 bits only as variables, or once they are split into words")
	case 8, 16:
		value = r.b.Resize(value, typeOf(kind, size).Kind, 32)
	}
	if r.hasLevelsReversed(use, place) {
		first := ir.MaxComps*r.number(use.named.get("base")) + place.component
		r.storeWords(value, mask, func(c int32) (slotPlace, bool) { return r.reversedLevel(use.op, first+c) })
		return
	}
	r.storeSlot(place, value, mask, kind)
}

func (r *reader) storeSlot(place slotPlace, value ir.Value, mask int32, kind ir.Kind) {
	v := r.access(place, 0, value)
	r.s.At(v).Set(ir.WriteMask, mask)
	r.slots.storedKinds[v] = kind
}

// storeWords sends each masked component of a value to its own place, if it has one, with a store for each slot.
func (r *reader) storeWords(value ir.Value, mask int32, placeOf func(c int32) (slotPlace, bool)) {
	type slotStore struct {
		place slotPlace
		words [ir.MaxComps]ir.Src
		mask  uint
	}
	var stores []slotStore
	for c := range int32(r.s.Comps(value)) {
		if mask>>c&1 == 0 {
			continue
		}
		place, exists := placeOf(c)
		if !exists {
			continue
		}
		component := place.component
		place.component = 0
		i := slices.IndexFunc(stores, func(store slotStore) bool { return store.place == place })
		if i < 0 {
			i = len(stores)
			stores = append(stores, slotStore{place: place})
		}
		stores[i].words[component] = r.s.Chase(ir.Chan(value, int(c)))
		stores[i].mask |= 1 << component
	}
	for _, store := range stores {
		words := store.words[:bits.Len(store.mask)]
		for c := range words {
			if store.mask>>c&1 == 0 {
				words[c] = ir.Chan(r.b.Undef(32, 1), 0)
			}
		}
		r.storeSlot(store.place, r.vector(words), int32(store.mask), ir.Float)
	}
}

// fetchedValue reads one of the system values that the driver has made into attributes, after the real ones.
func (r *reader) fetchedValue(use *intrinsicUse) {
	base := r.number(use.named.get("base"))
	component := r.number(use.named.get("component"))
	if r.slots.firstFetched == 0 {
		r.slots.firstFetched = r.lowestFetchedBase() + 1
	}
	ops := []ir.Op{ir.OpLoadFirstVertex, ir.OpLoadBaseInstance, ir.OpLoadVertexIDZeroBase, ir.OpLoadInstanceID}
	if base >= r.slots.firstFetched {
		ops = []ir.Op{ir.OpLoadDrawID, ir.OpLoadBaseVertex}
	}
	if component < 0 || int(component) >= len(ops) {
		r.failf("the vertex fetcher has no system value in component %d", component)
	}
	r.define(r.b.Intrinsic(ops[component], 32, 1))
}

func (r *reader) lowestFetchedBase() int32 {
	lowest := int32(ir.AttribCount)
	for _, st := range r.statements {
		if _, named := st.sourcesAndIndices(); st.op == "load_input" && named.get("dest_type") == "invalid" {
			lowest = min(lowest, r.number(named.get("base")))
		}
	}
	return max(lowest, 0)
}
