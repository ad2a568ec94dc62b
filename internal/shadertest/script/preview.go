package script

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/shadertest"
)

// Preview draws one rectangle over a square window, with any program that has a
// fragment stage. Uniforms have the values that set gives by name, or else those
// of the file's [test] section, or else their defaults; a matrix's is the identity.
// Without a vertex stage, every input runs from (0, 0) to (1, 1).
func Preview(
	file shadertest.File, source *ir.Program, program machine.Program, size int, set map[string]string,
) (*machine.Level, []Uniform, error) {
	r := &runner{requirements: file.Requirements(), source: source, program: program}
	r.requirements.Width, r.requirements.Height = size, size
	if program[ir.Vertex].Executor == nil {
		r.program[ir.Vertex] = fixedStage(r)
		r.program[ir.Vertex].Executor = gradients{}
	}
	if err := r.start(shadertest.File{}); err != nil {
		return nil, nil, err
	}
	if section, found := file.Find(shadertest.Test); found {
		for _, l := range splitLines(section) {
			if l.accept("uniform") {
				r.uniform(&l) // a faulty line is for the test to report
			}
		}
	}
	uniforms := r.previewUniforms(set)

	var l line
	r.drawRect(&l, [4]float32{-1, -1, 2, 2}, &[4]float32{0, 0, 1, 1}, 1)
	return &r.window.Level, uniforms, l.err
}

// gradients stands in for a missing vertex stage, and gives every varying the texture coordinates.
type gradients struct{ fixedFunction }

func (gradients) ShadeVertices(_ *machine.Bindings, vertices []machine.Vertex) error {
	for i := range vertices {
		in, out := &vertices[i].In, &vertices[i].Out
		fill(out[ir.SlotColor0:ir.SlotPointSize], in[ir.AttribTexCoord0])
		fill(out[ir.SlotVar0:], in[ir.AttribTexCoord0])
		out[ir.SlotPosition] = in[ir.AttribPosition]
	}
	return nil
}
