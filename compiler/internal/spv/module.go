package spv

import (
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/spirv"
)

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
	GroupNonUniformShuffleRelative GroupNonUniformClustered GroupNonUniformQuad SubgroupVoteKHR`)

// remarks say nothing about what a module computes.
var remarks = []spirv.Op{"Nop", "Source", "SourceContinued", "SourceExtension", "String", "Line", "NoLine", "Extension", "MemoryModel",
	"EntryPoint", "ModuleProcessed", "DecorateId", "DecorateString", "MemberDecorateString", "DecorationGroup"}

// The execution modes that have an effect.
const (
	modeEarlyFragmentTests = 9
	modeLocalSize          = 17
	modeLocalSizeID        = 38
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

func (t *translator) declareConstant() {
	switch t.in.Op {
	case "ConstantTrue", "SpecConstantTrue":
		t.define(emit.Bool(t.specialized(1) != 0))
	case "ConstantFalse", "SpecConstantFalse":
		t.define(emit.Bool(t.specialized(0) != 0))
	case "Constant", "SpecConstant":
		t.define(emit.Uint(t.specialized(t.word(2))))
	case "ConstantComposite", "SpecConstantComposite":
		t.construct()
	case "SpecConstantOp":
		inner := *t.in
		inner.Op, inner.Operands = spirv.OpOf(t.word(2)), slices.Concat(t.in.Operands[:2], t.rest(3))
		if t.in = &inner; !t.compute() {
			t.unsupported("Op%s in a specialization constant", inner.Op)
		}
	default:
		t.unsupported("Op%s outside a function", t.in.Op)
	}
	if which, ok := t.decoration(whole(t.word(1)), decorBuiltIn); ok && which == builtInWorkgroupSize {
		size := t.vec(1)
		t.setWorkgroupSize(size.Bits)
	}
}

// specialized returns the value that the pipeline gives a constant, or else the module's.
func (t *translator) specialized(otherwise uint32) uint32 {
	if number, ok := t.decoration(whole(t.word(1)), decorSpecID); ok {
		if value, given := t.stage.Specialization[number]; given {
			return value
		}
	}
	return otherwise
}

func (t *translator) defineZero() {
	typ := t.typ(0)
	if !typ.isData() {
		t.unsupported("null or undefined pointers, images and samplers")
	}
	t.spend(typ)
	t.define(appendZero(nil, typ.glsl)...)
}

func appendZero(value emit.Value, typ *types.Type) emit.Value {
	switch {
	case typ.Kind == types.Bool:
		return append(value, emit.Bool(false).Resize(typ.Rows))
	case typ.Cols == 1:
		return append(value, emit.Int(0).Resize(typ.Rows))
	}
	for i := range typ.Parts() {
		value = appendZero(value, typ.Part(i))
	}
	return value
}
