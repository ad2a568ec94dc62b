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

// Vectorize merges the loads, and the stores, that touch neighbouring words within a block.
var Vectorize = pass.Optional("load_store_vectorize",
	"Merges neighbouring loads or stores of shared, storage and uniform memory, "+
		"where nothing between them may overlap.",
	vectorize)

// farthestMerge bounds the accesses that one is checked against, and moved past.
const farthestMerge = 256

// space is a kind of memory. No two overlap.
type space uint8

const (
	uniformSpace space = iota
	storageSpace
	sharedSpace
	spaceCount
)

// shape says where an op has its sources. A store's data is the first.
type shape struct {
	space        space
	unit, offset int // unit is -1 if there is none
	writes       bool
	merges       bool
}

func shapeOf(op ir.Op) (shape, bool) {
	switch op {
	case ir.OpLoadUbo:
		return shape{space: uniformSpace, offset: 1, merges: true}, true
	case ir.OpLoadSsbo:
		return shape{space: storageSpace, offset: 1, merges: true}, true
	case ir.OpStoreSsbo:
		return shape{space: storageSpace, unit: 1, offset: 2, writes: true, merges: true}, true
	case ir.OpSsboAtomic, ir.OpSsboAtomicSwap:
		return shape{space: storageSpace, offset: 1, writes: true}, true
	case ir.OpLoadShared:
		return shape{space: sharedSpace, unit: -1, merges: true}, true
	case ir.OpStoreShared:
		return shape{space: sharedSpace, unit: -1, offset: 1, writes: true, merges: true}, true
	case ir.OpSharedAtomic, ir.OpSharedAtomicSwap:
		return shape{space: sharedSpace, unit: -1, writes: true}, true
	}
	return shape{}, false
}

// origin is an address less its constant.
type origin struct {
	unit  linear
	terms [mostTerms]term
}

// transfer is one instruction's access. Once it is merged into another, v is None.
type transfer struct {
	shape
	v            ir.Value
	origin       int32 // the same for equal origins
	access       int32
	start, words int32 // start is in bytes from the origin
	fixed        bool  // nothing writes what it reads
	// unwritten says that the shader has no store through its unit, so that it may pass
	// a barrier that is not for buffers.
	unwritten, isBarrier bool
	restrictedTo         int32 // one more than a constant unit that nothing else can reach, or 0
}

func (t *transfer) end() int32 { return t.start + t.words*ir.WordBytes }

type vectorizer struct {
	s       *ir.Shader
	pending [spaceCount][]transfer // in program order, since the last fence
	origins map[origin]int32
	sorted  []int
	written uint64 // a bit for each unit that a store may go through, modulo 64
	changed bool
}

func vectorize(c *pass.Context) bool {
	s, z := c.S, pass.Scratch[vectorizer](c)
	z.s = s
	z.changed = false
	z.origins = map[origin]int32{}
	z.written = writtenUnits(s)
	for v := range s.All() {
		op := s.Op(v)
		if shape, ok := shapeOf(op); ok {
			z.add(v, shape)
			continue
		}
		switch {
		case op.Class() == ir.ClassMarker || op.Is(ir.Drops):
			z.flush(uniformSpace, storageSpace, sharedSpace)
		case op == ir.OpMemoryBarrier && s.At(v).Get(ir.Memory)&ir.MemoryBuffer != 0:
			z.flush(storageSpace, sharedSpace)
		case isFence(op):
			z.flush(sharedSpace)
			z.pending[storageSpace] = append(z.pending[storageSpace], transfer{v: v, isBarrier: true})
		case touchesBuffers(op) && s.At(v).Get(ir.Dim) == ir.DimBuffer: // such an image is a view of a buffer
			z.flush(storageSpace)
		}
	}
	z.s, z.origins = nil, nil
	return z.changed
}

func writtenUnits(s *ir.Shader) (units uint64) {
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
	data := v
	if in.Op.Has(ir.WriteMask) {
		data = s.Arg(v, 0)
	}
	offset := linearOf(s, s.Arg(v, shape.offset))
	key := origin{terms: offset.terms}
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
	t.words = (int32(s.Comps(data))*int32(s.Bits(data)) + 31) / 32
	if t.access&ir.AccessRestrict != 0 && key.unit.terms[0].factor == 0 {
		t.restrictedTo = int32(key.unit.constant) + 1
	}
	t.fixed = s.CanReorder(v)
	t.unwritten = shape.space == storageSpace && possibleUnits(s, s.Arg(v, shape.unit))&z.written == 0
	hasGaps := data != v && in.Get(ir.WriteMask) != 1<<t.words-1
	t.merges = t.merges && s.Bits(data) == 32 && !hasGaps && t.access&ir.AccessVolatile == 0
	z.pending[shape.space] = append(z.pending[shape.space], t)
}

func (z *vectorizer) flush(spaces ...space) {
	for _, space := range spaces {
		for len(z.pending[space]) > 1 && z.mergeNeighbours(z.pending[space]) {
			z.changed = true
		}
		z.pending[space] = z.pending[space][:0]
	}
}

// compareKinds puts together the transfers that differ only in their constant.
func compareKinds(s *ir.Shader, a, b *transfer) int {
	return cmp.Or(cmp.Compare(a.origin, b.origin), cmp.Compare(s.Op(a.v), s.Op(b.v)), cmp.Compare(a.access, b.access))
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
		if compareKinds(z.s, &list[low], &list[high]) != 0 || list[high].start > list[low].end() {
			break
		}
		if !canMerge(list, low, high) {
			continue
		}
		merged = true
		// The merged transfer stays first in the order, wherever it now is in the list.
		if z.merge(list, low, high) == high {
			sorted[0], sorted[k] = high, low
		}
	}
	return merged
}

// canMerge checks what lies between two transfers. A load moves up to the first, and a store down to the second.
func canMerge(list []transfer, low, high int) bool {
	gap := int64(list[high].start) - int64(list[low].start)
	if gap < 0 || gap%ir.WordBytes != 0 || gap/ir.WordBytes+int64(list[high].words) > ir.MaxComps {
		return false
	}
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
		return other.v != ir.None && !other.fixed && (moved.writes || other.writes) && mayOverlap(moved, &other)
	})
}

func mayOverlap(a, b *transfer) bool {
	if a.origin == b.origin {
		distance := b.start - a.start // it wraps as the addresses do
		return distance < a.words*ir.WordBytes && distance > -b.words*ir.WordBytes
	}
	return a.restrictedTo == 0 || b.restrictedTo == 0 || a.restrictedTo == b.restrictedTo
}

// merge replaces two transfers with one, and returns its place in the list.
func (z *vectorizer) merge(list []transfer, low, high int) int {
	s := z.s
	first, second := list[min(low, high)], list[max(low, high)]
	kept := min(low, high)
	joined := list[low]
	if first.writes {
		kept = max(low, high)
	}
	joined.words = max(joined.words, (list[high].end()-joined.start)/ir.WordBytes)
	b := s.Before(list[kept].v)
	lowest := *s.At(joined.v)

	var srcs [3]ir.Src
	n := copy(srcs[:], s.Srcs(list[kept].v))
	if kept == high {
		srcs[joined.offset].Value = offsetBy(&b, srcs[joined.offset].Value, joined.start-list[high].start)
	}
	if joined.writes {
		srcs[0].Value = gatherStored(&b, &joined, &first, &second)
		joined.v = b.Emit(lowest.Op, 0, 0, srcs[:n]...)
		s.At(joined.v).Set(ir.WriteMask, 1<<joined.words-1)
	} else {
		joined.v = b.Emit(lowest.Op, 32, int(joined.words), srcs[:n]...)
	}
	copyIndices(s.At(joined.v), s.At(list[kept].v), ir.Base, ir.Access)
	copyIndices(s.At(joined.v), &lowest, ir.AlignMul, ir.AlignOffset)
	for _, old := range [...]*transfer{&first, &second} {
		if skipped := int((old.start - joined.start) / ir.WordBytes); old.writes {
			s.Remove(old.v)
		} else {
			s.Rewrite(old.v, ir.OpMov, ir.Src{Value: joined.v, Swizzle: ir.SwizzleFrom(skipped)})
		}
	}
	list[low].v, list[high].v = ir.None, ir.None
	list[kept] = joined
	return kept
}

func offsetBy(b *ir.Builder, offset ir.Value, bytes int32) ir.Value {
	if constant, ok := b.S.ConstScalar(offset); ok {
		return b.Int(int32(constant) + bytes)
	}
	return b.ALU(ir.OpIAdd, offset, b.Int(bytes))
}

// gatherStored returns the words of some stores as one vector. A later store wins.
func gatherStored(b *ir.Builder, joined *transfer, stores ...*transfer) ir.Value {
	var channels [ir.MaxComps]ir.Src
	for _, store := range stores {
		for c := range store.words {
			channels[(store.start-joined.start)/ir.WordBytes+c] = ir.Chan(b.S.Arg(store.v, 0), int(c))
		}
	}
	return b.Vec(channels[:joined.words]...)
}

func copyIndices(to, from *ir.Instr, indices ...ir.Index) {
	for _, index := range indices {
		if to.Op.Has(index) {
			to.Set(index, from.Get(index))
		}
	}
}
