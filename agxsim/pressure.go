package agxsim

import (
	"cmp"
	"slices"

	"nirlab/internal/ir"
)

// span is the positions after which a component is live: from first up to, but without, last.
type span struct{ first, last int32 }

// liveHalves returns the 16-bit halves that are live at each position of a shader, on the paths through it.
func liveHalves(s *ir.Shader) []int {
	live := liveness{s: s}
	live.g.Compute(s)
	change := make([]int, s.Len()+2)
	for v := range s.All() {
		if op := s.Op(v); op == ir.OpConst || op == ir.OpUndef {
			continue
		}
		for comp := range s.Comps(v) {
			halves := max(1, int(s.Bits(v))/16)
			for _, part := range live.spans(v, uint8(comp)) {
				change[part.first] += halves
				change[part.last] -= halves
			}
		}
	}
	for i := 1; i < len(change); i++ {
		change[i] += change[i-1]
	}
	return change
}

// liveness finds where a component is live by walking back from its uses.
type liveness struct {
	s      *ir.Shader
	g      ir.CFG
	parts  []span
	queue  []ir.BlockID
	seen   []int32 // by block: the walk that last found the component live at its end
	walkID int32
}

// spans returns disjoint spans, which last until the next call.
func (l *liveness) spans(v ir.Value, comp uint8) []span {
	s, g := l.s, &l.g
	if l.seen == nil {
		l.seen = make([]int32, len(g.Blocks))
	}
	l.walkID++
	l.parts, l.queue = l.parts[:0], l.queue[:0]
	for use := range s.Uses(v) {
		user, src := s.User(use), s.UseSrc(use)
		if s.Op(user) == ir.OpPhi {
			user = src.Edge()
		} else if s.Op(user).Class() == ir.ClassALU && !readsComponent(s, use, comp) {
			continue
		}
		l.liveUntil(v, g.BlockOf[user], g.Position[user])
	}
	for len(l.queue) > 0 {
		block := l.queue[len(l.queue)-1]
		l.queue = l.queue[:len(l.queue)-1]
		l.liveUntil(v, block, g.Position[g.Blocks[block].End])
	}
	slices.SortFunc(l.parts, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(b.last, a.last))
	})
	return slices.CompactFunc(l.parts, func(a, b span) bool { return a.first == b.first })
}

// readsComponent reports whether the swizzle of an ALU instruction's operand has a component.
func readsComponent(s *ir.Shader, use ir.Use, comp uint8) bool {
	read := s.SrcComps(s.User(use), s.UseIndex(use))
	return slices.Contains(slices.Collect(s.UseSrc(use).Swizzle.Reads(read)), int(comp))
}

// liveUntil records that v is needed at a position in a block.
func (l *liveness) liveUntil(v ir.Value, block ir.BlockID, position int32) {
	g := &l.g
	if block == g.BlockOf[v] {
		l.parts = append(l.parts, span{g.Position[v], position})
		return
	}
	l.parts = append(l.parts, span{g.Position[g.Blocks[block].Start], position})
	for _, pred := range g.Preds(block) {
		if l.seen[pred] != l.walkID {
			l.seen[pred] = l.walkID
			l.queue = append(l.queue, pred)
		}
	}
}
