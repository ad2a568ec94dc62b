package spv

import (
	"cmp"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

// typeInfo is a declared type.
type typeInfo struct {
	id      id
	glsl    *types.Type // void for functions, and for pointers that are not addresses
	parts   []*typeInfo // a struct's members, or the one type of the elements, columns or components
	pointee *typeInfo
	address bool   // it is a pointer whose values are device addresses
	format  string // of an image
	runtime bool   // it is, or ends in, an array without a length
}

// isData reports whether values of the type are numbers that can be counted.
func (typ *typeInfo) isData() bool {
	return !typ.runtime && !typ.glsl.Contains(types.Void, types.Sampler, types.Image)
}

func (typ *typeInfo) member(index int) member { return member{typ.id, int64(index)} }

func (typ *typeInfo) innermost() *typeInfo {
	for typ.glsl.Kind == types.Array {
		typ = typ.parts[0]
	}
	return typ
}

func (t *translator) declareType() {
	typ := &typeInfo{id: t.word(0), glsl: types.VoidType}
	switch t.in.Op {
	case "TypeVoid", "TypeFunction":
	case "TypeBool":
		typ.glsl = types.BoolType
	case "TypeInt", "TypeFloat":
		typ.glsl = t.numberType()
	case "TypeVector", "TypeMatrix":
		typ.glsl = t.vectorType()
		typ.parts = []*typeInfo{t.typ(1)}
	case "TypeArray", "TypeRuntimeArray":
		t.arrayType(typ)
	case "TypeStruct":
		t.structType(typ)
	case "TypeImage":
		t.imageType(typ)
	case "TypeSampledImage":
		typ.glsl = t.typ(1).glsl
		t.expect(typ.glsl.Kind == types.Sampler, "an image that can be sampled")
	case "TypeSampler":
		typ.glsl = types.Named("sampler")
	case "TypePointer", "TypeForwardPointer":
		typ = t.pointerType(typ)
	default:
		t.unknown("Op%s", t.in.Op)
	}
	t.within(typ.glsl.Depth(), limits.Nesting, "nested arrays and structs")
	t.within(typ.glsl.Members(), limits.Members, "members in a struct")
	t.within(typ.glsl.Scalars(), limits.BlockScalars, "components in a type")
	t.types[typ.id] = typ
}

// floatEncodings names the floats that are not IEEE 754's.
var floatEncodings = map[uint32]string{0: "bfloat16", 4214: "8-bit floats (E4M3)", 4215: "8-bit floats (E5M2)"}

func (t *translator) numberType() *types.Type {
	size := t.word(1)
	isFloat := t.in.Op == "TypeFloat"
	switch {
	case isFloat && t.has(2):
		t.unsupported("%s", cmp.Or(floatEncodings[t.word(2)], "floats of another encoding"))
	case size != 16 && size != 32 && size != 64 && (size != 8 || isFloat):
		t.unsupported("numbers of %d bits", size)
	case isFloat:
		return types.Scalar(types.Float, uint8(size))
	case t.word(2) != 0:
		return types.Scalar(types.Int, uint8(size))
	}
	return types.Scalar(types.Uint, uint8(size))
}

func (t *translator) vectorType() *types.Type {
	part := t.typ(1).glsl
	count := t.word(2)
	if t.in.Op == "TypeVector" && count > ir.MaxComps {
		t.unsupported("vectors of %d components", count)
	}
	t.expect(count >= 2 && count <= ir.MaxComps, "2, 3 or 4 parts")
	if t.in.Op == "TypeVector" {
		t.expect(part.IsScalar(), "scalar components")
		return part.Shaped(1, int(count))
	}
	if part.IsVector() && part.Kind != types.Float {
		t.unsupported("matrices of integers")
	}
	t.expect(part.IsVector(), "columns that are vectors")
	return part.Shaped(int(count), part.Rows)
}

func (t *translator) partType(at int) *typeInfo {
	part := t.typ(at)
	if part.glsl.Kind == types.Void {
		t.unsupported("pointers in arrays and structs")
	}
	return part
}

func (t *translator) arrayType(typ *typeInfo) {
	elem := t.partType(1)
	length := types.Runtime
	switch inner := elem.innermost(); {
	case t.in.Op == "TypeArray":
		length = int(t.constant(2))
		t.expect(length > 0, "a length of at least 1")
		t.within(length, limits.BlockScalars, "components in a type")
	case inner.glsl.IsOpaque() || t.isBlock(inner):
		length = builtin.UnsizedDescriptors
	}
	t.expect(!elem.runtime || t.isBlock(elem.innermost()), "elements that have a size")
	typ.glsl = types.ArrayOf(elem.glsl, length)
	typ.parts = []*typeInfo{elem}
	typ.runtime = elem.runtime || length == types.Runtime
}

func (t *translator) isBlock(typ *typeInfo) bool {
	if typ.glsl.Kind != types.Struct {
		return false
	}
	return t.decorated(whole(typ.id), decorBlock) || t.decorated(whole(typ.id), decorBufferBlock)
}

func (t *translator) structType(typ *typeInfo) {
	var fields []types.Field
	for i := range t.rest(1) {
		t.expect(!typ.runtime, "only the last member to be without a size")
		part := t.partType(1 + i)
		typ.parts = append(typ.parts, part)
		typ.runtime = part.runtime
		name := t.nameOf(typ.member(i), "member", uint32(i))
		fields = append(fields, types.Field{Name: name, Type: part.glsl, Offset: -1})
	}
	typ.glsl = types.StructOf(t.nameOf(whole(typ.id), "block", typ.id), fields)
}

var (
	imageShapes  = []string{"1D", "2D", "3D", "Cube", "2DRect", "Buffer", "Input"}
	kindPrefixes = map[types.Kind]string{types.Int: "i", types.Uint: "u"}
	imageFormats = []string{
		"", "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8_snorm", "rg32f", "rg16f", "r11f_g11f_b10f", "r16f",
		"rgba16", "rgb10_a2", "rg16", "rg8", "r16", "r8",
		"rgba16_snorm", "rg16_snorm", "rg8_snorm", "r16_snorm", "r8_snorm",
		"rgba32i", "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i", "rg8i", "r16i", "r8i",
		"rgba32ui", "rgba16ui", "rgba8ui", "r32ui", "rgb10_a2ui", "rg32ui", "rg16ui", "rg8ui", "r16ui", "r8ui",
	}
)

// imageType finds GLSL's type by its name. Whether a lookup compares is up to the instruction.
func (t *translator) imageType(typ *typeInfo) {
	const storage = 2
	dim := t.word(2)
	arrayed := t.word(4) != 0
	multisampled := t.word(5) != 0
	usage := t.word(6)
	format := t.word(7)
	if dim >= uint32(len(imageShapes)) || format >= uint32(len(imageFormats)) {
		t.unknown("images of dimension %d and format %d", dim, format)
	}
	if t.typ(1).glsl.IsSized() {
		t.unsupported("images of %s", t.typ(1).glsl)
	}
	family, shape := "sampler", imageShapes[dim]
	if shape == "Input" {
		family = "subpass"
	} else if usage == storage {
		family = "image"
		typ.format = imageFormats[format]
	}
	if multisampled {
		shape += "MS"
	}
	if arrayed {
		shape += "Array"
	}
	name := kindPrefixes[t.typ(1).glsl.Kind] + family + shape
	typ.glsl = types.Named(name)
	if typ.glsl == nil {
		t.damaged("there is no such image as %s", name)
	}
}
