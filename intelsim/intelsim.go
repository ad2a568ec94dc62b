// Package intelsim is a model of Mesa's back end for Intel GPUs. It turns lowered IR into
// EU programs, and counts shader-db's statistics from them. Every program that it counts can be run.
package intelsim

import (
	"fmt"

	"nirlab/intelsim/internal/platform"
	"nirlab/intelsim/internal/scalar"
	"nirlab/internal/backend"
	"nirlab/internal/pipeline"
)

// Targets lists those that are modelled, the oldest chip first.
func Targets() []backend.Target {
	var targets []backend.Target
	for _, target := range platform.Targets {
		targets = append(targets, backend.Target{
			Platform: target.Hardware.Name,
			Driver:   target.Driver.Name,
			Release:  target.Release.Name,
			Title:    target.Hardware.Title,
			About:    about(target),
			Options:  target.Options(),
			Demands:  demands(target),
			Pipeline: pipelineOf(target),
			Defaults: target.Release.Defaults,
			Backend:  scalar.Backend{Target: target},
		})
	}
	return targets
}

// pipelineOf joins the release's order of the IR passes under the driver, and that of the back end.
func pipelineOf(target *platform.Target) string {
	folder := "mesa-" + target.Release.Name + "/"
	return pipeline.Builtin(folder+target.Driver.Name, folder+scalar.Name)
}

func about(target *platform.Target) string {
	model := fmt.Sprintf("These figures come from a model of Mesa %s, not from Mesa.", target.Release.Version)
	if target.UsualError == platform.NotMeasured {
		return model + " They have not been compared with Mesa's."
	}
	return fmt.Sprintf("%s On the public shader-db programs that it was developed against, "+
		"9 in 10 are within %g%% of Mesa's instructions and cycles; others can be further off.",
		model, target.UsualError)
}
