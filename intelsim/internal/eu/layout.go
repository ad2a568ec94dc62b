package eu

// Layout says what a thread finds in its registers when it starts, and where
// its outputs go. The registers are g0, the Fields, the push constants and the
// inputs, in that order.
//
// In g0, the thread's header, a compute thread has its workgroup's x, y and z in
// dwords 1, 6 and 7, and with IDInG0 its index in the workgroup in the low
// byte of dword 2. Channel c of thread t is invocation t*Width+c. A fragment
// thread's back-facing bit is bit 15 of g0.0, or with PolygonInG1 of g1.1. [Mesa]
type Layout struct {
	Fields     []Field
	PushStart  int // first register of the push constants
	Push       []PushRange
	InputStart int // first register of the inputs
	// Inputs lists the location in each input slot. A vertex slot is four registers,
	// one per component. A fragment slot is four planes of PlaneSize bytes.
	Inputs []Input
	// PayloadRegs is the number of registers that hold all of the above.
	PayloadRegs int
	// Outputs lists the location that is written to each slot of a vertex's URB entry, or the
	// colour outputs of a fragment shader.
	Outputs []int32
	// Entries is nil in a vertex, a fragment and a compute program.
	Entries *Entries

	WorkgroupSize [3]int
	SharedSize    int
}

// Invocations returns the size of a workgroup.
func (l *Layout) Invocations() int {
	return l.WorkgroupSize[0] * l.WorkgroupSize[1] * l.WorkgroupSize[2]
}

// PlaneSize is the bytes of one component of a fragment input: four floats, of
// which 0 and 1 multiply the barycentric i and j, and 3 is added. A flat input's
// bits are in element 3.
const PlaneSize = 16

// packedPlaneSize is that of a plane without its gap.
const packedPlaneSize = 3 * DwordSize

// The elements of a plane.
const (
	PlaneI        = 0
	PlaneJ        = 1
	PlaneConstant = 3
)

// PlaneElement returns the byte of the inputs at which an element of the n-th plane lies. Packed planes
// have the constant first, and no gap after it. As many as fit share a register.
func (p *Program) PlaneElement(n, element int) int {
	if !p.Hardware.Pixels.PackedPlanes {
		return n*PlaneSize + element*DwordSize
	}
	perReg := p.RegSize() / packedPlaneSize
	return n/perReg*p.RegSize() + n%perReg*packedPlaneSize + (element+1)%(PlaneConstant+1)*DwordSize
}

// PlaneAt returns the plane that a byte of the inputs belongs to.
func (p *Program) PlaneAt(offset int32) int32 {
	if !p.Hardware.Pixels.PackedPlanes {
		return offset / PlaneSize
	}
	return p.RegAt(offset)*int32(p.RegSize()/packedPlaneSize) + offset%int32(p.RegSize())/packedPlaneSize
}

// Input is one slot of inputs.
type Input struct {
	Location int32
	Flat     bool
}

// Locations of slots that are no variable of the shader.
const (
	// SlotVertexIDs holds first vertex, base instance, vertex index less the first, and instance.
	SlotVertexIDs int32 = -1 - iota
	// SlotDrawID holds the draw's index, and whether it is indexed.
	SlotDrawID
	// SlotHeader, the first output, holds the HeaderLocations.
	SlotHeader
	// SlotUnused is padding, or an output that is not written.
	SlotUnused
)

// PushChunk is the bytes of the unit in which uniforms are pushed, whatever the size of a register. [Mesa]
const PushChunk = 32

// PushRange is a run of chunks that is filled from a uniform block. One range directly follows another.
type PushRange struct {
	Block  int32 // as load_ubo numbers it, or BlockThreadID
	Offset int32 // bytes
	Size   int32 // bytes
}

// BlockThreadID is the pushed block whose first dword is a compute thread's
// index in its workgroup.
const BlockThreadID int32 = -1

// FieldKind is a kind of value that the hardware delivers.
type FieldKind uint8

// The fields.
const (
	// URBHandles is one register with the entry that each channel writes.
	URBHandles FieldKind = iota
	// InputHandles has the entries of the input vertices: a register for each, or a dword
	// for each if all channels have the same vertices.
	InputHandles
	// PrimitiveIDs is the index of each channel's primitive or patch.
	PrimitiveIDs
	// TessCoord is a register each of u, v and w.
	TessCoord
	// LocalIndices is a word for each channel of a task or mesh thread: its index in the workgroup.
	LocalIndices
	// InlineData is a register that the driver fills for such a thread. The model leaves it empty.
	InlineData
	// PixelQuads is eight dwords. Dwords 2 to 5 have each quad's upper-left x and y
	// as two words; the low word of dword 7 has the covered pixels. A quad is upper
	// left, upper right, lower left, lower right. With QuadsInHeader, dword 1 has a
	// word for each 8 channels, with BackFacingBit.
	PixelQuads
	// Barycentric is a register of i, then one of j, for as many channels as fill them.
	Barycentric
	// SourceDepth is the window z of each channel.
	SourceDepth
	// SourceW is the clip w of each channel, the reciprocal of gl_FragCoord.w.
	SourceW
	// CoverageMask is the covered samples of each channel.
	CoverageMask
	// PositionPlanes is one register of floats that describe planes over the window, for all channels.
	PositionPlanes
)

// Where PositionPlanes has each plane, and the x and y of their origin. With perspective, the barycentrics are
// divided by w. [Mesa]
const (
	FirstBarycentricDword  = 0
	SecondBarycentricDword = 3
	OriginDword            = 6
	InverseWDword          = 11
)

// The dwords of such a plane.
const (
	SlopeInY = iota
	SlopeInX
	ValueAtOrigin
)

// BarycentricMode is how inputs are interpolated.
type BarycentricMode uint8

// The modes, in payload order.
const (
	PerspectivePixel BarycentricMode = iota
	LinearPixel
	BarycentricModes
)

// FieldWidth is the most channels that one field serves.
const FieldWidth = 16

// Field places a delivered value for up to FieldWidth channels, from Group on.
type Field struct {
	Kind  FieldKind
	Mode  BarycentricMode
	Group uint8
	Reg   uint8
	Byte  uint8 // of that register
}

// Where QuadsInHeader puts the field PixelQuads, and what it adds to it. [Mesa]
const (
	QuadsByte     = 32
	PolygonWord   = 2
	BackFacingBit = 11
)

// Field returns the register of a delivered value for the channels from group on.
// It is no operand if the thread is not given that value.
func (p *Program) Field(kind FieldKind, mode BarycentricMode, group int, t Type) Reg {
	for _, f := range p.Fields {
		if f.Kind == kind && f.Mode == mode && int(f.Group) == group&^(FieldWidth-1) {
			return p.GRF(int(f.Reg), t).Plus(int(f.Byte))
		}
	}
	return Reg{}
}
