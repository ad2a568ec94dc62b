package varyings

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Later releases link word by word: each load and store is of one component, and declarations only say how that is
// interpolated. This file finds what two stages do with each component, and what linking is free to do about it.

// kind is how a component reaches the next stage. Compaction places the kinds in this order.
type kind uint8

const (
	noKind kind = iota
	// Each of these three is followed by its forms at the centroid and at a sample.
	perspective
	_
	_
	linear
	_
	_
	shaded // a colour without a qualifier, which follows the shading model
	_
	_
	flat // so is whatever a stage before the rasterizer reads
	// convergent is interpolated, but the same at all vertices of a primitive, so that any kind will do.
	convergent
	unread // by the next stage
)

// The places in a pixel, as distances from the first kind of their three.
const (
	atCentroid kind = 1 + iota
	atSample
	pixelPlaces
)

func (k kind) isInterpolated() bool { return k >= perspective && k < flat }

// interp returns the ir.Interp* of a kind.
func (k kind) interp() int32 {
	switch {
	case !k.isInterpolated():
		return ir.InterpFlat
	case k >= linear && k < shaded:
		return ir.InterpNoPerspective
	}
	return ir.InterpSmooth
}

// describe gives a declaration the qualifiers of a kind.
func (k kind) describe(variable *ir.Variable) {
	variable.Interp = k.interp()
	if k.isInterpolated() {
		variable.Centroid = (k-perspective)%pixelPlaces == atCentroid
		variable.Sample = (k-perspective)%pixelPlaces == atSample
		variable.Smooth = k < linear && isColorSlot(variable.Location)
	}
}

// freedom is what linking may do with a component.
type freedom uint8

const (
	mayDrop     freedom = 1 << iota // its stores, if nothing loads it
	mayFold                         // its value into its loads, if that is known
	mayShare                        // with another that has the same value
	mayRelocate                     // to another place
	mayCompute                      // something else in its place

	mayAll = mayDrop | mayFold | mayShare | mayRelocate | mayCompute
)

// channel is what both stages do with one component.
type channel struct {
	stores, reloads, loads int32
	store, load            ir.Value // the first of each
	isMixed                bool     // the stores differ in their value
}

// channels is an interface whose accesses are all of single words.
type channels struct {
	link
	exact bool
	at    [placeCount]channel
	kinds [placeCount]kind
	// stretch has, for each of stores, how many markers and emits come before it.
	stretch []int32
}

// onChannels runs a step on each interface that a producer has with the next stage, or with none.
func onChannels(c *pass.Context, producer *ir.Shader, step func(*channels) bool) (changed bool) {
	consumer := c.Program.Next(producer)
	if !isLinked(producer, consumer) {
		return false
	}
	l := pass.Scratch[channels](c)
	defer func() { *l = channels{link: link{stores: l.stores[:0], loads: l.loads[:0]}, stretch: l.stretch[:0]} }()
	l.producer, l.consumer = producer, consumer
	l.exact = c.Exact
	for _, ofPatch := range []bool{false, true} {
		l.ofPatch = ofPatch
		if (!ofPatch || producer.Stage == ir.TessControl) && l.gather() {
			l.findKinds()
			changed = step(l) || changed
		}
	}
	return changed
}

// gather looks at both stages afresh. It reports whether all their accesses are in the form that it can follow.
func (l *channels) gather() (isRegular bool) {
	l.stores, l.reloads, l.loads = l.stores[:0], l.reloads[:0], l.loads[:0]
	l.stretch = l.stretch[:0]
	clear(l.at[:])
	clear(l.pinned[:])
	clear(l.produced[:])
	clear(l.declared[:])
	l.declare(l.producer, ir.ModeOut, &l.produced)
	isRegular = l.gatherSide(l.producer, ir.ModeOut)
	if l.consumer != nil {
		l.declare(l.consumer, ir.ModeIn, &l.declared)
		isRegular = l.gatherSide(l.consumer, ir.ModeIn) && isRegular
	}
	l.pinWholeVariables()
	return isRegular
}

func (l *channels) gatherSide(s *ir.Shader, mode ir.Mode) (isRegular bool) {
	stretch := int32(0)
	for v := range s.All() {
		op := s.Op(v)
		if op.Class() == ir.ClassMarker || op.IsEmit() {
			stretch++
		}
		switch {
		case !l.reaches(s, v, mode):
			continue
		case !isOfOneWord(s, v):
			return false
		case mode == ir.ModeIn:
			l.loads = append(l.loads, v)
		case op.Is(ir.HasResult):
			l.reloads = append(l.reloads, v)
		default:
			l.stores = append(l.stores, v)
			l.stretch = append(l.stretch, stretch)
		}
		for p := range reachedBy(s, v, 0) {
			l.pinned[p] = l.pinned[p] || s.SlotOffset(v) != ir.None
			l.at[l.home(p)].note(s, v)
		}
	}
	return true
}

func isOfOneWord(s *ir.Shader, access ir.Value) bool {
	data := access
	if !s.Op(access).Is(ir.HasResult) {
		data = s.Arg(access, 0)
	}
	return s.Comps(data) == 1 && s.Bits(data) == 32
}

func (ch *channel) note(s *ir.Shader, access ir.Value) {
	switch op := s.Op(access); {
	case op.SlotMode() == ir.ModeIn:
		ch.loads++
		if ch.loads == 1 {
			ch.load = access
		}
	case op.Is(ir.HasResult):
		ch.reloads++
	default:
		ch.stores++
		if ch.stores == 1 {
			ch.store = access
		}
		ch.isMixed = ch.isMixed || storedBy(s, access) != storedBy(s, ch.store)
	}
}

// storedBy returns the scalar behind a store.
func storedBy(s *ir.Shader, store ir.Value) ir.Src { return s.Chase(ir.Chan(s.Arg(store, 0), 0)) }

// isSingleValued reports whether a component has stores, and all are of one value.
func (ch *channel) isSingleValued() bool { return ch.stores > 0 && !ch.isMixed }

// backColors is how far a back colour lies from its front colour.
const backColors place = (ir.SlotBackColor0 - ir.SlotColor0) * ir.MaxComps

func isColorSlot(slot int32) bool { return slot == ir.SlotColor0 || slot == ir.SlotColor1 }

// home returns the component at which the next stage reads an output.
func (l *channels) home(p place) place {
	if l.feedsPixels() && p >= backColors && isColorSlot((p - backColors).slot()) {
		return p - backColors
	}
	return p
}

// pinWholeVariables pins the arrays that have had a dynamic index, and whatever shares a component with one.
func (l *channels) pinWholeVariables() {
	l.pinWhere(func(s *ir.Shader, v *ir.Variable) bool { return v.Unsplit && s.Type(v.Type).Shape != ir.ShapeVector })
}

// pinWhere pins the variables that pass a test. A variable on either side is then pinned wholly or not at all.
func (l *channels) pinWhere(test func(*ir.Shader, *ir.Variable) bool) {
	for grown := true; grown; {
		grown = l.pinOn(l.producer, ir.ModeOut, test)
		grown = l.consumer != nil && l.pinOn(l.consumer, ir.ModeIn, test) || grown
	}
}

func (l *channels) pinOn(s *ir.Shader, mode ir.Mode, test func(*ir.Shader, *ir.Variable) bool) (grown bool) {
	for variable := range l.variables(s, mode) {
		isPinned := test(s, variable)
		for p := range placesOf(s, variable) {
			isPinned = isPinned || l.pinned[p]
		}
		for p := range placesOf(s, variable) {
			grown = grown || isPinned && !l.pinned[p]
			l.pinned[p] = isPinned
		}
	}
	return grown
}

// findKinds pins a component that is read in several ways, which only IR that was written by hand can do.
func (l *channels) findKinds() {
	for p := range l.kinds {
		l.kinds[p] = unread
	}
	for _, load := range l.loads {
		for p := range reachedBy(l.consumer, load, 0) {
			k := l.kindOf(load, p)
			l.pinned[p] = l.pinned[p] || l.kinds[p] != unread && l.kinds[p] != k
			l.kinds[p] = k
		}
	}
}

func (l *channels) kindOf(load ir.Value, p place) kind {
	s, variable := l.consumer, l.declared[p]
	if s.Op(load) != ir.OpLoadInterpolatedInput {
		return flat
	}
	k := perspective
	switch {
	case s.At(s.Arg(load, 0)).Get(ir.InterpMode) == ir.InterpNoPerspective:
		k = linear
	case isColorSlot(p.slot()) && (variable == nil || !variable.Smooth):
		k = shaded
	}
	switch {
	case variable == nil:
	case variable.Sample:
		k += atSample
	case variable.Centroid:
		k += atCentroid
	}
	return k
}

// isAtComputedPlace reports whether a load interpolates at a place that the shader works out.
func isAtComputedPlace(s *ir.Shader, load ir.Value) bool {
	return s.Op(load) == ir.OpLoadInterpolatedInput && len(s.Srcs(s.Arg(load, 0))) > 0
}

func isTexCoordSlot(slot int32) bool { return slot >= ir.SlotTexCoord0 && slot < ir.SlotPointSize }

// freedomAt leaves alone what the fixed functions read or replace.
func (l *channels) freedomAt(p place) freedom {
	slot := p.slot()
	switch {
	case p >= firstGeneric && (l.pinned[p] || l.consumer == nil || l.producer.Stage == ir.Mesh):
		return mayDrop
	case l.pinned[p] || l.consumer == nil || l.producer.Stage == ir.Mesh:
		return 0
	case p < firstGeneric && l.ofPatch, l.feedsPixels() && (slot == ir.SlotLayer || slot == ir.SlotViewport):
		return mayFold
	case p >= firstGeneric, !l.feedsPixels(), slot == ir.SlotFog:
		return mayAll
	case isColorSlot(slot):
		return mayAll &^ mayCompute
	case isTexCoordSlot(slot):
		return mayDrop | mayFold
	case slot >= ir.SlotClipDist0 && slot < ir.SlotPrimitive:
		return mayFold | mayShare
	}
	return 0
}

func (l *channels) may(p place, what freedom) bool { return l.freedomAt(p)&what != 0 }

// isTakenOutside reports whether something other than a stage may read an output.
func (l *channels) isTakenOutside(p place) bool {
	return l.produced[p] != nil && l.isAlwaysKept(l.produced[p])
}
