package passes

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/algebra"
	"nirlab/passes/internal/cleanup"
	"nirlab/passes/internal/flow"
	"nirlab/passes/internal/lower"
	"nirlab/passes/internal/memory"
	"nirlab/passes/internal/source"
	"nirlab/passes/internal/varyings"
)

// pipeline has the phases of Mesa's OpenGL path to Intel hardware. The order
// decides the figures: an if that reads a uniform is flattened only while the
// uniform is still a variable, for one.
func (r *runner) pipeline() {
	r.eachStage(r.prepare)
	r.link()
	r.eachStage(r.lowerResources, r.lowerForHardware, r.finishALU, r.placeCode)
}

func (r *runner) eachStage(phases ...func()) {
	for _, s := range r.context.Program.Shaders {
		r.on(s)
		for _, phase := range phases {
			phase()
		}
	}
}

// prepare makes one function of scalar SSA, and gives it a first optimization.
func (r *runner) prepare() {
	r.run(lower.Initializers, lower.Returns, lower.Inline, lower.AdvancedBlend, lower.VectorIndex)
	if !r.context.S.Vulkan {
		r.run(source.FlattenNestedIfs, source.CopyPropagation, source.TreeGrafting, source.RebalanceTree)
	}
	r.run(lower.OutputsToTemporaries, lower.Shared)
	r.run(lower.VarsToSSA, lower.ConstToScalar, lower.ALUToScalar, cleanup.CopyProp, algebra.ConstantFolding)
	r.optimizeForLinking()
	if r.run(lower.IndirectInputs) {
		r.optimizeForLinking()
	}
	r.run(lower.IO)
}

// link narrows the interface between the stages. Each removal may make another possible.
func (r *runner) link() {
	r.repeat(func() bool {
		changed := r.runLinked(varyings.Propagate)
		if changed {
			r.on(r.context.Program.Stage(ir.Fragment)).optimizeForLinking()
		}
		if r.runLinked(varyings.RemoveUnused) {
			r.on(r.context.Program.Stage(ir.Vertex)).optimizeForLinking()
			changed = true
		}
		return changed
	})
	r.runLinked(varyings.Compact)
}

func (r *runner) lowerResources() {
	r.run(memory.Access, lower.WindowOrigin, lower.SystemValues, lower.PackUniforms, lower.Buffers, lower.Units, lower.Textures)
	r.optimize()
	if r.run(memory.LargeConstants, lower.IndirectTemporaries, flow.PartialUnroll) {
		r.optimize()
	}
}

func (r *runner) lowerForHardware() {
	r.run(lower.ClampColors, lower.LocalInvocations, lower.Interpolation, lower.InterpolationToTop, algebra.BeforeFfma)
	if r.Options.LowerIDiv {
		r.run(cleanup.CopyProp, algebra.Algebraic, algebra.ConstantFolding, algebra.IdivConst, lower.IDiv)
	}
	r.optimize()
	if r.run(lower.Scratch) {
		r.optimize()
	}
	if r.run(memory.Vectorize) {
		r.repeat(func() bool {
			return r.run(cleanup.CopyProp, cleanup.DCE, cleanup.CSE, algebra.Algebraic, algebra.ConstantFolding)
		})
	}
}

// finishALU fuses and rewrites arithmetic into the forms that the hardware likes, which hide it from the main loop.
func (r *runner) finishALU() {
	r.lowerLeftovers()
	if r.run(algebra.PeepholeFfma) {
		r.tidy()
	}
	if r.run(algebra.ComparisonPre) {
		r.tidy()
		r.run(flow.LatePeepholeSelect)
	}
	r.repeat(func() bool {
		return r.run(algebra.Late) && r.run(algebra.ConstantFolding, cleanup.CopyProp, cleanup.DCE, cleanup.CSE)
	})
	r.lowerLeftovers()
	r.repeat(func() bool { return r.run(algebra.SourceMods) && r.tidy() })
}

// lowerLeftovers covers for passes that are switched off, and for what users' rules bring in.
func (r *runner) lowerLeftovers() {
	if r.run(lower.ALUToScalar, lower.PhisToScalar, lower.FLrp, algebra.LowerALU, lower.IDiv) {
		r.run(algebra.ConstantFolding)
		r.tidy()
	}
}

func (r *runner) placeCode() {
	r.run(cleanup.CopyProp, cleanup.DCE, flow.Sink, flow.Move, flow.DeadCF, cleanup.RemovePhis, cleanup.CopyProp, cleanup.DCE)
	if r.run(flow.RematerializeCompares) {
		r.run(cleanup.DCE)
	}
	r.run(lower.NonUniform)
}

func (r *runner) tidy() bool { return r.run(cleanup.CopyProp, cleanup.DCE, cleanup.CSE) }

// optimizeForLinking is the fixed-point loop that runs while inputs and uniforms are variables.
func (r *runner) optimizeForLinking() {
	r.repeat(func() bool {
		return r.run(lower.VarsToSSA, memory.CopyPropVars, memory.DeadWriteVars, lower.ALUToScalar, lower.PhisToScalar,
			cleanup.CopyProp, cleanup.RemovePhis, cleanup.DCE, flow.If, flow.DeadCF, cleanup.CSE, flow.PeepholeSelect,
			algebra.Algebraic, algebra.ConstantFolding, lower.FLrp, cleanup.Undef, cleanup.ConditionalDiscard, flow.LoopUnroll)
	})
}

// optimize is the main fixed-point loop.
func (r *runner) optimize() {
	r.repeat(func() bool {
		return r.run(lower.VarsToSSA, memory.CopyPropVars, memory.DeadWriteVars, lower.ALUToScalar, lower.PhisToScalar,
			cleanup.CopyProp, cleanup.DCE, cleanup.CSE, flow.PeepholeSelect, algebra.IdivConst, algebra.Algebraic, algebra.ConstantFolding,
			flow.DeadCF, flow.If, cleanup.ConditionalDiscard, flow.LoopUnroll, cleanup.RemovePhis, flow.GCM, cleanup.Undef)
	})
}
