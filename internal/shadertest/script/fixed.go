package script

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// The compatibility profile has this many sets of texture coordinates, and lights.
const textureCoordinates, lights = 8, 8

// fixedFunction stands in for a missing stage, as OpenGL does with lighting and texturing off.
type fixedFunction struct {
	machine.Executor // no fixed function computes
	r                *runner
}

func fixedStage(r *runner) machine.Stage {
	return machine.Stage{Executor: fixedFunction{r: r}, Layout: machine.NewLayout(ir.NewShader(ir.Vertex))}
}

func (f fixedFunction) ShadeVertices(_ *machine.Bindings, vertices []machine.Vertex) error {
	for i := range vertices {
		in, out := &vertices[i].In, &vertices[i].Out
		out[ir.SlotPosition] = machine.FloatTexel(f.r.projection.forward.times(machine.Floats(in[ir.AttribPosition])))
		out[ir.SlotColor0], out[ir.SlotColor1] = in[ir.AttribColor0], in[ir.AttribColor1]
		copy(out[ir.SlotTexCoord0:][:textureCoordinates], in[ir.AttribTexCoord0:])
	}
	return nil
}

func (fixedFunction) ShadeQuads(_ *machine.Bindings, p *machine.Primitive, quads []machine.Quad) error {
	for i := range quads {
		for lane, barycentric := range quads[i].Barycentric[machine.Perspective] {
			for c, plane := range p.Planes[ir.SlotColor0] {
				quads[i].Out[lane][ir.ResultData0][c] = plane.At(barycentric)
			}
		}
	}
	return nil
}

// setLighting gives the compatibility uniforms for lights, materials, fog and points OpenGL's initial values.
func (r *runner) setLighting() {
	set := func(prefix string, fields map[string][4]float32) {
		for name, value := range fields {
			words := machine.FloatTexel(value)
			r.resources.Uniforms[prefix+name] = words[:]
		}
	}
	black, dark := [4]float32{0, 0, 0, 1}, [4]float32{0.2, 0.2, 0.2, 1}
	for light := range lights {
		color := black
		if light == 0 {
			color = machine.Floats(white)
		}
		set("gl_LightSource"+machine.Subscript(light)+".", map[string][4]float32{
			"ambient": black, "diffuse": color, "specular": color, "position": {0, 0, 1, 0}, "halfVector": {0, 0, 1, 1},
			"spotDirection": {0, 0, -1}, "spotCutoff": {180}, "spotCosCutoff": {-1}, "constantAttenuation": {1},
		})
	}
	for _, material := range []string{"gl_FrontMaterial.", "gl_BackMaterial."} {
		set(material, map[string][4]float32{
			"emission": black, "ambient": dark, "diffuse": {0.8, 0.8, 0.8, 1}, "specular": black,
		})
	}
	set("gl_", map[string][4]float32{
		"LightModel.ambient": dark, "Fog.density": {1}, "Fog.end": {1}, "Fog.scale": {1}, "NormalScale": {1},
		"Point.size": {1}, "Point.fadeThresholdSize": {1}, "Point.distanceConstantAttenuation": {1},
	})
}

var lightFields = map[string]string{
	"GL_AMBIENT": "ambient", "GL_DIFFUSE": "diffuse", "GL_SPECULAR": "specular", "GL_POSITION": "position",
}

func (r *runner) light(l *line) {
	light := l.count("light", lights-1)
	name := "gl_LightSource" + machine.Subscript(light) + "." + choice(l, "light parameter", lightFields)
	kind := l.word()
	r.resources.Uniforms[name] = []uint32{l.scalar(kind), l.scalar(kind), l.scalar(kind), l.scalar(kind)}
}
