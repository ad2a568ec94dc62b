package script

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// placement is where a member of a uniform block lies.
type placement struct {
	s      *ir.Shader
	t      *ir.Type
	array  *ir.Type // that it is an element of, or nil
	offset int32
}

// probeLayout holds a member of a uniform block to what OpenGL would report of it.
func (r *runner) probeLayout(l *line) {
	name := l.word()
	property := l.word()
	expected := l.word()
	p, found := r.findPlacement(name)
	if !found {
		l.unsupported("query of a uniform that is in no block that the shaders read:", name)
		return
	}
	observed, known := p.properties()[property]
	if !known {
		l.unsupported("query", property)
	} else if fmt.Sprint(observed) != expected {
		l.failf("%s of `%s`: expected %s, observed %v", property, name, expected, observed)
	}
}

func (r *runner) findPlacement(name string) (placement, bool) {
	for _, s := range r.source.Shaders {
		for i := range s.Vars {
			if v := &s.Vars[i]; v.Mode == ir.ModeUBO {
				p := placement{s: s, t: s.Type(s.Innermost(v.Type))}
				if p.follow(strings.TrimPrefix(name, v.Name+".")) {
					return p, true
				}
			}
		}
	}
	return placement{}, false
}

// follow moves along a path such as lights[2].color, and reports whether that leads to a vector or a matrix.
func (p *placement) follow(path string) bool {
	for step := range strings.FieldsFuncSeq(path, func(c rune) bool { return strings.ContainsRune(".[]", c) }) {
		field := slices.IndexFunc(p.t.Fields, func(f ir.Field) bool { return f.Name == step })
		switch index, err := strconv.ParseInt(step, 10, 32); {
		case field >= 0:
			p.offset += p.t.Fields[field].Offset
			p.array = nil
			p.t = p.s.Type(p.t.Fields[field].Type)
		case err == nil && p.t.Shape == ir.ShapeArray:
			p.offset += int32(index) * p.t.Stride
			p.array = p.t
			p.t = p.s.Type(p.t.Elem)
		default:
			return false
		}
	}
	return p.t.Matrix || p.t.Shape == ir.ShapeVector
}

func (p *placement) properties() map[string]any {
	size, rowMajor := int32(1), 0
	var arrayStride, matrixStride int32
	if p.array != nil {
		size, arrayStride = p.array.Len, p.array.Stride
	}
	if p.t.Matrix {
		// The columns of a row-major matrix start a word apart.
		matrixStride = p.t.Stride
		if matrixStride == machine.WordBytes {
			matrixStride, rowMajor = p.s.Type(p.t.Elem).Stride, 1
		}
	}
	return map[string]any{
		"GL_UNIFORM_TYPE":          p.typeName(),
		"GL_UNIFORM_SIZE":          size,
		"GL_UNIFORM_OFFSET":        p.offset,
		"GL_UNIFORM_ARRAY_STRIDE":  arrayStride,
		"GL_UNIFORM_MATRIX_STRIDE": matrixStride,
		"GL_UNIFORM_IS_ROW_MAJOR":  rowMajor,
	}
}

var scalarNames = [...]string{ir.Float: "GL_FLOAT", ir.Int: "GL_INT", ir.Uint: "GL_UNSIGNED_INT", ir.Bool: "GL_BOOL"}

func (p *placement) typeName() string {
	if p.t.Matrix {
		name := fmt.Sprint("GL_FLOAT_MAT", p.t.Len)
		if rows := p.s.Type(p.t.Elem).Comps; rows != p.t.Len {
			name += fmt.Sprint("x", rows)
		}
		return name
	}
	name := scalarNames[p.t.Scalar.Kind]
	if p.t.Comps > 1 {
		name += fmt.Sprint("_VEC", p.t.Comps)
	}
	return name
}
