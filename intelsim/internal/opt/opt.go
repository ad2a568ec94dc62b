// Package opt holds the back end's passes over virtual registers, which take the selected
// program to one that is ready to schedule. table.go lists them, and a pipeline gives their order.
package opt

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
)

// Config says how to optimize.
type Config struct {
	Settings switches.Settings
	// Exact forbids the rewrites that may change a result at the edges of the floats.
	Exact bool
	// KeepsSpecials forbids only those that may do so for an infinity or a NaN.
	KeepsSpecials bool
}

func (c *Config) keepsSpecials() bool { return c.Exact || c.KeepsSpecials }

// MostRounds bounds a loop of passes. Real shaders settle in a few rounds; code
// that gives up one level of a deep nest per round would take quadratic time.
const MostRounds = 16

// Optimizer runs single passes, and keeps their buffers from one program to the next.
type Optimizer struct{ state optimizer }

// optimizer is a program with its analyses, and the buffers of the passes.
type optimizer struct {
	*eu.Program
	Config

	live flow.Liveness
	defs flow.Defs
	// setsControls says that the program has a rounding of its own.
	setsControls bool
	// These say how much of live and defs describes the program as it is.
	graphValid, liveValid, defsValid bool
	history                          history

	copies      copyTable
	equal       expressionTable
	defMerger   defMerger
	merges      coalescer
	snapshots   []snapshot // per virtual register
	shelf       constantShelf
	constants   constantPool
	pieces      []home // per variable
	used, marks []bool
	numbers     []int32
}

// blocks is the analysis that a pass keeps if it adds and deletes no instruction. None keeps the liveness.
const blocks pipeline.Analyses = 1

// Load makes a program the one that passes work on.
func (o *Optimizer) Load(p *eu.Program, config Config) {
	o.state.Program = p
	o.state.Config = config
	o.state.setsControls = p.Has(eu.SetControls)
	o.Changed(0)
}

// Changed drops the analyses that a pass has not kept.
func (o *Optimizer) Changed(kept pipeline.Analyses) {
	o.state.dropValues()
	if kept&blocks == 0 {
		o.state.graphValid = false
	}
}

// Run reports whether a pass changed the program. If so, call Changed.
func (o *Optimizer) Run(p *Pass) bool {
	changed := p.run(&o.state)
	if changed && p.Keeps&blocks == 0 {
		o.state.fillEmptyBlocks()
		o.state.RemoveNops()
	}
	return changed
}

// liveness returns the liveness of the program as it was when the pass began.
func (o *optimizer) liveness() *flow.Liveness {
	if !o.liveValid {
		o.blocks()
		o.live.Update(o.Program)
		o.liveValid = true
	}
	return &o.live
}

// definitions returns the defs of the program as it was when the pass began.
func (o *optimizer) definitions() *flow.Defs {
	if !o.defsValid {
		o.defs.Compute(o.Program, o.blocks())
		o.defsValid = true
	}
	return &o.defs
}

// dropValues forgets the analyses of the virtual registers.
func (o *optimizer) dropValues() {
	o.liveValid = false
	o.defsValid = false
}

// blocks returns the control flow of the program as it was when the pass began.
func (o *optimizer) blocks() *flow.Graph {
	if !o.graphValid {
		o.live.Build(o.Insts)
		o.graphValid = true
	}
	return &o.live.Graph
}

// remove marks an instruction for deletion at the end of the pass.
func remove(in *eu.Inst) { *in = eu.Inst{} }

// fillEmptyBlocks keeps one deleted instruction of each block that would be left with none. Only a block
// before an EndIf or a Do can be, since any other ends in a jump.
func (o *optimizer) fillEmptyBlocks() {
	if !o.Release.Optimizer.KeepsBlocks {
		return
	}
	isEmpty := true // the block so far
	for at := range o.Insts {
		op := o.Insts[at].Op
		if isEmpty && at > 0 && (op == eu.EndIf || op == eu.Do) && o.Insts[at-1].Op == eu.Nop {
			o.Insts[at-1] = eu.Inst{Op: eu.Filler, ExecSize: 1, NoMask: true, Line: o.Insts[at].Line}
		}
		if op != eu.Nop {
			isEmpty = op.Is(eu.ControlFlow) && op != eu.EndIf
		}
	}
}

// toMove makes the instruction a move of src.
func (o *optimizer) toMove(in *eu.Inst, src eu.Reg) {
	in.Op = eu.Mov
	o.SetSources(in, src)
}
