package lab

import "nirlab/lab/internal/compile"

// mostKeptBytes bounds what a trace holds of a compile. The page holds one for each
// side, beside a running compile. Real shaders need under a third of this.
var mostKeptBytes = 48 << 20

// keep holds a compile's result for later, unless it is huge. Outcome must be complete.
func (t *Trace) keep(result compile.Result) {
	const machineInstructionBytes = 150
	bytes := 0
	for i, stage := range result.Stages {
		bytes += stage.Shader.Footprint()
		for _, variant := range t.Outcome.Stages[i].Variants {
			for _, measure := range variant.Measures {
				if measure.Name == "instructions" {
					bytes += measure.Value * machineInstructionBytes
				}
			}
		}
	}
	if bytes <= mostKeptBytes {
		t.kept = &result
	}
}

// result has the stages in the order of Outcome.Stages. One that was not kept is compiled again.
func (t *Trace) result() compile.Result {
	if t.kept != nil {
		return *t.kept
	}
	return t.compiler.side.Compile(t.source, compile.Hooks{})
}
