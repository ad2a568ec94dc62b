package platform

import "nirlab/internal/switches"

// Release is what one Mesa chose to do on a chip, where it could have done otherwise. The order of
// its passes is not here, but in its pipelines. Each subject has a file, with its facts for every release. [Mesa]
type Release struct {
	Name    string // the value of the setting mesa
	Version string // the very one that the model was compared with

	Lowering   Lowering
	Selection  Selection
	Optimizer  Optimizer
	Latencies  Latencies
	Scheduling Scheduling
	Allocation Allocation
	Waiting    Waiting
	Code       Code
	Widths     Widths
	Estimate   Estimate
	Counting   Counting

	// Defaults are those of the switches that differ from the passes' own.
	Defaults switches.Settings
}

func mesa22_3(chip *Hardware) Release {
	return Release{
		Name:       "22.3",
		Version:    "22.3.6",
		Lowering:   lowering22_3(chip),
		Selection:  selection22_3(chip),
		Optimizer:  optimizer22_3(chip),
		Latencies:  latencies22_3(chip),
		Scheduling: scheduling22_3(),
		Allocation: allocation22_3(chip),
		Waiting:    waiting22_3(),
		Code:       code22_3(),
		Widths:     widths22_3(),
		Estimate:   estimate22_3(chip),
		Counting:   counting22_3(),
	}
}

func mesa26_1(chip *Hardware) Release {
	return Release{
		Name:       "26.1",
		Version:    "26.1.6",
		Lowering:   lowering26_1(chip),
		Selection:  selection26_1(chip),
		Optimizer:  optimizer26_1(chip),
		Latencies:  latencies26_1(chip),
		Scheduling: scheduling26_1(chip),
		Allocation: allocation26_1(chip),
		Waiting:    waiting26_1(),
		Code:       code26_1(chip),
		Widths:     widths26_1(chip),
		Estimate:   estimate26_1(chip),
		Counting:   counting26_1(),
		Defaults:   defaults26_1(),
	}
}
