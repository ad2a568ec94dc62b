package assemble

import (
	"strings"
	"sync"

	"nirlab/internal/spirv"
)

// The kinds of operand, besides those that have names.
const (
	kindID     = "id"
	kindNumber = "number"
	kindString = "string"
	// kindAny is an id, a number, a string, or a name that a decoration takes.
	kindAny = "any"
	// kindTyped is a number of the result's type, and kindCase one of the selector's type or else a label.
	kindTyped = "typed"
	kindCase  = "case"
	// kindExtended is an instruction of an imported set, and kindOp an op less its "Op".
	kindExtended = "extended"
	kindOp       = "op"
)

// signatureRows has the ops with an operand that is no id. A row gives their operands after the type and
// the result, and its last kind repeats.
const signatureRows = `
	string: SourceContinued SourceExtension String Extension ExtInstImport TypeOpaque ModuleProcessed
	SourceLanguage number id string: Source
	id string: Name
	id number string: MemberName
	id extended any: ExtInst ExtInstWithForwardRefsKHR
	AddressingModel MemoryModel: MemoryModel
	ExecutionModel id string id: EntryPoint
	id ExecutionMode any: ExecutionMode ExecutionModeId
	number: TypeInt
	number FPEncoding: TypeFloat
	id number: Line TypeVector TypeMatrix ArrayLength CompositeExtract LifetimeStart LifetimeStop
	id id number: VectorShuffle CompositeInsert
	id id id number: BranchConditional
	id Dim number number number number ImageFormat AccessQualifier: TypeImage
	StorageClass id: TypePointer Variable
	AccessQualifier: TypePipe
	id StorageClass: TypeForwardPointer GenericCastToPtrExplicit
	typed: Constant SpecConstant
	SamplerAddressingMode number SamplerFilterMode: ConstantSampler
	op any: SpecConstantOp
	FunctionControl id: Function
	id MemoryAccess any: Load
	id id MemoryAccess any: Store CopyMemory
	id id id MemoryAccess any: CopyMemorySized
	id Decoration any: Decorate DecorateId DecorateString
	id number Decoration any: MemberDecorate MemberDecorateString
	id any: GroupMemberDecorate
	id id ImageOperands id: ImageSampleImplicitLod ImageSampleExplicitLod ImageSampleProjImplicitLod
	id id ImageOperands id: ImageSampleProjExplicitLod ImageSparseSampleImplicitLod ImageSparseSampleExplicitLod
	id id ImageOperands id: ImageFetch ImageRead ImageSparseFetch ImageSparseSampleProjImplicitLod
	id id ImageOperands id: ImageSparseSampleProjExplicitLod ImageSparseRead
	id id id ImageOperands id: ImageSampleDrefImplicitLod ImageSampleDrefExplicitLod ImageGather ImageDrefGather
	id id id ImageOperands id: ImageWrite ImageSampleProjDrefImplicitLod ImageSampleProjDrefExplicitLod
	id id id ImageOperands id: ImageSparseGather ImageSparseDrefGather ImageSparseSampleDrefImplicitLod
	id id id ImageOperands id: ImageSparseSampleDrefExplicitLod ImageSparseSampleProjDrefImplicitLod
	id id id ImageOperands id: ImageSparseSampleProjDrefExplicitLod
	id id LoopControl number: LoopMerge
	id SelectionControl: SelectionMerge
	id id case: Switch
	id id PackedVectorFormat: SDot UDot SUDot
	id id id PackedVectorFormat: SDotAccSat UDotAccSat SUDotAccSat
	id GroupOperation id: GroupNonUniformBallotBitCount GroupNonUniformIAdd GroupNonUniformFAdd GroupNonUniformIMul
	id GroupOperation id: GroupNonUniformFMul GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin
	id GroupOperation id: GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformFMax GroupNonUniformBitwiseAnd
	id GroupOperation id: GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor GroupNonUniformLogicalAnd
	id GroupOperation id: GroupNonUniformLogicalOr GroupNonUniformLogicalXor`

// parameterKinds are those whose names may stand for kindAny.
var parameterKinds = []string{
	"BuiltIn", "FPRoundingMode", "FPFastMathMode", "LinkageType", "FunctionParameterAttribute", "MemoryAccess",
}

var signatures = sync.OnceValue(func() map[spirv.Op][]string {
	byOp := map[spirv.Op][]string{}
	for row := range strings.Lines(signatureRows) {
		kinds, ops, _ := strings.Cut(row, ":")
		for op := range strings.FieldsSeq(ops) {
			byOp[spirv.Op(op)] = strings.Fields(kinds)
		}
	}
	return byOp
})

// kindOf returns the kind of an op's operand, counted from after the type and the result.
func kindOf(op spirv.Op, position int) string {
	kinds, listed := signatures()[op]
	if !listed {
		return kindID
	}
	return kinds[min(position, len(kinds)-1)]
}

// hasType reports whether an op's result, if it has one, has a type.
func hasType(op spirv.Op) bool {
	switch op {
	case "String", "ExtInstImport", "DecorationGroup", "Label":
		return false
	}
	return !strings.HasPrefix(string(op), "Type")
}

var numbers = sync.OnceValue(func() map[string]map[string]uint32 {
	byKind := map[string]map[string]uint32{}
	for kind, list := range values {
		byKind[kind] = spirv.Numbered(list)
	}
	for kind, list := range masks {
		byKind[kind] = spirv.Numbered(list)
	}
	return byKind
})

// spellings returns a name, and then those that it may have taken as its extension was promoted.
func spellings(name string) []string {
	for _, vendor := range []string{"KHR", "EXT", "NV", "GOOGLE"} {
		if core, cut := strings.CutSuffix(name, vendor); cut {
			return []string{name, core, core + "KHR", core + "EXT"}
		}
	}
	return []string{name}
}

func numberOf(kind, name string) (uint32, bool) {
	for _, spelling := range spellings(name) {
		if number, known := numbers()[kind][spelling]; known {
			return number, true
		}
	}
	return 0, false
}

// valueOf reads a name, or the names of a mask.
func valueOf(kind, text string) (uint32, bool) {
	if masks[kind] == "" {
		return numberOf(kind, text)
	}
	mask := uint32(0)
	for name := range strings.SplitSeq(text, "|") {
		if name == "None" {
			continue
		}
		bit, known := numberOf(kind, name)
		if !known {
			return 0, false
		}
		mask |= 1 << bit
	}
	return mask, true
}

// opNamed returns an op. One that nirlab has no opcode for keeps its name,
// for the front end to refuse where it is used.
func opNamed(name string) (op spirv.Op, known bool) {
	for _, spelling := range spellings(name) {
		if opcode, known := spirv.Op(spelling).Opcode(); known {
			return spirv.OpOf(opcode), true
		}
	}
	return spirv.Op(name), false
}
