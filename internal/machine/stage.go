// Package machine is what surrounds a running shader: its inputs and outputs,
// and the buffers and textures bound to it. The IR interpreter and the EU
// executor both work against it, so they see the same world.
package machine

import (
	"fmt"
	"math"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
)

// Executor runs one stage of a program. Only the method for that stage is
// called, with any number of invocations. Outputs that the shader does
// not write keep no particular value.
type Executor interface {
	ShadeVertices(b *Bindings, vertices []Vertex) error
	ShadeQuads(b *Bindings, p *Primitive, quads []Quad) error
	// RunWorkgroup starts with shared memory of no particular content.
	RunWorkgroup(b *Bindings, group Workgroup) error
	PrimitiveExecutor
}

// Stage is a stage that is ready to run. A program that lacks the stage has the zero Stage.
type Stage struct {
	Executor
	*Layout
}

// Program is one form of a program, by ir.Stage.
type Program [ir.StageCount]Stage

// defaultBudget is how many instructions one thread may execute, unless Bindings says otherwise.
const defaultBudget = 1 << 22

// BudgetError ends a shader that ran out of its budget.
type BudgetError struct {
	Line int // of the loop that was running
}

func (e *BudgetError) Error() string {
	return fmt.Sprintf("the loop at line %d does not end within the budget of executed instructions", e.Line)
}

// Slots holds the bits of a stage's inputs or outputs, by slot and component.
type Slots [ir.SlotCount][ir.MaxComps]uint32

// Vertex is one invocation of the vertex stage. The base vertex, the base
// instance and the draw's index are always 0.
type Vertex struct {
	ID       uint32 // First is included
	First    uint32 // the same for all the vertices of a call
	Instance uint32
	In       [ir.AttribCount][ir.MaxComps]uint32
	Out      Slots
}

// Workgroup places one workgroup in its dispatch.
type Workgroup struct {
	ID, Count [3]uint32
}

// Plane is one component of a varying across a triangle, as bits of floats.
// Origin is its value at the provoking vertex, and so its flat value.
type Plane struct {
	Origin, DX, DY uint32
}

// At interpolates at barycentric coordinates.
func (p Plane) At(barycentric [2]float32) uint32 {
	origin := math.Float32frombits(p.Origin)
	dx := math.Float32frombits(p.DX)
	dy := math.Float32frombits(p.DY)
	return fp.Bits(fp.FMA(barycentric[0], dx, fp.FMA(barycentric[1], dy, origin)))
}

// noSlope is the slope of a constant. Adding -0 changes no float, not even -0,
// so a constant varying interpolates to exactly itself.
const noSlope = 1 << 31

// IsConstant reports whether the component is the same at all three vertices.
func (p Plane) IsConstant() bool { return p.DX == noSlope && p.DY == noSlope }

// ConstantPlane returns the plane that has one value everywhere.
func ConstantPlane(bits uint32) Plane { return Plane{bits, noSlope, noSlope} }

// Primitive is what all the fragments of a triangle share.
type Primitive struct {
	Planes      [ir.SlotCount][ir.MaxComps]Plane
	FrontFacing bool
	// Rasterized says that the quads' barycentrics and w are those of one triangle, and not made up.
	Rasterized bool
}

// LastLayer is the highest layer that a render target can have.
const LastLayer = 0x7ff

// Layer returns the layer of the render targets that the primitive goes to.
func (p *Primitive) Layer() uint32 { return p.Planes[ir.SlotLayer][0].Origin & LastLayer }

// SetPlanes fits the planes to three vertices' outputs, the provoking one first.
func (p *Primitive) SetPlanes(vertices [3]*Slots) {
	slope := func(from, to uint32) uint32 {
		if from == to {
			return noSlope
		}
		return fp.Bits(math.Float32frombits(to) - math.Float32frombits(from))
	}
	for slot := range p.Planes {
		for c, origin := range vertices[0][slot] {
			p.Planes[slot][c] = Plane{origin, slope(origin, vertices[1][slot][c]), slope(origin, vertices[2][slot][c])}
		}
	}
}

// QuadLanes is the number of pixels in a quad. Bit 0 of a lane's number is its
// column, and bit 1 its row.
const QuadLanes = 4

// The kinds of barycentric coordinates.
const (
	Perspective = iota
	Linear
)

// Quad is four invocations of the fragment stage. There is one sample, at a
// pixel's centre, so centroid and per-sample interpolation happen there too.
type Quad struct {
	X, Y int32 // of lane 0, from the lower left corner
	// Covered has a bit per lane. The others are helpers, which have no side
	// effects. The executor clears the bits of lanes that discard.
	Covered     uint8
	Depth, W    [QuadLanes]float32
	Barycentric [2][QuadLanes][2]float32 // by Perspective or Linear
	Framebuffer [QuadLanes]Texel         // what each pixel holds before this draw
	Out         [QuadLanes][ir.ResultCount][ir.MaxComps]uint32
}

// Pixel returns the window position of a lane.
func (q *Quad) Pixel(lane int) (x, y int32) { return q.X + int32(lane&1), q.Y + int32(lane>>1) }

// offsetSteps is how finely interpolation can be moved within a pixel.
const offsetSteps = 16

// SnapOffset converts an offset in pixels to the sixteenths that hardware takes: from -8 to 7.
func SnapOffset(offset float32) int32 {
	const unusedBits = 28
	steps := min(int32(fp.ToInt(32, float64(offset*offsetSteps))), offsetSteps/2-1)
	return steps << unusedBits >> unusedBits
}

// BarycentricAtOffset returns a lane's coordinates, moved by sixteenths of a pixel.
func (q *Quad) BarycentricAtOffset(kind, lane int, x, y int32) (moved [2]float32) {
	at := &q.Barycentric[kind]
	for c := range moved {
		dx, dy := at[lane|1][c]-at[lane&^1][c], at[lane|2][c]-at[lane&^2][c]
		moved[c] = fp.FMA(dx, float32(x)/offsetSteps, fp.FMA(dy, float32(y)/offsetSteps, at[lane][c]))
	}
	return moved
}

// Floats returns the four floats that have the given bits.
func Floats(bits [4]uint32) (floats [4]float32) {
	for i, word := range bits {
		floats[i] = math.Float32frombits(word)
	}
	return floats
}
