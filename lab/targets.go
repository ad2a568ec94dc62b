package lab

import (
	"slices"

	"nirlab/agxsim"
	"nirlab/intelsim"
)

// targets is the table of all that is modelled, and the one place that names a back end.
var targets = slices.Concat(intelsim.Targets(), agxsim.Targets())
