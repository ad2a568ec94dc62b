package flow

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Arithmetic at the top of a loop, on phis that start as constants, folds for the first trip. So it is done
// once before the loop, and then at the bottom for the next trip, where it often meets the counter's update.
//
//	loop { %1 = phi 0, %3; %2 = iadd %1, 1; ... }   =>  loop { %2 = phi 1, %4; ...; %4 = iadd %3, 1 }

func advanceHeaders(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpLoop) {
		return false
	}
	g := c.CFG()
	for id, header := range g.Blocks {
		loop := header.Start
		if s.Op(loop) != ir.OpLoop || len(g.Preds(ir.BlockID(id))) != 2 {
			continue
		}
		last := g.Blocks[g.BlockOf[s.End(loop)]]
		if last.Start == loop || last.Exit != last.End || !hasWork(s, last.Start) {
			continue
		}
		isOutside := func(v ir.Value) bool { return int(v) < len(g.BlockOf) && g.BlockOf[v] < ir.BlockID(id) }
		for v := range s.Between(loop, header.End) {
			if canAdvance(s, v, loop, isOutside) {
				advance(s, v, loop)
				changed = true
			}
		}
	}
	return changed
}

// canAdvance leaves out what a reader takes for free, and what an exit test is made of.
func canAdvance(s *ir.Shader, v, loop ir.Value, isOutside func(ir.Value) bool) bool {
	op := s.Op(v)
	if op.Class() != ir.ClassALU || op == ir.OpMov || op.IsVec() || isCondition(s, v) || op.Is(ir.Derivative) {
		return false
	}
	if info := op.Info(); len(info.In) == 1 && info.In[0] != info.Out {
		return false
	}
	isPhi := func(src ir.Src) bool { return isPhiAt(s, src.Value, loop) }
	isUnfit := func(src ir.Src) bool {
		if isPhi(src) {
			return s.Op(s.PhiArg(src.Value, loop)) != ir.OpConst
		}
		return !isOutside(src.Value)
	}
	return slices.ContainsFunc(s.Srcs(v), isPhi) && !slices.ContainsFunc(s.Srcs(v), isUnfit)
}

func advance(s *ir.Shader, v, loop ir.Value) {
	var srcs []ir.Src
	for _, edge := range [...]ir.Value{loop, s.End(loop)} {
		twin := duplicate(s, v, edge)
		for i := range s.Srcs(twin) {
			if arg := s.Arg(twin, i); isPhiAt(s, arg, loop) {
				s.SetArg(twin, i, s.PhiArg(arg, edge))
			}
		}
		srcs = append(srcs, ir.From(edge, twin))
	}
	b := s.Before(v)
	s.Replace(v, b.Phi(loop, s.Bits(v), s.Comps(v), srcs...))
}
