package memory

import (
	"math/bits"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A message moves up to four aligned words, or one scalar of 1, 2 or 4 bytes at any address. An access
// is cut into those from its lowest byte on, each as long as it can be, and its data is regrouped.
//
//	16x3 store at a multiple of 4   =>  a 32-bit store of x and y, and a 16-bit store of z
//
// The choice of pieces is Mesa's, but that no load reads past the word in which its data ends.

// Split gives each access to memory a size that one message moves. Uniform buffers take any.
var Split = pass.Lowering("lower_mem_access_bit_sizes",
	"Cuts loads and stores of 8, 16 and 64 bits into words and the scalars that a message moves.", splitAccesses)

func splitAccesses(c *pass.Context) (changed bool) {
	s := c.S
	if !s.MayHaveSize(8 | 16 | 64) {
		return false
	}
	for v := range s.All() {
		shape, isAccess := shapeOf(s.Op(v))
		if !isAccess || shape.space == uniformSpace || s.Op(v).IsAtomic() || isBlock(s, v) {
			continue
		}
		cut := splitter{Builder: s.Before(v), access: v, shape: shape, alignment: alignmentOf(s, v)}
		if offset, isConstant := s.ConstScalar(s.Arg(v, shape.offset)); isConstant && cut.alignment.mul < ir.WordBytes {
			cut.alignment = alignment{mul: ir.WordBytes}.plus(int32(offset) + s.At(v).Get(ir.Base))
		}
		if shape.writes {
			changed = cut.store() || changed
		} else {
			changed = cut.load() || changed
		}
	}
	return changed
}

// splitter cuts one access.
type splitter struct {
	ir.Builder
	shape
	access    ir.Value
	alignment alignment
}

// pieceAt returns the longest piece that starts at a byte, and has at most so many.
func (sp *splitter) pieceAt(at, bytes int32) piece {
	p := piece{distance: at, alignment: sp.alignment.plus(at), bits: 32, comps: 1}
	aligned := p.alignment.bytes()
	if sp.space == scratchSpace { // the words of an invocation are not adjacent there
		bytes = min(bytes, aligned, ir.WordBytes)
	}
	switch {
	case bytes < ir.WordBytes:
		p.bits = uint8(8 * min(bytes, 2))
	case aligned >= ir.WordBytes:
		p.comps = int(min(bytes/ir.WordBytes, ir.MaxComps))
	}
	return p
}

// loadAt is pieceAt for a load, which may as well read the rest of an aligned word.
func (sp *splitter) loadAt(at, bytes int32) piece {
	if sp.alignment.plus(at).bytes() >= ir.WordBytes {
		bytes += -bytes & (ir.WordBytes - 1)
	}
	return sp.pieceAt(at, bytes)
}

func (p piece) bytes() int32 { return int32(p.comps) * int32(p.bits/8) }

// isWhole reports whether a piece is all of some data, as it is.
func (p piece) isWhole(s *ir.Shader, data ir.Value) bool {
	return p.distance == 0 && p.bits == s.Bits(data) && p.comps == s.Comps(data)
}

func (sp *splitter) load() bool {
	s, v := sp.S, sp.access
	first, end := int32(0), int32(s.Comps(v))*int32(s.Bits(v)/8)
	if s.Op(s.Arg(v, sp.offset)) == ir.OpConst && sp.space != scratchSpace {
		first = -(sp.alignment.offset % ir.WordBytes)
	}
	if sp.loadAt(first, end-first).isWhole(s, v) {
		return false
	}
	var row []ir.Src
	for at := first; at < end; {
		p := sp.loadAt(at, end-at)
		row = append(row, s.Channels(p.emit(&sp.Builder, v))...)
		at += p.bytes()
	}
	s.Rewrite(v, ir.VecOp(s.Comps(v)), sp.Regroup(row, int(-first), s.Bits(v), s.Comps(v))...)
	return true
}

func (sp *splitter) store() bool {
	s, v := sp.S, sp.access
	data := s.Arg(v, 0)
	each := int32(s.Bits(data) / 8)
	if sp.pieceAt(0, int32(s.Comps(data))*each).isWhole(s, data) {
		return false
	}
	row := s.Channels(data)
	for mask := uint32(s.At(v).Get(ir.WriteMask)); mask != 0; {
		first := bits.TrailingZeros32(mask)
		run := bits.TrailingZeros32(^(mask >> first))
		mask &^= (1<<run - 1) << first
		for at, end := int32(first)*each, int32(first+run)*each; at < end; {
			p := sp.pieceAt(at, end-at)
			p.data = sp.Vec(sp.Regroup(row, int(at), p.bits, p.comps)...)
			p.emit(&sp.Builder, v)
			at += p.bytes()
		}
	}
	s.Remove(v)
	return true
}
