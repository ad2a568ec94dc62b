package divergence

import "nirlab/internal/ir"

// A value is invariant in a loop if every iteration gives it the same bits. One walk finds, for each value,
// how many of the loops around it may change it: those that may change its sources.
//
//	a; loop { i = phi; loop { b = a + 1; c = i + 1 } }   =>   b varies with 0 loops, and c with 1

// IsInvariant reports whether v is the same in all iterations of the innermost loop around it.
func (d *Analysis) IsInvariant(v ir.Value) bool {
	if d.varyingLoops == nil {
		d.findInvariants()
	}
	return d.varyingLoops[v] < d.depthOf(v)
}

func (d *Analysis) depthOf(v ir.Value) int32 { return d.cfg.Blocks[d.cfg.BlockOf[v]].LoopDepth }

func (d *Analysis) findInvariants() {
	s := d.shader
	d.varyingLoops = make([]int32, s.NumValues())
	for v := range s.All() {
		loops := int32(0)
		for _, src := range s.Srcs(v) {
			loops = max(loops, d.varyingLoops[src.Value])
		}
		switch marker := d.cfg.Blocks[d.cfg.BlockOf[v]].Start; {
		case s.Op(v) == ir.OpPhi && s.Op(marker) == ir.OpEndIf:
			loops = max(loops, d.varyingLoops[s.Arg(s.Start(marker), 0)])
		case s.Op(v) == ir.OpPhi, s.Op(v).Class() == ir.ClassIntrinsic && !s.CanReorder(v):
			loops = d.depthOf(v)
		}
		d.varyingLoops[v] = min(loops, d.depthOf(v))
	}
}
