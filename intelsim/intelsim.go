// Package intelsim is a model of Mesa's back end for Intel GPUs. It turns lowered IR into
// EU programs, and counts shader-db's statistics from them. Every program that it counts can be run.
package intelsim

import (
	"fmt"

	"nirlab/intelsim/internal/platform"
	"nirlab/intelsim/internal/scalar"
	"nirlab/internal/backend"
)

// Targets lists those that are modelled, the oldest chip first.
func Targets() []backend.Target {
	var targets []backend.Target
	for _, p := range platform.All {
		targets = append(targets, backend.Target{
			Platform: p.Name,
			Driver:   "gl",
			Release:  "22.3",
			Title:    p.Title,
			About:    about(p),
			Options:  p.Options(),
			Backend:  scalar.Backend{Platform: p},
		})
	}
	return targets
}

// usualErrors bounds, in per cent, the error against Mesa of nine programs in ten, in
// instructions and in cycles. A test holds it to the bounds that CI enforces.
var usualErrors = map[string]float64{"snb": 8, "ivb": 2, "hsw": 2, "bdw": 2, "skl": 2, "icl": 2, "tgl": 2, "dg2": 2}

func about(p *platform.Platform) string {
	const model = "These figures come from a model of Mesa 22.3.6, not from Mesa."
	bound, isMeasured := usualErrors[p.Name]
	if !isMeasured {
		return model + " They have not been compared with Mesa's."
	}
	return fmt.Sprintf("%s On the public shader-db programs that it was developed against, "+
		"9 in 10 are within %g%% of Mesa's instructions and cycles; others can be further off.", model, bound)
}
