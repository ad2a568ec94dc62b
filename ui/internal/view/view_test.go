package view

import (
	"fmt"
	"testing"

	"nirlab/lab/experiment"
)

func TestFigure(t *testing.T) {
	for _, test := range []struct {
		measure string
		values  []int
		want    string
	}{
		{"sends", []int{3}, "3"},
		{"sends", []int{8, 6}, `8 → 6<small class="helped">−25.0%</small>`},
		{"threads", []int{1024, 896}, `1024 → 896<small class="hurt">−12.5%</small>`},
		{"spills", []int{0, 4}, `0 → 4<small class="hurt">+4</small>`},
		{"loops", []int{1, 0}, `1 → 0<small class="helped">−1</small>`},
		{"cycles", []int{100000, 100002}, `100000 → 100002<small class="hurt">+2</small>`},
	} {
		var found []experiment.Measure
		for _, value := range test.values {
			found = append(found, experiment.Measure{Name: test.measure, Value: value})
		}
		if got := fmt.Sprint(figure(found, "")); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
