// Package agxsim estimates how many threads of a shader an Apple GPU core can
// hold. It is an occupancy model over the final IR, and makes no machine code.
package agxsim

import (
	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
)

// Targets lists the one that is modelled.
func Targets() []backend.Target {
	return []backend.Target{{
		Platform: "agx",
		Driver:   "gl",
		Release:  "22.3",
		Title:    "Apple AGX (occupancy estimate)",
		About: "AGX has no back end here. These figures are estimates from the final IR, " +
			"and have not been compared with Mesa's.",
		Estimated: true,
		Options: ir.Options{
			LowerFDiv:            true,
			LowerFMod:            true,
			LowerFPow:            true,
			LowerFLrp32:          true,
			LowerLdexp:           true,
			LowerISign:           true,
			LowerRotate:          true,
			LowerBitfieldExtract: true,
			LowerBitfieldInsert:  true,
			LowerUAddCarry:       true,
			LowerUSubBorrow:      true,
		},
		// Only Intel's drivers run the rules before ffma, and this one places code by sinking it.
		Defaults: switches.Settings{"algebraic_before_ffma": switches.Off, "gcm": switches.Off, "sink": switches.On},
		Backend:  estimator{},
	}}
}

type estimator struct{}

func (estimator) Measures() []backend.Measure {
	return []backend.Measure{
		{Name: "instructions", Help: "An estimate, from the final IR."},
		{Name: "bytes", Help: "An estimate of the size of the code."},
		{Name: "halfregs", Help: "The most 16-bit registers that are live at once."},
		{Name: "threads", Help: "How many threads a core can hold, given those registers.", HigherIsBetter: true},
		{Name: "loops", Help: "The loops that were not unrolled."},
	}
}

func (estimator) Switches() []switches.Switch { return nil }
func (estimator) Opcodes() map[string]string  { return nil }
func (estimator) Widths() []int               { return nil }

func (estimator) Compile(shader *ir.Shader, _ backend.Config) ([]backend.Program, error) {
	if shader.Stage > ir.Vertex && shader.Stage < ir.Fragment {
		return nil, backend.NotModelled("AGX has no " + shader.Stage.String() + " stage of its own")
	}
	return []backend.Program{measure(shader)}, nil
}
