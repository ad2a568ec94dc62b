package agxsim

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/internal/ir"
)

func measureText(t *testing.T, body string) estimate {
	t.Helper()
	text := "nirlab-ir 1\nshader fragment\nimpl main {\n" + strings.ReplaceAll(body, ";", "\n") + "\n}"
	program, faults := ir.Parse(text)
	if faults != nil {
		t.Fatal(faults)
	}
	return measure(program.Shaders[0])
}

func TestHalfRegs(t *testing.T) {
	const store = "@store_output (%%%d) (base=4, wrmask=x);"
	for _, test := range []struct {
		name, body string
		want       int
	}{
		{"constants and unread components are free",
			"32x4 %1 = @load_input (); 32 %2 = load_const (1); 32 %3 = iadd %1.y, %2;" + fmt.Sprintf(store, 3), 2},
		{"a value for the second branch is dead in the first",
			"32 %1 = @load_input (); 1 %2 = @load_front_face (); if %2 {; 32 %3 = @load_input ();" +
				fmt.Sprintf(store+"} else {;"+store+"}", 3, 1), 3},
		{"a value that a loop reads is live throughout",
			"32 %1 = @load_input (); loop {;" + fmt.Sprintf(store+"32 %%2 = @load_input ();"+store+"}", 1, 2), 4},
	} {
		if got := measureText(t, test.body).halfRegs; got != test.want {
			t.Errorf("%s: got %d, want %d", test.name, got, test.want)
		}
	}
}

func TestThreadsFallPastAStep(t *testing.T) {
	for values, want := range map[int]int{52: 1024, 53: 896, 200: 384} {
		var loads, stores string
		for n := 1; n <= values; n++ {
			loads += fmt.Sprintf("32 %%%d = @load_input ();", n)
			stores += fmt.Sprintf("@store_output (%%%d) (base=4, wrmask=x);", n)
		}
		if got := measureText(t, loads+stores); got.threads != want || got.instructions != 2*values+1 {
			t.Errorf("%d values: got %+v, want %d threads", values, got, want)
		}
	}
}
