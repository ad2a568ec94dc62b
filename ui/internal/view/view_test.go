package view

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestFigure(t *testing.T) {
	for _, test := range []struct {
		measure string
		values  []int
		want    string
	}{
		{"sends", []int{3}, "3"},
		{"sends", []int{8, 6}, `8 → 6<small class="helped" title="helped">−25.0%</small>`},
		{"threads", []int{1024, 896}, `1024 → 896<small class="hurt" title="hurt">−12.5%</small>`},
		{"spills", []int{0, 4}, `0 → 4<small class="hurt" title="hurt">+4</small>`},
		{"loops", []int{1, 0}, `1 → 0<small class="helped" title="helped">−1</small>`},
		{"cycles", []int{100000, 100002}, `100000 → 100002<small class="hurt" title="hurt">+2</small>`},
	} {
		if got := fmt.Sprint(figure(test.measure, test.values)); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestQuotedAccuracyIsEnforced(t *testing.T) {
	table, err := os.ReadFile("../../../.ci/fidelity.txt")
	if err != nil {
		t.Fatal(err)
	}
	enforced := map[string]float64{}
	for line := range strings.Lines(string(table)) {
		columns := strings.Fields(line)
		for _, column := range columns {
			if name, bound, found := strings.Cut(column, "<="); found {
				enforced[columns[0]+" "+name], _ = strconv.ParseFloat(bound, 64)
			}
		}
	}
	for _, platform := range strings.Fields("snb ivb hsw bdw skl icl tgl dg2") {
		for _, name := range []string{"inst_p90", "cycles_p90"} {
			if bound, found := enforced[platform+" "+name]; !found || bound > usualError(platform) {
				t.Errorf("the page says that %s on %s is within %g, which CI does not enforce", name, platform, usualError(platform))
			}
		}
	}
}
