package compiler

import (
	"path"
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl"
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/ir"
	"nirlab/internal/shadertest"
)

// stageNames is what people call one stage.
type stageNames struct {
	section    string   // in a .shader_test
	word       string   // in a #pragma
	extensions []string // of a file
	// guards are the macros that programs define, so that one file can hold several stages. The first is glslang's.
	guards []string
}

func namesOf(section, word, extensions, guards string) *stageNames {
	return &stageNames{section, word, strings.Fields(extensions), strings.Fields(guards)}
}

var (
	vertexStage = namesOf(shadertest.Vertex, "vertex", ".vert .vs .vsh .vp .vshader .glslv .vertex",
		"GL_VERTEX_SHADER VERTEX VERTEX_SHADER VERT VSH")
	fragmentStage = namesOf(shadertest.Fragment, "fragment", ".frag .fs .fsh .fp .fshader .glslf .fragment",
		"GL_FRAGMENT_SHADER FRAGMENT FRAGMENT_SHADER FRAG FSH")
	computeStage = namesOf(shadertest.Compute, "compute", ".comp .cs .csh .compute",
		"GL_COMPUTE_SHADER COMPUTE COMPUTE_SHADER CSH")

	geometryStage = namesOf(shadertest.Geometry, "geometry", ".geom .gs .gsh",
		"GL_GEOMETRY_SHADER GEOMETRY GEOMETRY_SHADER GSH")
	controlStage = namesOf(shadertest.TessControl, "tesscontrol", ".tesc .tcs",
		"GL_TESSELLATION_CONTROL_SHADER TESS_CONTROL_SHADER")
	evaluationStage = namesOf(shadertest.TessEvaluation, "tesseval", ".tese .tes",
		"GL_TESSELLATION_EVALUATION_SHADER TESS_EVALUATION_SHADER")

	allStages = []*stageNames{vertexStage, controlStage, evaluationStage, geometryStage, fragmentStage, computeStage}
	irStages  = [ir.StageCount]*stageNames{ir.Vertex: vertexStage, ir.Fragment: fragmentStage, ir.Compute: computeStage}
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

func stageOfFile(name string) *stageNames {
	return findStage(func(s *stageNames) bool { return slices.Contains(s.extensions, fileExtension(name)) })
}

// fileExtension looks past a final ".glsl".
func fileExtension(name string) string {
	return path.Ext(strings.TrimSuffix(strings.ToLower(name), ".glsl"))
}

// add puts a source in a program as this stage, or notes at a place that nirlab lacks the stage.
func (s *stageNames) add(program *glsl.Program, source glsl.Source, at token.Pos) {
	stage, compiles := sectionStages[s.section]
	if !compiles {
		program.Skipped = append(program.Skipped, unsupportedStage(at, s.section))
		return
	}
	source.Stage = stage
	program.Sources = append(program.Sources, supply(source, preprocess.StandardDefines(s.guards[0])))
	program.Separate = program.Separate || stage == ir.Compute
}

// telltales are words, besides built-in variables, that only one stage uses.
var telltales = map[string]*stageNames{
	"attribute": vertexStage, "ftransform": vertexStage,
	"discard": fragmentStage, "dFdx": fragmentStage, "dFdy": fragmentStage, "fwidth": fragmentStage,
	"subpassLoad":  fragmentStage,
	"local_size_x": computeStage, "local_size_y": computeStage, "local_size_z": computeStage,
	"local_size_x_id": computeStage,
	"max_vertices":    geometryStage, "EmitVertex": geometryStage,
	"gl_TessCoord": evaluationStage, "gl_out": controlStage,
}

// stage goes by the words of the source. Geometry and tessellation shaders
// write gl_Position too, so a vertex shader's words count last.
func (s *survey) stage() *stageNames {
	inferred := fragmentStage
	for _, word := range s.order {
		told := telltales[word]
		if stage, only := builtin.OnlyStage(word); only {
			told = irStages[stage]
		}
		if told == vertexStage {
			inferred = told
		} else if told != nil {
			return told
		}
	}
	return inferred
}
