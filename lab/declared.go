package lab

import (
	"cmp"
	"strings"

	"nirlab/internal/diag"
	"nirlab/internal/shadertest"
	"nirlab/internal/spirv"
)

// declaredStage is a stage that a source says it has, whether or not it compiles.
type declaredStage struct {
	name                string // as in a shader-db log
	firstLine, lastLine int
}

func (s declaredStage) holds(d diag.Diagnostic) bool {
	return s.firstLine <= d.Line && d.Line <= s.lastLine
}

var sectionStages = map[string]string{
	shadertest.Vertex:            "VS",
	shadertest.VertexPassthrough: "VS",
	shadertest.TessControl:       "TCS",
	shadertest.TessEvaluation:    "TES",
	shadertest.Geometry:          "GS",
	shadertest.Task:              "TASK",
	shadertest.Mesh:              "MESH",
	shadertest.Fragment:          "FS",
	shadertest.Compute:           "CS",
}

var modelStages = map[spirv.Model]string{
	spirv.Vertex:             "VS",
	"TessellationControl":    "TCS",
	"TessellationEvaluation": "TES",
	"Geometry":               "GS",
	"Task":                   "TASK",
	"Mesh":                   "MESH",
	spirv.Fragment:           "FS",
	spirv.Compute:            "CS",
}

// declaredStages reads the sections of a .shader_test, or the entry points of a SPIR-V listing.
// Other sources declare nothing.
func declaredStages(text string) []declaredStage {
	if spirv.IsListing(text) {
		return entryPoints(text)
	}
	var declared []declaredStage
	for _, section := range shadertest.Split(text) {
		if name, isStage := sectionStages[section.Name]; isStage {
			headerLine := section.Line - 1
			lastLine := section.Line + strings.Count(strings.TrimSuffix(section.Text, "\n"), "\n")
			declared = append(declared, declaredStage{name, headerLine, lastLine})
		}
	}
	return declared
}

func entryPoints(listing string) []declaredStage {
	if len(listing) > spirv.ListingBytes {
		return nil
	}
	stages, err := spirv.ParseListing(listing)
	if err != nil {
		return nil
	}
	var declared []declaredStage
	for _, stage := range stages {
		instructions := stage.Module.Instructions
		for i := range instructions {
			entry, isEntry := instructions[i].EntryPoint()
			isChosen := stage.Entry == entry || stage.Entry == spirv.EntryPoint{}
			if isEntry && isChosen {
				declared = append(declared, declaredStage{
					name:      cmp.Or(modelStages[entry.Model], string(entry.Model)),
					firstLine: int(instructions[0].Line),
					lastLine:  int(instructions[len(instructions)-1].Line),
				})
			}
		}
	}
	return declared
}
