package interp

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// The stages that work on primitives keep their inputs and outputs in memory, as blocks of all the slots.
//
//	            inputs                             outputs
//	control     each vertex                        each vertex, then the patch
//	evaluation  each vertex, then the patch        each lane
//	geometry    each vertex of each lane           each lane, copied at each emit
//	mesh                                           each vertex, then each primitive

const (
	blockWords = ir.SlotCount * ir.MaxComps
	blockBytes = blockWords * machine.WordBytes
)

// primitives is the part of a batch that only those stages have.
type primitives struct {
	inputs, payload memory
	verticesIn      int // of each lane
	patchID         uint32
	points          []machine.DomainPoint
	invocations     []machine.GeometryInvocation
	emitted         [][]findings // by lane, parallel to each invocation's Out
	launched        [3]uint32
	meshPrimitives  uint32
}

// ShadePatches implements machine.Executor. A patch is a batch, which leaves nothing for a barrier to wait for.
func (in *Interpreter) ShadePatches(b *machine.Bindings, patches []machine.Patch) error {
	for i := range patches {
		patch := &patches[i]
		in.patchID = patch.ID
		in.startInputs(len(patch.In))
		for _, vertex := range patch.In {
			in.addInputs(vertex)
		}
		if err := in.run(b, int(in.s.VerticesOut)); err != nil {
			return err
		}
		for vertex := range patch.Vertices {
			in.collectShared(vertex, &patch.Vertices[vertex])
		}
		in.collectShared(in.lanes, &patch.Data)
	}
	return nil
}

// ShadeDomain implements machine.Executor.
func (in *Interpreter) ShadeDomain(b *machine.Bindings, patch *machine.Patch, points []machine.DomainPoint) error {
	in.patchID = patch.ID
	in.startInputs(len(patch.Vertices))
	for i := range patch.Vertices {
		in.addInputs(&patch.Vertices[i])
	}
	in.addInputs(&patch.Data)
	for in.points = range slices.Chunk(points, in.batchQuads()*machine.QuadLanes) {
		if err := in.run(b, len(in.points)); err != nil {
			return err
		}
		for lane := range in.points {
			in.collect(lane, in.points[lane].Out[:])
		}
	}
	return nil
}

// ShadeGeometry implements machine.Executor.
func (in *Interpreter) ShadeGeometry(b *machine.Bindings, invocations []machine.GeometryInvocation) error {
	for in.invocations = range slices.Chunk(invocations, in.batchQuads()*machine.QuadLanes) {
		in.startInputs(int(in.s.Input.Vertices()))
		in.emitted = zeroed(in.emitted, len(in.invocations))
		for i := range in.invocations {
			in.invocations[i].Out = nil
			for _, vertex := range in.invocations[i].In {
				in.addInputs(vertex)
			}
		}
		if err := in.run(b, len(in.invocations)); err != nil {
			return err
		}
		for lane, vertices := range in.emitted {
			for _, found := range vertices {
				in.report(found, lane, lane+1)
			}
			in.report(findings{}, lane, lane+1)
		}
	}
	return nil
}

// RunTask implements machine.Executor.
func (in *Interpreter) RunTask(b *machine.Bindings, task *machine.Task) error {
	in.launched = [3]uint32{}
	in.payload.reset(int(in.payloadBytes), in.Watch != nil)
	in.share(&in.payload)
	if err := in.RunWorkgroup(b, task.Workgroup); err != nil {
		return err
	}
	task.Launched = in.launched
	task.Payload = slices.Clone(in.payload.words)
	if in.Watch != nil {
		in.Watch.payload.reset(int(in.payloadBytes), true)
		in.Watch.payload.copySlacks(&in.payload, in.strayOf(0, in.lanes))
	}
	if in.traced != nil {
		in.traced.collectPayload()
	}
	in.report(findings{}, 0, in.lanes)
	return nil
}

// RunMesh implements machine.Executor.
func (in *Interpreter) RunMesh(b *machine.Bindings, mesh *machine.Mesh) error {
	in.meshPrimitives = 0
	in.payload.reset(int(in.payloadBytes), in.Watch != nil)
	copy(in.payload.words, mesh.Payload)
	if in.Watch != nil {
		in.payload.copySlacks(&in.Watch.payload, Exact)
	}
	if err := in.RunWorkgroup(b, mesh.Workgroup); err != nil {
		return err
	}
	mesh.Vertices = zeroed(mesh.Vertices, int(in.s.VerticesOut))
	mesh.Primitives = zeroed(mesh.Primitives, int(in.meshPrimitives))
	for i := range mesh.Vertices {
		in.collectShared(i, &mesh.Vertices[i])
	}
	for i := range mesh.Primitives {
		in.collectShared(len(mesh.Vertices)+i, &mesh.Primitives[i])
	}
	in.report(findings{}, 0, in.lanes)
	return nil
}

func (in *Interpreter) startInputs(vertices int) {
	in.verticesIn = vertices
	in.inputs.reset(0, false)
}

// addInputs appends a block. In an evaluation shader, the one after the vertices' is the patch's.
func (in *Interpreter) addInputs(block *machine.Slots) {
	isPatch := in.s.Stage == ir.TessEval && len(in.inputs.words) == in.verticesIn*blockWords
	for slot := range block {
		in.inputs.words = append(in.inputs.words, block[slot][:]...)
		switch {
		case in.Watch == nil:
		case isPatch:
			in.inputs.slacks = append(in.inputs.slacks, in.Watch.PatchVaryings[slot][:]...)
		default:
			in.inputs.slacks = append(in.inputs.slacks, in.Watch.Varyings[slot][:]...)
		}
	}
}

// share makes a watch look for races in a memory.
func (in *Interpreter) share(m *memory) {
	if in.Watch != nil {
		m.accesses = zeroed(m.accesses, len(m.words))
	}
}

// outputBlocks returns how many sets of outputs a batch has.
func (in *Interpreter) outputBlocks(lanes int) int {
	switch in.s.Stage {
	case ir.TessControl:
		return lanes + 1
	case ir.Mesh:
		return int(in.s.VerticesOut + in.s.PrimitivesOut)
	}
	return lanes
}

// primitiveValue returns a system value of a geometry or tessellation shader.
func (in *Interpreter) primitiveValue(op ir.Op, lane int32) [ir.MaxComps]uint32 {
	isGeometry := in.s.Stage == ir.Geometry
	switch {
	case op == ir.OpLoadInvocationID && isGeometry:
		return scalar(in.invocations[lane].ID)
	case op == ir.OpLoadInvocationID:
		return scalar(uint32(lane))
	case op == ir.OpLoadPrimitiveID && isGeometry:
		return scalar(in.invocations[lane].PrimitiveID)
	case op == ir.OpLoadPrimitiveID:
		return scalar(in.patchID)
	case op == ir.OpLoadPatchVerticesIn:
		return scalar(uint32(in.verticesIn))
	case op == ir.OpLoadTessCoord:
		at := in.points[lane].Coord
		return machine.FloatTexel([4]float32{at[0], at[1], at[2]})
	}
	return scalar(0)
}
