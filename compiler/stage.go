package compiler

import (
	"path"
	"strings"

	"nirlab/compiler/internal/glsl"
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/ir"
	"nirlab/internal/shadertest"
)

var defaultVersion = lang.Version{Number: 110}

// extensionSections names the stage of each file extension as a .shader_test does.
var extensionSections = map[string]string{
	".vert": shadertest.Vertex, ".vs": shadertest.Vertex, ".vsh": shadertest.Vertex,
	".frag": shadertest.Fragment, ".fs": shadertest.Fragment, ".fsh": shadertest.Fragment,
	".comp": shadertest.Compute, ".geom": shadertest.Geometry,
	".tesc": shadertest.TessControl, ".tese": shadertest.TessEvaluation,
}

// telltales are words, besides built-in variables, that only one stage uses.
var telltales = map[string]string{
	"attribute": shadertest.Vertex, "ftransform": shadertest.Vertex,
	"discard": shadertest.Fragment, "dFdx": shadertest.Fragment, "dFdy": shadertest.Fragment, "fwidth": shadertest.Fragment,
	"local_size_x": shadertest.Compute, "local_size_y": shadertest.Compute, "local_size_z": shadertest.Compute,
	"max_vertices": shadertest.Geometry, "EmitVertex": shadertest.Geometry,
	"gl_TessCoord": shadertest.TessEvaluation, "gl_out": shadertest.TessControl,
}

func readStage(name, text string) glsl.Program {
	start := token.Pos{Line: 1}
	section, named := extensionSections[path.Ext(strings.TrimSuffix(strings.ToLower(name), ".glsl"))]
	if !named {
		section = inferStage(text)
	}
	stage, compiles := sectionStages[section]
	if !compiles {
		return glsl.Program{Skipped: []*token.Stop{unsupportedStage(start, section)}}
	}
	return glsl.Program{Sources: []glsl.Source{{Source: preprocess.Source{Text: text, Start: start, Version: defaultVersion}, Stage: stage}}}
}

// inferStage goes by the words of the source. Geometry and tessellation
// shaders write gl_Position too, so a vertex shader's words count last.
func inferStage(text string) string {
	inferred := shadertest.Fragment
	scanner := token.NewScanner(&token.Log{Text: text}, text, token.Pos{Line: 1})
	for t := scanner.Next(); t.Kind != token.EOF; t = scanner.Next() {
		section, telling := telltales[t.Text]
		if stage, only := builtin.OnlyStage(t.Text); only {
			section, telling = stageSections[stage], true
		}
		if telling && section != shadertest.Vertex {
			return section
		} else if telling {
			inferred = section
		}
	}
	return inferred
}

var stageSections = [...]string{ir.Vertex: shadertest.Vertex, ir.Fragment: shadertest.Fragment, ir.Compute: shadertest.Compute}
