package regalloc

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// traffic spills v0, and lists the scratch messages, with "op" for each of the program's own instructions.
// A message is given with its channels and its address. A star marks one that is NoMask.
func traffic(t *testing.T, text string) string {
	// Haswell's messages hold their addresses, and need no instructions around them.
	p := asmtest.Parse(t, ".platform hsw\n.simd 16\n"+text)
	var s spiller
	var ranges flow.Ranges
	ranges.Compute(p)
	s.start(p, livesOf(p, &ranges))
	s.spill([]int32{0})

	var steps []string
	for _, in := range p.Insts {
		if !in.Spill {
			steps = append(steps, "op")
			continue
		}
		name := "fill"
		if in.Msg.Kind == eu.BlockStore {
			name = "store"
		}
		if in.NoMask {
			name += "*"
		}
		steps = append(steps, fmt.Sprintf("%s(%d)@%d", name, in.ExecSize, in.Msg.Offset))
	}
	p.ForOperands(eu.VGRF, func(r *eu.Reg) {
		if r.Nr == 0 && !strings.Contains(text, "undef") {
			t.Error("an operand still names the spilled value")
		}
	})
	return strings.Join(steps, " ")
}

func TestAccessesToASpilledValue(t *testing.T) {
	const sample = " nullUD sampler MsgDesc: sample "
	for _, c := range []struct{ name, text, want string }{
		{"a read", "mov(16) v1F v0F;", "fill*(16)@0 op"},
		{"a read of one dword", "mov(16) v1F v0+3.2<0>F;", "fill*(8)@96 op"},
		{"each read", "add(8) v1F v0F v0F;", "fill*(8)@0 fill*(8)@0 op"},
		{"a long payload", "send(8) v1UD v0UD" + sample + "mlen 3 rlen 1;", "fill*(8)@0 fill*(8)@32 fill*(8)@64 op"},
		{"a write", "mov(16) v0+2F 1F;", "op store(16)@64"},
		{"a read and a write", "add(8) v0F v0F 1F;", "fill*(8)@0 op store(8)@0"},
		{"a response", "send(8) v0UD v1UD" + sample + "mlen 1 rlen 2;", "op store(8)@0 store(8)@32"},
		{"a NoMask write", "mov(8) v0F 1F { WE_all };", "op store*(8)@0"},
		{"a NoMask write of one dword", "mov(1) v0.1F 1F { WE_all };", "fill*(8)@0 op store*(8)@0"},
		{"a predicated write", "(+f0.0) mov(8) v0F 1F;", "fill(8)@0 op store(8)@0"},
		{"a selection writes either way", "(+f0.0) sel(8) v0F v1F 1F;", "op store(8)@0"},
		{"a write of words", "mov(16) v0UW 1UW;", "fill*(8)@0 op store*(8)@0"},
		{"an undef", "undef(8) v0UD; mov(8) v0F 1F;", "op op store(8)@0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := traffic(t, c.text)
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
