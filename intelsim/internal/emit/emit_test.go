package emit

import (
	"slices"
	"testing"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/golden"
	"nirlab/internal/switches"
)

func TestExpansions(t *testing.T) {
	golden.Run(t, "testdata/*.eu", func(t *testing.T, input string, _ switches.Settings) string {
		p := asmtest.Parse(t, input)
		for at := range p.Insts {
			p.Insts[at].Spill = p.Insts[at].Msg.Space == eu.SpaceScratch
		}
		Start(p)
		before := asmtest.Lines(p)
		origins := Expand(p)
		for at, origin := range origins {
			origins[at] = before[origin]
		}
		if lines := asmtest.Lines(p); !slices.Equal(origins, lines) {
			t.Errorf("the origins are on lines %v, and the instructions on %v", origins, lines)
		}
		return asm.Text(p)
	})
}
