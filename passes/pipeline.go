package passes

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/algebra"
	"nirlab/passes/internal/cleanup"
	"nirlab/passes/internal/flow"
	"nirlab/passes/internal/lower"
	"nirlab/passes/internal/memory"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/source"
	"nirlab/passes/internal/varyings"
)

// The phases are those of Mesa's OpenGL path to Intel hardware. The order decides the figures:
// an if that reads a uniform is flattened only while the uniform is still a variable, for one.
var (
	// prepare makes one function of scalar SSA, and gives it a first optimization.
	prepare = newPhase("prepare",
		run(lower.Initializers, lower.Returns, lower.Inline, lower.AdvancedBlend, lower.VectorIndex),
		run(source.FlattenNestedIfs, source.CopyPropagation, source.TreeGrafting, source.RebalanceTree).onlyIf(isOpenGL),
		run(lower.OutputsToTemporaries, lower.Shared),
		run(lower.VarsToSSA, lower.ConstToScalar, lower.ALUToScalar, cleanup.CopyProp, algebra.ConstantFolding),
		optimizeForLinking(),
		run(lower.IndirectInputs).ifChanged(optimizeForLinking()),
		run(lower.IO),
	)

	// relink follows each change that linking makes to a stage.
	relink = newPhase("link", optimizeForLinking())

	resources = newPhase("resources",
		run(memory.Access, lower.WindowOrigin, lower.SystemValues, lower.PackUniforms, lower.Buffers, lower.Units, lower.Textures),
		optimize(),
		run(memory.LargeConstants, lower.IndirectTemporaries, flow.PartialUnroll).ifChanged(optimize()),
	)

	hardware = newPhase("hardware",
		run(lower.ClampColors, lower.LocalInvocations, lower.Interpolation, lower.InterpolationToTop, algebra.BeforeFfma),
		run(cleanup.CopyProp, algebra.Algebraic, algebra.ConstantFolding, algebra.IdivConst, lower.IDiv).onlyIf(lacksDivision),
		optimize(),
		run(lower.Scratch).ifChanged(optimize()),
		run(memory.Vectorize).ifChanged(
			repeat(cleanup.CopyProp, cleanup.DCE, cleanup.CSE, algebra.Algebraic, algebra.ConstantFolding),
		),
	)

	// lateArithmetic fuses and rewrites arithmetic into the forms that the hardware likes, which hide it from the main loop.
	lateArithmetic = newPhase("late_arithmetic",
		lowerLeftovers(),
		run(algebra.PeepholeFfma).ifChanged(tidy()),
		run(algebra.ComparisonPre).ifChanged(tidy(), run(flow.LatePeepholeSelect)),
		repeat(algebra.Late).ifChanged(run(algebra.ConstantFolding, cleanup.CopyProp, cleanup.DCE, cleanup.CSE)),
		lowerLeftovers(),
		repeat(algebra.SourceMods).ifChanged(tidy()),
	)

	placement = newPhase("placement",
		run(cleanup.CopyProp, cleanup.DCE, flow.Sink, flow.Move, flow.DeadCF, cleanup.RemovePhis, cleanup.CopyProp, cleanup.DCE),
		run(flow.RematerializeCompares).ifChanged(run(cleanup.DCE)),
		run(lower.NonUniform),
	)

	backEnd = newPhase("back_end")

	phases = inOrder(prepare, relink, resources, hardware, lateArithmetic, placement, backEnd)
)

func isOpenGL(c *pass.Context) bool { return !c.S.Vulkan }

func lacksDivision(c *pass.Context) bool { return c.Options.LowerIDiv }

// optimizeForLinking is the fixed-point loop that runs while inputs and uniforms are variables.
func optimizeForLinking() *group {
	return repeat(lower.VarsToSSA, memory.CopyPropVars, memory.DeadWriteVars, lower.ALUToScalar, lower.PhisToScalar,
		cleanup.CopyProp, cleanup.RemovePhis, cleanup.DCE, flow.If, flow.DeadCF, cleanup.CSE, flow.PeepholeSelect,
		algebra.Algebraic, algebra.ConstantFolding, lower.FLrp, cleanup.Undef, cleanup.ConditionalDiscard, flow.LoopUnroll)
}

// optimize is the main fixed-point loop.
func optimize() *group {
	return repeat(lower.VarsToSSA, memory.CopyPropVars, memory.DeadWriteVars, lower.ALUToScalar, lower.PhisToScalar,
		cleanup.CopyProp, cleanup.DCE, cleanup.CSE, flow.PeepholeSelect, algebra.IdivConst, algebra.Algebraic, algebra.ConstantFolding,
		flow.DeadCF, flow.If, cleanup.ConditionalDiscard, flow.LoopUnroll, cleanup.RemovePhis, flow.GCM, cleanup.Undef)
}

// lowerLeftovers covers for passes that are switched off, and for what users' rules bring in.
func lowerLeftovers() *group {
	return run(lower.ALUToScalar, lower.PhisToScalar, lower.FLrp, algebra.LowerALU, lower.IDiv).
		ifChanged(run(algebra.ConstantFolding), tidy())
}

func tidy() *group { return run(cleanup.CopyProp, cleanup.DCE, cleanup.CSE) }

// pipeline takes each stage from where it is to the back end.
func (r *runner) pipeline() {
	stages := r.context.Program.Shaders
	for _, s := range stages {
		r.on(s).runPhase(prepare)
	}
	if stages[0].Progress.Unlinked != 0 {
		r.link()
	}
	for _, s := range stages {
		for _, phase := range phases[resources.index:] {
			r.on(s).runPhase(phase)
		}
	}
}

// link narrows the interface between the stages. Each removal may make another possible.
func (r *runner) link() {
	r.optimizeRelinked()
	for range mostRounds {
		propagated := r.runLinked(varyings.Propagate, relink)
		r.optimizeRelinked()
		removed := r.runLinked(varyings.RemoveUnused, relink)
		r.optimizeRelinked()
		if !propagated && !removed {
			break
		}
	}
	r.runLinked(varyings.Compact, resources)
	r.finishLinking()
}

// needsLinking reports whether the passes may change the interface of a front end's output.
func needsLinking(program *ir.Program) bool {
	vertex := program.Stage(ir.Vertex)
	return vertex != nil && !vertex.Separate
}
