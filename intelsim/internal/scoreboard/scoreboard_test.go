package scoreboard

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/intelsim/internal/eu"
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

func TestTokensGoRound(t *testing.T) {
	const tokens = 16
	var text strings.Builder
	for n := range tokens + 2 {
		fmt.Fprintf(&text, "math inv(8) g%dF g%dF;", 10+n, 50+n)
	}
	p := asmtest.Parse(t, text.String())
	new(Annotator).Annotate(p)
	for at, in := range p.Insts {
		want := eu.SWSB{Mode: eu.TokenSet, Token: uint8(at % tokens)}
		if in.SWSB != want {
			t.Errorf("instruction %d has %+v, want %+v", at, in.SWSB, want)
		}
	}
}
