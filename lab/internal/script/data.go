package script

import (
	"slices"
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

var valueTypes = func() map[string]valueType {
	types := map[string]valueType{}
	for prefix, scalar := range map[string]string{"": "float", "i": "int", "u": "uint"} {
		types[scalar] = valueType{scalar, 1}
		for n, digit := range map[int]string{2: "2", 3: "3", 4: "4"} {
			types[prefix+"vec"+digit] = valueType{scalar, n}
			types["mat"+digit] = valueType{"float", n * n}
			for rows := 2; rows <= ir.MaxComps; rows++ {
				types["mat"+digit+"x"+string(rune('0'+rows))] = valueType{"float", n * rows}
			}
		}
	}
	return types
}()

func (r *runner) uniform(l *line) {
	kind, name := choice(l, "type", valueTypes), l.word()
	if l.err != nil {
		return
	}
	value := make([]uint32, kind.count)
	for i := 0; i == 0 || i < len(value) && l.more(); i++ { // piglit lets the last ones be left out
		value[i] = l.scalar(kind.scalar)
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
	chosen := members[max(slices.IndexFunc(members, func(m *machine.Member) bool { return m.Element == r.blockElement }), 0)]
	if chosen.Kind == ir.Bool {
		for i := range value {
			if typed(kind.scalar, value[i]) != 0 {
				value[i] = 1
			} else {
				value[i] = 0
			}
		}
	}
	r.resources.Uniforms[chosen.Key] = value
}

// mentions reports whether a shader has every identifier of a name. The front
// end drops the uniforms that nothing reads, and setting one of those is no mistake.
func (r *runner) mentions(name string) bool {
	identifiers := func(text string) []string {
		return strings.FieldsFunc(text, func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	}
	missing := slices.DeleteFunc(identifiers(name), func(word string) bool { return unicode.IsDigit(rune(word[0])) })
	for _, section := range r.file {
		if section.Name != shadertest.Test {
			words := identifiers(section.Text)
			missing = slices.DeleteFunc(missing, func(word string) bool { return slices.Contains(words, word) })
		}
	}
	return len(missing) == 0
}

func (r *runner) storageBuffer(l *line) {
	binding := l.count("binding", maxBinding)
	if !l.accept("subdata") {
		r.resources.StorageBuffers[binding] = machine.NewBuffer(l.count("size", maxBufferBytes))
		return
	}
	kind, offset := l.word(), l.count("offset", maxBufferBytes)
	storeWord(l, r.resources.StorageBuffers[binding], offset, l.scalar(kind))
}

func (r *runner) counterBuffer(l *line, binding int) {
	r.resources.CounterBuffers[binding] = machine.NewBuffer(l.count("count", maxBufferBytes/machine.WordBytes) * machine.WordBytes)
}

func (r *runner) counter(l *line) {
	binding, index := l.count("binding", maxBinding), l.count("counter", maxBufferBytes/machine.WordBytes)
	storeWord(l, r.resources.CounterBuffers[binding], index*machine.WordBytes, l.bits())
}

func storeWord(l *line, buffer *machine.Buffer, offset int, word uint32) {
	if uint32(offset) >= buffer.Size() {
		l.failf("byte %d is past the end of a buffer of %d bytes", offset, buffer.Size())
	}
	buffer.Store(uint32(offset), word)
}

// attribute is one input of one vertex.
type attribute struct {
	slot  int32
	value [ir.MaxComps]uint32
}

// column is a column of [vertex data].
type column struct {
	slot   int32 // negative if the vertex stage has no such input
	scalar string
	count  int
}

// readVertexData reads a header of NAME/TYPE/COUNT columns, then a row for each vertex.
func (r *runner) readVertexData(section shadertest.Section) error {
	var columns []column
	for i, l := range splitLines(section) {
		var row []attribute
		for i == 0 && l.more() {
			columns = append(columns, r.readColumn(&l))
		}
		for c := 0; i > 0 && c < len(columns); c++ {
			a := attribute{columns[c].slot, defaultAttribute}
			if columns[c].scalar != "float" {
				a.value[3] = 1
			}
			for comp := range columns[c].count {
				a.value[comp] = l.scalar(columns[c].scalar)
			}
			if a.slot >= 0 && a.slot < ir.AttribCount {
				row = append(row, a)
			}
		}
		if l.err != nil {
			return l.fault()
		}
		if i > 0 {
			r.vertexData = append(r.vertexData, row)
		}
	}
	return nil
}

// readColumn reads NAME[INDEX]/TYPE/SHAPE/MATRIX_COLUMN, where the shape is a
// count or a GLSL type, and the index and the matrix column are optional.
func (r *runner) readColumn(header *line) column {
	parts := line{words: strings.Split(header.word(), "/")}
	if len(parts.words) < 3 {
		header.failf("a column is NAME/TYPE/COUNT, such as vertex/float/2, not `%s`", strings.Join(parts.words, "/"))
	}
	name, index, _ := strings.Cut(strings.TrimSuffix(parts.word(), "]"), "[")
	c := column{slot: -1, scalar: parts.word(), count: 1}
	shape := parts.word()
	if last := strings.LastIndexAny(shape, "1234"); last >= 0 {
		c.count = int(shape[last] - '0')
	}
	if v := r.attributeNamed(name); v != nil {
		c.slot = v.Location
		if parts.more() {
			c.slot += int32(parts.count("matrix column", ir.MaxComps-1))
		}
		if s := r.source.Stage(ir.Vertex); index != "" && s.Type(v.Type).Shape == ir.ShapeArray {
			parts.words = []string{index}
			c.slot += int32(parts.count("index", ir.AttribCount)) * s.Type(s.Type(v.Type).Elem).Slots
		}
	}
	if header.err == nil {
		header.err = parts.err
	}
	return c
}

// attributeNamed returns an input of the vertex stage, or nil.
func (r *runner) attributeNamed(name string) *ir.Variable {
	if s := r.source.Stage(ir.Vertex); s != nil {
		for i := range s.Vars {
			if v := &s.Vars[i]; v.Mode == ir.ModeIn && v.Name == name {
				return v
			}
		}
	}
	return nil
}
