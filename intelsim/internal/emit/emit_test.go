package emit

import (
	"slices"
	"testing"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/golden"
	"nirlab/internal/ir"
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
		origins, _ := Expand(p)
		for at, origin := range origins {
			origins[at] = before[origin]
		}
		if lines := asmtest.Lines(p); !slices.Equal(origins, lines) {
			t.Errorf("the origins are on lines %v, and the instructions on %v", origins, lines)
		}
		return asm.Text(p)
	})
}

func TestOnlyComputeOnDG2FindsItsPushConstants(t *testing.T) {
	for _, test := range []struct {
		platform string
		stage    ir.Stage
		first    eu.Op
	}{{"dg2", ir.Compute, eu.And}, {"dg2", ir.Fragment, eu.Mov}, {"tgl", ir.Compute, eu.Mov}} {
		p := asmtest.Parse(t, ".platform "+test.platform+"\nmov(8) g2F g3F;")
		p.Stage = test.stage
		Start(p)
		if p.Insts[0].Op != test.first {
			t.Errorf("%v starts with %v", test, p.Insts[0].Op)
		}
	}
}

func TestPendingFlagsAreRead(t *testing.T) {
	const (
		skl   = ".platform skl\n.mesa 26.1\n"
		write = "cmp.l.f0.0(8) g2F g3F 0F;"
		read  = "(+f0.0) mov(8) g4F 0F;"
		end   = "sendc(8) nullUD g120UD nullUD render MsgDesc: RT write mlen 4 rlen 0 { EOT };"
		added = "mov(1) nullUD f0<0>UD { WE_all };"
		later = "(+f1.0) if(8);" + read + "endif(8);"
	)
	asmtest.RunPass(t, ReadPendingFlags, []asmtest.Case{
		{Name: "unread", Before: skl + write + end, After: write + added + end},
		{Name: "read", Before: skl + write + read + end},
		{Name: "read in another block", Before: skl + write + later + end, After: write + later + added + end},
		{Name: "not in 22.3", Before: ".platform skl\n" + write + end},
	})
}
