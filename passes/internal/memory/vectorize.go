package memory

import (
	"cmp"
	"math"
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// The accesses of a block are gathered until a fence, and sorted by address. Two whose addresses
// differ by a small constant become one, if the one that has to move passes nothing that may overlap it.
//
//	%2 = load_shared (%1); %3 = load_shared (%1 + 4)   =>  32x2 %4 = load_shared (%1); %2 = %4.x; %3 = %4.y

// Vectorize merges the loads, and the stores, that touch neighbouring bytes within a block.
var Vectorize = pass.Optional("load_store_vectorize",
	"Merges neighbouring loads or stores of shared, storage, global and uniform memory, "+
		"where nothing between them may overlap.",
	vectorize, sparse)

// farthestMerge bounds the accesses that one is checked against, and moved past.
const farthestMerge = 256

// origin is an address less its constant.
type origin struct {
	unit  linear
	terms [mostTerms]term
	// far is what a device address's constant has beyond a transfer's start.
	far      uint64
	isGlobal bool
}

// transfer is one instruction's access. Once it is merged into another, v is None.
type transfer struct {
	shape
	v            ir.Value
	origin       int32 // the same for equal origins
	access       int32
	start, bytes int32 // start is from the origin
	needed       int32 // of the bytes
	merges       bool
	isBlock      bool
	isOffered    bool // it lies in an earlier block
	fixed        bool // nothing writes what it reads
	// unwritten says that the shader has no store through its unit, so that it may pass
	// a barrier that is not for buffers.
	unwritten, isBarrier bool
	isDiscard            bool  // only a store may not pass it
	restrictedTo         int32 // one more than a constant unit that nothing else can reach, or 0
}

func (t *transfer) end() int32 { return t.start + t.bytes }

type vectorizer struct {
	s       *ir.Shader
	pending [spaceCount][]transfer // in program order, since the last fence
	origins map[origin]int32
	sorted  []int
	written uint64 // a bit for each unit that a store may go through, modulo 64
	changed bool

	isSparse bool
	offers   offers
}

func vectorize(c *pass.Context) bool {
	s, z := c.S, pass.Scratch[vectorizer](c)
	z.s = s
	z.changed = false
	z.origins = map[origin]int32{}
	z.written = writtenUnits(s)
	z.isSparse = c.Settings.On(sparse)
	z.offers.reset()
	for v := range s.All() {
		op := s.Op(v)
		if shape, ok := shapeOf(op); ok && shape.space != scratchSpace {
			z.add(v, shape)
			continue
		}
		switch {
		case z.isSparse && op.Class() == ir.ClassMarker:
			z.flush(storageSpace, sharedSpace)
			z.mergeAll(z.pending[uniformSpace])
			z.pending[uniformSpace] = z.offers.pass(op, z.pending[uniformSpace])
		case z.isSparse && op.Is(ir.Drops):
			z.pending[storageSpace] = append(z.pending[storageSpace], transfer{v: v, isDiscard: true})
		case op.Class() == ir.ClassMarker || op.Is(ir.Drops):
			z.flush(uniformSpace, storageSpace, sharedSpace)
		case op == ir.OpMemoryBarrier && s.At(v).Get(ir.Memory)&ir.MemoryBuffer != 0:
			z.flush(storageSpace, sharedSpace)
		case isFence(op):
			z.flush(sharedSpace)
			z.pending[storageSpace] = append(z.pending[storageSpace], transfer{v: v, isBarrier: true})
		case touchesBuffers(s, v) && (!op.Has(ir.Dim) || s.At(v).Get(ir.Dim) == ir.DimBuffer):
			// Of images, only a view of a buffer can overlap one.
			z.flush(storageSpace)
		}
	}
	z.s, z.origins = nil, nil
	return z.changed
}

func writtenUnits(s *ir.Shader) (units uint64) {
	if s.Contains(ir.OpStoreGlobal, ir.OpGlobalAtomic, ir.OpGlobalAtomicSwap, ir.OpDerefCast) {
		return math.MaxUint64
	}
	if !s.Contains(ir.OpStoreSsbo, ir.OpSsboAtomic, ir.OpSsboAtomicSwap) {
		return 0
	}
	for v := range s.All() {
		if shape, _ := shapeOf(s.Op(v)); shape.writes && shape.space == storageSpace {
			units |= possibleUnits(s, s.Arg(v, shape.unit))
		}
	}
	return units
}

func possibleUnits(s *ir.Shader, unit ir.Value) uint64 {
	if n, constant := s.ConstScalar(unit); constant {
		return 1 << (n % 64)
	}
	return math.MaxUint64
}

func (z *vectorizer) add(v ir.Value, shape shape) {
	s, in := z.s, z.s.At(v)
	data := dataOf(s, v)
	offset := linearOf(s, s.Arg(v, shape.offset))
	key := origin{terms: offset.terms, isGlobal: in.Op.IsGlobal()}
	if key.isGlobal {
		key.far = offset.constant - uint64(int32(offset.constant))
	}
	if shape.unit >= 0 {
		key.unit = linearOf(s, s.Arg(v, shape.unit))
	}
	id, known := z.origins[key]
	if !known {
		id = int32(len(z.origins))
		z.origins[key] = id
	}
	t := transfer{shape: shape, v: v, origin: id, access: in.Get(ir.Access)}
	t.start = int32(offset.constant) + in.Get(ir.Base)
	t.bytes = int32(s.Comps(data)) * int32(s.Bits(data)/8)
	t.needed = t.bytes
	t.fixed = s.CanReorder(v)
	t.isBlock = isBlock(s, v)
	if z.isSparse {
		z.changed = realign(s, v, &offset) || z.changed
		if !shape.writes {
			t.needed = bytesNeeded(s, v)
		}
	}
	if shape.space == storageSpace && !key.isGlobal {
		t.unwritten = possibleUnits(s, s.Arg(v, shape.unit))&z.written == 0
		if t.access&ir.AccessRestrict != 0 && key.unit.terms[0].factor == 0 {
			t.restrictedTo = int32(key.unit.constant) + 1
		}
	}
	hasGaps := data != v && in.Get(ir.WriteMask) != 1<<s.Comps(data)-1
	t.merges = !in.Op.IsAtomic() && !hasGaps && t.access&ir.AccessVolatile == 0
	z.pending[shape.space] = append(z.pending[shape.space], t)
}

func (z *vectorizer) flush(spaces ...space) {
	for _, space := range spaces {
		z.mergeAll(z.pending[space])
		z.pending[space] = z.pending[space][:0]
	}
}

func (z *vectorizer) mergeAll(list []transfer) {
	for len(list) > 1 && z.mergeNeighbours(list) {
		z.changed = true
	}
}

// compareKinds puts together the transfers that differ only in their constant.
func compareKinds(s *ir.Shader, a, b *transfer) int {
	return cmp.Or(
		cmp.Compare(a.origin, b.origin), cmp.Compare(s.Op(a.v), s.Op(b.v)), cmp.Compare(a.access, b.access),
		cmp.Compare(s.At(a.v).Get(ir.UniformBlock), s.At(b.v).Get(ir.UniformBlock)))
}

// mergeNeighbours grows each transfer upwards, starting from the lowest address.
func (z *vectorizer) mergeNeighbours(list []transfer) (merged bool) {
	s, sorted := z.s, z.sorted[:0]
	for i := range list {
		if list[i].v != ir.None && list[i].merges {
			sorted = append(sorted, i)
		}
	}
	slices.SortFunc(sorted, func(i, j int) int {
		return cmp.Or(compareKinds(s, &list[i], &list[j]), cmp.Compare(list[i].start, list[j].start), i-j)
	})
	for n := range sorted {
		merged = z.grow(list, sorted[n:]) || merged
	}
	z.sorted = sorted
	return merged
}

// grow merges into one transfer those above it. sorted has its place in the list, and then theirs.
func (z *vectorizer) grow(list []transfer, sorted []int) (merged bool) {
	for k := 1; k < min(len(sorted), farthestMerge) && list[sorted[0]].v != ir.None; k++ {
		low, high := sorted[0], sorted[k]
		if list[high].v == ir.None || high == low {
			continue
		}
		if compareKinds(z.s, &list[low], &list[high]) != 0 || !z.reaches(&list[low], &list[high]) {
			break
		}
		bits := elementBits(z.s, &list[low], &list[high])
		if bits == 0 || !z.canRise(&list[low], &list[high]) || !canMeet(list, low, high) {
			continue
		}
		merged = true
		// The merged transfer stays first in the order, wherever it now is in the list.
		if z.merge(list, low, high, bits) == high {
			sorted[0], sorted[k] = high, low
		}
	}
	return merged
}

// reaches reports whether the hole between two transfers, if there is one, is small enough.
func (z *vectorizer) reaches(low, high *transfer) bool {
	if !z.isSparse || low.writes {
		return high.start <= low.end()
	}
	hole := int64(high.start) - int64(low.start) - int64(low.bytes)
	unread := int64(low.bytes - low.needed)
	return hole+unread <= widestBlockHole && (low.isBlock || hole <= widestHole)
}

// elementBits returns the size of the elements that two transfers make together, or 0 if there is none. It is
// that of either if it can be, and otherwise the largest that can. One message must move the result.
func elementBits(s *ir.Shader, low, high *transfer) uint8 {
	gap := int64(high.start) - int64(low.start)
	total := max(int64(low.needed), gap+int64(high.needed))
	sizes := total | int64(alignmentOf(s, low.v).bytes()) // an element divides each of these
	if low.writes {
		sizes |= gap | int64(low.bytes|high.bytes)
	}
	for _, bits := range [...]uint8{s.Bits(dataOf(s, low.v)), s.Bits(dataOf(s, high.v)), 32, 16, 8} {
		each, most := int64(bits/8), int64(ir.MaxComps)
		if low.isBlock && bits == 32 {
			most = ir.MaxWidth
		}
		if gap >= 0 && bits <= 32 && sizes%each == 0 && total/each <= most {
			return bits
		}
	}
	return 0
}

// canMeet checks what lies between two transfers. A load moves up to the first, and a store down to the second.
func canMeet(list []transfer, low, high int) bool {
	first, second := min(low, high), max(low, high)
	moved := &list[second]
	if moved.writes {
		moved = &list[first]
	}
	if moved.fixed {
		return true
	}
	return second-first <= farthestMerge && !slices.ContainsFunc(list[first+1:second], func(other transfer) bool {
		if other.isBarrier {
			return !moved.unwritten
		}
		if other.isDiscard {
			return moved.writes
		}
		return other.v != ir.None && !other.fixed && (moved.writes || other.writes) && mayOverlap(moved, &other)
	})
}

func mayOverlap(a, b *transfer) bool {
	if a.origin == b.origin {
		distance := b.start - a.start // it wraps as the addresses do
		return distance < a.bytes && distance > -b.bytes
	}
	return a.restrictedTo == 0 || b.restrictedTo == 0 || a.restrictedTo == b.restrictedTo
}

// merge replaces two transfers with one of elements of some size, and returns its place in the list.
func (z *vectorizer) merge(list []transfer, low, high int, bits uint8) int {
	s := z.s
	first, second := list[min(low, high)], list[max(low, high)]
	kept := min(low, high)
	if first.writes {
		kept = max(low, high)
	}
	joined := list[low]
	joined.isOffered = first.isOffered
	gap := list[high].start - joined.start
	b := s.Before(list[kept].v)
	p := piece{distance: joined.start - list[kept].start, alignment: alignmentOf(s, joined.v), bits: bits}
	p.comps = widthFor(int(max(joined.needed, gap+list[high].needed)) / int(bits/8))
	joined.needed = min(max(joined.bytes, gap+list[high].bytes), p.bytes())
	joined.bytes = p.bytes()
	if joined.writes {
		p.data = gatherStored(&b, joined.start, p, &first, &second)
	}
	joined.v = p.emit(&b, list[kept].v)
	for _, old := range [...]*transfer{&first, &second} {
		if old.writes {
			s.Remove(old.v)
		} else {
			readFrom(s, old.v, joined.v, int(old.start-joined.start))
		}
	}
	list[low].v, list[high].v = ir.None, ir.None
	list[kept] = joined
	return kept
}

// readFrom turns a load into a copy of a part of another, from some byte on.
// Nothing reads the components that the other lacks, so they repeat the last that it has.
func readFrom(s *ir.Shader, load, other ir.Value, at int) {
	bits, comps := s.Bits(load), s.Comps(load)
	each := int(bits / 8)
	had := min(comps, (s.Comps(other)*int(s.Bits(other)/8)-at)/each)
	if bits == s.Bits(other) && at%each == 0 {
		part := ir.Src{Value: other, Swizzle: ir.SwizzleFrom(at / each)}
		for c := had; c < comps; c++ {
			part.Swizzle = part.Swizzle.With(c, s.Comps(other)-1)
		}
		s.Rewrite(load, ir.OpMov, part)
		return
	}
	b := s.Before(load)
	channels := b.Regroup(s.Channels(other), at, bits, had)
	s.Rewrite(load, ir.VecOp(comps), append(channels, slices.Repeat(channels[had-1:], comps-had)...)...)
}

// gatherStored returns the data of some stores as that of one piece, at a start. A later store wins.
func gatherStored(b *ir.Builder, start int32, p piece, stores ...*transfer) ir.Value {
	var channels [ir.MaxComps]ir.Src
	each := int32(p.bits / 8)
	for _, store := range stores {
		elements := b.Regroup(b.S.Channels(b.S.Arg(store.v, 0)), 0, p.bits, int(store.bytes/each))
		copy(channels[(store.start-start)/each:], elements)
	}
	return b.Vec(channels[:p.comps]...)
}
