package spv

// A module may declare what nirlab lacks: a capability, or a type, a constant or a
// variable that needs one. Only the entry point's use of such a thing is an error.

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/diag"
)

// capabilities are those that nirlab has.
var capabilities = strings.Fields(`Matrix Shader Geometry Tessellation TessellationPointSize GeometryPointSize
	ClipDistance CullDistance SampleRateShading DerivativeControl InterpolationFunction TransformFeedback
	MultiViewport ShaderLayer ShaderViewportIndex ShaderViewportIndexLayerEXT DrawParameters MultiView DeviceGroup
	FragmentShadingRateKHR StencilExportEXT DemoteToHelperInvocation VulkanMemoryModel VulkanMemoryModelDeviceScope
	ImageGatherExtended StorageImageMultisample ImageCubeArray ImageRect SampledRect InputAttachment MinLod
	Sampled1D Image1D SampledCubeArray SampledBuffer ImageBuffer ImageMSArray StorageImageExtendedFormats ImageQuery
	StorageImageReadWithoutFormat StorageImageWriteWithoutFormat
	ShaderNonUniform RuntimeDescriptorArray UniformBufferArrayDynamicIndexing SampledImageArrayDynamicIndexing
	StorageBufferArrayDynamicIndexing StorageImageArrayDynamicIndexing
	InputAttachmentArrayDynamicIndexing UniformTexelBufferArrayDynamicIndexing StorageTexelBufferArrayDynamicIndexing
	UniformBufferArrayNonUniformIndexing SampledImageArrayNonUniformIndexing StorageBufferArrayNonUniformIndexing
	StorageImageArrayNonUniformIndexing InputAttachmentArrayNonUniformIndexing UniformTexelBufferArrayNonUniformIndexing
	StorageTexelBufferArrayNonUniformIndexing
	GroupNonUniform GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformShuffle
	GroupNonUniformShuffleRelative GroupNonUniformClustered GroupNonUniformQuad SubgroupVoteKHR SubgroupBallotKHR
	MeshShadingEXT GeometryStreams SparseResidency FragmentBarycentricKHR
	UniformDecoration DenormFlushToZero RoundingModeRTE SignedZeroInfNanPreserve FloatControls2
	DenormPreserve RoundingModeRTZ Int8 Int16 Int64 Float16 Float64 Float16Buffer
	StorageBuffer16BitAccess UniformAndStorageBuffer16BitAccess StoragePushConstant16 StorageInputOutput16
	StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8
	PhysicalStorageBufferAddresses VariablePointersStorageBuffer VariablePointers
	Int64Atomics AtomicFloat16AddEXT AtomicFloat32AddEXT AtomicFloat64AddEXT
	AtomicFloat16MinMaxEXT AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT
	DotProductInputAll DotProductInput4x8Bit DotProductInput4x8BitPacked DotProduct
	GroupNonUniformRotateKHR ExpectAssumeKHR BitInstructions FMAKHR
	WorkgroupMemoryExplicitLayoutKHR WorkgroupMemoryExplicitLayout8BitAccessKHR
	WorkgroupMemoryExplicitLayout16BitAccessKHR`)

func (t *translator) noteCapability(name string) {
	const mostNamed = 4
	t.variablePointers = t.variablePointers || strings.HasPrefix(name, "VariablePointers")
	isKnown := slices.Contains(capabilities, name) || slices.Contains(t.lackedCapabilities, name)
	if !isKnown && len(t.lackedCapabilities) < mostNamed {
		t.lackedCapabilities = append(t.lackedCapabilities, name)
	}
}

// capabilityHint ends a message. The name of a capability often says more than an instruction's number.
func (t *translator) capabilityHint() string {
	if t.lackedCapabilities == nil {
		return ""
	}
	return fmt.Sprintf(" (the module declares %s, which nirlab lacks)", strings.Join(t.lackedCapabilities, ", "))
}

// declareIfSupported reads a declaration. If nirlab lacks it, the error is kept for whatever uses it.
func (t *translator) declareIfSupported() {
	operands := t.in.Operands
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		fault, ours := cause.(diag.Diagnostic)
		if !ours || !fault.Unsupported {
			panic(cause)
		}
		// A type's id is its first operand. Anything else has a type first, and its id second.
		for _, name := range operands[:min(len(operands), 2)] {
			if _, isLacked := t.lacked[name]; isLacked || t.types[name] != nil {
				continue
			}
			t.lacked[name] = fault
			if t.isWorkgroupSize(name) {
				panic(cause) // it has its effect without a use
			}
			return
		}
	}()
	t.declare()
}

// refuseIfLacked reports the declaration of an id that was left out.
func (t *translator) refuseIfLacked(name id) {
	if fault, isLacked := t.lacked[name]; isLacked {
		panic(fault)
	}
}
