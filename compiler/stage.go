package compiler

import (
	"path"
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl"
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/internal/ir"
	"nirlab/internal/shadertest"
)

// stageNames is what people call one stage.
type stageNames struct {
	stage      ir.Stage
	section    string   // in a .shader_test
	word       string   // in a #pragma
	extensions []string // of a file
	// guards are the macros that programs define, so that one file can hold several stages. The first is glslang's.
	guards []string
}

func namesOf(stage ir.Stage, section, word, extensions, guards string) *stageNames {
	return &stageNames{stage, section, word, strings.Fields(extensions), strings.Fields(guards)}
}

var (
	vertexStage = namesOf(ir.Vertex, shadertest.Vertex, "vertex", ".vert .vs .vsh .vp .vshader .glslv .vertex",
		"GL_VERTEX_SHADER VERTEX VERTEX_SHADER VERT VSH")
	fragmentStage = namesOf(ir.Fragment, shadertest.Fragment, "fragment",
		".frag .fs .fsh .fp .fshader .glslf .fragment",
		"GL_FRAGMENT_SHADER FRAGMENT FRAGMENT_SHADER FRAG FSH")
	computeStage = namesOf(ir.Compute, shadertest.Compute, "compute", ".comp .cs .csh .compute",
		"GL_COMPUTE_SHADER COMPUTE COMPUTE_SHADER CSH")

	geometryStage = namesOf(ir.Geometry, shadertest.Geometry, "geometry", ".geom .gs .gsh .gshader .glslg .geometry",
		"GL_GEOMETRY_SHADER GEOMETRY GEOMETRY_SHADER GSH")
	controlStage = namesOf(ir.TessControl, shadertest.TessControl, "tesscontrol", ".tesc .tcs",
		"GL_TESSELLATION_CONTROL_SHADER TESS_CONTROL_SHADER")
	evaluationStage = namesOf(ir.TessEval, shadertest.TessEvaluation, "tesseval", ".tese .tes",
		"GL_TESSELLATION_EVALUATION_SHADER TESS_EVALUATION_SHADER")
	taskStage = namesOf(ir.Task, shadertest.Task, "task", ".task", "GL_TASK_SHADER_EXT TASK_SHADER")
	meshStage = namesOf(ir.Mesh, shadertest.Mesh, "mesh", ".mesh", "GL_MESH_SHADER_EXT MESH_SHADER")

	// allStages is indexed by ir.Stage.
	allStages = []*stageNames{
		vertexStage, controlStage, evaluationStage, geometryStage, taskStage, meshStage, fragmentStage, computeStage,
	}
)

// findStage returns the first stage that fits, or nil.
func findStage(fits func(*stageNames) bool) *stageNames {
	if i := slices.IndexFunc(allStages, fits); i >= 0 {
		return allStages[i]
	}
	return nil
}

func stageOfWord(word string) *stageNames {
	return findStage(func(s *stageNames) bool { return s.word == word })
}

func stageOfSection(section string) *stageNames {
	if section == shadertest.VertexPassthrough {
		return vertexStage
	}
	return findStage(func(s *stageNames) bool { return s.section == section })
}

func stageOfFile(name string) *stageNames {
	return findStage(func(s *stageNames) bool { return slices.Contains(s.extensions, fileExtension(name)) })
}

// fileExtension looks past a final ".glsl".
func fileExtension(name string) string {
	return path.Ext(strings.TrimSuffix(strings.ToLower(name), ".glsl"))
}

// add puts a source in a program as this stage.
func (s *stageNames) add(program *glsl.Program, source glsl.Source) {
	source.Stage = s.stage
	program.Sources = append(program.Sources, supply(source, preprocess.StandardDefines(s.guards[0])))
	program.Separate = program.Separate || s.stage == ir.Compute
}

func stageSet(stages ...ir.Stage) (set builtin.Stages) {
	for _, stage := range stages {
		set |= 1 << stage
	}
	return set
}

// telltales are words, besides built-in variables, that only some stages use. None is likely as a user's name.
var telltales = func() map[string]builtin.Stages {
	table := map[string]builtin.Stages{}
	add := func(words string, stages ...ir.Stage) {
		for _, word := range strings.Fields(words) {
			table[word] = stageSet(stages...)
		}
	}
	add("attribute ftransform", ir.Vertex)
	add("discard dFdx dFdy fwidth subpassLoad", ir.Fragment)
	add("local_size_x local_size_y local_size_z local_size_x_id", ir.Task, ir.Mesh, ir.Compute)
	add("EmitVertex EndPrimitive EmitStreamVertex line_strip triangle_strip", ir.Geometry)
	add("max_vertices", ir.Geometry, ir.Mesh)
	add("max_primitives SetMeshOutputsEXT", ir.Mesh)
	add("EmitMeshTasksEXT", ir.Task)
	add("taskPayloadSharedEXT", ir.Task, ir.Mesh)
	add("equal_spacing fractional_even_spacing fractional_odd_spacing", ir.TessEval)
	return table
}()

// layoutTelltales are telltales only inside a layout qualifier.
var layoutTelltales = map[string]builtin.Stages{
	"vertices":  stageSet(ir.TessControl),
	"quads":     stageSet(ir.TessEval),
	"isolines":  stageSet(ir.TessEval),
	"triangles": stageSet(ir.TessEval, ir.Geometry, ir.Mesh),
}

// likeliestStages settles what the words leave open.
var likeliestStages = []ir.Stage{
	ir.Fragment, ir.Vertex, ir.Compute, ir.TessEval, ir.Geometry, ir.TessControl, ir.Mesh, ir.Task,
}

// stage goes by the words of the source. Each narrows the stages that it can be, unless none would be left.
// Those that a vertex shader may use count last, since a header for several stages often has them.
func (s *survey) stage() *stageNames {
	var early, late []builtin.Stages
	for _, word := range s.order {
		told := telltales[word] | builtin.StagesOf(word)
		if s.inLayouts[word] {
			told |= layoutTelltales[word]
		}
		switch {
		case told.Has(ir.Vertex):
			late = append(late, told)
		case told != 0:
			early = append(early, told)
		}
	}
	possible := ^builtin.Stages(0)
	for _, told := range append(early, late...) {
		if possible&told != 0 {
			possible &= told
		}
	}
	return allStages[likeliestStages[slices.IndexFunc(likeliestStages, possible.Has)]]
}
