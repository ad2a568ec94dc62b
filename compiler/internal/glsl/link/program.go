package link

import (
	"slices"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/ir"
)

// Program links stages, which are in pipeline order. If separate, each has to
// work with any neighbour, so nothing needs to match.
func Program(log *token.Log, stages []*tree.Unit, separate bool) {
	var vertex, fragment *tree.Unit
	for _, stage := range stages {
		stage.Separate = separate || len(stages) == 1
		switch stage.Stage {
		case ir.Vertex:
			vertex = stage
			placeAttributes(log, stage)
		case ir.Fragment:
			fragment = stage
			placeResults(log, stage)
		}
	}
	if last := stages[len(stages)-1]; !separate && len(stages) > 1 {
		switch {
		case last.Stage == ir.Compute:
			log.Errorf(last.Pos, "a compute shader cannot be linked with other stages")
			return
		case vertex.Version != last.Version && (vertex.Version.ES || last.Version.ES):
			log.Errorf(last.Pos, "%s cannot be linked with %s", last.Version, vertex.Version)
		case !vertex.Version.AtLeast(140, 100) && !slices.ContainsFunc(vertex.Globals, writesPosition):
			log.Errorf(vertex.Pos, "the vertex shader must write gl_Position in %s", vertex.Version)
		}
	}
	linkVaryings(log, vertex, fragment)
	linkResources(log, stages, separate)
}

func writesPosition(v *tree.Variable) bool { return v.Name == "gl_Position" && v.Written }
