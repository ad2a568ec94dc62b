package varyings

import (
	"slices"

	"nirlab/internal/ir"
)

// The live components keep their order and move up. The rasterizer treats a slot as a whole, so before it each
// holds one kind, and the convergent components fill the room that is left.
//
//	smooth x _ z _ | flat x _ _ _ | convergent x y z w   =>  smooth x z w' _ | flat x x' y' z'

// hasRoomToCompact reports whether the components will fit, whatever kinds they get.
func (l *channels) hasRoomToCompact() bool {
	words := place(unread) * ir.MaxComps // each kind may leave a slot nearly empty
	for p := range placeCount {
		switch {
		case l.pinned[p] && (p.component() == 0 || !l.pinned[p-1]):
			words += ir.MaxComps
		case l.isRelocatable(p):
			words++
		}
	}
	return l.producer.Stage != ir.Mesh && words <= placeCount-firstGeneric
}

// isRelocatable reports whether a component is live, and needs a place.
func (l *channels) isRelocatable(p place) bool {
	ch := &l.at[p]
	return ch.stores+ch.reloads+ch.loads > 0 && l.may(p, mayRelocate)
}

func (l *channels) closeGaps() (changed bool) {
	r := relocation{channels: l}
	var generic, colors []place
	for p := range placeCount {
		r.isLoose[p] = l.may(p, mayRelocate)
		switch {
		case !l.isRelocatable(p):
		case l.feedsPixels() && isColorSlot(p.slot()):
			colors = append(colors, p)
		default:
			generic = append(generic, p)
		}
	}
	if !l.feedsPixels() {
		r.layEndToEnd(generic)
		return r.apply()
	}
	before := l.kinds
	r.layOutByKind(generic, ir.SlotVar0)
	r.layOutByKind(colors, ir.SlotColor0)
	changed = l.settleConvergent(&before)
	return r.apply() || changed
}

// layEndToEnd starts with the position's slot, which every vertex has anyway. A control shader gets first what
// it reads of other vertices than its own, and an evaluation shader last what it does not read.
func (r *relocation) layEndToEnd(places []place) {
	var isEarly [placeCount]bool
	s := r.consumer
	for _, load := range r.loads {
		if s.Stage != ir.TessControl || s.Op(s.ArrayIndex(load)) != ir.OpLoadInvocationID {
			isEarly[placeOf(s, load)] = true
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return compareBools(isEarly[b], isEarly[a]) })
	next := place(ir.SlotPosition * ir.MaxComps)
	for _, p := range places {
		if next < firstGeneric && (r.ofPatch || next.slot() != ir.SlotPosition) {
			next = firstGeneric
		}
		for r.pinned[next] {
			next = max(next+1, firstGeneric)
		}
		r.assign(p, next)
		next++
	}
}

// shelf is the slots from some first one on, each with the kind that it holds.
type shelf struct {
	*relocation
	first place
	held  [ir.SlotCount]kind
}

func (r *relocation) layOutByKind(places []place, firstSlot int32) {
	sh := shelf{relocation: r, first: place(firstSlot * ir.MaxComps)}
	for p := range placeCount {
		if r.pinned[p] && (sh.held[p.slot()] == noKind || r.kinds[p] != unread) {
			sh.held[p.slot()] = r.kinds[p]
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return int(r.kinds[a]) - int(r.kinds[b]) })
	for _, p := range places {
		switch k := r.kinds[p]; k {
		case convergent:
			sh.placeConvergent(p)
		case unread:
			sh.place(p, func(kind) bool { return true })
		default:
			sh.place(p, func(held kind) bool { return held == k || held == noKind })
		}
	}
}

// placeConvergent opens a slot only when all others are full. It prefers a flat one, which is cheaper to read.
func (sh *shelf) placeConvergent(p place) {
	for _, k := range []kind{flat, perspective, linear, shaded} {
		for at := range pixelPlaces {
			if (at == 0 || k != flat) && sh.place(p, func(held kind) bool { return held == k+at }) {
				sh.kinds[p] = k + at
				return
			}
		}
	}
	sh.kinds[p] = flat
	sh.place(p, func(held kind) bool { return held == noKind })
}

// place gives a component the first free place in a slot that will do, and reports whether there is one.
func (sh *shelf) place(p place, willDo func(held kind) bool) bool {
	end := placeCount
	if sh.first < firstGeneric {
		end = (ir.SlotColor1 + 1) * ir.MaxComps
	}
	for to := sh.first; to < end; to++ {
		if held := &sh.held[to.slot()]; !sh.isTaken[to] && !sh.pinned[to] && willDo(*held) {
			if *held == noKind {
				*held = sh.kinds[p]
			}
			sh.assign(p, to)
			return true
		}
	}
	return false
}

// settleConvergent reads each component that was convergent as the kind that it has now.
func (l *channels) settleConvergent(before *[placeCount]kind) (changed bool) {
	s := l.consumer
	for _, load := range l.loads {
		if p := placeOf(s, load); before[p] == convergent {
			b := s.Before(load)
			op, srcs := loadOfKind(&b, l.kinds[p])
			s.Rewrite(load, op, srcs...)
			changed = true
		}
	}
	s = l.producer
	for _, store := range l.stores {
		if p := l.home(placeOf(s, store)); before[p] == convergent && l.kinds[p] == flat {
			// Interpolation subtracts the vertices' values, which turns an infinity into NaN. So does this.
			b := s.Before(store)
			b.Flags = ir.Exact | ir.PreserveInf | ir.PreserveNaN
			value := s.Arg(store, 0)
			s.SetArg(store, 0, b.ALU(ir.OpFFma, value, b.Float(0), value))
		}
	}
	return changed
}

// loadOfKind returns the op and the sources with which a fragment shader reads a kind of component.
func loadOfKind(b *ir.Builder, k kind) (ir.Op, []ir.Src) {
	if k == flat {
		return ir.OpLoadInput, nil
	}
	barycentric := b.Intrinsic(ir.OpLoadBarycentricPixel, 32, 2)
	b.S.At(barycentric).Set(ir.InterpMode, k.interp())
	return ir.OpLoadInterpolatedInput, []ir.Src{ir.Whole(barycentric)}
}
