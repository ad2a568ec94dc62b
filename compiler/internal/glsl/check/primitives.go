package check

import (
	"fmt"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/ir"
)

// primitiveLayouts lists what a stage may declare with "layout(...) in;" and "layout(...) out;".
var primitiveLayouts = []struct {
	stage   ir.Stage
	storage tree.Storage
	setting tree.Setting
	// names exclude each other, and stand for their layoutWords. With a limit, there is one, and it takes a number.
	names       []string
	least, most int
}{
	{stage: ir.Geometry, storage: tree.Input, setting: tree.InputPrimitive,
		names: []string{"points", "lines", "lines_adjacency", "triangles", "triangles_adjacency"}},
	{stage: ir.Geometry, storage: tree.Output, setting: tree.OutputPrimitive,
		names: []string{"points", "line_strip", "triangle_strip"}},
	{ir.Geometry, tree.Input, tree.Invocations, []string{"invocations"}, 1, ir.MaxInvocations},
	{ir.Geometry, tree.Output, tree.VerticesOut, []string{"max_vertices"}, 0, builtin.MaxGeometryVertices},

	{ir.TessControl, tree.Output, tree.VerticesOut, []string{"vertices"}, 1, ir.MaxPatchVertices},

	{stage: ir.TessEval, storage: tree.Input, setting: tree.InputPrimitive,
		names: []string{"triangles", "quads", "isolines"}},
	{stage: ir.TessEval, storage: tree.Input, setting: tree.Spacing,
		names: []string{"equal_spacing", "fractional_odd_spacing", "fractional_even_spacing"}},
	{stage: ir.TessEval, storage: tree.Input, setting: tree.Winding, names: []string{"ccw", "cw"}},
	{stage: ir.TessEval, storage: tree.Input, setting: tree.PointMode, names: []string{"point_mode"}},

	{stage: ir.Mesh, storage: tree.Output, setting: tree.OutputPrimitive,
		names: []string{"points", "lines", "triangles"}},
	{ir.Mesh, tree.Output, tree.VerticesOut, []string{"max_vertices"}, 0, ir.MaxVerticesOut},
	{ir.Mesh, tree.Output, tree.PrimitivesOut, []string{"max_primitives"}, 0, ir.MaxVerticesOut},
}

// layoutWords gives the value that a word chooses. For those that are not here, it is 0.
var layoutWords = map[string]int{
	"points":                  int(ir.Points),
	"lines":                   int(ir.Lines),
	"lines_adjacency":         int(ir.LinesAdjacency),
	"line_strip":              int(ir.LineStrip),
	"triangles":               int(ir.Triangles),
	"triangles_adjacency":     int(ir.TrianglesAdjacency),
	"triangle_strip":          int(ir.TriangleStrip),
	"quads":                   int(ir.Quads),
	"isolines":                int(ir.Isolines),
	"fractional_odd_spacing":  int(ir.SpacingFractionalOdd),
	"fractional_even_spacing": int(ir.SpacingFractionalEven),
	"cw":                      1,
	"point_mode":              1,
}

// takePrimitiveLayout takes what a declaration without variables says about the stage's primitives.
func (c *checker) takePrimitiveLayout(q *qualifiers, storage tree.Storage) {
	before := c.unit.Layout
	for _, rule := range primitiveLayouts {
		if rule.stage != c.unit.Stage || rule.storage != storage {
			continue
		}
		entry, ok := q.take(rule.names...)
		if !ok {
			continue
		}
		choice := tree.Choice{Value: layoutWords[entry.name], Text: entry.name, Pos: entry.pos}
		if rule.most != 0 {
			choice.Value = min(max(entry.value, rule.least), rule.most)
			choice.Text = fmt.Sprint(entry.name, " = ", choice.Value)
			if choice.Value != entry.value {
				c.errorf(entry.pos, "%s must be from %d to %d, not %d", entry.name, rule.least, rule.most, entry.value)
			}
		}
		c.unit.Layout.Choose(c.log, rule.setting, choice)
	}
	if c.unit.Layout != before {
		c.sizeEarlierArrays()
	}
}

func (c *checker) sizeEarlierArrays() {
	for _, v := range c.unit.Globals {
		if v.Arrayed {
			c.unit.SizeArrayed(c.log, v)
		}
	}
}

// takeStream takes the stream of a geometry shader's output, and otherwise returns the one that applies.
func (c *checker) takeStream(q *qualifiers, stream int) int {
	if c.unit.Stage != ir.Geometry {
		return 0
	}
	entry, ok := q.take("stream")
	if ok && entry.value >= ir.MaxStreams {
		c.errorf(entry.pos, "there are only %d streams", ir.MaxStreams)
	} else if ok {
		return entry.value
	}
	return stream
}

// checkStream checks the constant argument of EmitStreamVertex or EndStreamPrimitive.
func (c *checker) checkStream(x *tree.Expr) {
	stream := x.ConstInt()
	if stream < 0 || stream >= ir.MaxStreams {
		c.errorf(x.Pos, "the stream must be from 0 to %d, not %d", ir.MaxStreams-1, stream)
	} else if stream != 0 {
		c.unit.OtherStream = x.Pos
	}
}

// checkPatchBarrier applies the rules that make all of a patch's invocations reach a barrier (GLSL 4.60, section 8.16).
func (c *checker) checkPatchBarrier(call *tree.Expr) {
	switch {
	case c.function == nil || c.function.Name != "main":
		c.errorf(call.Pos, "a tessellation control shader can call barrier() only in main")
	case c.branches+c.breakable > 0:
		c.errorf(call.Pos, "a tessellation control shader cannot call barrier() in an if, a loop or a switch")
	case c.hasReturn:
		c.errorf(call.Pos, "a tessellation control shader cannot call barrier() after a return")
	}
}
