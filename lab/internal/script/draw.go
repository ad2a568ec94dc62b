package script

import (
	"slices"
	"strconv"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/lab/internal/raster"
)

// clipPlanes is the number of user clip planes, and of clip distances.
const clipPlanes = 8

// defaultAttribute is the value of an input that a draw does not supply.
var defaultAttribute = machine.FloatTexel([4]float32{0, 0, 0, 1})

// pipeline is the state that shapes a draw.
type pipeline struct {
	vertexData    [][]attribute
	color         machine.Texel
	clipPlanes    [clipPlanes][4]float32
	clips         [clipPlanes]bool
	twoSided      bool
	flatColors    bool
	firstProvokes bool
	sizedPoints   bool
	depthTest     bool

	// shadesAlike says that pixels with the same varyings get the same result, and leave no other trace.
	shadesAlike bool
	primitiveID uint32
	triangle    raster.Triangle
	quads       []machine.Quad
}

func (r *runner) enable(l *line, on bool) {
	flags := map[string]*bool{
		"GL_VERTEX_PROGRAM_TWO_SIDE": &r.twoSided, "GL_DEPTH_TEST": &r.depthTest,
		"GL_PROGRAM_POINT_SIZE": &r.sizedPoints, "GL_VERTEX_PROGRAM_POINT_SIZE": &r.sizedPoints,
	}
	for i := range r.clips {
		flags["GL_CLIP_PLANE"+strconv.Itoa(i)], flags["GL_CLIP_DISTANCE"+strconv.Itoa(i)] = &r.clips[i], &r.clips[i]
	}
	if flag := choice(l, "state", flags); flag != nil {
		*flag = on
	}
}

// topology says how vertices make triangles. A primitive starts every step
// vertices, and has size of them.
type topology struct {
	size, step int
	// triangles are of a primitive's vertices, from the one that provokes by default.
	triangles [][3]int
	fan       bool // every primitive starts with the draw's first vertex
	strip     bool // every other primitive is wound the other way
}

var (
	triangleStrip = topology{size: 3, step: 1, triangles: [][3]int{{2, 0, 1}}, strip: true}
	topologies    = map[string]topology{
		"GL_POINTS":         {size: 1, step: 1},
		"GL_TRIANGLES":      {size: 3, step: 3, triangles: [][3]int{{2, 0, 1}}},
		"GL_TRIANGLE_STRIP": triangleStrip,
		"GL_TRIANGLE_FAN":   {size: 3, step: 1, triangles: [][3]int{{2, 0, 1}}, fan: true},
		"GL_QUADS":          {size: 4, step: 4, triangles: [][3]int{{3, 0, 1}, {3, 1, 2}}},
		"GL_QUAD_STRIP":     {size: 4, step: 2, triangles: [][3]int{{3, 0, 1}, {3, 2, 0}}},
	}
)

// corners returns the vertices of a triangle in the primitive that starts at a vertex, the provoking one first.
func (t *topology) corners(start int, triangle [3]int, firstProvokes bool) [3]int {
	corners := [3]int{start + triangle[0], start + triangle[1], start + triangle[2]}
	first := start
	if t.fan {
		corners[1], first = 0, start+1
	}
	if t.strip && start%2 == 1 {
		corners[1], corners[2] = corners[2], corners[1]
	}
	if at := slices.Index(corners[:], first); firstProvokes && t.size == len(corners) {
		return [3]int{corners[at], corners[(at+1)%3], corners[(at+2)%3]}
	}
	return corners
}

// fromPixels converts a rectangle in pixels to one from -1 to 1.
func (r *runner) fromPixels(rect [4]float32) [4]float32 {
	width, height := float32(r.target.Size[0])/2, float32(r.target.Size[1])/2
	return [4]float32{rect[0]/width - 1, rect[1]/height - 1, rect[2] / width, rect[3] / height}
}

func (r *runner) drawInstancedRect(l *line) {
	instances := l.count("number of instances", maxInvocations)
	r.drawRect(l, l.floats(4), nil, instances)
}

// drawRect draws a rectangle, given as x, y, width and height. So are its texture coordinates, if any.
func (r *runner) drawRect(l *line, rect [4]float32, texture *[4]float32, instances int) {
	rows := make([][]attribute, 4)
	for i := range rows {
		corner := func(rect [4]float32) machine.Texel {
			return machine.FloatTexel([4]float32{rect[0] + float32(float32(i&1)*rect[2]), rect[1] + float32(float32(i>>1)*rect[3]), 0, 1})
		}
		rows[i] = []attribute{{ir.AttribPosition, corner(rect)}, {r.positionSlot(), corner(rect)}}
		if texture != nil {
			rows[i] = append(rows[i], attribute{ir.AttribTexCoord0, corner(*texture)})
			if v := r.attributeNamed("piglit_texcoord"); v != nil {
				rows[i] = append(rows[i], attribute{v.Location, corner(*texture)})
			}
		}
	}
	r.draw(l, triangleStrip, rows, 0, instances)
}

// positionSlot returns the generic input that gets a rectangle's corners, besides gl_Vertex.
func (r *runner) positionSlot() int32 {
	if v := r.attributeNamed("piglit_vertex"); v != nil {
		return v.Location
	}
	if r.attributeNamed("gl_Vertex") != nil {
		return ir.AttribPosition
	}
	return ir.AttribGeneric0
}

func (r *runner) drawArrays(l *line, instanced bool) {
	mode := choice(l, "primitive", topologies)
	first, count, instances := l.count("first vertex", maxInvocations), l.count("number of vertices", maxVertices), 1
	if instanced {
		instances = l.count("number of instances", maxInvocations)
	}
	switch {
	case r.vertexData == nil:
		r.draw(l, mode, make([][]attribute, count), first, instances)
	case first+count > len(r.vertexData):
		l.failf("the draw needs %d vertices, and [vertex data] has %d", first+count, len(r.vertexData))
	default:
		r.draw(l, mode, r.vertexData[first:first+count], first, instances)
	}
}

func (r *runner) draw(l *line, mode topology, rows [][]attribute, first, instances int) {
	if l.err != nil {
		return
	}
	vertexStage := r.program[ir.Vertex]
	vertexBindings, fragmentBindings := vertexStage.Bind(r.resources), r.program[ir.Fragment].Bind(r.resources)
	vertices := make([]machine.Vertex, len(rows))
	for instance := 0; instance < instances && l.err == nil; instance++ {
		for i, row := range rows {
			vertices[i] = machine.Vertex{ID: uint32(first + i), First: uint32(first), Instance: uint32(instance)}
			r.fetch(&vertices[i], row)
		}
		if l.err = vertexStage.ShadeVertices(vertexBindings, vertices); l.err == nil {
			l.err = r.assemble(fragmentBindings, mode, vertices)
		}
	}
}

func (r *runner) fetch(vertex *machine.Vertex, row []attribute) {
	for slot := range vertex.In {
		vertex.In[slot] = defaultAttribute
	}
	vertex.In[ir.AttribColor0], vertex.In[ir.AttribNormal] = r.color, blue
	for _, a := range row {
		vertex.In[a.slot] = a.value
	}
}

// assemble makes primitives of shaded vertices, and draws them.
func (r *runner) assemble(b *machine.Bindings, mode topology, vertices []machine.Vertex) (err error) {
	for i := range vertices {
		raster.ClampColors(&vertices[i].Out)
	}
	for start := 0; start+mode.size <= len(vertices) && err == nil; start += mode.step {
		r.primitiveID = uint32(start / mode.step)
		if mode.size == 1 {
			err = r.drawPoint(b, &vertices[start].Out)
		}
		for i := 0; i < len(mode.triangles) && err == nil; i++ {
			at := mode.corners(start, mode.triangles[i], r.firstProvokes)
			err = r.drawTriangle(b, [3]*machine.Slots{&vertices[at[0]].Out, &vertices[at[1]].Out, &vertices[at[2]].Out})
		}
	}
	return err
}

// drawPoint draws a point as a square of two triangles.
func (r *runner) drawPoint(b *machine.Bindings, point *machine.Slots) error {
	centre, size := machine.Floats(point[ir.SlotPosition]), float32(1)
	if r.sizedPoints || r.requirements.ES {
		size = max(machine.Floats(point[ir.SlotPointSize])[0], 1)
	}
	corners := [4]machine.Slots{*point, *point, *point, *point}
	for i := range corners {
		position, sides := centre, [2]float32{float32(i & 1), float32(i >> 1)}
		for axis, side := range sides {
			position[axis] += (2*side - 1) * size * centre[3] / float32(r.target.Size[axis])
		}
		corners[i][ir.SlotPosition] = machine.FloatTexel(position)
		corners[i][ir.SlotPointCoord] = machine.FloatTexel([4]float32{sides[0], 1 - sides[1]})
	}
	if err := r.drawTriangle(b, [3]*machine.Slots{&corners[0], &corners[1], &corners[2]}); err != nil {
		return err
	}
	return r.drawTriangle(b, [3]*machine.Slots{&corners[3], &corners[2], &corners[1]})
}

func (r *runner) drawTriangle(b *machine.Bindings, vertices [3]*machine.Slots) error {
	t := &r.triangle
	if !t.Setup(vertices, r.target.Size[0], r.target.Size[1]) || r.isCulled(vertices) {
		return nil
	}
	for plane, enabled := range r.clips {
		if enabled {
			t.Clip([3]float64{r.clipDistance(vertices[0], plane), r.clipDistance(vertices[1], plane), r.clipDistance(vertices[2], plane)})
		}
	}
	t.Planes[ir.SlotPrimitive][0] = machine.ConstantPlane(r.primitiveID)
	colors := t.Planes[ir.SlotColor0 : ir.SlotColor1+1]
	if r.twoSided && !t.FrontFacing {
		copy(colors, t.Planes[ir.SlotBackColor0:])
	}
	for slot := 0; r.flatColors && slot < len(colors); slot++ {
		for c, plane := range colors[slot] {
			if !r.hasQualifier(ir.SlotColor0 + int32(slot)) {
				colors[slot][c] = machine.ConstantPlane(plane.Origin)
			}
		}
	}
	return r.shade(b)
}

// hasQualifier reports whether the fragment stage says how to interpolate a slot.
func (r *runner) hasQualifier(slot int32) bool {
	v := declared(r.source.Stage(ir.Fragment), ir.ModeIn, slot)
	return v != nil && (v.Interp != ir.InterpSmooth || v.Smooth)
}

func (r *runner) clipDistance(vertex *machine.Slots, plane int) float64 {
	s := r.source.Stage(ir.Vertex)
	if declared(s, ir.ModeOut, ir.SlotClipDist0) != nil {
		return float64(machine.Floats(vertex[ir.SlotClipDist0+plane/ir.MaxComps])[plane%ir.MaxComps])
	}
	point := machine.Floats(vertex[ir.SlotPosition])
	if s == nil {
		point = r.projection.inverse.times(point) // the fixed function clips in eye space
	} else if declared(s, ir.ModeOut, ir.SlotClipVertex) != nil {
		point = machine.Floats(vertex[ir.SlotClipVertex])
	}
	return float64(dot(r.clipPlanes[plane], point))
}

// isCulled reports whether one cull distance is negative at all three vertices.
func (r *runner) isCulled(vertices [3]*machine.Slots) bool {
	s := r.source.Stage(ir.Vertex)
	v := declared(s, ir.ModeOut, ir.SlotCullDist0)
	for i := int32(0); v != nil && i < s.Type(v.Type).Len; i++ {
		isInside := func(vertex *machine.Slots) bool {
			return machine.Floats(vertex[ir.SlotCullDist0+i/ir.MaxComps])[i%ir.MaxComps] >= 0
		}
		if !slices.ContainsFunc(vertices[:], isInside) {
			return true
		}
	}
	return false
}

// declared returns the input or output that starts at a slot, or nil. The shader may be nil.
func declared(s *ir.Shader, mode ir.Mode, slot int32) *ir.Variable {
	if s != nil {
		if i := slices.IndexFunc(s.Vars, func(v ir.Variable) bool { return v.Mode == mode && v.Location == slot }); i >= 0 {
			return &s.Vars[i]
		}
	}
	return nil
}
