package varyings

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// OpenGL's linker sorts the user's varyings by class and size, and lays them end to end. Later passes only close
// the gaps, so this order lasts. A variable that ends up tangled with others is read at the top of the next stage.
//
//	float a; vec3 b; vec2 c   =>  slot 0: c.xy a b.x; slot 1: b.yz; and a, b and c are read first

// Pack prepares the interfaces for Optimize.
var Pack = &pass.Pass{
	Switch: pass.Optional("lower_packed_varyings",
		"Splits varyings into components, drops those without a partner, and orders the rest as OpenGL's linker does.",
		nil).Switch,
	Linked: slices.Concat(producers, consumers),
	Run: func(c *pass.Context) (changed bool) {
		for _, producer := range c.Program.Shaders {
			changed = splitInterface(c.Program, producer) || changed
			changed = onChannels(c, producer, packInterface) || changed
		}
		return changed
	},
}

func packInterface(l *channels) bool {
	if l.producer.Vulkan {
		return false
	}
	changed := l.dropStores(func(p place) bool { return p >= firstGeneric && l.declared[p] == nil })
	changed = l.undefineLoads(func(p place) bool { return p >= firstGeneric }) || changed
	if l.consumer != nil && !l.consumer.Stage.HasTessellation() && l.gather() {
		l.pinWhere(func(_ *ir.Shader, v *ir.Variable) bool { return v.Explicit })
		p := packer{relocation: relocation{channels: l}}
		changed = p.run() || changed
	}
	return l.gather() && l.sortStores() || changed
}

// packer lays out one interface.
type packer struct {
	relocation
	isUntidy [ir.SlotCount]bool    // by new slot: it holds more than whole vectors of one type
	scalars  [ir.SlotCount]ir.Kind // of the last variable in each
}

func (p *packer) run() bool {
	var outputs []*ir.Variable
	for variable := range p.variables(p.producer, ir.ModeOut) {
		first := firstPlaceOf(variable)
		if first >= firstGeneric && !p.pinned[first] && (p.declared[first] != nil || variable.Captured) {
			outputs = append(outputs, variable)
		}
	}
	slices.SortStableFunc(outputs, func(a, b *ir.Variable) int {
		return cmp.Or(p.classOf(a)-p.classOf(b), p.sizeRank(a)-p.sizeRank(b), compareBools(isMember(a), isMember(b)))
	})
	next := firstGeneric
	for i, variable := range outputs {
		if i > 0 && p.classOf(variable) != p.classOf(outputs[i-1]) || p.isInterpolant(variable) {
			next = roundUp(next, ir.MaxComps)
		}
		if next = p.place(variable, next); next > placeCount {
			return false
		}
	}
	for old := firstGeneric; old < placeCount; old++ {
		p.isLoose[old] = !p.pinned[old]
		if ch := &p.at[old]; p.isLoose[old] && ch.stores+ch.loads > 0 && p.to[old] == 0 {
			return false // it is not declared
		}
	}
	lifted := p.liftTangledLoads()
	return p.apply() || lifted
}

func roundUp(p, unit place) place { return (p + unit - 1) / unit * unit }

func isMember(variable *ir.Variable) bool { return strings.Contains(variable.Name, ".") }

// isInterpolant reports whether the next stage hands an output to an interpolateAt function.
func (p *packer) isInterpolant(output *ir.Variable) bool {
	input := p.declared[firstPlaceOf(output)]
	return input != nil && input.Unsplit
}

// classOf numbers the classes in their order. A slot holds only one.
func (p *packer) classOf(output *ir.Variable) (class int) {
	if !p.feedsPixels() {
		return 0
	}
	const smooth, flat, noPerspective, centroid, sample, interpolant = 1, 2, 3, 1 << 2, 1 << 3, 1 << 4
	scalar := p.producer.Type(p.producer.Innermost(output.Type)).Scalar
	switch {
	case output.Interp == ir.InterpFlat || scalar.Kind != ir.Float || scalar.Bits == 64:
		class = flat
	case output.Interp == ir.InterpNoPerspective:
		class = noPerspective
	case output.Smooth:
		class = smooth
	}
	if output.Centroid {
		class |= centroid
	}
	if output.Sample {
		class |= sample
	}
	if p.isInterpolant(output) {
		class |= interpolant
	}
	return class
}

func (p *packer) sizeRank(output *ir.Variable) int {
	return rankOfSize(lessArrays(p.producer, output.Type))
}

// place puts an output at the first place from next on that is clear of pinned slots, and returns its end.
func (p *packer) place(output *ir.Variable, next place) place {
	s := p.producer
	words := appendWords(nil, s, output.Type, firstPlaceOf(output), output.Compact)
	t := s.Type(output.Type)
	size := place(len(words))
	next = roundUp(next, place(max(s.Alignment(output.Type)/ir.WordBytes, 1)))
	for next+size <= placeCount && p.touchesPinnedSlot(next, next+size) {
		next = roundUp(next+1, ir.MaxComps)
	}
	if next+size > placeCount {
		return next + size
	}
	isPlain := t.Shape == ir.ShapeVector && t.Scalar.Bits == 32 && next.slot() == (next+size-1).slot()
	for i, old := range words {
		to := next + place(i)
		isMixed := to.component() > 0 && p.scalars[to.slot()] != t.Scalar.Kind
		p.isUntidy[to.slot()] = p.isUntidy[to.slot()] || !isPlain || isMixed
		p.scalars[to.slot()] = t.Scalar.Kind
		p.assign(old, to)
	}
	return next + size
}

func (p *packer) touchesPinnedSlot(first, end place) bool {
	return slices.Contains(p.pinned[first-first%ir.MaxComps:roundUp(end, ir.MaxComps)], true)
}

// appendWords lists the components of a type that starts at a place, in their order.
func appendWords(words []place, s *ir.Shader, id ir.TypeID, first place, isCompact bool) []place {
	t := s.Type(id)
	for word := range place(t.Comps * t.Scalar.Words()) {
		words = append(words, first+word)
	}
	for _, field := range t.Fields {
		words = appendWords(words, s, field.Type, first+place(field.Slot*ir.MaxComps), false)
	}
	for i := range t.Len {
		if !isCompact {
			i *= s.Type(t.Elem).Slots * ir.MaxComps
		}
		words = appendWords(words, s, t.Elem, first+place(i), false)
	}
	return words
}

// liftTangledLoads reads first, in their declared order, the inputs that have a part in an untidy slot.
func (p *packer) liftTangledLoads() (changed bool) {
	s := p.consumer
	var order [placeCount]int // from 1, for the components of those inputs
	count := 0
	for input := range p.variables(s, ir.ModeIn) {
		if p.isTangled(input) {
			count++
			for old := range placesOf(s, input) {
				order[old] = count
			}
		}
	}
	early := slices.DeleteFunc(slices.Clone(p.loads), func(load ir.Value) bool { return order[placeOf(s, load)] == 0 })
	slices.SortStableFunc(early, func(a, b ir.Value) int {
		vertexA, _ := s.ConstScalar(s.ArrayIndex(a))
		vertexB, _ := s.ConstScalar(s.ArrayIndex(b))
		placeA, placeB := placeOf(s, a), placeOf(s, b)
		return cmp.Or(order[placeA]-order[placeB], cmp.Compare(vertexA, vertexB), int(placeA-placeB))
	})
	for _, load := range slices.Backward(early) {
		changed = moveToTop(s, load) || changed
	}
	return changed
}

func (p *packer) isTangled(input *ir.Variable) bool {
	inner := p.consumer.Type(p.consumer.Innermost(input.Type))
	if inner.Comps == ir.MaxComps && inner.Scalar.Bits == 32 || input.Unsplit {
		return false
	}
	for old := range placesOf(p.consumer, input) {
		if p.isLoose[old] && p.isUntidy[p.to[old].slot()] {
			return true
		}
	}
	return false
}

// sortStores puts the stores before each emit, or before the end, in the order of their places.
func (l *channels) sortStores() (changed bool) {
	s := l.producer
	if s.Stage.SharesOutputs() {
		return false
	}
	byPlace := func(a, b ir.Value) int { return int(placeOf(s, a) - placeOf(s, b)) }
	for first, end := 0, 0; first < len(l.stores); first = end {
		for end < len(l.stores) && l.stretch[end] == l.stretch[first] {
			end++
		}
		stores := l.stores[first:end]
		if slices.IsSortedFunc(stores, byPlace) {
			continue
		}
		behind := s.Next(stores[len(stores)-1])
		slices.SortStableFunc(stores, byPlace)
		for _, store := range stores {
			s.Move(store, behind)
		}
		changed = true
	}
	return changed
}
