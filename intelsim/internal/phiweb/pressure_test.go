package phiweb

import (
	"testing"

	"nirlab/internal/divergence"
	"nirlab/internal/ir"
)

func TestPressure(t *testing.T) {
	for _, test := range []struct {
		name, body string
		want       Pressure
	}{
		{"a negation and an unused value take no room", "32 %5 = iadd %4, %2", Pressure{1, 1}},
		{"values that meet", `
			32 %5 = iadd %1, %2
			64 %6 = i2i64 %1
			64 %7 = ishl %6, %5`, Pressure{3, 1}},
		{"a loop keeps what it reads to its end", `
			loop {
				32 %5 = iadd %1, %2
				32 %6 = imul %5, %5
				1  %7 = ilt %5, %6
				if %7 {
					break
				}
			}`, Pressure{3, 1}},
	} {
		program, faults := ir.Parse(preamble + test.body + "\n}")
		if faults != nil {
			t.Fatal(faults)
		}
		if got := MeasurePressure(program.Shaders[0], divergence.Facts{}); got != test.want {
			t.Errorf("%s: got %+v, want %+v", test.name, got, test.want)
		}
	}
}
