package view

import (
	"fmt"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/state"
)

// medianErrors bounds the median error against Mesa, in per cent, on shader-db's
// public programs. A test holds each figure to the bound that CI enforces.
var medianErrors = map[string]struct{ instructions, cycles float64 }{}

// accuracy says where a platform's figures come from, and how far to trust them.
func accuracy(platform experiment.Platform) string {
	if platform.Name == state.OccupancyModel {
		return "AGX has no back end here. These figures are estimates from the final IR, and have not been compared with Mesa's."
	}
	text := "These figures come from a model of Mesa 22.3.6, not from Mesa itself."
	if bound, measured := medianErrors[platform.Name]; measured {
		text += fmt.Sprintf(" Over shader-db's public programs on %s, its median error is within %g%% for instructions and %g%% for cycles.",
			platform.Title, bound.instructions, bound.cycles)
	}
	return text
}
