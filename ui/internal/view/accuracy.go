package view

import (
	"fmt"

	"nirlab/ui/internal/state"
)

// usualError bounds, in per cent, the error against Mesa of nine programs in ten, in
// instructions and in cycles. A test holds it to the bounds that CI enforces.
func usualError(platform string) float64 {
	if platform == "snb" {
		return 8
	}
	return 2
}

// accuracy says where a platform's figures come from, and how far to trust them.
func accuracy(platform string) string {
	if platform == state.OccupancyModel {
		return "AGX has no back end here. These figures are estimates from the final IR, and have not been compared with Mesa's."
	}
	return fmt.Sprintf("These figures come from a model of Mesa 22.3.6, not from Mesa. On the public shader-db programs that it was "+
		"developed against, 9 in 10 are within %g%% of Mesa's instructions and cycles; others can be further off.", usualError(platform))
}
