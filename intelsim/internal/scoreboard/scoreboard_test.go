package scoreboard

import (
	"testing"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/internal/golden"
	"nirlab/internal/switches"
)

func TestAnnotations(t *testing.T) {
	var a Annotator
	golden.Run(t, "testdata/*.eu", func(t *testing.T, input string, _ switches.Settings) string {
		p := asmtest.Parse(t, input)
		a.Annotate(p)
		return asm.Text(p)
	})
}
