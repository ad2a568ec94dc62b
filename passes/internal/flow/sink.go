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
	Run:     func(c *pass.Context) bool { return sink(c, mobilityByCount) },
}

// SinkBySize is the sink of Mesa 26, which weighs the bits that an instruction reads against those that it gives.
var SinkBySize = &pass.Pass{Switch: Sink.Switch, Run: func(c *pass.Context) bool { return sink(c, mobilityBySize) }}

// mobility says how far down an instruction may go.
type mobility uint8

const (
	pinned mobility = iota
	// Lanes leave a loop at different times, and then no longer agree on a buffer's offset.
	// So a load stays where it is if its uses lie outside its loop, or else goes as far as it can inside.
	staysForLoop
	withinLoop
	anywhere
)

func sink(c *pass.Context, mobilityOf func(s *ir.Shader, v ir.Value, withALU bool) mobility) bool {
	p := pass.Scratch[placement](c)
	withALU := c.Settings.On(constALU)
	return p.begin(c) && p.eachMovable(func(v ir.Value, home, latest ir.BlockID) ir.BlockID {
		reach := mobilityOf(c.S, v, withALU)
		if reach == pinned {
			return home
		}
		for p.loopDepth(latest) > 0 && p.preheader(latest) >= home {
			latest = p.preheader(latest)
		}
		for reach != anywhere && latest != home && p.g.Blocks[latest].Loop != p.g.Blocks[home].Loop {
			if reach == staysForLoop {
				return home
			}
			latest = p.g.Blocks[latest].Idom
		}
		return latest
	})
}

func mobilityByCount(s *ir.Shader, v ir.Value, withALU bool) mobility {
	switch {
	case !shortensLife(s, v, withALU):
		return pinned
	case s.Op(v).Class() == ir.ClassIntrinsic:
		return staysForLoop
	}
	return anywhere
}

func mobilityBySize(s *ir.Shader, v ir.Value, withALU bool) mobility {
	switch op := s.Op(v); {
	case op == ir.OpLoadUbo, op == ir.OpLoadSsbo && s.CanReorder(v):
		return withinLoop
	case op == ir.OpUndef, op == ir.OpPack64From2x32Split, shortensLife(s, v, false):
		return anywhere
	case withALU && op.Class() == ir.ClassALU && !op.Is(ir.Derivative) && readsNoMoreThanItGives(s, v):
		return anywhere
	}
	return pinned
}

// readsNoMoreThanItGives reports whether an ALU instruction reads, besides constants, only one source that
// is no larger than its result.
func readsNoMoreThanItGives(s *ir.Shader, v ir.Value) bool {
	var only ir.Src
	for i, src := range s.Srcs(v) {
		if s.Op(src.Value) == ir.OpConst {
			continue
		}
		comps := s.SrcComps(v, i)
		src.Swizzle = src.Swizzle.First(comps)
		isLarger := comps*int(s.Bits(src.Value)) > s.Comps(v)*int(s.Bits(v))
		if isLarger || only.Value != ir.None && src != only {
			return false
		}
		only = src
	}
	return true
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
