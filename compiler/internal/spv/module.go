package spv

import (
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/internal/ir"
	"nirlab/internal/spirv"
)

// capabilities are those that nirlab has. It always flushes denormals, and rounds to the nearest even.
var capabilities = strings.Fields(`Matrix Shader Geometry Tessellation TessellationPointSize GeometryPointSize ImageGatherExtended
	StorageImageMultisample UniformBufferArrayDynamicIndexing SampledImageArrayDynamicIndexing StorageBufferArrayDynamicIndexing
	StorageImageArrayDynamicIndexing ClipDistance CullDistance ImageCubeArray SampleRateShading ImageRect SampledRect InputAttachment
	MinLod Sampled1D Image1D SampledCubeArray SampledBuffer ImageBuffer ImageMSArray StorageImageExtendedFormats ImageQuery DerivativeControl
	InterpolationFunction TransformFeedback StorageImageReadWithoutFormat StorageImageWriteWithoutFormat MultiViewport ShaderLayer
	ShaderViewportIndex ShaderViewportIndexLayerEXT DrawParameters MultiView DeviceGroup StencilExportEXT DemoteToHelperInvocation
	VulkanMemoryModel VulkanMemoryModelDeviceScope ShaderNonUniform RuntimeDescriptorArray
	InputAttachmentArrayDynamicIndexing UniformTexelBufferArrayDynamicIndexing StorageTexelBufferArrayDynamicIndexing
	UniformBufferArrayNonUniformIndexing SampledImageArrayNonUniformIndexing StorageBufferArrayNonUniformIndexing
	StorageImageArrayNonUniformIndexing InputAttachmentArrayNonUniformIndexing UniformTexelBufferArrayNonUniformIndexing
	StorageTexelBufferArrayNonUniformIndexing
	GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformShuffle
	GroupNonUniformShuffleRelative GroupNonUniformClustered GroupNonUniformQuad SubgroupVoteKHR SubgroupBallotKHR
	GeometryStreams UniformDecoration DenormFlushToZero RoundingModeRTE SignedZeroInfNanPreserve`)

// remarks say nothing about what a module computes.
var remarks = []spirv.Op{"Nop", "Source", "SourceContinued", "SourceExtension", "String", "Line", "NoLine", "Extension", "MemoryModel",
	"EntryPoint", "ModuleProcessed", "DecorateId", "DecorateString", "MemberDecorateString", "DecorationGroup", "ExtInstWithForwardRefsKHR"}

// The execution modes that have an effect.
const (
	modeEarlyFragmentTests       = 9
	modeLocalSize                = 17
	modeLocalSizeID              = 38
	modeSignedZeroInfNanPreserve = 4461
)

// readModule reads what is declared outside functions, and finds the functions.
func (t *translator) readModule(main id) {
	code := t.stage.Module.Instructions
	var modes []*spirv.Instruction
	for i := 0; i < len(code); i++ {
		switch t.in = &code[i]; t.in.Op {
		case "Capability":
			if name := spirv.CapabilityName(t.word(0)); !slices.Contains(capabilities, name) {
				t.unsupported("the SPIR-V capability %s", name)
			}
		case "ExtInstImport":
			t.imports[t.word(0)] = t.text(1)
		case "ExecutionMode", "ExecutionModeId":
			if t.word(0) == main {
				modes = append(modes, t.in)
			}
		case "Function":
			i += t.findFunction(code[i:])
		default:
			t.declare()
		}
	}
	workgroup := t.s.WorkgroupSize // a constant that is decorated WorkgroupSize overrides the modes
	for _, t.in = range modes {
		t.executionMode()
	}
	if workgroup[0] != 0 {
		t.s.WorkgroupSize = workgroup
	}
	if t.s.Stage != ir.Compute {
		t.s.WorkgroupSize = [3]int32{}
	} else if t.s.WorkgroupSize[0] == 0 {
		t.damaged("the compute shader has no workgroup size")
	}
}

func (t *translator) declare() {
	switch op := t.in.Op; {
	case slices.Contains(remarks, op), t.annotate():
	case strings.HasPrefix(string(op), "Type"):
		t.declareType()
	case op == "Variable":
		t.declareGlobal()
	case op == "ExtInst" && t.isNonSemantic():
	case op == "Undef" || op == "ConstantNull":
		t.defineZero()
	default:
		t.declareConstant()
	}
}

func (t *translator) executionMode() {
	switch t.word(1) {
	case modeEarlyFragmentTests:
		t.s.EarlyFragmentTests = true
	case modeSignedZeroInfNanPreserve:
		t.keepsSpecialFloats = t.keepsSpecialFloats || t.word(2) == 32
	case modeLocalSize:
		t.setWorkgroupSize(func(axis int) uint32 { return t.word(2 + axis) })
	case modeLocalSizeID:
		t.setWorkgroupSize(func(axis int) uint32 { return t.constant(2 + axis) })
	}
}

func (t *translator) setWorkgroupSize(size func(axis int) uint32) {
	total := 1
	for axis := range t.s.WorkgroupSize {
		t.expect(size(axis) > 0, "a workgroup size of at least 1")
		total *= int(size(axis))
		t.within(total, builtin.MaxInvocations, "invocations in a workgroup")
		t.s.WorkgroupSize[axis] = int32(size(axis))
	}
}
