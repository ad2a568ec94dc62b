package lab

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/agxsim"
	"nirlab/intelsim"
	"nirlab/internal/backend"
)

// targets is the table of all that is modelled, and the one place that names a back end.
var targets = newestReleasesFirst(slices.Concat(intelsim.Targets(), agxsim.Targets()))

// newestReleasesFirst puts each chip's targets together, and so makes its newest release the default.
// The chips keep their order. Mesa's releases start with the year, so their names sort as they came out.
func newestReleasesFirst(list []backend.Target) []backend.Target {
	place := func(t backend.Target) int {
		return slices.IndexFunc(list, func(other backend.Target) bool { return other.Platform == t.Platform })
	}
	return slices.SortedStableFunc(slices.Values(list), func(a, b backend.Target) int {
		return cmp.Or(place(a)-place(b), strings.Compare(b.Release, a.Release))
	})
}
