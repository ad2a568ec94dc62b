package passes

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/pipeline"
	"nirlab/passes/internal/algebra"
	"nirlab/passes/internal/cleanup"
	"nirlab/passes/internal/flow"
	"nirlab/passes/internal/lower"
	"nirlab/passes/internal/memory"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/source"
	"nirlab/passes/internal/varyings"
	"nirlab/passes/internal/wide"
)

// row is a pass with its pipeline.Contract.
//
// Two things go without saying. A pass needs a single function, unless it takesCalls. And none
// may follow lower_non_uniform_access, since moving an access out of its loop would be wrong.
type row struct {
	pass *pass.Pass
	// variant tells apart the rows that share a switch. A pipeline calls them SWITCH.VARIANT.
	variant                      string
	needs, before, gives, undoes pipeline.Facts
	keeps                        pipeline.Analyses
	takesCalls                   bool
}

func facts(list ...pipeline.Fact) pipeline.Facts { return list }

// optimizations are listed by kind, as users see them.
var optimizations = []row{
	{pass: source.FlattenNestedIfs, takesCalls: true},
	{pass: source.CopyPropagation, needs: facts(wholeVectors)},
	{pass: source.TreeGrafting, needs: facts(wholeVectors)},
	{pass: source.GraftingInFunctions, variant: "functions", takesCalls: true},
	{pass: source.RebalanceTree, takesCalls: true},
	{pass: source.ReassociateConstants, takesCalls: true},
	{pass: source.LiteralsToTop, takesCalls: true},
	{pass: source.SpecialValues, keeps: controlFlow},
	{pass: source.SimplifyMix, undoes: facts(scalarALU)},

	{pass: cleanup.CopyProp},
	{pass: cleanup.CSE},
	{pass: cleanup.DCE},
	{pass: cleanup.RemovePhis},
	{pass: cleanup.Undef},
	{pass: cleanup.ShrinkVectors},

	{pass: algebra.ConstantFolding},
	{pass: algebra.Algebraic, undoes: arithmetic},
	{pass: algebra.BeforeFfma, undoes: arithmetic},
	{pass: algebra.BeforeInt64, undoes: arithmetic},
	{pass: algebra.MatrixProducts, undoes: arithmetic},
	{pass: algebra.RegroupMatrices, variant: "rows"},
	{pass: algebra.Late, undoes: arithmetic},
	{pass: algebra.SourceMods},
	{pass: algebra.IdivConst, undoes: facts(nativeALU)},
	{pass: algebra.PeepholeFfma, undoes: facts(nativeALU)},
	{pass: algebra.ComparisonPre},
	{pass: algebra.GenerateBFI, undoes: facts(nativeALU)},
	{pass: algebra.ReassociateBFI},
	{pass: algebra.LowerFSign, undoes: facts(nativeALU)},
	{pass: algebra.HoistFSat},
	{pass: algebra.NarrowProducts},
	{pass: algebra.UniformSubgroup, undoes: arithmetic},

	{pass: flow.DeadCF},
	{pass: flow.If, undoes: facts(scalarALU, scalarPhis)},
	{pass: flow.IfBranches, variant: "branches", undoes: facts(scalarALU, scalarPhis)},
	{pass: flow.IfPhis, variant: "phis"},
	{pass: flow.Loop, undoes: facts(scalarPhis)},
	{pass: flow.PeepholeSelect, undoes: facts(scalarALU)},
	{pass: flow.LatePeepholeSelect, variant: "late", undoes: facts(scalarALU)},
	{pass: flow.SelectLoneDiscards, variant: "lone_discards", undoes: facts(scalarALU)},
	{pass: flow.SelectDiscards, variant: "discards", undoes: facts(scalarALU)},
	{pass: flow.SelectBuffers, variant: "buffers", undoes: facts(scalarALU)},
	{pass: cleanup.ConditionalDiscard},
	{pass: flow.LoopUnroll, undoes: facts(scalarPhis)},
	{
		pass: flow.PartialUnroll, variant: "partial",
		before: facts(widened), gives: facts(widened), undoes: facts(scalarPhis),
	},
	{pass: flow.GCM},
	{pass: flow.Sink},
	{pass: flow.SinkBySize, variant: "by_size"},
	{pass: flow.Move},
	{pass: flow.MoveInClusters, variant: "clusters"},
	{pass: flow.RematerializeCompares},
	{pass: flow.CloseLoops},
	{pass: lower.InterpolationToTop},
	{pass: lower.PixelCoord, undoes: facts(scalarALU)},
	{pass: lower.TrimUniforms, needs: facts(wholeVectors), before: facts(packed)},

	{pass: memory.CopyPropVars, needs: facts(wholeVectors)},
	{pass: memory.DeadWriteVars, needs: facts(wholeVectors)},
	{pass: memory.ShrinkArrays, needs: facts(wholeVectors)},
	{pass: memory.LargeConstants, needs: facts(wholeVectors), undoes: append(facts(nativeInt64), arithmetic...)},
	{pass: memory.Access, keeps: controlFlow},
	{pass: memory.Vectorize, undoes: facts(nativeInt64)},
	{pass: memory.CombineStores},
	{pass: memory.PushRanges, needs: facts(offsets)},
	{pass: memory.Blockify, needs: facts(offsets)},
	{pass: memory.RebaseBlocks},
	{pass: memory.Offsets},
	{pass: memory.VectorizeIO},

	{pass: varyings.Propagate, needs: facts(slots), before: facts(compacted)},
	{pass: varyings.RemoveUnused, needs: facts(slots), before: facts(compacted)},
	{pass: varyings.Compact, needs: facts(slots), before: facts(compacted), gives: facts(compacted)},
	{pass: varyings.Pack, needs: facts(slots), before: facts(compacted), gives: facts(compacted)},
	{pass: varyings.InputsToTop},
	{pass: varyings.OptimizeValues, variant: "values", needs: facts(slots)},
	varyingsInto(ir.TessControl, "control"),
	varyingsInto(ir.TessEval, "evaluation"),
	varyingsInto(ir.Geometry, "geometry"),
	varyingsInto(ir.Fragment, "fragment"),
}

// varyingsInto is the row for one stage's inputs. Code that moves may have any form.
func varyingsInto(stage ir.Stage, variant string) row {
	return row{
		pass: varyings.Optimize(stage), variant: variant,
		needs: facts(slots), before: facts(packed, patchOffsets, clamped, interpolated),
		gives: facts(compacted), undoes: arithmetic,
	}
}

// lowerings are listed in the order in which they usually run.
var lowerings = []row{
	{pass: lower.Initializers, takesCalls: true, gives: facts(initialized)},
	{pass: lower.Returns, takesCalls: true, gives: facts(oneExit)},
	{pass: lower.Inline, takesCalls: true, needs: facts(initialized, oneExit), gives: facts(inlined)},
	{pass: lower.Mediump, undoes: arithmetic},
	{pass: lower.AdvancedBlend, gives: facts(blended), undoes: append(facts(scalarPhis), arithmetic...)},
	{pass: lower.VectorIndex, gives: facts(wholeVectors), undoes: facts(scalarALU)},
	{
		pass:  lower.OutputsToTemporaries,
		needs: facts(blended, wholeVectors), before: facts(outputsAtEnd),
		gives: facts(outputsAtEnd), undoes: facts(inSSA, directArrays),
	},
	{
		pass: lower.InputsToTemporaries, variant: "inputs",
		needs: facts(wholeVectors), undoes: facts(inSSA, directArrays, inScratch),
	},
	{pass: lower.PatchVertices, before: facts(packed), gives: facts(patchSize)},
	{pass: lower.VarsToSSA, needs: facts(wholeVectors), gives: facts(inSSA), undoes: facts(scalarPhis)},
	{pass: lower.ConstToScalar},
	{pass: lower.ALUToScalar, gives: facts(scalarALU), undoes: facts(nativeALU, nativeSize)},
	{pass: lower.PhisToScalar, gives: facts(scalarPhis)},
	{pass: lower.FLrp, gives: facts(nativeLerp), undoes: facts(nativeALU)},
	{
		pass:  lower.IndirectTemporaries,
		needs: facts(wholeVectors), gives: facts(directArrays), undoes: facts(inSSA, scalarPhis),
	},
	{
		pass: lower.IndirectInputs, variant: "inputs",
		needs: facts(wholeVectors), gives: facts(directInputs), undoes: facts(scalarPhis),
	},
	{pass: lower.IO, needs: facts(outputsAtEnd, directInputs), gives: facts(slots), undoes: facts(scalarALU)},
	{pass: varyings.Unify, needs: facts(slots), before: facts(patchOffsets)},
	{pass: lower.CountVertices, gives: facts(counted), undoes: facts(inSSA, inScratch)},
	{pass: lower.ClampVertices, before: facts(packed), undoes: facts(patchSize)},
	{pass: lower.PatchOffsets, needs: facts(slots), gives: facts(patchOffsets)},
	{
		pass:  lower.TaskPayload,
		needs: facts(sharedPlaced), before: facts(countsGuarded),
		gives: facts(payloadWords), undoes: facts(invocations),
	},
	{pass: lower.GuardCounts, gives: facts(countsGuarded), undoes: facts(invocations)},
	{pass: lower.WindowOrigin, needs: facts(slots), gives: facts(windowFlipped), undoes: facts(scalarALU)},
	{pass: lower.SystemValues, gives: facts(systemValues), undoes: facts(scalarALU)},
	{pass: lower.PackUniforms, needs: facts(wholeVectors, blended, windowFlipped), gives: facts(packed)},
	{pass: lower.Buffers, needs: facts(packed), gives: facts(offsets), undoes: arithmetic},
	{
		pass: lower.Shared, variant: "shared",
		needs: facts(wholeVectors), gives: facts(sharedPlaced), undoes: facts(scalarALU),
	},
	{
		pass: lower.Scratch, variant: "scratch",
		needs: facts(outputsAtEnd, directArrays, inSSA), gives: facts(inScratch), undoes: facts(scalarALU),
	},
	{pass: lower.ImageFormats, before: facts(units), gives: facts(typedImages), undoes: arithmetic},
	{pass: lower.Units, gives: facts(units)},
	{pass: lower.NonUniform, needs: facts(offsets, units), gives: facts(uniformUnits)},
	{pass: lower.NormalizeCubes, undoes: arithmetic},
	{pass: lower.Textures, needs: facts(units), gives: facts(plainLookups), undoes: arithmetic},
	{pass: lower.ClampColors, needs: facts(slots), gives: facts(clamped), undoes: facts(scalarALU)},
	{pass: lower.LocalInvocations, needs: facts(systemValues), gives: facts(invocations), undoes: facts(nativeDiv)},
	{pass: lower.Interpolation, needs: facts(slots), gives: facts(interpolated), undoes: facts(nativeALU)},
	{pass: lower.Subgroups, gives: facts(plainLanes)},
	{pass: memory.Split, undoes: facts(nativeInt64)},
	{pass: lower.Conversions, gives: facts(shortMoves), undoes: facts(nativeDoubles, nativeInt64)},
	{pass: lower.BitSize, gives: facts(nativeSize), undoes: facts(nativeDiv)},
	{pass: lower.IDiv, gives: facts(nativeDiv)},
	{pass: algebra.LowerALU, gives: facts(nativeALU), undoes: facts(nativeSize, nativeDoubles, nativeInt64)},
	{pass: wide.Doubles, gives: facts(nativeDoubles), undoes: facts(nativeInt64)},
	{pass: wide.Int64, gives: facts(nativeInt64)},
}

// contract adds what goes without saying.
func (r row) contract() pipeline.Contract {
	contract := pipeline.Contract{
		Needs:  r.needs,
		Before: append(slices.Clone(r.before), uniformUnits),
		Gives:  r.gives,
		Undoes: r.undoes,
	}
	if !r.takesCalls {
		contract.Needs = append(facts(inlined), r.needs...)
	}
	return contract
}
