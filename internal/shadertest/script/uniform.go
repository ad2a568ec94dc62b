package script

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/shadertest"
)

// findUniforms lists the source's uniforms by every name that OpenGL knows them by.
func (r *runner) findUniforms() {
	r.uniforms = map[string][]*machine.Member{}
	for _, s := range r.source.Shaders {
		for _, members := range machine.NewLayout(s).Members {
			for i := range members {
				m := &members[i]
				for _, path := range slices.Compact([]string{m.Path, strings.TrimSuffix(m.Path, "[0]")}) {
					r.uniforms[path] = append(r.uniforms[path], m)
					if m.Block != "" {
						r.uniforms[m.Block+"."+path] = append(r.uniforms[m.Block+"."+path], m)
					}
				}
			}
		}
	}
}

// valueType is a type that the uniform command takes.
type valueType struct {
	scalar string
	count  int
}

var valueTypes = listValueTypes()

func listValueTypes() map[string]valueType {
	types := map[string]valueType{}
	scalars := map[string]string{
		"": "float", "d": "double", "i": "int", "u": "uint", "i64": "int64_t", "u64": "uint64_t",
	}
	for prefix, scalar := range scalars {
		types[scalar] = valueType{scalar, 1}
		for n := 2; n <= ir.MaxComps; n++ {
			types[prefix+"vec"+strconv.Itoa(n)] = valueType{scalar, n}
		}
	}
	for _, prefix := range []string{"", "d"} {
		for columns := 2; columns <= ir.MaxComps; columns++ {
			name := prefix + "mat" + strconv.Itoa(columns)
			types[name] = valueType{scalars[prefix], columns * columns}
			for rows := 2; rows <= ir.MaxComps; rows++ {
				types[name+"x"+strconv.Itoa(rows)] = valueType{scalars[prefix], columns * rows}
			}
		}
	}
	return types
}

func (r *runner) uniform(l *line) {
	kind := choice(l, "type", valueTypes)
	name := l.word()
	if l.err != nil {
		return
	}
	words := wordsOf(kind.scalar)
	value := make([]uint32, kind.count*words)
	for i := 0; i == 0 || i < kind.count && l.more(); i++ { // piglit lets the last ones be left out
		copy(value[i*words:], l.value(kind.scalar))
	}
	members := r.uniforms[name]
	if members == nil {
		if strings.Trim(name, "0123456789") == "" {
			l.unsupported("uniform by location", name)
		}
		if !r.mentions(name) {
			l.failf("the shaders have no uniform `%s`", name)
		}
		return
	}
	// The index applies only to an array of blocks.
	inBlock := slices.IndexFunc(members, func(m *machine.Member) bool { return m.Element == r.blockElement })
	chosen := members[max(inBlock, 0)]
	if chosen.Kind == ir.Bool {
		for i, bits := range value {
			value[i] = 0
			if exactValue(kind.scalar, uint64(bits)) != (number{}) {
				value[i] = 1
			}
		}
	}
	r.resources.Uniforms[chosen.Key] = value
}

var stages = map[string]ir.Stage{
	"GL_VERTEX_SHADER": ir.Vertex, "GL_FRAGMENT_SHADER": ir.Fragment, "GL_COMPUTE_SHADER": ir.Compute,
	"GL_TESS_CONTROL_SHADER": ir.TessControl, "GL_TESS_EVALUATION_SHADER": ir.TessEval,
	"GL_GEOMETRY_SHADER": ir.Geometry,
}

// subroutineUniform chooses a function. The front end has made the uniform a
// number, and has put each function's number in its name.
func (r *runner) subroutineUniform(l *line) {
	const infix = "_subroutine_"
	stage := choice(l, "stage", stages)
	name := l.word()
	function := l.word()
	s, members := r.source.Stage(stage), r.uniforms[stage.String()+infix+name]
	if members == nil {
		if !r.mentions(name) {
			l.failf("the shaders have no subroutine uniform `%s`", name)
		}
		return
	}
	for _, f := range s.Funcs {
		if digits, found := strings.CutPrefix(f.Name, function+infix); found {
			number, _ := strconv.Atoi(digits)
			r.resources.Uniforms[members[0].Key] = []uint32{uint32(number)}
			return
		}
	}
	l.failf("`%s` cannot call a subroutine `%s`", name, function)
}

// mentions reports whether a shader has every identifier of a name. The front
// end drops the uniforms that nothing reads, and setting one of those is no mistake.
func (r *runner) mentions(name string) bool {
	separates := func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	identifiers := func(text string) []string { return strings.FieldsFunc(text, separates) }
	missing := slices.DeleteFunc(identifiers(name), func(word string) bool { return unicode.IsDigit(rune(word[0])) })
	for _, section := range r.file {
		if section.Name != shadertest.Test {
			words := identifiers(section.Text)
			missing = slices.DeleteFunc(missing, func(word string) bool { return slices.Contains(words, word) })
		}
	}
	return len(missing) == 0
}
