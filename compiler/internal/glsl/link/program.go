package link

import (
	"slices"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/ir"
)

// Program links stages, which are in pipeline order. If separate, each has to
// work with any neighbour, so nothing needs to match.
// With byName, the varyings of separable stages are numbered in the order of their names.
func Program(log *token.Log, stages []*tree.Unit, separate, byName bool) {
	var byStage [ir.StageCount]*tree.Unit
	for _, stage := range stages {
		stage.Separate = separate || len(stages) == 1
		byStage[stage.Stage] = stage
	}
	if vertex := byStage[ir.Vertex]; vertex != nil {
		placeAttributes(log, vertex)
	}
	if fragment := byStage[ir.Fragment]; fragment != nil {
		placeResults(log, fragment)
	}
	if !checkOrder(log, stages) {
		return
	}
	if !stages[0].Separate {
		checkWholeProgram(log, stages, &byStage)
	}
	if byStage[ir.TessControl] != nil && byStage[ir.TessEval] != nil {
		joinTessellation(byStage[ir.TessControl], byStage[ir.TessEval])
	}
	if byStage[ir.Task] != nil && byStage[ir.Mesh] != nil {
		matchPayloads(log, byStage[ir.Task], byStage[ir.Mesh])
	}
	linkInterfaces(log, stages, byName && stages[0].Separate && !stages[0].Vulkan)
	linkResources(log, stages, separate)
}

// checkOrder reports whether the stages can be in one pipeline. A separate program may have a compute stage besides.
func checkOrder(log *token.Log, stages []*tree.Unit) bool {
	for i, later := range stages[1:] {
		switch earlier := stages[i].Stage; {
		case earlier.CanPrecede(later.Stage):
		case later.Stage != ir.Compute:
			log.Errorf(later.Pos, "a %s shader cannot be linked with a %s shader", later.Stage, earlier.Prose())
			return false
		case !later.Separate:
			log.Errorf(later.Pos, "a compute shader cannot be linked with other stages")
			return false
		}
	}
	return true
}

// partners lists the stages that a whole program cannot have without another.
var partners = []struct {
	stage, needs ir.Stage
	onlyInES     bool
}{
	{stage: ir.TessControl, needs: ir.Vertex},
	{stage: ir.TessControl, needs: ir.TessEval},
	{stage: ir.TessEval, needs: ir.Vertex},
	{stage: ir.TessEval, needs: ir.TessControl, onlyInES: true},
	{stage: ir.Geometry, needs: ir.Vertex},
	{stage: ir.Task, needs: ir.Mesh},
}

// checkWholeProgram applies the rules for several stages that are not separate.
func checkWholeProgram(log *token.Log, stages []*tree.Unit, byStage *[ir.StageCount]*tree.Unit) {
	for _, p := range partners {
		stage := byStage[p.stage]
		if stage != nil && byStage[p.needs] == nil && (stage.Version.ES || !p.onlyInES) {
			log.Errorf(stage.Pos, "a %s shader must be linked with a %s shader, unless the program is separable",
				p.stage.Prose(), p.needs.Prose())
		}
	}
	first := stages[0]
	for _, stage := range stages {
		if first.Version != stage.Version && (first.Version.ES || stage.Version.ES) {
			log.Errorf(stage.Pos, "%s cannot be linked with %s", stage.Version, first.Version)
			return
		}
	}
	needsPosition := first.Stage == ir.Vertex && stages[1].Stage == ir.Fragment && !first.Version.AtLeast(140, 100)
	if needsPosition && !slices.ContainsFunc(first.Globals, writesPosition) {
		log.Errorf(first.Pos, "the vertex shader must write gl_Position in %s", first.Version)
	}
}

func writesPosition(v *tree.Variable) bool { return v.Name == "gl_Position" && v.Written }

// payloadOf returns a stage's task payload, or nil if it uses none.
func payloadOf(stage *tree.Unit) *tree.Variable {
	for _, v := range stage.Globals {
		if v.Storage == tree.TaskPayload && v.Used {
			return v
		}
	}
	return nil
}

// matchPayloads reports a mesh shader that reads more than its task shader hands on. They match by layout alone.
func matchPayloads(log *token.Log, task, mesh *tree.Unit) {
	written, read := payloadOf(task), payloadOf(mesh)
	switch {
	case read == nil:
	case written == nil:
		log.Warnf(read.Pos, "the task shader never writes the payload '%s'", read.Name)
	case sharedExtent(read).Size > sharedExtent(written).Size:
		log.Errorf(read.Pos, "the payload '%s' is larger than that of the task shader, on line %d",
			read.Name, written.Pos.Line)
	}
}
