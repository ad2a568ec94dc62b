package regalloc

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/intelsim/internal/eu"
)

func TestReuseTransfers(t *testing.T) {
	const (
		dg2      = ".platform dg2\n"
		fill     = " g1UD nullUD ugm MsgDesc: load scratch mlen 1 rlen 1"
		fillG4   = "send(8) g4UD" + fill + " { WE_all };"
		fillG6   = "send(8) g6UD" + fill + " { WE_all };"
		store    = " ugm MsgDesc: store scratch mlen 1 ex_mlen 1 rlen 0"
		storeG4  = "send(8) nullUD g1UD g4UD" + store + " { WE_all };"
		maskedG5 = "send(8) nullUD g1UD g5UD" + store + ";"
		copyG4   = "mov(8) g6F g4F { WE_all };"
	)
	// All the messages have the same home.
	asmtest.RunPass(t, func(p *eu.Program) bool {
		p.ScratchSize = p.RegSize()
		for at := range p.Insts {
			p.Insts[at].Spill = p.Insts[at].IsSend()
		}
		return new(Allocator).ReuseTransfers(p)
	}, []asmtest.Case{
		{Name: "a second fill", Before: dg2 + fillG4 + fillG6, After: fillG4 + copyG4},
		{Name: "to the same register", Before: dg2 + fillG4 + fillG4, After: fillG4},
		{Name: "after its register is written", Before: dg2 + fillG4 + "mov(1) g4.3F 0F;" + fillG6},
		{Name: "after its home is", Before: dg2 + fillG4 + maskedG5 + fillG6},
		{Name: "in another block", Before: dg2 + "(+f0.0) if(8);" + fillG4 + "endif(8);" + fillG6},
		{Name: "a fill of what was stored", Before: dg2 + storeG4 + fillG6, After: storeG4 + copyG4},
		{Name: "a store that is replaced", Before: dg2 + maskedG5 + storeG4, After: storeG4},
		{Name: "only in the enabled channels", Before: dg2 + storeG4 + maskedG5},
		{Name: "after it was read", Before: dg2 + maskedG5 + fillG6 + storeG4},
	})
}
