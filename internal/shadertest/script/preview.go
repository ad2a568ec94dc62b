package script

import (
	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/shadertest"
)

// Preview draws one rectangle over a square window, with any program that has a
// fragment stage. Uniforms have the values that set gives by name, or else those
// of the file's [test] section, or else their defaults; a matrix's is the identity.
// Without a vertex stage, every input runs from (0, 0) to (1, 1).
// A mesh program draws one workgroup instead.
func Preview(
	file shadertest.File, source *ir.Program, program machine.Program, size int, set map[string]string,
) (*machine.Level, []Uniform, error) {
	r, err := previewRunner(file, source, program, size)
	if err != nil {
		return nil, nil, err
	}
	uniforms := r.previewUniforms(set)
	if r.has(ir.Mesh) {
		return &r.window.Level, uniforms, r.drawMeshes([3]uint32{1, 1, 1})
	}
	var l line
	mode, order := previewTopology(source)
	corners := r.corners([4]float32{-1, -1, 2, 2}, &[4]float32{0, 0, 1, 1})
	var rows [][]attribute
	for _, corner := range order {
		rows = append(rows, corners[corner])
	}
	r.draw(&l, mode, rows, 0, 1)
	return &r.window.Level, uniforms, l.err
}

// PreviewUniforms lists those of a Preview, and draws nothing.
func PreviewUniforms(file shadertest.File, source *ir.Program, set map[string]string) ([]Uniform, error) {
	r, err := previewRunner(file, source, interp.Program(source, nil), 1)
	if err != nil {
		return nil, err
	}
	return r.previewUniforms(set), nil
}

func previewRunner(file shadertest.File, source *ir.Program, program machine.Program, size int) (*runner, error) {
	r := &runner{requirements: file.Requirements(), source: source, program: program}
	r.requirements.Width, r.requirements.Height = size, size
	if program[ir.Vertex].Executor == nil {
		r.program[ir.Vertex] = fixedStage(r)
		r.program[ir.Vertex].Executor = gradients{}
	}
	if err := r.start(shadertest.File{}); err != nil {
		return nil, err
	}
	if section, found := file.Find(shadertest.Test); found {
		for _, l := range splitLines(section) {
			if l.accept("uniform") {
				r.uniform(&l) // a faulty line is for the test to report
			}
		}
	}
	return r, nil
}

// previewTopology returns primitives that the program takes, and the corners of a rectangle that make them.
func previewTopology(source *ir.Program) (mode topology, corners []int) {
	strip, halves := []int{0, 1, 2, 3}, []int{0, 1, 2, 2, 1, 3}
	evaluation, geometry := source.Stage(ir.TessEval), source.Stage(ir.Geometry)
	switch {
	case evaluation != nil && evaluation.Input == ir.Triangles:
		return patchesOf(3), halves
	case evaluation != nil:
		return patchesOf(len(strip)), strip
	case geometry == nil:
		return triangleStrip, strip
	}
	return separately(geometry.Input), map[ir.Primitive][]int{
		ir.Points: strip, ir.Lines: {0, 3, 1, 2}, ir.Triangles: halves,
		ir.LinesAdjacency: {1, 0, 3, 2}, ir.TrianglesAdjacency: {0, 0, 1, 3, 2, 2, 2, 0, 1, 1, 3, 3},
	}[geometry.Input]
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
