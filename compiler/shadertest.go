package compiler

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/shadertest"
)

// settingSections hold no source, and are read elsewhere.
var settingSections = []string{shadertest.Require, shadertest.Test, shadertest.VertexData}

func readShaderTest(log *token.Log, file shadertest.File, defines preprocess.Defines) glsl.Program {
	require := file.Requirements()
	version := lang.Version{Number: cmp.Or(require.GLSL, defaultVersion.Number), ES: require.ES}
	if require.ES && require.GLSL == 0 {
		version.Number = 100
	}
	program := glsl.Program{Separate: require.Separate}
	// Only a file that may be for Vulkan is worth a survey.
	mayBeVulkan := version.Number >= 450 || strings.Contains(log.Text, "#version 4")
	vulkan := mayBeVulkan && surveyOf(log.Text).usesVulkan()
	for _, section := range file {
		start := token.Pos{Offset: int32(section.Offset), Line: int32(section.Line)}
		header := lineBefore(log.Text, start)
		if section.Flaw != "" {
			log.Errorf(header, "%s", section.Flaw)
		}
		source := preprocess.Source{Text: section.Text, Start: start, Version: version, Vulkan: vulkan}
		source.Defines = defines
		if section.Name == shadertest.VertexPassthrough {
			source.Text, source.Start = passthrough(version), header
		}
		switch names := stageOfSection(section.Name); {
		case names != nil:
			program.Sources = append(program.Sources, glsl.Source{Source: source, Stage: names.stage})
		case !slices.Contains(settingSections, section.Name):
			text := "nirlab does not support the section [" + section.Name + "]"
			program.Skipped = append(program.Skipped, &token.Stop{At: header, Text: text, Unsupported: true})
		}
	}
	if len(program.Sources)+len(program.Skipped) == 0 {
		log.Errorf(token.Pos{}, "the file has no shader: start one with a line such as [fragment shader]")
	}
	return program
}

// lineBefore returns the start of the line before the one that starts at a place.
func lineBefore(text string, at token.Pos) token.Pos {
	offset := strings.LastIndexByte(text[:at.Offset-1], '\n') + 1
	return token.Pos{Offset: int32(offset), Line: at.Line - 1}
}

// passthrough returns the vertex shader that piglit supplies.
func passthrough(version lang.Version) string {
	const body = " vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }"
	if version.AtLeast(130, 300) {
		return "in" + body
	}
	return "attribute" + body
}
