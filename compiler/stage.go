package compiler

import (
	"path"
	"strings"

	"nirlab/compiler/internal/glsl"
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/include"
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
	"subpassLoad":  shadertest.Fragment,
	"local_size_x": shadertest.Compute, "local_size_y": shadertest.Compute, "local_size_z": shadertest.Compute,
	"local_size_x_id": shadertest.Compute,
	"max_vertices":    shadertest.Geometry, "EmitVertex": shadertest.Geometry,
	"gl_TessCoord": shadertest.TessEvaluation, "gl_out": shadertest.TessControl,
}

var stageSections = [...]string{ir.Vertex: shadertest.Vertex, ir.Fragment: shadertest.Fragment, ir.Compute: shadertest.Compute}

func readStage(name, text string, words *survey, defines preprocess.Defines) glsl.Program {
	source := preprocess.Source{Start: token.Pos{Line: 1}, Version: defaultVersion, Vulkan: words.isVulkan(), Defines: defines}
	source.Text, source.Files = include.Split(text)
	section, named := extensionSections[path.Ext(strings.TrimSuffix(strings.ToLower(name), ".glsl"))]
	if words.isShadertoy() {
		section = shadertest.Fragment
		wrapShadertoy(&source, words)
	} else if !named {
		section = words.stage()
	}
	stage, compiles := sectionStages[section]
	if !compiles {
		return glsl.Program{Skipped: []*token.Stop{unsupportedStage(source.Start, section)}}
	}
	return glsl.Program{Sources: []glsl.Source{{Source: source, Stage: stage}}}
}

// stage goes by the words of the source. Geometry and tessellation shaders
// write gl_Position too, so a vertex shader's words count last.
func (s *survey) stage() string {
	inferred := shadertest.Fragment
	for _, word := range s.order {
		section, telling := telltales[word]
		if stage, only := builtin.OnlyStage(word); only {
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
