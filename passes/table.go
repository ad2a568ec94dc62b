package passes

import (
	"nirlab/passes/internal/algebra"
	"nirlab/passes/internal/cleanup"
	"nirlab/passes/internal/flow"
	"nirlab/passes/internal/lower"
	"nirlab/passes/internal/memory"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/source"
	"nirlab/passes/internal/varyings"
)

// table lists each switch once: the optimizations by kind, and then the lowerings.
var table = []*pass.Pass{
	source.FlattenNestedIfs, source.CopyPropagation, source.TreeGrafting, source.RebalanceTree,

	cleanup.CopyProp, cleanup.CSE, cleanup.DCE, cleanup.RemovePhis, cleanup.Undef,

	algebra.ConstantFolding, algebra.Algebraic, algebra.BeforeFfma, algebra.Late, algebra.SourceMods,
	algebra.IdivConst, algebra.PeepholeFfma, algebra.ComparisonPre,

	flow.DeadCF, flow.If, flow.PeepholeSelect, cleanup.ConditionalDiscard, flow.LoopUnroll,
	flow.GCM, flow.Sink, flow.Move, flow.RematerializeCompares, lower.InterpolationToTop,

	memory.CopyPropVars, memory.DeadWriteVars, memory.LargeConstants, memory.Access, memory.Vectorize,

	varyings.Propagate, varyings.RemoveUnused, varyings.Compact,

	lower.Initializers, lower.Returns, lower.Inline, lower.AdvancedBlend, lower.VectorIndex, lower.OutputsToTemporaries,
	lower.VarsToSSA, lower.ConstToScalar, lower.ALUToScalar, lower.PhisToScalar, lower.FLrp, lower.IndirectTemporaries,
	lower.IO, lower.WindowOrigin, lower.SystemValues, lower.PackUniforms, lower.Buffers, lower.Units, lower.NonUniform, lower.Textures,
	lower.ClampColors, lower.LocalInvocations, lower.Interpolation, lower.IDiv, algebra.LowerALU,
}
