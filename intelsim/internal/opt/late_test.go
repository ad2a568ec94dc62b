package opt

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

func TestComparisonsLeaveTheFirstFlag(t *testing.T) {
	const next = "cmp.z.f0.0(16) nullF g6F 0F; (+f0.0) sel(16) g8F g6F g2F;"
	const wide = ".simd 32\ncmp.l.f0.0(16) g2F g4F 1F;" + next
	asmtest.RunPass(t, alone(comparisonPass), []asmtest.Case{
		{Name: "for the next", Before: "cmp.l.f0.0(16) g2F g4F 1F;" + next, After: "cmp.l.f0.1(16) g2F g4F 1F;" + next},
		{Name: "a sign", Before: "cmp.l.f0.0(16) g2D g4D 0D;" + next, After: "asr(16) g2D g4D 31W;" + next},
		{Name: "not zero", Before: "cmp.nz.f0.0(16) g2UD g4UD 0UD;" + next, After: "asr(16) g2D -(abs)g4D 31W;" + next},
		{Name: "not if it is read", Before: "cmp.l.f0.0(16) g2F g4F 1F; (+f0.0) mov(16) g6F 0F;" + next},
		{Name: "nor if nothing overwrites it", Before: "cmp.l.f0.0(16) g2F g4F 1F;"},
		{Name: "nor if the next is needed", Before: "cmp.l.f0.0(16) g2F g4F 1F;" + next + "mov(1) g9UD f0<0>UD;"},
		{Name: "f1 has the live pixels", Before: wide},
		{Name: "Xe2 has f2", Before: ".platform lnl\n" + wide, After: "cmp.l.f2.0(16) g2F g4F 1F;" + next},
	})
}
