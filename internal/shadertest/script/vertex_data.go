package script

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/shadertest"
)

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

// defaults returns what the components that a column lacks hold. Those of 64 bits have no default.
func (c column) defaults() [ir.MaxComps]uint32 {
	if c.scalar == "float" {
		return defaultAttribute
	}
	return [ir.MaxComps]uint32{3: 1}
}

// wordTypes gives the type that each narrow one is read as.
var wordTypes = map[string]string{"byte": "int", "short": "int", "ubyte": "uint", "ushort": "uint", "half": "float"}

// readVertexData reads a header of NAME/TYPE/COUNT columns, then a row for each vertex.
func (r *runner) readVertexData(section shadertest.Section) error {
	var columns []column
	for i, l := range splitLines(section) {
		for i == 0 && l.more() {
			columns = append(columns, r.readColumn(&l))
		}
		if i > 0 {
			r.vertexData = append(r.vertexData, readVertex(&l, columns))
		}
		if l.err != nil {
			return l.fault()
		}
	}
	return nil
}

// readVertex reads a value for each column, and keeps those that the vertex stage has an input for.
func readVertex(l *line, columns []column) (row []attribute) {
	for _, c := range columns {
		var words []uint32
		for range c.count {
			words = append(words, l.value(c.scalar)...)
		}
		slot := c.slot
		for part := range slices.Chunk(words, ir.MaxComps) {
			a := attribute{slot, c.defaults()}
			copy(a.value[:], part)
			if c.slot >= 0 && slot < ir.AttribCount {
				row = append(row, a)
			}
			slot++
		}
	}
	return row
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
	c.scalar = cmp.Or(wordTypes[c.scalar], c.scalar)
	shape := strings.ReplaceAll(parts.word(), "64", "")
	if last := strings.LastIndexAny(shape, "1234"); last >= 0 {
		c.count = int(shape[last] - '0')
	}
	if v := r.attributeNamed(name); v != nil {
		c.slot = v.Location
		if parts.more() {
			slots := (c.count*wordsOf(c.scalar) + ir.MaxComps - 1) / ir.MaxComps
			c.slot += int32(parts.count("matrix column", ir.MaxComps-1) * slots)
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
