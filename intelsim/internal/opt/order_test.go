package opt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/intelsim/internal/opt"
	"nirlab/intelsim/internal/opt/opttest"
	"nirlab/internal/switches"
)

func TestSwitchesDecideWhatRuns(t *testing.T) {
	settings := switches.Settings{}
	var lowerings []string
	for _, sw := range opt.Passes() {
		if sw.Switch.Required {
			lowerings = append(lowerings, sw.Name)
		} else {
			settings[sw.Name] = switches.Off
		}
	}
	p := asmtest.Parse(t, "mov(8) v0F 1F; mad(8) g9F v0F 2F v0F;")
	for _, name := range opttest.Run(t, p, opt.Config{Settings: settings}) {
		if !slices.Contains(lowerings, name) {
			t.Errorf("%s ran, and is off", name)
		}
	}
	want := asmtest.Parse(t, "mov(8) v0F 1F; mov(1) v1F 2F { WE_all }; mad(8) g9F v0F v1<0>F v0F;")
	if got := asm.Text(p); got != asm.Text(want) {
		t.Errorf("got\n%s", got)
	}
}

func TestExactKeepsComparisonsApartFromSubtractions(t *testing.T) {
	for exact, want := range map[bool]int{false: 2, true: 3} {
		p := asmtest.Parse(t, "add(8) g9F v0F -v1F; cmp.l.f0.0(8) nullF v0F v1F; (+f0.0) mov(8) g9F 0F;")
		opttest.Run(t, p, opt.Config{Exact: exact})
		if len(p.Insts) != want {
			t.Errorf("exact=%v gives\n%s", exact, asm.Text(p))
		}
	}
}

// BenchmarkRun shows how time grows with each shape of program.
func BenchmarkRun(b *testing.B) {
	shapes := [][2]string{
		{"straight", "mov(8) v%[1]dF v0F; add(8) v%[2]dF v%[1]dF 1F; mov(8) v0F v%[2]dF;"},
		{"branches", "cmp.l.f0.0(8) v%[1]dF v0F 2F; (+f0.0) if(8); frc(8) v%[2]dF v0F; mov(8) v0F v%[2]dF; endif(8);"},
		{"loops",
			"do(8); add(8) v%[2]dF v0F 1F; mov(8) v0F v%[2]dF; cmp.l.f0.0(8) v%[1]dF v0F 2F; (+f0.0) if(8); " +
				"break(8); endif(8); while(8);"},
	}
	for _, shape := range shapes {
		for _, n := range []int{1000, 10000} {
			var text strings.Builder
			for i := range n {
				fmt.Fprintf(&text, shape[1], 2*i+1, 2*i+2)
			}
			p := asmtest.Parse(b, "mov(8) v0F g2F;"+text.String()+"mov(8) g9F v0F;")
			b.Run(fmt.Sprint(shape[0], n), func(b *testing.B) {
				for b.Loop() {
					opttest.Run(b, p.Copy(), opt.Config{})
				}
			})
		}
	}
}
