package script

import (
	"slices"
	"strconv"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/raster"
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

func (r *runner) drawInstancedRect(l *line) {
	instances := l.count("number of instances", maxInvocations)
	r.drawRect(l, l.floats(4), nil, instances)
}

// drawRect draws a rectangle, given as x, y, width and height. So are its texture coordinates, if any.
func (r *runner) drawRect(l *line, rect [4]float32, texture *[4]float32, instances int) {
	rows := make([][]attribute, 4)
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
	if l.err != nil {
		return
	}
	vertexStage := r.program[ir.Vertex]
	vertexBindings := vertexStage.Bind(r.resources)
	fragmentBindings := r.program[ir.Fragment].Bind(r.resources)
	vertices := make([]machine.Vertex, len(rows))
	for instance := 0; instance < instances && l.err == nil; instance++ {
		for i, row := range rows {
			vertices[i] = machine.Vertex{ID: uint32(first + i), First: uint32(first), Instance: uint32(instance)}
			r.fetch(&vertices[i], row)
		}
		l.err = vertexStage.ShadeVertices(vertexBindings, vertices)
		if l.err == nil {
			l.err = r.assemble(fragmentBindings, mode, vertices)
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

// declared returns the input or output that starts at a slot, or nil. The shader may be nil.
func declared(s *ir.Shader, mode ir.Mode, slot int32) *ir.Variable {
	if s != nil {
		i := slices.IndexFunc(s.Vars, func(v ir.Variable) bool { return v.Mode == mode && v.Location == slot })
		if i >= 0 {
			return &s.Vars[i]
		}
	}
	return nil
}
