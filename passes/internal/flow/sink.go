package flow

import (
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/pass"
)

// An instruction goes to the last block that dominates all its uses, less any loop that it would enter.
//
//	%1 = load_ubo; if c { use %1 }   =>  if c { %1 = load_ubo; use %1 }

var constALU = switches.Toggle("sink.const_alu", true,
	"Lets sink and move also take ALU instructions with at most one source that is not constant.")

// Sink moves instructions to later blocks, so that their results live less long.
var Sink = &pass.Pass{
	Switch: switches.Toggle("sink", false,
		"Moves constants, copies, comparisons and loads down to the block that uses them, but never into a loop."),
	Options: []switches.Switch{constALU},
	Run:     sink,
}

func sink(c *pass.Context) bool {
	p := pass.Scratch[placement](c)
	withALU := c.Settings.On(constALU)
	return p.begin(c) && p.eachMovable(func(v ir.Value, home, latest ir.BlockID) ir.BlockID {
		if !shortensLife(c.S, v, withALU) {
			return home
		}
		for p.loopDepth(latest) > 0 && p.preheader(latest) >= home {
			latest = p.preheader(latest)
		}
		// Lanes leave a loop at different times, and then no longer agree on a buffer's offset.
		if c.S.Op(v).Class() == ir.ClassIntrinsic && p.g.Blocks[latest].Loop != p.g.Blocks[home].Loop {
			return home
		}
		return latest
	})
}

// shortensLife reports whether moving an instruction down frees at least as
// many registers as it holds. A derivative must stay where its quad is whole.
func shortensLife(s *ir.Shader, v ir.Value, withALU bool) bool {
	switch op := s.Op(v); {
	case op.Is(ir.Derivative):
		return false
	case op.Class() != ir.ClassALU:
		isInput := op.SlotMode() == ir.ModeIn && op != ir.OpLoadFsInputInterpDeltas
		return op == ir.OpConst || op == ir.OpLoadUbo || isInput
	case op == ir.OpMov || op.IsVec() || op == ir.OpB2I32 || isCondition(s, v):
		return true
	}
	variables := 0
	for _, src := range s.Srcs(v) {
		if s.Op(src.Value) != ir.OpConst {
			variables++
		}
	}
	return withALU && variables <= 1
}
