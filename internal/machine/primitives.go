package machine

import "nirlab/internal/ir"

// PrimitiveExecutor runs the stages that work on whole primitives. All their inputs and outputs are by the
// slots of the IR: an executor that needs another layout makes it from these, and reads it back into them.
type PrimitiveExecutor interface {
	// ShadePatches runs a control shader. All the patches have the same number of input vertices.
	ShadePatches(b *Bindings, patches []Patch) error
	// ShadeDomain runs an evaluation shader at points of one patch.
	ShadeDomain(b *Bindings, patch *Patch, points []DomainPoint) error
	// ShadeGeometry runs a geometry shader. Each primitive's invocations come together, in order.
	ShadeGeometry(b *Bindings, invocations []GeometryInvocation) error
	// RunTask and RunMesh start with shared memory of no particular content.
	RunTask(b *Bindings, task *Task) error
	RunMesh(b *Bindings, mesh *Mesh) error
}

// Patch is what a control shader works on, and what it leaves for the evaluation shader.
type Patch struct {
	ID uint32
	In []*Slots // for the control shader alone
	// Vertices are the control shader's outputs. The caller makes ir.Topology.VerticesOut of them.
	Vertices []Slots
	// Data has the patch's own slots. The tessellation levels are among them, in the order that GLSL has.
	Data Slots
}

// DomainPoint is one invocation of an evaluation shader.
type DomainPoint struct {
	Coord [3]float32
	Out   Slots
}

// GeometryInvocation is one run of a geometry shader on one primitive.
type GeometryInvocation struct {
	PrimitiveID, ID uint32
	In              []*Slots
	// Out is set by the executor.
	Out []EmittedVertex
}

// EmittedVertex is a vertex that a geometry shader has made.
type EmittedVertex struct {
	Slots
	Stream uint8
	// EndsStrip says that the next vertex starts a new strip. It means nothing for points, or on the last vertex.
	EndsStrip bool
}

// Task is one workgroup of a task shader.
type Task struct {
	Workgroup
	// Payload and Launched are set by the executor. Launched is the size of the dispatch of mesh workgroups.
	Payload  []uint32
	Launched [3]uint32
}

// Mesh is one workgroup of a mesh shader.
type Mesh struct {
	Workgroup
	// Payload is the task's. Past its end, reads give 0.
	Payload []uint32
	// Vertices and Primitives are set by the executor: ir.Topology.VerticesOut vertices, and as many primitives
	// as the shader said it has. Those name their vertices in ir.SlotPrimitiveIndices.
	Vertices, Primitives []Slots
}

// SetPatchVertices says how many vertices the patches of the next draw have.
func (r *Resources) SetPatchVertices(count int) {
	r.Uniforms[ir.PatchVerticesUniform] = []uint32{uint32(count)}
}
