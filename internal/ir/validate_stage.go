package ir

import (
	"errors"
	"fmt"
	"slices"
)

// CheckTopology says why, if a stage lacks a declaration that it needs, or has one that it cannot run with.
func (info *Info) CheckTopology() error {
	switch info.Stage {
	case TessControl:
		return firstError(
			checkCount("vertices_out", info.VerticesOut, 1, MaxPatchVertices),
			checkCount("vertices_in", info.VerticesIn, 0, MaxPatchVertices),
			checkPrimitive("input_primitive", info.Input, Triangles, Quads, Isolines, NoPrimitive))
	case TessEval:
		return firstError(
			checkCount("vertices_in", info.VerticesIn, 0, MaxPatchVertices),
			checkPrimitive("input_primitive", info.Input, Triangles, Quads, Isolines))
	case Geometry:
		return firstError(
			checkPrimitive("input_primitive", info.Input, Points, Lines, Triangles, LinesAdjacency, TrianglesAdjacency),
			checkPrimitive("output_primitive", info.Output, Points, LineStrip, TriangleStrip),
			checkCount("vertices_out", info.VerticesOut, 0, MaxVerticesOut),
			checkCount("invocations", info.Invocations, 1, MaxInvocations))
	case Mesh:
		return firstError(
			checkPrimitive("output_primitive", info.Output, Points, Lines, Triangles),
			checkCount("vertices_out", info.VerticesOut, 0, MaxVerticesOut),
			checkCount("primitives_out", info.PrimitivesOut, 0, MaxVerticesOut))
	}
	return nil
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func checkCount(key string, n, least, most int32) error {
	if n < least || n > most {
		return fmt.Errorf("%s must be from %d to %d, not %d", key, least, most, n)
	}
	return nil
}

func checkPrimitive(key string, p Primitive, allowed ...Primitive) error {
	if slices.Contains(allowed, p) {
		return nil
	}
	return fmt.Errorf("%s must be one of %v", key, slices.DeleteFunc(allowed, func(p Primitive) bool {
		return p == NoPrimitive
	}))
}

// checkStageVariable says why, if a variable cannot be one of the shader's stage.
func (s *Shader) checkStageVariable(v *Variable) error {
	isOf := func(stage Stage, mode Mode) bool { return s.Stage == stage && v.Mode == mode }
	switch {
	case v.Mode == ModeTaskPayload && s.Stage != Task && s.Stage != Mesh:
		return errors.New("only a task or a mesh shader has a task payload")
	case v.Patch && !isOf(TessControl, ModeOut) && !isOf(TessEval, ModeIn):
		return errors.New("only a control shader's output or an evaluation shader's input can be of a patch")
	case v.PerPrimitive && !isOf(Mesh, ModeOut) && !isOf(Fragment, ModeIn):
		return errors.New("only a mesh shader's output or a fragment shader's input can be of a primitive")
	case s.IsArrayed(v) && s.Type(v.Type).Shape != ShapeArray:
		return fmt.Errorf("%s must be an array, with an element for each vertex or primitive", v.Name)
	}
	return nil
}

// stage checks that an intrinsic belongs in the shader's stage, and the operands of those that reach a slot.
func (c *validator) stage(in *Instr) {
	s := c.s
	if stagesOf(in.Op)>>s.Stage&1 == 0 {
		c.failf("a %s shader cannot have %s", s.Stage, in.Op)
		return
	}
	if stream := in.Get(Stream); stream < 0 || stream >= MaxStreams {
		c.failf("there is no stream %d", stream)
	}
	switch in.Op {
	case OpLoadPerVertexInput, OpLoadPerVertexOutput, OpLoadPerPrimitiveOutput:
		c.slot(in.Op.SlotMode(), int(in.Comps))
	case OpStorePerVertexOutput, OpStorePerPrimitiveOutput:
		c.writeMask(s.Arg(c.at, 0))
		c.slot(ModeOut, s.Comps(s.Arg(c.at, 0)))
	case OpStoreTaskPayload:
		c.writeMask(s.Arg(c.at, 0))
	}
	if in.Op.Is(SlotOffset) {
		c.slotOffset(in)
	}
}

func (c *validator) slotOffset(in *Instr) {
	s := c.s
	if reach := in.Get(Range); reach < 0 || reach > SlotCount-in.Get(Base) {
		c.failf("the range goes beyond the %d slots", SlotCount)
	}
	switch offset := s.SlotOffset(c.at); {
	case offset == None:
	case s.Comps(offset) != 1:
		c.failf("%%%d has %d components, not 1", offset, s.Comps(offset))
	case !in.Op.IsArrayed() && !s.ReachesPatch(c.at):
		c.failf("%s takes no offset in a %s shader", in.Op, s.Stage)
	}
}
