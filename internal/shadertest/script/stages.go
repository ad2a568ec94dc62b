package script

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/tessellator"
)

// A draw's primitives go through the stages that the program has, a batch at a time and in order.
//
//	vertex -> [control] -> tessellator -> evaluation -> [geometry] -> rasterizer -> fragment

// batchInvocations is how many patches, or geometry invocations, are run at once: more than any thread takes.
const batchInvocations = 32

// OpenGL's initial state.
const defaultPatchVertices = 3

var defaultLevels = tessellator.Levels{Outer: [4]float32{1, 1, 1, 1}, Inner: [2]float32{1, 1}}

// has reports whether the program has a shader for a stage.
func (r *runner) has(stage ir.Stage) bool { return r.source.Stage(stage) != nil }

// checkTopology refuses what OpenGL would, as an invalid operation.
func (r *runner) checkTopology(mode topology) error {
	kind := mode.kind
	switch isPatch := kind == ir.NoPrimitive; {
	case r.has(ir.Mesh):
		return errors.New("a program with a mesh shader draws only mesh tasks")
	case isPatch && !r.has(ir.TessEval):
		return errors.New("patches need a tessellation evaluation shader")
	case isPatch:
		kind = tessellator.Output(&r.source.Stage(ir.TessEval).Topology)
	case r.has(ir.TessControl) || r.has(ir.TessEval):
		return errors.New("a program with tessellation draws only patches")
	}
	if s := r.source.Stage(ir.Geometry); s != nil && s.Input != kind {
		return fmt.Errorf("the geometry shader takes %s, and the draw gives it %s", s.Input, kind)
	}
	return nil
}

// bindStages binds each stage of a draw. An evaluation shader's patch is the control shader's, if there is one.
func (r *runner) bindStages(mode topology) {
	r.resources.SetPatchVertices(mode.size)
	for _, stage := range []ir.Stage{ir.Vertex, ir.TessControl, ir.TessEval, ir.Geometry, ir.Fragment} {
		if r.program[stage].Executor == nil {
			continue
		}
		r.bindings[stage] = r.program[stage].Bind(r.resources)
		if stage == ir.TessControl {
			r.resources.SetPatchVertices(int(r.source.Stage(stage).VerticesOut))
		}
	}
}

// inBatches hands on some primitives at a time.
func inBatches(primitives iter.Seq[primitive], size int, take func([]primitive) error) error {
	var batch []primitive
	for p := range primitives {
		batch = append(batch, p)
		if len(batch) < size {
			continue
		}
		if err := take(batch); err != nil {
			return err
		}
		batch = batch[:0]
	}
	if len(batch) == 0 {
		return nil
	}
	return take(batch)
}

// drawVertices takes what the vertex stage has left through the rest.
func (r *runner) drawVertices(mode topology, vertices []*machine.Slots) error {
	if r.has(ir.TessEval) {
		return inBatches(mode.assemble(vertices), batchInvocations, r.drawPatches)
	}
	return r.drawPrimitives(mode.assemble(vertices))
}

func (r *runner) drawPatches(batch []primitive) error {
	patches := make([]machine.Patch, len(batch))
	for i, p := range batch {
		patches[i] = r.newPatch(p)
	}
	if r.has(ir.TessControl) {
		if err := r.program[ir.TessControl].ShadePatches(r.bindings[ir.TessControl], patches); err != nil {
			return err
		}
	}
	for i := range patches {
		if err := r.tessellate(&patches[i]); err != nil {
			return err
		}
	}
	return nil
}

// newPatch makes room for a control shader's outputs, or stands in for a missing one.
func (r *runner) newPatch(p primitive) machine.Patch {
	patch := machine.Patch{ID: p.id, In: p.vertices}
	if s := r.source.Stage(ir.TessControl); s != nil {
		patch.Vertices = make([]machine.Slots, s.VerticesOut)
		return patch
	}
	for _, vertex := range p.vertices {
		patch.Vertices = append(patch.Vertices, *vertex)
	}
	patch.Data[ir.SlotTessLevelOuter] = machine.FloatTexel(r.levels.Outer)
	patch.Data[ir.SlotTessLevelInner] = machine.FloatTexel([4]float32{r.levels.Inner[0], r.levels.Inner[1]})
	return patch
}

func (r *runner) tessellate(patch *machine.Patch) error {
	inner := machine.Floats(patch.Data[ir.SlotTessLevelInner])
	levels := tessellator.Levels{Outer: machine.Floats(patch.Data[ir.SlotTessLevelOuter]), Inner: [2]float32(inner[:])}
	mesh := tessellator.Tessellate(&r.source.Stage(ir.TessEval).Topology, levels)
	if len(mesh.Coords) == 0 {
		return nil
	}
	points := make([]machine.DomainPoint, len(mesh.Coords))
	for i, coord := range mesh.Coords {
		points[i].Coord = coord
	}
	if err := r.program[ir.TessEval].ShadeDomain(r.bindings[ir.TessEval], patch, points); err != nil {
		return err
	}
	var primitives []primitive
	for indices := range slices.Chunk(mesh.Indices, int(mesh.Kind.Vertices())) {
		p := primitive{kind: mesh.Kind, id: patch.ID}
		for _, index := range indices {
			p.vertices = append(p.vertices, &points[index].Out)
		}
		primitives = append(primitives, p)
	}
	return r.drawPrimitives(slices.Values(primitives))
}

// drawPrimitives takes points, lines or triangles through the geometry stage, if there is one, and draws them.
func (r *runner) drawPrimitives(primitives iter.Seq[primitive]) error {
	if s := r.source.Stage(ir.Geometry); s != nil {
		return inBatches(primitives, batchInvocations/int(s.Invocations), r.shadeGeometry)
	}
	return r.rasterizeAll(primitives)
}

func (r *runner) shadeGeometry(batch []primitive) error {
	s := r.source.Stage(ir.Geometry)
	var invocations []machine.GeometryInvocation
	for _, p := range batch {
		for id := range uint32(s.Invocations) {
			invocations = append(invocations, machine.GeometryInvocation{PrimitiveID: p.id, ID: id, In: p.vertices})
		}
	}
	if err := r.program[ir.Geometry].ShadeGeometry(r.bindings[ir.Geometry], invocations); err != nil {
		return err
	}
	for _, invocation := range invocations {
		for _, strip := range stripsOf(invocation.Out) {
			if err := r.rasterizeAll(emittedTopologies[s.Output].assemble(strip)); err != nil {
				return err
			}
		}
	}
	return nil
}

var emittedTopologies = map[ir.Primitive]topology{
	ir.Points: separately(ir.Points), ir.LineStrip: lineStrip, ir.TriangleStrip: triangleStrip,
}

// stripsOf parts the vertices of the first stream, which is the one that is drawn.
func stripsOf(emitted []machine.EmittedVertex) (strips [][]*machine.Slots) {
	var strip []*machine.Slots
	for i := range emitted {
		if emitted[i].Stream == 0 {
			strip = append(strip, &emitted[i].Slots)
		}
		if emitted[i].EndsStrip {
			strips = append(strips, strip)
			strip = nil
		}
	}
	return append(strips, strip)
}

// lastVertexStage returns the shader whose vertices are rasterized, or nil for the fixed function.
func (r *runner) lastVertexStage() *ir.Shader {
	for _, s := range slices.Backward(r.source.Shaders) {
		if s.Stage.WritesVertices() || s.Stage == ir.Mesh {
			return s
		}
	}
	return nil
}
