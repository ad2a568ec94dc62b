package spv

import (
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// This file has the execution modes and the instructions of the geometry, tessellation, task and mesh stages.

// setting names one thing that a stage declares about its primitives.
type setting string

const (
	inputPrimitive  setting = "input primitive"
	outputPrimitive setting = "output primitive"
	verticesOut     setting = "number of output vertices"
	primitivesOut   setting = "number of output primitives"
	invocations     setting = "number of invocations"
	spacing         setting = "spacing"
	clockwise       setting = "vertex order"
	pointMode       setting = "point mode"
)

// fromOperand stands for the number that follows a mode.
const fromOperand = -1

var primitiveModes = map[uint32]struct {
	setting setting
	value   int32
}{
	0:    {invocations, fromOperand},
	1:    {spacing, int32(ir.SpacingEqual)},
	2:    {spacing, int32(ir.SpacingFractionalEven)},
	3:    {spacing, int32(ir.SpacingFractionalOdd)},
	4:    {clockwise, 1},
	5:    {clockwise, 0},
	10:   {pointMode, 1},
	19:   {inputPrimitive, int32(ir.Points)},
	20:   {inputPrimitive, int32(ir.Lines)},
	21:   {inputPrimitive, int32(ir.LinesAdjacency)},
	22:   {inputPrimitive, int32(ir.Triangles)},
	23:   {inputPrimitive, int32(ir.TrianglesAdjacency)},
	24:   {inputPrimitive, int32(ir.Quads)},
	25:   {inputPrimitive, int32(ir.Isolines)},
	26:   {verticesOut, fromOperand},
	27:   {outputPrimitive, int32(ir.Points)},
	28:   {outputPrimitive, int32(ir.LineStrip)},
	29:   {outputPrimitive, int32(ir.TriangleStrip)},
	5269: {outputPrimitive, int32(ir.Lines)},
	5270: {primitivesOut, fromOperand},
	5298: {outputPrimitive, int32(ir.Triangles)},
}

// neededSettings are those of each stage that have no default.
var neededSettings = [ir.StageCount][]setting{
	ir.TessControl: {verticesOut},
	ir.TessEval:    {inputPrimitive},
	ir.Geometry:    {inputPrimitive, outputPrimitive, verticesOut},
	ir.Mesh:        {outputPrimitive, verticesOut, primitivesOut},
}

// primitiveMode reads an execution mode, and reports whether it is about primitives.
func (t *translator) primitiveMode(mode uint32) bool {
	choice, known := primitiveModes[mode]
	if !known {
		return false
	}
	if choice.value == fromOperand {
		t.within(int(t.word(2)), ir.MaxVerticesOut, "as the "+string(choice.setting))
		choice.value = int32(t.word(2))
	}
	if earlier, made := t.choices[choice.setting]; made && earlier != choice.value {
		t.damaged("another execution mode gives another %s", choice.setting)
	}
	t.choices[choice.setting] = choice.value
	return true
}

// readPartnerModes reads those of the other tessellation stage, since either may declare any of the tessellator's.
// They should agree. Where they do not, each counts in the stage that GLSL has it in.
func (t *translator) readPartnerModes() {
	entry, own := t.in, t.choices
	t.choices = map[setting]int32{}
	code := t.partner.stage.Module.Instructions
	for i := range code {
		t.in = &code[i]
		if t.in.Op == "ExecutionMode" && t.word(0) == t.partner.in.Operands[1] {
			t.primitiveMode(t.word(1))
		}
	}
	for which, value := range own {
		_, partnerHas := t.choices[which]
		isOwnMatter := (which == verticesOut) == (t.s.Stage == ir.TessControl)
		if isOwnMatter || !partnerHas {
			t.choices[which] = value
		}
	}
	t.in = entry
}

// settleTopology gives the shader what the execution modes say about its primitives.
func (t *translator) settleTopology() {
	if t.partner != nil {
		t.readPartnerModes()
	}
	for _, needed := range neededSettings[t.s.Stage] {
		if _, made := t.choices[needed]; !made {
			t.damaged("no execution mode gives the %s shader its %s", t.s.Stage.Prose(), needed)
		}
	}
	t.s.Topology = t.topology()
	if err := t.s.CheckTopology(); err != nil {
		t.damaged("in a %s shader, %v", t.s.Stage.Prose(), err)
	}
}

func (t *translator) topology() ir.Topology {
	input := ir.Primitive(t.choices[inputPrimitive])
	output := ir.Primitive(t.choices[outputPrimitive])
	vertices := t.choices[verticesOut]
	switch t.s.Stage {
	case ir.TessControl:
		return ir.Topology{Input: input, VerticesIn: int32(t.stage.PatchVertices), VerticesOut: vertices}
	case ir.TessEval:
		return ir.Topology{
			Input:      input,
			VerticesIn: vertices,
			Spacing:    ir.Spacing(t.choices[spacing]),
			Clockwise:  t.choices[clockwise] != 0,
			PointMode:  t.choices[pointMode] != 0,
		}
	case ir.Geometry:
		count := max(t.choices[invocations], 1)
		return ir.Topology{Input: input, Output: output, VerticesOut: vertices, Invocations: count}
	case ir.Mesh:
		return ir.Topology{Output: output, VerticesOut: vertices, PrimitivesOut: t.choices[primitivesOut]}
	}
	return ir.Topology{}
}

// primitive translates an instruction that makes primitives, and reports whether it is one.
func (t *translator) primitive() bool {
	switch t.in.Op {
	case "EmitVertex":
		t.onStream(ir.OpEmitVertex, 0)
	case "EndPrimitive":
		t.onStream(ir.OpEndPrimitive, 0)
	case "EmitStreamVertex":
		t.onStream(ir.OpEmitVertex, t.constant(0))
	case "EndStreamPrimitive":
		t.onStream(ir.OpEndPrimitive, t.constant(0))
	case "SetMeshOutputsEXT":
		t.expect(t.s.Stage == ir.Mesh, "a mesh shader")
		t.B.Intrinsic(ir.OpSetVertexAndPrimitiveCount, 0, 0, t.Def(t.integer(0)), t.Def(t.integer(1)))
	default:
		return false
	}
	return true
}

func (t *translator) onStream(op ir.Op, stream uint32) {
	t.expect(t.s.Stage == ir.Geometry, "a geometry shader")
	t.expect(stream < ir.MaxStreams, "a stream from 0 to 3")
	t.s.At(t.B.Intrinsic(op, 0, 0)).Set(ir.Stream, int32(stream))
}

// launchMeshes translates OpEmitMeshTasksEXT. Its last operand names the payload, of which a shader has only one.
func (t *translator) launchMeshes() {
	const axes = 3
	t.expect(t.s.Stage == ir.Task, "a task shader")
	t.B.Intrinsic(ir.OpLaunchMeshWorkgroups, 0, 0, t.Def(emit.Generate(axes, t.integer)))
	t.B.Jump(ir.OpReturn)
}

func (t *translator) describePayload(v *variable, out *ir.Variable) {
	isPayload := func(other ir.Variable) bool { return other.Mode == ir.ModeTaskPayload }
	t.expect(t.s.Stage == ir.Task || t.s.Stage == ir.Mesh, "a task payload only in a task or a mesh shader")
	t.expect(v.typ.isData(), "a task payload of numbers")
	t.expect(!slices.ContainsFunc(t.s.Vars, isPayload), "only one task payload")
	out.Mode = ir.ModeTaskPayload
	out.Type = t.irType(v.typ, layout{packing: types.Std430})
	t.within(int(t.s.Type(out.Type).Size), builtin.MaxPayloadBytes, "bytes in a task payload")
}
