package eu

import (
	"slices"

	"nirlab/internal/ir"
)

// The stages before the rasterizer hand on their data in entries of the URB. A thread reaches an entry by its
// handle, in slots of four dwords. Below, a location is the IR's number of a slot. [Mesa]

// SlotDwords is the size of a slot.
const SlotDwords = 4

// Entries describes those of a geometry, tessellation, task or mesh program.
type Entries struct {
	// Topology is the shader's, with the domain and the input patch that the program is compiled for.
	ir.Topology
	// Vertex is the entry of each input vertex of a control or a geometry program.
	Vertex VertexEntry
	// Pushed counts the slots that a thread starts with: of each vertex in a geometry program, a register for
	// each dword, and of the patch in an evaluation program, just as they lie.
	Pushed int

	Patch  PatchEntry
	Strips StripEntry
	Mesh   MeshEntry
}

// VertexEntry lists the location in each slot of one vertex.
type VertexEntry = []int32

// HeaderLocations are those in the dwords of a vertex's first slot.
var HeaderLocations = []int32{ir.SlotShadingRate, ir.SlotLayer, ir.SlotViewport, ir.SlotPointSize}

// PatchEntry is a header with the tessellation levels, the patch's own slots, and then each vertex's.
type PatchEntry struct{ Own, Vertex []int32 }

// PatchHeaderSlots is the size of that header.
const PatchHeaderSlots = 2

// OwnSlot returns the slot of one of the patch's own locations.
func (e *PatchEntry) OwnSlot(location int32) int {
	return PatchHeaderSlots + slices.Index(e.Own, location)
}

// VertexStart returns the first slot of a vertex.
func (e *PatchEntry) VertexStart(vertex int) int {
	return PatchHeaderSlots + len(e.Own) + vertex*len(e.Vertex)
}

// LevelDwords returns where the header keeps the outer or the inner levels, in GLSL's order.
// Where they lie backwards, it has room only for those of the domain.
func (p *Program) LevelDwords(location int32) []int {
	inOrder := p.Release.Selection.Payload.LevelsInOrder
	var outer, inner []int
	switch domain := p.Entries.Input; {
	case inOrder && domain == ir.Isolines:
		outer, inner = []int{1, 0, 2, 3}, []int{4, 5}
	case inOrder:
		outer, inner = []int{0, 1, 2, 3}, []int{4, 5}
	case domain == ir.Isolines:
		outer = []int{6, 7}
	case domain == ir.Quads:
		outer, inner = []int{7, 6, 5, 4}, []int{3, 2}
	default:
		outer, inner = []int{7, 6, 5}, []int{4}
	}
	if location == ir.SlotTessLevelOuter {
		return outer
	}
	return inner
}

// Instances returns how many threads of a control program work on a patch.
func (p *Program) Instances() int {
	vertices := int(p.Entries.VerticesOut)
	if p.Release.Selection.MultiPatch {
		return vertices
	}
	return (vertices + p.Width - 1) / p.Width
}

// StripEntry is what one invocation of a geometry program makes: the number of its vertices, unless that is
// always the same; control bits for each vertex; and then the vertices, each laid out as Layout.Outputs says.
type StripEntry struct {
	Count        int // of the vertices, or VaryingCount
	Control      ControlData
	ControlStart int // in slots, like the rest
	VertexStart  int
	VertexSlots  int
}

// VaryingCount says that the entry's first dword counts its vertices.
const VaryingCount = -1

// ControlData says what the control bits of a vertex mean. Its value is their number.
type ControlData int

// The kinds of control data.
const (
	NoControlData ControlData = iota
	CutBits                   // the strip ends after the vertex
	StreamBits                // the vertex's stream
)

// The entry of a task starts with the number of mesh workgroups, and then those along each axis.
const (
	TaskSizeDword    = 1
	TaskPayloadDword = 8
)

// MeshEntry is the number of primitives in dword 0, and then three arrays.
type MeshEntry struct{ Indices, Primitives, Vertices Records }

// Records is an array in a mesh's entry. It counts in dwords.
type Records struct {
	Start, Pitch, Count int
	Members             []Member
}

// Member places a location in each record.
type Member struct {
	Location     int32
	Dword, Words int
}

// End returns the dword after the last record.
func (r *Records) End() int { return r.Start + r.Count*r.Pitch }

// Where g0 describes a thread of these stages, in dwords. A Half has 16 bits.
const (
	PatchHandleDword = 0 // where a thread has one patch
	PatchIDDword     = 1
	InstanceDword    = 2 // of a control thread: see platform.Patches

	WorkgroupIndexDword = 1 // of a task or a mesh thread: x varies fastest
	DrawIDDword         = 3
	GroupsYZDword       = 4 // the size of the dispatch: y in the low half, and z in the high one
	OutputHandleDword   = 6 // in the low half; the high one has the dispatch's x
	TaskHandleDword     = 7 // in the low half

	// OutputAddressDword has the output's handle where that is a byte address, and too long for a half.
	OutputAddressDword = 8
	// AddressMask has the bits of such an address.
	AddressMask = 1<<24 - 1

	HalfBits = 16
	HalfMask = 1<<HalfBits - 1
)

// InvocationShift is where a geometry thread has each channel's invocation, above its output handle.
const InvocationShift = 27

// ChannelMaskShift is where the mask of a URB write starts. It has a bit for each register of data.
const ChannelMaskShift = 16
