package memory

import (
	"math/bits"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/ranges"
)

// What load_store_vectorize.sparse adds. A load reaches only as far as it is read, and may be joined with one that
// does not touch it. And the last load from a uniform buffer in a block takes in those of the blocks that follow.
//
//	%2 = load_ubo (%1); if c { %3 = load_ubo (%1 + 8) }   =>  32x3 %4 = load_ubo (%1); if c { %3 = %4.z }

var sparse = switches.Toggle("load_store_vectorize.sparse", false,
	"Also merges loads with a hole between them, across a discard, and from a uniform buffer across blocks.")

// In bytes: the most that a merged load reads for nothing between two parts, and the same for a block load.
const (
	widestHole      = ir.WordBytes
	widestBlockHole = 7 * ir.WordBytes
)

func bytesNeeded(s *ir.Shader, load ir.Value) int32 {
	return int32(compsRead(s, load)) * int32(s.Bits(load)/8)
}

// realign gives an access the alignment that its address shows, if that says more than it has.
func realign(s *ir.Shader, v ir.Value, offset *linear) bool {
	known := int32(cacheLine)
	for _, t := range offset.terms {
		if t.factor != 0 {
			known = min(known, 1<<min(bits.TrailingZeros64(t.factor)+ranges.LowZeros(s, t.value), 30))
		}
	}
	in := s.At(v)
	if !in.Op.Has(ir.AlignMul) || known <= alignmentOf(s, v).mul {
		return false
	}
	in.Set(ir.AlignMul, known)
	in.Set(ir.AlignOffset, (int32(offset.constant)+in.Get(ir.Base))&(known-1))
	return true
}

// offers has the loads from uniform buffers that blocks have passed on. An offerID counts them from 1.
type offers struct {
	loads   []transfer
	current offerID   // that which the present block was given
	open    []offerID // for each if around it: what its first block was given, and then what its first branch left
}

type offerID int

func (o *offers) reset() {
	o.loads = append(o.loads[:0], transfer{})
	o.current = 0
	o.open = o.open[:0]
}

// pass takes a block's loads once they are merged, and returns those that the block after a marker starts with.
func (o *offers) pass(marker ir.Op, list []transfer) []transfer {
	own := list
	if o.current != 0 {
		o.loads[o.current] = list[0] // it may have grown
		own = list[1:]
	}
	for _, load := range slices.Backward(own) {
		if load.v != ir.None {
			o.current = offerID(len(o.loads))
			o.loads = append(o.loads, load)
			break
		}
	}
	o.cross(marker)
	if o.current == 0 {
		return list[:0]
	}
	o.loads[o.current].isOffered = true
	return append(list[:0], o.loads[o.current])
}

func (o *offers) cross(marker ir.Op) {
	top := len(o.open) - 1
	switch marker {
	case ir.OpIf:
		o.open = append(o.open, o.current)
	case ir.OpElse:
		o.open[top], o.current = o.current, o.open[top]
	case ir.OpEndIf:
		if o.open[top] != o.current {
			o.current = 0
		}
		o.open = o.open[:top]
	case ir.OpEndLoop, ir.OpEndFunc:
		o.current = 0
	}
}

// canRise reports whether a load may run in the earlier block of another. Its buffer must be there, and
// it must not be the lower one, unless the step down to it is known not to wrap.
func (z *vectorizer) canRise(low, high *transfer) bool {
	isKnown := func(t *transfer, source int) bool { return z.s.Op(z.s.Arg(t.v, source)) == ir.OpConst }
	return !low.isOffered && !high.isOffered ||
		isKnown(low, low.unit) && (low.isOffered || isKnown(low, low.offset))
}
