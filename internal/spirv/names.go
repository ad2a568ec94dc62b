package spirv

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// Op is an instruction's name in the specification, less its "Op". One without a name here is its number.
type Op string

// Numbered reads a list of names. Each has the number after the last, unless it gives its own, as in "10=Extension".
func Numbered(list string) map[string]uint32 {
	numbers := map[string]uint32{}
	number := uint32(0)
	for name := range strings.FieldsSeq(list) {
		if digits, rest, numbered := strings.Cut(name, "="); numbered {
			given, _ := strconv.Atoi(digits)
			number = uint32(given)
			name = rest
		}
		numbers[name] = number
		number++
	}
	return numbers
}

// enumeration has one name for each of some numbers.
type enumeration struct {
	names   map[uint32]string
	numbers map[string]uint32
}

func enumerate(list string) func() enumeration {
	return sync.OnceValue(func() enumeration {
		e := enumeration{map[uint32]string{}, Numbered(list)}
		for name, number := range e.numbers {
			e.names[number] = name
		}
		return e
	})
}

func (e enumeration) name(number uint32) string {
	if name, known := e.names[number]; known {
		return name
	}
	return fmt.Sprint(number)
}

func (e enumeration) number(name string) (uint32, bool) {
	if number, known := e.numbers[name]; known {
		return number, true
	}
	number, err := strconv.ParseUint(name, 10, 16)
	return uint32(number), err == nil
}

// OpOf returns the op of an opcode.
func OpOf(opcode uint32) Op { return Op(opcodes().name(opcode)) }

// Opcode returns the op's number, if it has one.
func (op Op) Opcode() (uint32, bool) { return opcodes().number(string(op)) }

// CapabilityName returns a capability's name in the specification, or its number.
func CapabilityName(capability uint32) string { return capabilities().name(capability) }

// Capability returns the number of a capability.
func Capability(name string) (uint32, bool) { return capabilities().number(name) }

// Model is an execution model: a stage.
type Model string

// The models that nirlab compiles.
const (
	Vertex      Model = "Vertex"
	TessControl Model = "TessellationControl"
	TessEval    Model = "TessellationEvaluation"
	Geometry    Model = "Geometry"
	Task        Model = "Task"
	Mesh        Model = "Mesh"
	Fragment    Model = "Fragment"
	Compute     Model = "GLCompute"
)

// Excludes reports whether no pipeline has a stage of each model.
func (m Model) Excludes(other Model) bool {
	return m == other || m.takesVertices() && other.makesMeshes() || m.makesMeshes() && other.takesVertices()
}

func (m Model) takesVertices() bool {
	return m == Vertex || m == TessControl || m == TessEval || m == Geometry
}

func (m Model) makesMeshes() bool { return m == Task || m == Mesh }

// modelOf names an execution model.
func modelOf(number uint32) Model { return Model(models().name(number)) }

var models = enumerate(`
	Vertex TessellationControl TessellationEvaluation Geometry Fragment GLCompute Kernel 5267=TaskNV MeshNV
	5313=RayGeneration Intersection AnyHit ClosestHit Miss Callable 5364=Task Mesh`)

var opcodes = enumerate(`
	0=Nop Undef SourceContinued Source SourceExtension Name MemberName String Line 10=Extension ExtInstImport
	ExtInst 14=MemoryModel EntryPoint ExecutionMode Capability 19=TypeVoid TypeBool TypeInt TypeFloat TypeVector
	TypeMatrix TypeImage TypeSampler TypeSampledImage TypeArray TypeRuntimeArray TypeStruct TypeOpaque TypePointer
	TypeFunction TypeEvent TypeDeviceEvent TypeReserveId TypeQueue TypePipe TypeForwardPointer 41=ConstantTrue
	ConstantFalse Constant ConstantComposite ConstantSampler ConstantNull 48=SpecConstantTrue SpecConstantFalse
	SpecConstant SpecConstantComposite SpecConstantOp 54=Function FunctionParameter FunctionEnd FunctionCall
	59=Variable ImageTexelPointer Load Store CopyMemory CopyMemorySized AccessChain InBoundsAccessChain
	PtrAccessChain ArrayLength GenericPtrMemSemantics InBoundsPtrAccessChain Decorate MemberDecorate DecorationGroup
	GroupDecorate GroupMemberDecorate 77=VectorExtractDynamic VectorInsertDynamic VectorShuffle CompositeConstruct
	CompositeExtract CompositeInsert CopyObject Transpose 86=SampledImage ImageSampleImplicitLod
	ImageSampleExplicitLod ImageSampleDrefImplicitLod ImageSampleDrefExplicitLod ImageSampleProjImplicitLod
	ImageSampleProjExplicitLod ImageSampleProjDrefImplicitLod ImageSampleProjDrefExplicitLod ImageFetch ImageGather
	ImageDrefGather ImageRead ImageWrite Image ImageQueryFormat ImageQueryOrder ImageQuerySizeLod ImageQuerySize
	ImageQueryLod ImageQueryLevels ImageQuerySamples 109=ConvertFToU ConvertFToS ConvertSToF ConvertUToF UConvert
	SConvert FConvert QuantizeToF16 ConvertPtrToU SatConvertSToU SatConvertUToS ConvertUToPtr PtrCastToGeneric
	GenericCastToPtr GenericCastToPtrExplicit Bitcast 126=SNegate FNegate IAdd FAdd ISub FSub IMul FMul UDiv SDiv
	FDiv UMod SRem SMod FRem FMod VectorTimesScalar MatrixTimesScalar VectorTimesMatrix MatrixTimesVector
	MatrixTimesMatrix OuterProduct Dot IAddCarry ISubBorrow UMulExtended SMulExtended 154=Any All IsNan IsInf
	IsFinite IsNormal SignBitSet LessOrGreater Ordered Unordered LogicalEqual LogicalNotEqual LogicalOr LogicalAnd
	LogicalNot Select IEqual INotEqual UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThan
	SLessThan ULessThanEqual SLessThanEqual FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan
	FUnordLessThan FOrdGreaterThan FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual
	FUnordGreaterThanEqual 194=ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical BitwiseOr BitwiseXor
	BitwiseAnd Not BitFieldInsert BitFieldSExtract BitFieldUExtract BitReverse BitCount 207=DPdx DPdy Fwidth
	DPdxFine DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse 218=EmitVertex EndPrimitive EmitStreamVertex
	EndStreamPrimitive 224=ControlBarrier MemoryBarrier 227=AtomicLoad AtomicStore AtomicExchange
	AtomicCompareExchange AtomicCompareExchangeWeak AtomicIIncrement AtomicIDecrement AtomicIAdd AtomicISub
	AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor 245=Phi LoopMerge SelectionMerge Label
	Branch BranchConditional Switch Kill Return ReturnValue Unreachable LifetimeStart LifetimeStop
	305=ImageSparseSampleImplicitLod ImageSparseSampleExplicitLod ImageSparseSampleDrefImplicitLod
	ImageSparseSampleDrefExplicitLod ImageSparseSampleProjImplicitLod ImageSparseSampleProjExplicitLod
	ImageSparseSampleProjDrefImplicitLod ImageSparseSampleProjDrefExplicitLod ImageSparseFetch ImageSparseGather
	ImageSparseDrefGather ImageSparseTexelsResident NoLine 330=ModuleProcessed ExecutionModeId DecorateId
	GroupNonUniformElect GroupNonUniformAll GroupNonUniformAny GroupNonUniformAllEqual GroupNonUniformBroadcast
	GroupNonUniformBroadcastFirst GroupNonUniformBallot GroupNonUniformInverseBallot GroupNonUniformBallotBitExtract
	GroupNonUniformBallotBitCount GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB GroupNonUniformShuffle
	GroupNonUniformShuffleXor GroupNonUniformShuffleUp GroupNonUniformShuffleDown GroupNonUniformIAdd
	GroupNonUniformFAdd GroupNonUniformIMul GroupNonUniformFMul GroupNonUniformSMin GroupNonUniformUMin
	GroupNonUniformFMin GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformFMax GroupNonUniformBitwiseAnd
	GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor GroupNonUniformLogicalAnd GroupNonUniformLogicalOr
	GroupNonUniformLogicalXor GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap 400=CopyLogical PtrEqual
	PtrNotEqual PtrDiff 4416=TerminateInvocation 4421=SubgroupBallotKHR SubgroupFirstInvocationKHR
	4427=FmaKHR SubgroupAllKHR SubgroupAnyKHR SubgroupAllEqualKHR GroupNonUniformRotateKHR SubgroupReadInvocationKHR
	ExtInstWithForwardRefsKHR 4450=SDot UDot SUDot SDotAccSat UDotAccSat SUDotAccSat TypeCooperativeMatrixKHR
	4472=TypeRayQueryKHR 5294=EmitMeshTasksEXT SetMeshOutputsEXT
	5341=TypeAccelerationStructureKHR 5358=TypeCooperativeMatrixNV
	5614=AtomicFMinEXT AtomicFMaxEXT 5630=AssumeTrueKHR ExpectKHR 6035=AtomicFAddEXT
	5380=DemoteToHelperInvocation IsHelperInvocationEXT 5632=DecorateString MemberDecorateString`)

var capabilities = enumerate(`
	0=Matrix Shader Geometry Tessellation Addresses Linkage Kernel Vector16 Float16Buffer Float16 Float64 Int64
	Int64Atomics ImageBasic ImageReadWrite ImageMipmap 17=Pipes Groups DeviceEnqueue LiteralSampler AtomicStorage
	Int16 TessellationPointSize GeometryPointSize ImageGatherExtended 27=StorageImageMultisample
	UniformBufferArrayDynamicIndexing SampledImageArrayDynamicIndexing StorageBufferArrayDynamicIndexing
	StorageImageArrayDynamicIndexing ClipDistance CullDistance ImageCubeArray SampleRateShading ImageRect
	SampledRect GenericPointer Int8 InputAttachment SparseResidency MinLod Sampled1D Image1D SampledCubeArray
	SampledBuffer ImageBuffer ImageMSArray StorageImageExtendedFormats ImageQuery DerivativeControl
	InterpolationFunction TransformFeedback GeometryStreams StorageImageReadWithoutFormat
	StorageImageWriteWithoutFormat MultiViewport SubgroupDispatch NamedBarrier PipeStorage GroupNonUniform
	GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformShuffle
	GroupNonUniformShuffleRelative GroupNonUniformClustered GroupNonUniformQuad ShaderLayer ShaderViewportIndex
	UniformDecoration 4212=Float8EXT Float8CooperativeMatrixEXT
	4422=FragmentShadingRateKHR SubgroupBallotKHR 4427=DrawParameters
	WorkgroupMemoryExplicitLayoutKHR WorkgroupMemoryExplicitLayout8BitAccessKHR
	WorkgroupMemoryExplicitLayout16BitAccessKHR SubgroupVoteKHR 4433=StorageBuffer16BitAccess
	UniformAndStorageBuffer16BitAccess StoragePushConstant16 StorageInputOutput16 DeviceGroup 4439=MultiView
	4441=VariablePointersStorageBuffer VariablePointers 4445=AtomicStorageOps 4447=SampleMaskPostDepthCoverage
	StorageBuffer8BitAccess UniformAndStorageBuffer8BitAccess StoragePushConstant8 4464=DenormPreserve
	DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE RoundingModeRTZ 4471=RayQueryProvisionalKHR
	RayQueryKHR UntypedPointersKHR 4478=RayTraversalPrimitiveCullingKHR RayTracingKHR 5013=StencilExportEXT
	5016=Int64ImageEXT 5055=ShaderClockKHR 5116=BFloat16TypeKHR BFloat16DotProductKHR
	BFloat16CooperativeMatrixKHR 5128=DescriptorHeapEXT 5249=SampleMaskOverrideCoverageNV
	5251=GeometryShaderPassthroughNV 5254=ShaderViewportIndexLayerEXT ShaderViewportMaskNV 5259=ShaderStereoViewNV
	PerViewAttributesNV 5265=FragmentFullyCoveredEXT MeshShadingNV 5282=ImageFootprintNV MeshShadingEXT
	FragmentBarycentricKHR 5288=ComputeDerivativeGroupQuadsNV 5291=FragmentDensityEXT
	5297=GroupNonUniformPartitionedNV 5301=ShaderNonUniform RuntimeDescriptorArray
	InputAttachmentArrayDynamicIndexing UniformTexelBufferArrayDynamicIndexing
	StorageTexelBufferArrayDynamicIndexing UniformBufferArrayNonUniformIndexing SampledImageArrayNonUniformIndexing
	StorageBufferArrayNonUniformIndexing StorageImageArrayNonUniformIndexing InputAttachmentArrayNonUniformIndexing
	UniformTexelBufferArrayNonUniformIndexing StorageTexelBufferArrayNonUniformIndexing 5340=RayTracingNV
	RayTracingMotionBlurNV 5345=VulkanMemoryModel VulkanMemoryModelDeviceScope PhysicalStorageBufferAddresses
	5350=ComputeDerivativeGroupLinearNV 5353=RayTracingProvisionalKHR 5357=CooperativeMatrixNV
	5363=FragmentShaderSampleInterlockEXT 5372=FragmentShaderShadingRateInterlockEXT ShaderSMBuiltinsNV
	5378=FragmentShaderPixelInterlockEXT DemoteToHelperInvocation 5390=BindlessTextureNV 5612=AtomicFloat32MinMaxEXT
	AtomicFloat64MinMaxEXT 5616=AtomicFloat16MinMaxEXT 5629=ExpectAssumeKHR 6016=DotProductInputAll
	DotProductInput4x8Bit DotProductInput4x8BitPacked DotProduct RayCullMaskKHR 6022=CooperativeMatrixKHR
	6025=BitInstructions GroupNonUniformRotateKHR 6029=FloatControls2 FMAKHR
	6033=AtomicFloat32AddEXT AtomicFloat64AddEXT
	6095=AtomicFloat16AddEXT 6400=GroupUniformArithmeticKHR`)
