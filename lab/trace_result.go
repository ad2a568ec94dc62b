package lab

import "nirlab/lab/internal/compile"

// mostKeptBytes bounds what a trace holds of a compile. The page holds one for each
// side, beside a running compile. Real shaders need under a third of this.
var mostKeptBytes = 48 << 20

// keep holds a compile's result for later, unless it is huge.
func (t *Trace) keep(result compile.Result) {
	bytes := 0
	for _, stage := range result.Stages {
		bytes += stage.Shader.Footprint()
		for _, variant := range stage.Variants {
			bytes += variant.Footprint()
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
