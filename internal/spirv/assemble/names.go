package assemble

// The names and numbers are those of the SPIR-V grammar, version 1.6 revision 4, less most that only one vendor's
// compute devices have. Each name has the number after the last, unless it gives its own.

// values lists the names of each kind of operand.
var values = map[string]string{
	"SourceLanguage": `
		Unknown ESSL GLSL OpenCL_C OpenCL_CPP HLSL CPP_for_OpenCL SYCL HERO_C NZSL WGSL Slang Zig Rust`,
	"AddressingModel": `Logical Physical32 Physical64 5348=PhysicalStorageBuffer64`,
	"MemoryModel":     `Simple GLSL450 OpenCL Vulkan`,
	"ExecutionModel": `
		Vertex TessellationControl TessellationEvaluation Geometry Fragment GLCompute Kernel 5267=TaskNV MeshNV
		5313=RayGenerationKHR IntersectionKHR AnyHitKHR ClosestHitKHR MissKHR CallableKHR 5364=TaskEXT MeshEXT`,
	"ExecutionMode": `
		Invocations SpacingEqual SpacingFractionalEven SpacingFractionalOdd VertexOrderCw VertexOrderCcw
		PixelCenterInteger OriginUpperLeft OriginLowerLeft EarlyFragmentTests PointMode Xfb DepthReplacing
		14=DepthGreater DepthLess DepthUnchanged LocalSize LocalSizeHint InputPoints InputLines InputLinesAdjacency
		Triangles InputTrianglesAdjacency Quads Isolines OutputVertices OutputPoints OutputLineStrip
		OutputTriangleStrip VecTypeHint ContractionOff 33=Initializer Finalizer SubgroupSize SubgroupsPerWorkgroup
		SubgroupsPerWorkgroupId LocalSizeId LocalSizeHintId 4169=NonCoherentColorAttachmentReadEXT
		NonCoherentDepthAttachmentReadEXT NonCoherentStencilAttachmentReadEXT 4421=SubgroupUniformControlFlowKHR
		4446=PostDepthCoverage 4459=DenormPreserve DenormFlushToZero SignedZeroInfNanPreserve RoundingModeRTE
		RoundingModeRTZ 5017=EarlyAndLateFragmentTestsAMD 5027=StencilRefReplacingEXT
		5079=StencilRefUnchangedFrontAMD StencilRefGreaterFrontAMD StencilRefLessFrontAMD StencilRefUnchangedBackAMD
		StencilRefGreaterBackAMD StencilRefLessBackAMD 5088=QuadDerivativesKHR RequireFullQuadsKHR
		5157=ArithmeticPoisonKHR 5269=OutputLinesEXT OutputPrimitivesEXT 5289=DerivativeGroupQuadsKHR
		DerivativeGroupLinearKHR 5298=OutputTrianglesEXT 5366=PixelInterlockOrderedEXT PixelInterlockUnorderedEXT
		SampleInterlockOrderedEXT SampleInterlockUnorderedEXT ShadingRateInterlockOrderedEXT
		ShadingRateInterlockUnorderedEXT 5427=Shader64BitIndexingEXT 6023=MaximallyReconvergesKHR
		6028=FPFastMathDefault`,
	"FPEncoding": `BFloat16KHR 4214=Float8E4M3EXT Float8E5M2EXT`,
	"Dim":        `1D 2D 3D Cube Rect Buffer SubpassData 4173=TileImageDataEXT`,
	"ImageFormat": `
		Unknown Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rg32f Rg16f R11fG11fB10f R16f Rgba16 Rgb10A2 Rg16 Rg8 R16 R8
		Rgba16Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm Rgba32i Rgba16i Rgba8i R32i Rg32i Rg16i Rg8i R16i R8i
		Rgba32ui Rgba16ui Rgba8ui R32ui Rgb10a2ui Rg32ui Rg16ui Rg8ui R16ui R8ui R64ui R64i`,
	"AccessQualifier": `ReadOnly WriteOnly ReadWrite`,
	"StorageClass": `
		UniformConstant Input Uniform Output Workgroup CrossWorkgroup Private Function Generic PushConstant
		AtomicCounter Image StorageBuffer 4172=TileImageEXT 5328=CallableDataKHR IncomingCallableDataKHR
		5338=RayPayloadKHR HitAttributeKHR 5342=IncomingRayPayloadKHR ShaderRecordBufferKHR
		5349=PhysicalStorageBuffer 5385=HitObjectAttributeNV 5402=TaskPayloadWorkgroupEXT 5411=HitObjectAttributeEXT`,
	"SamplerAddressingMode": `None ClampToEdge Clamp Repeat RepeatMirrored`,
	"SamplerFilterMode":     `Nearest Linear`,
	"Decoration": `
		RelaxedPrecision SpecId Block BufferBlock RowMajor ColMajor ArrayStride MatrixStride GLSLShared GLSLPacked
		CPacked BuiltIn 13=NoPerspective Flat Patch Centroid Sample Invariant Restrict Aliased Volatile Constant
		Coherent NonWritable NonReadable Uniform UniformId SaturatedConversion Stream Location Component Index
		Binding DescriptorSet Offset XfbBuffer XfbStride FuncParamAttr FPRoundingMode FPFastMathMode
		LinkageAttributes NoContraction InputAttachmentIndex Alignment MaxByteOffset AlignmentId MaxByteOffsetId
		4216=SaturatedToLargestFloat8NormalConversionEXT 4469=NoSignedWrap NoUnsignedWrap 4999=ExplicitInterpAMD
		5124=ArrayStrideIdEXT OffsetIdEXT 5145=UTFEncodedKHR 5248=OverrideCoverageNV 5250=PassthroughNV
		5252=ViewportRelativeNV 5256=SecondaryViewportRelativeNV 5271=PerPrimitiveEXT PerViewNV PerTaskNV
		5285=PerVertexKHR 5300=NonUniform 5355=RestrictPointer AliasedPointer 5358=MemberOffsetNV
		5386=HitObjectShaderRecordBufferNV 5389=HitObjectShaderRecordBufferEXT 5397=BankNV BindlessSamplerNV
		BindlessImageNV BoundSamplerNV BoundImageNV 5634=CounterBuffer 5634=HlslCounterBufferGOOGLE UserSemantic
		5635=HlslSemanticGOOGLE UserTypeGOOGLE`,
	"GroupOperation": `
		Reduce InclusiveScan ExclusiveScan ClusteredReduce 6=PartitionedReduceEXT PartitionedInclusiveScanEXT
		PartitionedExclusiveScanEXT`,
	"BuiltIn": `
		Position PointSize 3=ClipDistance CullDistance VertexId InstanceId PrimitiveId InvocationId Layer
		ViewportIndex TessLevelOuter TessLevelInner TessCoord PatchVertices FragCoord PointCoord FrontFacing
		SampleId SamplePosition SampleMask 22=FragDepth HelperInvocation NumWorkgroups WorkgroupSize WorkgroupId
		LocalInvocationId GlobalInvocationId LocalInvocationIndex WorkDim GlobalSize EnqueuedWorkgroupSize
		GlobalOffset GlobalLinearId 36=SubgroupSize SubgroupMaxSize NumSubgroups NumEnqueuedSubgroups SubgroupId
		SubgroupLocalInvocationId VertexIndex InstanceIndex 4416=SubgroupEqMask SubgroupGeMask SubgroupGtMask
		SubgroupLeMask SubgroupLtMask 4424=BaseVertex BaseInstance DrawIndex 4432=PrimitiveShadingRateKHR
		4438=DeviceIndex 4440=ViewIndex 4444=ShadingRateKHR 4992=BaryCoordNoPerspAMD BaryCoordNoPerspCentroidAMD
		BaryCoordNoPerspSampleAMD BaryCoordSmoothAMD BaryCoordSmoothCentroidAMD BaryCoordSmoothSampleAMD
		BaryCoordPullModelAMD 5014=FragStencilRefEXT 5122=SamplerHeapEXT ResourceHeapEXT 5253=ViewportMaskNV
		5257=SecondaryPositionNV SecondaryViewportMaskNV 5261=PositionPerViewNV ViewportMaskPerViewNV
		5264=FullyCoveredEXT 5274=TaskCountNV PrimitiveCountNV PrimitiveIndicesNV ClipDistancePerViewNV
		CullDistancePerViewNV LayerPerViewNV MeshViewCountNV MeshViewIndicesNV 5286=BaryCoordKHR BaryCoordNoPerspKHR
		5292=FragSizeEXT 5292=FragmentSizeNV FragInvocationCountEXT 5293=InvocationsPerPixelNV
		PrimitivePointIndicesEXT PrimitiveLineIndicesEXT PrimitiveTriangleIndicesEXT 5299=CullPrimitiveEXT
		5319=LaunchIdKHR LaunchSizeKHR WorldRayOriginKHR WorldRayDirectionKHR ObjectRayOriginKHR
		ObjectRayDirectionKHR RayTminKHR RayTmaxKHR InstanceCustomIndexKHR 5330=ObjectToWorldKHR WorldToObjectKHR
		HitTNV HitKindKHR CurrentRayTimeNV HitTriangleVertexPositionsKHR 5337=HitMicroTriangleVertexPositionsNV
		5344=HitMicroTriangleVertexBarycentricsNV 5351=IncomingRayFlagsKHR RayGeometryIndexKHR 5359=HitIsSphereNV
		HitIsLSSNV HitSpherePositionNV 5374=WarpsPerSMNV SMCountNV WarpIDNV SMIDNV 5396=HitLSSPositionsNV
		5405=HitKindFrontFacingMicroTriangleNV HitKindBackFacingMicroTriangleNV 5420=HitSphereRadiusNV HitLSSRadiiNV
		5436=ClusterIDNV 6021=CullMaskKHR`,
	"PackedVectorFormat":         `PackedVectorFormat4x8Bit`,
	"FPRoundingMode":             `RTE RTZ RTP RTN`,
	"LinkageType":                `Export Import LinkOnceODR`,
	"FunctionParameterAttribute": `Zext Sext ByVal Sret NoAlias NoCapture NoWrite NoReadWrite`,
	"GLSL.std.450": `
		1=Round RoundEven Trunc FAbs SAbs FSign SSign Floor Ceil Fract Radians Degrees Sin Cos Tan Asin Acos Atan
		Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Pow Exp Log Exp2 Log2 Sqrt InverseSqrt Determinant MatrixInverse Modf
		ModfStruct FMin UMin SMin FMax UMax SMax FClamp UClamp SClamp FMix IMix Step SmoothStep Fma Frexp
		FrexpStruct Ldexp PackSnorm4x8 PackUnorm4x8 PackSnorm2x16 PackUnorm2x16 PackHalf2x16 PackDouble2x32
		UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16 UnpackSnorm4x8 UnpackUnorm4x8 UnpackDouble2x32 Length
		Distance Cross Normalize FaceForward Reflect Refract FindILsb FindSMsb FindUMsb InterpolateAtCentroid
		InterpolateAtSample InterpolateAtOffset NMin NMax NClamp`,
}

// masks lists the names of bits, by their positions. They join with "|", and "None" is no bit.
var masks = map[string]string{
	"FunctionControl": `Inline DontInline Pure Const 16=OptNoneEXT`,
	"MemoryAccess":    `Volatile Aligned Nontemporal MakePointerAvailable MakePointerVisible NonPrivatePointer`,
	"ImageOperands": `
		Bias Lod Grad ConstOffset Offset ConstOffsets Sample MinLod MakeTexelAvailable MakeTexelVisible
		NonPrivateTexel VolatileTexel SignExtend ZeroExtend Nontemporal 16=Offsets`,
	"LoopControl": `
		Unroll DontUnroll DependencyInfinite DependencyLength MinIterations MaxIterations IterationMultiple
		PeelCount PartialCount`,
	"SelectionControl": `Flatten DontFlatten`,
	"FPFastMathMode":   `NotNaN NotInf NSZ AllowRecip Fast 16=AllowContract AllowReassoc AllowTransform`,
}
