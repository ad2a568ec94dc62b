package asmtest

import (
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
)

// Case is a program before and after a pass. Without After, the pass must leave it alone.
type Case struct{ Name, Before, After string }

// RunPass makes a subtest of each case. The pass must report a change exactly
// when it made one.
func RunPass(t *testing.T, pass func(*eu.Program) bool, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			p := Parse(t, c.Before)
			want := asm.Text(p)
			if c.After != "" {
				want = asm.Text(Parse(t, strings.Join(directive.FindAllString(c.Before, -1), "\n")+"\n"+c.After))
			}
			if changed := pass(p); changed != (c.After != "") {
				t.Errorf("the pass reported change=%v", changed)
			}
			if got := asm.Text(p); got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
		})
	}
}

// InRelease returns the cases with a release of Mesa, on whatever platform each names.
func InRelease(name string, cases []Case) []Case {
	for i := range cases {
		cases[i].Before += "\n.mesa " + name
	}
	return cases
}
