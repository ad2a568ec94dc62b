package intelsim

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"nirlab/intelsim/internal/platform"
)

func TestQuotedAccuracyIsEnforced(t *testing.T) {
	table, err := os.ReadFile("../.ci/fidelity.txt")
	if err != nil {
		t.Fatal(err)
	}
	enforced := map[string]float64{}
	for line := range strings.Lines(string(table)) {
		columns := strings.Fields(strings.TrimPrefix(line, "+"))
		for _, column := range columns {
			if name, bound, found := strings.Cut(column, "<="); found {
				enforced[columns[0]+" "+name], _ = strconv.ParseFloat(bound, 64)
			}
		}
	}
	for _, target := range platform.Targets {
		chip := target.Hardware.Name + ",mesa=" + target.Release.Name
		quoted := target.UsualError
		if quoted == platform.NotMeasured {
			continue
		}
		for _, name := range []string{"inst_p90", "cycles_p90"} {
			if bound, found := enforced[chip+" "+name]; !found || bound > quoted {
				t.Errorf("the page says that %s on %s is within %g, which CI does not enforce", name, chip, quoted)
			}
		}
	}
}
