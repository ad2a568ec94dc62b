package divergence

import (
	"slices"

	"nirlab/internal/ir"
)

// Facts says what the channels of a thread have in common, and how closely the analysis looks.
type Facts struct {
	// OnePatch says that all channels of a tessellation shader work on the same patch, and OnePrimitive
	// that all of a fragment shader are pixels of the same primitive.
	OnePatch, OnePrimitive bool
	// Vertices asks about the vertices of one primitive, and not about the channels of a thread.
	Vertices bool
	// Thorough knows what subgroup operations give, that an index into resources is uniform unless the
	// shader says otherwise, and that a value which no iteration of a loop changes is uniform after it too.
	Thorough bool
}

// rule says how a value comes to diverge.
type rule uint8

const (
	bySources rule = iota
	always
	never
)

func (d *Analysis) ruleOf(v ir.Value) rule {
	s := d.shader
	op := s.Op(v)
	switch {
	case op.Class() != ir.ClassIntrinsic || !op.Is(ir.HasResult):
		return bySources
	case followsSources(op), d.facts.OnePatch && readsPatch(s, v):
		return bySources
	case d.facts.OnePrimitive && s.Stage == ir.Fragment && readsPrimitive(op):
		return bySources
	case d.facts.Vertices && isOfDraw(s, v):
		return bySources
	case d.facts.Thorough:
		return subgroupRule(s.At(v))
	}
	return always
}

// followsSources reports whether an intrinsic gives one result for one set of sources.
func followsSources(op ir.Op) bool {
	switch op {
	case ir.OpLoadUbo, ir.OpLoadSsbo, ir.OpLoadShared, ir.OpLoadConstant, ir.OpGetSsboSize,
		ir.OpLoadGlobal, ir.OpLoadSsboAddress, ir.OpLoadPushDataIntel,
		ir.OpImageLoad, ir.OpImageSize,
		ir.OpLoadTaskPayload, ir.OpLoadPatchVerticesIn, ir.OpLoadWorkgroupIndex,
		ir.OpLoadWorkgroupID, ir.OpLoadNumWorkgroups, ir.OpLoadSubgroupID, ir.OpLoadSimdWidthIntel:
		return true
	}
	return false
}

func readsPatch(s *ir.Shader, v ir.Value) bool {
	return s.ReachesPatch(v) || s.ReachesPatchVertex(v) || s.Op(v) == ir.OpLoadPrimitiveID
}

func readsPrimitive(op ir.Op) bool {
	return op == ir.OpLoadInput || op == ir.OpLoadFsInputInterpDeltas || op == ir.OpLoadFrontFace ||
		op == ir.OpLoadLayerID
}

func isOfDraw(s *ir.Shader, v ir.Value) bool {
	switch s.Op(v) {
	case ir.OpLoadInstanceID, ir.OpLoadBaseInstance, ir.OpLoadFirstVertex, ir.OpLoadBaseVertex, ir.OpLoadDrawID:
		return true
	case ir.OpLoadDeref:
		id, isKnown := s.DerefVar(s.Arg(v, 0))
		return isKnown && slices.Contains([]ir.Mode{ir.ModeUniform, ir.ModeUBO, ir.ModeSSBO}, s.Var(id).Mode)
	}
	return false
}

func subgroupRule(in *ir.Instr) rule {
	switch in.Op {
	case ir.OpBallot, ir.OpVoteAny, ir.OpVoteAll, ir.OpVoteIEq, ir.OpVoteFEq,
		ir.OpFirstInvocation, ir.OpReadFirstInvocation, ir.OpReadInvocation:
		return never
	case ir.OpQuadBroadcast, ir.OpQuadSwapHorizontal, ir.OpQuadSwapVertical, ir.OpQuadSwapDiagonal,
		ir.OpShuffle, ir.OpImageSamples:
		return bySources
	case ir.OpReduce:
		if in.Get(ir.ClusterSize) == 0 {
			return never
		}
	}
	return always
}

// passesOn reports whether a use makes its user diverge, if the value does.
func (d *Analysis) passesOn(use ir.Use) bool {
	s := d.shader
	user := s.User(use)
	switch op := s.Op(user); {
	case !d.facts.Thorough:
		return true
	case d.ruleOf(user) == never:
		return false
	case s.NonUniform:
		return true
	case op.Class() == ir.ClassTex:
		return s.UseSrc(use).Tag != ir.TexTexture
	case op == ir.OpLoadUbo, op == ir.OpLoadSsbo, op == ir.OpGetSsboSize, op == ir.OpImageLoad, op == ir.OpImageSize:
		return s.UseIndex(use) != 0
	}
	return true
}

// FactsOf returns those of a thorough analysis, for passes that only have a target's options.
func FactsOf(options *ir.Options, stage ir.Stage) Facts {
	onePatch := stage == ir.TessEval || stage == ir.TessControl && options.OneControlPatch
	return Facts{OnePatch: onePatch, OnePrimitive: options.OnePrimitive, Thorough: true}
}
