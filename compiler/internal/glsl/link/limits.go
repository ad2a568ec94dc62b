package link

import (
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// The rules here are about a stage as a whole, so no one source can be checked against them.

func settleWorkgroupSize(log *token.Log, stage *tree.Unit) {
	switch {
	case !stage.Stage.HasWorkgroups() || stage.WorkgroupSize[0] != 0:
	case stage.Vulkan:
		stage.WorkgroupSize = [...]int32{1, 1, 1}
	default:
		log.Errorf(stage.Pos, "a %s shader needs layout(local_size_x = N) in;", stage.Stage)
	}
}

func checkStageLimits(log *token.Log, stage *tree.Unit) {
	var samplers, sharedBytes int
	distances := map[tree.Storage]int{}
	for _, v := range stage.Globals {
		switch {
		case !v.Used:
		case v.IsDistances():
			distances[v.Storage] += v.SlotType().Len
			if distances[v.Storage] > builtin.MaxDistances {
				log.Errorf(v.Pos, "there are only %d clip and cull distances together", builtin.MaxDistances)
			}
		case v.Storage == tree.Uniform && v.Type.Innermost().Kind == types.Sampler:
			samplers += v.Type.Elements()
			if samplers > builtin.MaxSamplers && !stage.Vulkan {
				log.Errorf(v.Pos, "'%s' goes past the %d samplers that a stage can use", v.Name, builtin.MaxSamplers)
			}
		case v.Storage == tree.Shared && v.Block != "": // blocks lie over each other
			checkSharedEnd(log, v, v.Packing.Measure(v.Type, false).Size)
		case v.Storage == tree.Shared:
			extent := sharedExtent(v)
			sharedBytes = types.RoundUp(sharedBytes, extent.Align) + extent.Size
			checkSharedEnd(log, v, sharedBytes)
		}
	}
}

func checkSharedEnd(log *token.Log, v *tree.Variable, end int) {
	if end > builtin.MaxSharedBytes {
		log.Errorf(v.Pos, "'%s' goes past the %d bytes of shared memory", v.Name, builtin.MaxSharedBytes)
	}
}

func sharedExtent(v *tree.Variable) types.Extent { return types.Std430.Measure(v.Type, false) }

func checkPayload(log *token.Log, stage *tree.Unit) {
	payload := payloadOf(stage)
	for _, v := range stage.Globals {
		switch {
		case v.Storage != tree.TaskPayload || !v.Used:
		case v != payload:
			log.Errorf(v.Pos, "a shader can have only one task payload, and '%s' is one", payload.Name)
		case sharedExtent(v).Size > builtin.MaxPayloadBytes:
			log.Errorf(v.Pos, "'%s' goes past the %d bytes of a task payload", v.Name, builtin.MaxPayloadBytes)
		}
	}
}

func checkClipping(log *token.Log, stage *tree.Unit) {
	clipVertex := builtinNamed(stage, "gl_ClipVertex")
	writesDistances := func(v *tree.Variable) bool { return v.IsDistances() && v.Written }
	if clipVertex != nil && clipVertex.Written && slices.ContainsFunc(stage.Globals, writesDistances) {
		log.Errorf(clipVertex.Pos, "a shader cannot write both gl_ClipVertex and clip or cull distances")
	}
}
