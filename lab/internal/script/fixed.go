package script

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// textureCoordinates is how many sets of them the compatibility profile has.
const textureCoordinates = 8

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
