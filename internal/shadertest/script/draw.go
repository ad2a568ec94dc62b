package script

import (
	"slices"
	"strconv"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/raster"
	"nirlab/internal/tessellator"
)

// The values of inputs that a draw does not supply.
var (
	defaultAttribute = machine.FloatTexel([4]float32{0, 0, 0, 1})
	defaultNormal    = machine.FloatTexel([4]float32{0, 0, 1, 1})
)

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
	patchVertices int
	levels        tessellator.Levels // for a program without a control shader

	// shadesAlike says that pixels with the same varyings get the same result, and leave no other trace.
	shadesAlike bool
	bindings    [ir.StageCount]*machine.Bindings
	identity    primitiveIdentity
	triangle    raster.Triangle
	quads       []machine.Quad
}

func (r *runner) enable(l *line, on bool) {
	flags := map[string]*bool{
		"GL_VERTEX_PROGRAM_TWO_SIDE": &r.twoSided, "GL_DEPTH_TEST": &r.depthTest,
		"GL_PROGRAM_POINT_SIZE": &r.sizedPoints, "GL_VERTEX_PROGRAM_POINT_SIZE": &r.sizedPoints,
	}
	for i := range r.clips {
		flags["GL_CLIP_PLANE"+strconv.Itoa(i)] = &r.clips[i]
		flags["GL_CLIP_DISTANCE"+strconv.Itoa(i)] = &r.clips[i]
	}
	if flag := choice(l, "state", flags); flag != nil {
		*flag = on
	}
}

// fromPixels converts a rectangle in pixels to one from -1 to 1.
func (r *runner) fromPixels(rect [4]float32) [4]float32 {
	width, height := float32(r.target.Size[0])/2, float32(r.target.Size[1])/2
	return [4]float32{rect[0]/width - 1, rect[1]/height - 1, rect[2] / width, rect[3] / height}
}

// rectCommand reads `[ortho] [patch] [tex]` and a rectangle, and draws that.
func (r *runner) rectCommand(l *line, instances int) {
	isInPixels := l.accept("ortho")
	mode := triangleStrip
	if l.accept("patch") {
		mode = patchesOf(rectCorners)
	}
	isTextured := l.accept("tex")
	rect := l.floats(4)
	if isInPixels {
		rect = r.fromPixels(rect)
	}
	var texture *[4]float32
	if isTextured {
		texture = new(l.floats(4))
	}
	r.draw(l, mode, r.corners(rect, texture), 0, instances)
}

// drawInstancedRect finds the number of instances behind the words that say what kind of rectangle it is.
func (r *runner) drawInstancedRect(l *line) {
	var kind []string
	for _, word := range []string{"ortho", "patch"} {
		if l.accept(word) {
			kind = append(kind, word)
		}
	}
	instances := l.count("number of instances", maxInvocations)
	l.words = append(kind, l.words...)
	r.rectCommand(l, instances)
}

const rectCorners = 4

// corners returns a strip for a rectangle, given as x, y, width and height. So are its texture coordinates, if any.
func (r *runner) corners(rect [4]float32, texture *[4]float32) [][]attribute {
	rows := make([][]attribute, rectCorners)
	for i := range rows {
		corner := func(rect [4]float32) machine.Texel {
			x := rect[0] + float32(float32(i&1)*rect[2])
			y := rect[1] + float32(float32(i>>1)*rect[3])
			return machine.FloatTexel([4]float32{x, y, 0, 1})
		}
		rows[i] = []attribute{{ir.AttribPosition, corner(rect)}, {r.positionSlot(), corner(rect)}}
		if texture != nil {
			rows[i] = append(rows[i], attribute{ir.AttribTexCoord0, corner(*texture)})
			if v := r.attributeNamed("piglit_texcoord"); v != nil {
				rows[i] = append(rows[i], attribute{v.Location, corner(*texture)})
			}
		}
	}
	return rows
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

func (r *runner) setPatchVertices(l *line) {
	r.patchVertices = l.count("number of vertices", ir.MaxPatchVertices)
	if r.patchVertices == 0 {
		l.failf("a patch needs at least one vertex")
	}
}

func (r *runner) setInnerLevels(l *line) { r.levels.Inner = [2]float32{l.float(), l.float()} }

func (r *runner) drawArrays(l *line, instanced bool) {
	mode := patchesOf(r.patchVertices)
	if !l.accept("GL_PATCHES") {
		mode = choice(l, "primitive", topologies)
	}
	first := l.count("first vertex", maxInvocations)
	count := l.count("number of vertices", maxVertices)
	instances := 1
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
	if l.err == nil {
		l.err = r.checkTopology(mode)
	}
	if l.err != nil {
		return
	}
	r.bindStages(mode)
	vertices := make([]machine.Vertex, len(rows))
	shaded := make([]*machine.Slots, len(rows))
	for i := range shaded {
		shaded[i] = &vertices[i].Out
	}
	for instance := 0; instance < instances && l.err == nil; instance++ {
		for i, row := range rows {
			vertices[i] = machine.Vertex{ID: uint32(first + i), First: uint32(first), Instance: uint32(instance)}
			r.fetch(&vertices[i], row)
		}
		l.err = r.program[ir.Vertex].ShadeVertices(r.bindings[ir.Vertex], vertices)
		if l.err == nil {
			l.err = r.drawVertices(mode, shaded)
		}
	}
}

func (r *runner) fetch(vertex *machine.Vertex, row []attribute) {
	for slot := range vertex.In {
		vertex.In[slot] = defaultAttribute
	}
	vertex.In[ir.AttribColor0] = r.color
	vertex.In[ir.AttribNormal] = defaultNormal
	for _, a := range row {
		vertex.In[a.slot] = a.value
	}
}

// outputAt returns the output that starts at a slot, or nil. The shader may be nil.
func outputAt(s *ir.Shader, slot int32) *ir.Variable {
	if s != nil {
		i := slices.IndexFunc(s.Vars, func(v ir.Variable) bool { return v.Mode == ir.ModeOut && v.Location == slot })
		if i >= 0 {
			return &s.Vars[i]
		}
	}
	return nil
}
