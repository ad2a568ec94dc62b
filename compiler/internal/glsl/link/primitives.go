package link

import (
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/ir"
)

// neededLayouts lists the settings that have no default.
var neededLayouts = []struct {
	stage   ir.Stage
	setting tree.Setting
	what    string
}{
	{ir.Geometry, tree.InputPrimitive, "an input primitive, such as layout(triangles) in;"},
	{ir.Geometry, tree.OutputPrimitive, "an output primitive, such as layout(triangle_strip) out;"},
	{ir.Geometry, tree.VerticesOut, "layout(max_vertices = N) out;"},
	{ir.TessControl, tree.VerticesOut, "layout(vertices = N) out;"},
	{ir.TessEval, tree.InputPrimitive, "layout(triangles) in;, or quads or isolines"},
	{ir.Mesh, tree.OutputPrimitive, "layout(triangles) out;, or lines or points"},
	{ir.Mesh, tree.VerticesOut, "layout(max_vertices = N) out;"},
	{ir.Mesh, tree.PrimitivesOut, "layout(max_primitives = N) out;"},
}

// settlePrimitives joins what the sources of a stage say about its primitives,
// and sizes the arrays of those that do not say it themselves.
func settlePrimitives(log *token.Log, stage *tree.Unit, sources []*tree.Unit) {
	for _, source := range sources {
		for setting, choice := range source.Layout {
			stage.Layout.Choose(log, tree.Setting(setting), choice)
		}
	}
	for _, needed := range neededLayouts {
		if needed.stage == stage.Stage && !stage.Layout[needed.setting].IsMade() {
			log.Errorf(stage.Pos, "a %s shader needs %s", stage.Stage.Prose(), needed.what)
		}
	}
	if log.Errors > 0 {
		return
	}
	stage.Topology = topologyOf(stage)
	for _, source := range sources {
		for _, v := range source.Globals {
			if v.Arrayed {
				stage.SizeArrayed(log, v)
			}
			checkIndices(log, stage, v)
		}
		if source.OtherStream.Line != 0 && stage.Output != ir.Points {
			log.Errorf(source.OtherStream, "only a geometry shader that makes points can use a stream other than 0")
		}
	}
}

func topologyOf(stage *tree.Unit) ir.Topology {
	value := func(setting tree.Setting) int32 { return int32(stage.Layout[setting].Value) }
	t := ir.Topology{
		Input:         ir.Primitive(value(tree.InputPrimitive)),
		Output:        ir.Primitive(value(tree.OutputPrimitive)),
		VerticesOut:   value(tree.VerticesOut),
		PrimitivesOut: value(tree.PrimitivesOut),
		Spacing:       ir.Spacing(value(tree.Spacing)),
		Clockwise:     value(tree.Winding) != 0,
		PointMode:     value(tree.PointMode) != 0,
	}
	if stage.Stage == ir.Geometry {
		t.Invocations = max(value(tree.Invocations), 1)
	}
	return t
}

// checkIndices reports a mesh shader's array of indices that is for another kind of primitive.
func checkIndices(log *token.Log, stage *tree.Unit, v *tree.Variable) {
	isIndices := stage.Stage == ir.Mesh && v.Builtin != nil && v.Builtin.Slot == ir.SlotPrimitiveIndices
	if isIndices && v.Used && v.Type.Elem.Rows != int(stage.Output.Vertices()) {
		log.Errorf(v.Pos, "%s does not go with layout(%s)", v.Name, stage.Output)
	}
}

// joinTessellation tells each of the two stages what only the other declares.
func joinTessellation(control, evaluation *tree.Unit) {
	control.Input = evaluation.Input
	evaluation.VerticesIn = control.VerticesOut
	for _, v := range evaluation.Globals {
		// One that is read whole, or beyond the patch, keeps gl_MaxPatchVertices elements, as all do in SPIR-V.
		if v.Arrayed && !evaluation.Vulkan && v.Type.Needed <= int(control.VerticesOut) {
			v.Type.Len = int(control.VerticesOut)
		}
	}
}
