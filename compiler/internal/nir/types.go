package nir

import (
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

// A dump names its types as GLSL does, and never says what is in a structure. So a structure has the fields that
// the code refers to, in the order in which it first does, and each at its natural alignment.

// scalarName is a scalar type's name, and the prefix of its vectors and matrices.
type scalarName struct {
	name, prefix string
	scalar       ir.Scalar
}

var scalarNames = []scalarName{
	{"float", "", ir.Float32}, {"int", "i", ir.Int32}, {"uint", "u", ir.Uint32}, {"bool", "b", ir.Bool1},
	{"double", "d", typeOf(ir.Float, 64)}, {"float16_t", "f16", typeOf(ir.Float, 16)},
	{"int8_t", "i8", typeOf(ir.Int, 8)}, {"uint8_t", "u8", typeOf(ir.Uint, 8)},
	{"int16_t", "i16", typeOf(ir.Int, 16)}, {"uint16_t", "u16", typeOf(ir.Uint, 16)},
	{"int64_t", "i64", typeOf(ir.Int, 64)}, {"uint64_t", "u64", typeOf(ir.Uint, 64)},
}

// typeUse is a type's name, and what the mode of its variable asks of it.
type typeUse struct {
	name string
	// isPrivate lets a boolean have one bit.
	isPrivate, isBlock bool
	format             string // of an image
}

const mostTypeBytes = 16 << 20

func (r *reader) typeNamed(use typeUse, depth int) ir.TypeID {
	limits.Enforce(depth, limits.Nesting, "types inside each other")
	limits.Enforce(len(r.s.Types), limits.Types, "types")
	if id, isKnown := r.variables.types[use]; isKnown {
		return id
	}
	var id ir.TypeID
	if base, lengths, isArray := strings.Cut(use.name, "["); isArray {
		length, inner, _ := strings.Cut(lengths, "]")
		element := use
		element.name = base + inner
		id = r.arrayType(r.typeNamed(element, depth+1), r.number(length))
	} else if shape, isOpaque := opaqueType(use.name); isOpaque {
		shape.Format = use.format
		id = r.s.AddType(shape)
	} else {
		id = r.numericType(use)
	}
	if id == 0 {
		id = r.structType(use, depth)
	}
	r.variables.types[use] = id
	return id
}

func (r *reader) arrayType(element ir.TypeID, length int32) ir.TypeID {
	t := r.s.Type(element)
	if length < 0 || int64(length)*int64(max(t.Size, t.Slots, t.Units, 1)) > mostTypeBytes {
		r.failf("an array can take at most %d bytes", mostTypeBytes)
	}
	stride := aligned(t.Size, r.s.Alignment(element))
	if t.Block {
		stride = 0
	}
	return r.s.AddType(ir.Type{Shape: ir.ShapeArray, Elem: element, Len: length, Stride: stride})
}

func aligned(n, multiple int32) int32 { return (n + multiple - 1) / multiple * multiple }

// withoutLayout drops the stride and the alignment from a name such as mat4x16a0B or vec3x0a16BRM.
func withoutLayout(name string) string {
	bare := strings.TrimSuffix(name, "RM")
	if x := strings.LastIndexByte(bare, 'x'); x > 0 && strings.HasSuffix(bare, "B") &&
		strings.Trim(bare[x+1:], "0123456789aB") == "" {
		return bare[:x]
	}
	return name
}

// numericType returns 0 for a name that is no scalar, vector or matrix.
func (r *reader) numericType(use typeUse) ir.TypeID {
	name := withoutLayout(use.name)
	for _, row := range scalarNames {
		scalar := row.scalar
		if scalar.Bits == 1 && !use.isPrivate {
			scalar.Bits = 32
		}
		if name == row.name {
			return r.s.VectorType(scalar, 1)
		}
		count, isVector := strings.CutPrefix(name, row.prefix+"vec")
		if comps, err := strconv.Atoi(count); isVector && err == nil && ir.IsWidth(comps) {
			return r.s.VectorType(scalar, comps)
		}
		if size, isMatrix := strings.CutPrefix(name, row.prefix+"mat"); isMatrix && isMatrixSize(size) {
			column := r.s.VectorType(scalar, int(size[len(size)-1]-'0'))
			return r.s.AddType(ir.Type{Shape: ir.ShapeArray, Elem: column, Len: int32(size[0] - '0'), Matrix: true})
		}
	}
	return 0
}

func isMatrixSize(text string) bool {
	columns, rows, isOblong := strings.Cut(text, "x")
	sides := []string{"2", "3", "4"}
	return slices.Contains(sides, columns) && (!isOblong || slices.Contains(sides, rows))
}

var plainOpaqueNames = strings.NewReplacer(
	"subpassInputMS", "image2DMS", "subpassInput", "image2D", "ExternalOES", "2D")

// opaqueType reads a name such as usampler2DArrayShadow, texture3D or iimageCube.
func opaqueType(name string) (t ir.Type, ok bool) {
	name, t.Shadow = strings.CutSuffix(name, "Shadow")
	name, t.Arrayed = strings.CutSuffix(name, "Array")
	name = plainOpaqueNames.Replace(name)
	if name == "sampler" { // with no texture
		name = "sampler2D"
	}
	for kind, prefix := range []string{"", "i", "u"} {
		for _, word := range []string{"sampler", "texture", "image"} {
			suffix, found := strings.CutPrefix(name, prefix+word)
			if dim := slices.Index(dimSuffixes, suffix); found && dim >= 0 {
				t.Shape = ir.ShapeSampler
				if word == "image" {
					t.Shape = ir.ShapeImage
				}
				t.Scalar = typeOf(ir.Kind(kind), 32)
				t.Dim = int32(dim)
				return t, true
			}
		}
	}
	return ir.Type{}, false
}

func (r *reader) structType(use typeUse, depth int) ir.TypeID {
	t := ir.Type{Shape: ir.ShapeStruct, Block: use.isBlock}
	fields := r.variables.fields[use.name]
	if fields == nil {
		fields = []surveyedField{{"unknown", "float"}}
	}
	// An array without a length must come last.
	isOpen := func(f surveyedField) int { return strings.Count(f.typeName, "[]") }
	slices.SortStableFunc(fields, func(a, b surveyedField) int { return isOpen(a) - isOpen(b) })
	size := int32(0)
	for _, field := range fields {
		id := r.typeNamed(typeUse{name: field.typeName, isPrivate: use.isPrivate}, depth+1)
		offset := aligned(size, r.s.Alignment(id))
		t.Fields = append(t.Fields, ir.Field{Name: field.name, Type: id, Offset: offset})
		size = offset + r.s.Type(id).Size
		if size > mostTypeBytes {
			r.failf("a structure can take at most %d bytes", mostTypeBytes)
		}
	}
	return r.s.AddType(t)
}
