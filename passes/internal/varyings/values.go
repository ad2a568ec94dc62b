package varyings

import (
	"math"
	"slices"

	"nirlab/internal/ir"
)

// What one stage shows of a component spares the other some work. Each step here changes one side only.
//
//	a = 1.0; b = %1; c = %1; d = %2 | use a, b, c, e   =>  b = %1 | use 1.0, b, b, undefined

// dropStores removes the stores that nothing can read, of those whose place passes a test.
func (l *channels) dropStores(test func(place) bool) (changed bool) {
	s := l.producer
	for _, store := range l.stores {
		isDead := true
		for p := range reachedBy(s, store, 0) {
			home := l.home(p)
			isRead := l.at[home].loads+l.at[home].reloads > 0 || l.isTakenOutside(p)
			isDead = isDead && !isRead && l.may(home, mayDrop) && test(home)
		}
		if isDead {
			s.Remove(store)
			changed = true
		}
	}
	return changed
}

func anywhere(place) bool { return true }

// undefineLoads replaces the loads of what is never stored, of those whose place passes a test.
func (l *channels) undefineLoads(test func(place) bool) (changed bool) {
	s := l.consumer
	for _, load := range l.loads {
		isUnwritten := true
		for p := range reachedBy(s, load, 0) {
			isUnwritten = isUnwritten && l.at[p].stores == 0 && l.freedomAt(p) != 0 && test(p)
		}
		if !isUnwritten {
			continue
		}
		switch p := placeOf(s, load); {
		case l.feedsPixels() && (p.slot() == ir.SlotLayer || p.slot() == ir.SlotViewport):
			s.MakeConst(load, 0)
		case !l.feedsPixels() || !isTexCoordSlot(p.slot()):
			s.Rewrite(load, ir.OpUndef)
		case p.component() >= 2:
			s.MakeConst(load, spriteValue(p))
		default:
			continue
		}
		changed = true
	}
	return changed
}

// spriteValue is the z or the w of a texture coordinate that a point sprite has replaced.
func spriteValue(p place) uint64 { return uint64(math.Float32bits(float32(p.component() - 2))) }

// constantAt returns the one value of a component, if the next stage is sure to see just that.
func (l *channels) constantAt(p place) (bits uint64, isKnown bool) {
	if ch := &l.at[p]; ch.isSingleValued() && l.may(p, mayFold) {
		bits, isKnown = l.producer.ConstChan(storedBy(l.producer, ch.store), 0)
	}
	switch {
	case !l.feedsPixels():
	case isColorSlot(p.slot()): // it may be clamped
		isKnown = isKnown && bits <= uint64(math.Float32bits(1))
	case isTexCoordSlot(p.slot()):
		isKnown = isKnown && p.component() >= 2 && bits == spriteValue(p)
	}
	return bits, isKnown
}

// foldConstants turns the loads of constant components into constants.
func (l *channels) foldConstants(s *ir.Shader, loads []ir.Value) (changed bool) {
	for _, load := range loads {
		if s.Op(load).SlotMode() == ir.ModeRemoved { // an earlier step has replaced it
			continue
		}
		if bits, isKnown := l.constantAt(placeOf(s, load)); isKnown {
			s.MakeConst(load, bits)
			changed = true
		}
	}
	return changed
}

// shareDuplicates sends each load to the lowest component that delivers the same.
func (l *channels) shareDuplicates() (changed bool) {
	var distinct []place
	var twins [placeCount]place
	for p := range placeCount {
		twins[p] = p
		ch := &l.at[p]
		if ch.loads == 0 || !ch.isSingleValued() || !l.may(p, mayShare) || isAtComputedPlace(l.consumer, ch.load) {
			continue
		}
		if i := slices.IndexFunc(distinct, func(q place) bool { return l.deliverAlike(p, q) }); i >= 0 {
			twins[p] = distinct[i]
		} else {
			distinct = append(distinct, p)
		}
	}
	s := l.consumer
	for _, load := range l.loads {
		if p := placeOf(s, load); s.Op(load).SlotMode() == ir.ModeIn && twins[p] != p {
			setPlace(s, load, twins[p])
			changed = true
		}
	}
	return changed
}

func (l *channels) deliverAlike(p, q place) bool {
	s := l.producer
	isSameValue := storedBy(s, l.at[p].store) == storedBy(s, l.at[q].store)
	isSameKind := l.kinds[p] == l.kinds[q] && (!l.feedsPixels() || isColorSlot(p.slot()) == isColorSlot(q.slot()))
	return isSameValue && isSameKind && slices.Equal(l.occasionsOf(p), l.occasionsOf(q))
}

// occasion is when a store runs, and for whom. One SSA value may differ from one occasion to the next.
type occasion struct {
	stretch int32
	vertex  ir.Value
	isBack  bool
}

func (l *channels) occasionsOf(p place) (list []occasion) {
	s := l.producer
	for i, store := range l.stores {
		if at := placeOf(s, store); l.home(at) == p {
			list = append(list, occasion{l.stretch[i], s.ArrayIndex(store), at != p})
		}
	}
	return list
}

// simplifyLoads takes the three steps that change the next stage.
func (l *channels) simplifyLoads() bool {
	changed := l.undefineLoads(anywhere)
	changed = l.foldConstants(l.consumer, l.loads) || changed
	return l.shareDuplicates() || changed
}
