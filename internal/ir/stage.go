package ir

// Stage is a pipeline stage.
type Stage uint8

// The stages, in pipeline order. Task and Mesh take the place of the four before them.
const (
	Vertex Stage = iota
	TessControl
	TessEval
	Geometry
	Task
	Mesh
	Fragment
	Compute
)

// StageCount sizes an array that has an element for each stage.
const StageCount = int(Compute) + 1

var (
	stageNames   = []string{"vertex", "tess_control", "tess_eval", "geometry", "task", "mesh", "fragment", "compute"}
	stageAbbrevs = [StageCount]string{"VS", "TCS", "TES", "GS", "TASK", "MESH", "FS", "CS"}
)

func (s Stage) String() string { return stageNames[s] }

// Prose returns the stage's name in a sentence, before the word "shader".
func (s Stage) Prose() string {
	switch s {
	case TessControl:
		return "tessellation control"
	case TessEval:
		return "tessellation evaluation"
	}
	return s.String()
}

// Abbrev returns the stage's name in a shader-db log.
func (s Stage) Abbrev() string { return stageAbbrevs[s] }

// HasWorkgroups reports whether the stage's invocations run in workgroups, with shared memory.
func (s Stage) HasWorkgroups() bool { return s == Compute || s == Task || s == Mesh }

// HasTessellation reports whether the stage works on patches.
func (s Stage) HasTessellation() bool { return s == TessControl || s == TessEval }

// SharesOutputs reports whether the invocations that run together write, and may read, one set of outputs.
func (s Stage) SharesOutputs() bool { return s == TessControl || s == Mesh }

// WritesVertices reports whether the stage hands on whole vertices, each made by one invocation.
func (s Stage) WritesVertices() bool { return s == Vertex || s == TessEval || s == Geometry }

// CanPrecede reports whether one program may have both stages, this one first.
func (s Stage) CanPrecede(later Stage) bool {
	mixesPipelines := s <= Geometry && (later == Task || later == Mesh)
	return s < later && later != Compute && !mixesPipelines
}

// Primitive is a kind of primitive.
type Primitive int32

// The kinds of primitive.
const (
	NoPrimitive Primitive = iota
	Points
	Lines
	Triangles
	LinesAdjacency
	TrianglesAdjacency
	LineStrip
	TriangleStrip
	Quads
	Isolines
)

var primitiveNames = []string{
	"", "points", "lines", "triangles", "lines_adjacency", "triangles_adjacency",
	"line_strip", "triangle_strip", "quads", "isolines",
}

func (p Primitive) String() string { return primitiveNames[p] }

// Vertices returns how many vertices one primitive of the kind has.
func (p Primitive) Vertices() int32 {
	return [...]int32{
		Points: 1, Lines: 2, Triangles: 3, LinesAdjacency: 4, TrianglesAdjacency: 6,
		LineStrip: 2, TriangleStrip: 3, Quads: 4, Isolines: 4,
	}[p]
}

// Spacing is how the tessellator divides an edge.
type Spacing int32

// The spacings.
const (
	SpacingEqual Spacing = iota
	SpacingFractionalOdd
	SpacingFractionalEven
)

var spacingNames = []string{"equal", "fractional_odd", "fractional_even"}

// The most that a stage may declare.
const (
	MaxPatchVertices = 32
	MaxInvocations   = 32 // of a geometry shader
	MaxStreams       = 4
	MaxVerticesOut   = 1024 // and as many primitives
)

// Topology is what a geometry, tessellation, task or mesh shader declares about its primitives.
type Topology struct {
	// Input is what a geometry shader takes. In both tessellation stages it is the domain: Triangles, Quads
	// or Isolines. A control shader has NoPrimitive unless it was compiled with its evaluation shader.
	Input Primitive
	// Output is Points, LineStrip or TriangleStrip for geometry; Points, Lines or Triangles for mesh.
	Output Primitive
	// VerticesIn is the size of a tessellation stage's input patch, or 0 if only the draw tells.
	VerticesIn int32
	// VerticesOut is the size of a control shader's patch, and the most that a geometry or mesh shader makes.
	VerticesOut   int32
	PrimitivesOut int32 // the most that a mesh shader makes
	Invocations   int32 // of a geometry shader for each primitive: at least 1

	// The tessellator's settings, in the evaluation shader.
	Spacing   Spacing
	Clockwise bool
	PointMode bool

	// Captures says that transform feedback takes some of the stage's outputs.
	Captures bool
	// CountsGuarded says that only the first invocation launches meshes, or sizes its mesh.
	CountsGuarded bool
	// PayloadSize is the bytes of a task payload, once its variables have their offsets.
	PayloadSize int32
}

func (t *Topology) properties() []property {
	return []property{
		{format{key: "input_primitive", names: primitiveNames}, (*int32)(&t.Input)},
		{format{key: "output_primitive", names: primitiveNames}, (*int32)(&t.Output)},
		number("vertices_in", &t.VerticesIn),
		number("vertices_out", &t.VerticesOut),
		number("primitives_out", &t.PrimitivesOut),
		number("invocations", &t.Invocations),
		{format{key: "spacing", names: spacingNames}, (*int32)(&t.Spacing)},
		flag("clockwise", &t.Clockwise),
		flag("point_mode", &t.PointMode),
		flag("captures", &t.Captures),
		flag("counts_guarded", &t.CountsGuarded),
		number("payload_size", &t.PayloadSize),
	}
}

// Next returns the program's stage after s, or nil.
func (p *Program) Next(s *Shader) *Shader {
	for _, later := range p.Shaders {
		if later.Stage > s.Stage {
			return later
		}
	}
	return nil
}

// Previous returns the program's stage before s, or nil.
func (p *Program) Previous(s *Shader) (previous *Shader) {
	for _, earlier := range p.Shaders {
		if earlier.Stage < s.Stage {
			previous = earlier
		}
	}
	return previous
}
