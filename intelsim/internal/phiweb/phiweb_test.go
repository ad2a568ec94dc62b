package phiweb

import (
	"fmt"
	"slices"
	"testing"

	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

const preamble = `nirlab-ir 1
shader fragment
impl main {
    32 %1 = @load_input () (base=32)
    32 %2 = load_const (1)
    1  %3 = ilt %1, %2
    32 %4 = ineg %1
`

func TestOnlyNeededCopiesRemain(t *testing.T) {
	for _, test := range []struct {
		name, body string
		want       []string
	}{
		{"a value that dies in the branch", `
			if %3 {
				32 %5 = iadd %4, %2
			}
			32 %6 = phi then: %5, else: %4`, nil},
		{"a value that outlives the phi", `
			if %3 {
				32 %5 = iadd %4, %2
			}
			32 %6 = phi then: %5, else: %4
			32 %7 = iadd %4, %6`, []string{"ineg before endif"}},
		{"a constant", `
			if %3 {
			}
			32 %6 = phi then: %2, else: %4`, []string{"load_const before else"}},
		{"a uniform value that meets a divergent one", `
			if %3 {
				32 %5 = ineg %2
			}
			32 %6 = phi then: %5, else: %4`, []string{"ineg before else"}},
		{"a counter that is read after the loop", `
			loop {
				32 %5 = phi entry: %4, back: %6
				if %3 {
					break
				}
				32 %6 = iadd %5, %2
			}
			32 %7 = ineg %5`, nil},
		{"a counter that is read after its update", `
			loop {
				32 %5 = phi entry: %4, back: %6
				32 %6 = iadd %5, %2
				if %3 {
					break
				}
			}
			32 %7 = ineg %5`, []string{"iadd before endloop"}},
		{"a start value that the loop also reads", `
			loop {
				32 %5 = phi entry: %4, back: %6
				32 %6 = iadd %5, %4
				if %3 {
					break
				}
			}`, []string{"ineg before loop"}},
	} {
		program, faults := ir.Parse(preamble + test.body + "\n}\n")
		if faults != nil {
			t.Fatal(test.name, faults)
		}
		s := program.Shaders[0]
		var cfg ir.CFG
		cfg.Compute(s)
		var got []string
		for _, c := range New(s, &cfg, platform.Lookup("tgl")).Copies {
			where := map[bool]string{false: "before", true: "after"}[c.After]
			got = append(got, fmt.Sprint(s.Op(c.Value), " ", where, " ", s.Op(c.At)))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got copies %q, want %q", test.name, got, test.want)
		}
	}
}

func TestMergeKeepsOrder(t *testing.T) {
	got := merge([]span{{2, 3}, {6, 7}}, []span{{0, 1}, {3, 5}, {5, 6}, {8, 9}})
	if want := []span{{0, 1}, {2, 3}, {3, 5}, {5, 6}, {6, 7}, {8, 9}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAComparisonIsRepeatedWhereItDecides(t *testing.T) {
	for _, test := range []struct {
		name, body string
		want       int
	}{
		{"an if in another block", "if %3 {\n if %3 {\n }\n}", 2},
		{"a select in another block", "if %3 {\n 32 %5 = bcsel %3, %1, %4\n}", 2},
		{"a select in its own block", "32 %5 = bcsel %3, %1, %4\nif %3 {\n}", 1},
		{"one that is also a value", "if %3 {\n 32 %5 = b2i32 %3\n if %3 {\n }\n}", 1},
	} {
		program, faults := ir.Parse(preamble + test.body + "\n}\n")
		if faults != nil {
			t.Fatal(test.name, faults)
		}
		var cfg ir.CFG
		cfg.Compute(program.Shaders[0])
		s := Rematerialized(program.Shaders[0], &cfg)
		got := 0
		for v := range s.All() {
			if s.Op(v) == ir.OpILt {
				got++
			}
		}
		if got != test.want {
			t.Errorf("%s: %d comparisons, want %d", test.name, got, test.want)
		}
	}
}
