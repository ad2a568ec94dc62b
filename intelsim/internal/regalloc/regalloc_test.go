package regalloc

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

func fit(p *eu.Program) (*Allocator, *flow.Ranges, bool) {
	var a Allocator
	var ranges flow.Ranges
	ranges.Compute(p)
	return &a, &ranges, a.Fit(p, &ranges)
}

// each repeats a line for the numbers from first up to end.
func each(first, end int, format string) string {
	var text strings.Builder
	for n := first; n < end; n++ {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

// crowd keeps n values live at once.
func crowd(n int) string { return each(0, n, "mov(8) v%dF 1F;") + each(0, n, "mov(8) nullF v%dF;") }

func TestTheWholeFileIsUsedAndNoMore(t *testing.T) {
	for text, want := range map[string]bool{
		crowd(128):                       true,
		crowd(129):                       false,
		crowd(127) + "mov(8) nullF g1F;": true,
		crowd(128) + "mov(8) nullF g1F;": false,
		"mov(8) nullF g1F;" + crowd(128): true,
		"do(8); mov(8) nullF g1F;" + crowd(128) + "while(8);": false,
	} {
		if _, _, got := fit(asmtest.Parse(t, text)); got != want {
			t.Errorf("%.30s ... %s: fits = %v", text, text[len(text)-30:], got)
		}
	}
}

func TestLiveValuesNeverShareARegister(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	fitted := 0
	for range 200 {
		p := asmtest.Parse(t, "")
		b := p.Builder()
		values := []eu.Reg{b.Value(eu.Mov, eu.F, eu.ImmF(1))}
		reach := 20 + random.IntN(80)
		for range 300 {
			src := values[len(values)-1-random.IntN(min(reach, len(values)))]
			regs := 1 + random.IntN(8)
			dst := b.Vector(eu.F, regs)
			b.Send(eu.Message{Kind: eu.Sample, Length: 1}, dst, regs, src, eu.Reg{}, eu.Reg{})
			values = append(values, dst)
		}
		a, ranges, ok := fit(p)
		if !ok {
			continue
		}
		fitted++
		for x, span := range ranges.VGRF {
			for y := range x {
				share := run(a.place[x], p.VGRFSize[x]).meets(run(a.place[y], p.VGRFSize[y]))
				if share && span.Interferes(ranges.VGRF[y]) {
					t.Fatalf("v%d and v%d are live together at g%d and g%d", x, y, a.place[x], a.place[y])
				}
			}
			if a.place[x]+p.VGRFSize[x] > p.RegCount()-1 {
				t.Fatalf("the response v%d reaches g127", x)
			}
		}
	}
	if fitted < 20 || fitted > 180 {
		t.Errorf("%d of 200 programs fit, so they do not probe the limit", fitted)
	}
}

func TestPlaces(t *testing.T) {
	const text = `
		mov(8) v0F g1F; mov(8) v1F v0F; mov(8) v2F v1F; mov(8) v3F v1F;
		send(8) nullUD v2UD v3UD urb MsgDesc: URB write mlen 1 ex_mlen 4 rlen 0 { EOT };`
	for _, c := range []struct{ why, target, want string }{
		{"in rotation, past g0 and g1, with the last message below g127", "", "[2 3 126 122]"},
		{"26.1 uses all three", ".mesa 26.1", "[0 1 127 123]"},
		{"except g127 on Skylake", ".platform skl\n.mesa 26.1", "[0 1 126 122]"},
		{"Panther Lake takes the lowest", ".platform ptl", "[0 0 1 2]"},
	} {
		a, _, _ := fit(asmtest.Parse(t, c.target+text))
		if got := fmt.Sprint(a.place); got != c.want {
			t.Errorf("%s: got %s, want %s", c.why, got, c.want)
		}
	}
}

func TestACompressedInstructionDoesNotOverlapItsSource(t *testing.T) {
	text := each(0, 62, "mov(16) v%dF 1F;") + "mov(16) v62F 1F; mov(16) v63F 1F; mov(16) v64F v63F;" +
		each(0, 63, "mov(16) nullF v%dF;") + "mov(16) nullF v64F;"
	if _, _, ok := fit(asmtest.Parse(t, ".simd 16\n"+text)); ok {
		t.Error("v64 took the only place left, which is v63's")
	}
}

func TestSpillsAvoidLoops(t *testing.T) {
	const cold, hot = 40, 100
	text := each(0, hot+cold, "mov(8) v%dF 1F;") +
		"do(8);" + each(0, hot, "mov(8) nullF v%dF;") + "(+f0.0) while(8);" +
		each(hot, hot+cold, "mov(8) nullF v%dF;")
	for platform, patience := range map[string]Patience{
		"snb": Hasty, "hsw": Patient, "tgl": Hasty, "dg2": Patient,
	} {
		p := asmtest.Parse(t, ".platform "+platform+"\n"+text)
		var a Allocator
		if _, err := a.FitBySpilling(p, new(flow.Ranges), patience); err != nil {
			t.Fatal(err)
		}
		_, loop, _ := strings.Cut(asm.Text(p), "do(8)")
		loop, _, _ = strings.Cut(loop, "while(8)")
		if strings.Contains(loop, "scratch") {
			t.Errorf("%s: a value of the loop was spilled", platform)
		}
		if excess := hot + cold - int(p.RegCount()); p.Spills != p.Fills || p.Spills < excess || p.Spills > excess+6 {
			t.Errorf("%s: %d spills and %d fills for %d values too many", platform, p.Spills, p.Fills, excess)
		}
	}
}

func TestInputsCanLeaveNoRoom(t *testing.T) {
	p := asmtest.Parse(t, ".payload 128\nmov(8) v0F 1F; mov(8) nullF v0F;"+each(0, 128, "mov(8) nullF g%dF;"))
	if _, err := new(Allocator).FitBySpilling(p, new(flow.Ranges), Patient); !errors.Is(err, ErrNoRoom) {
		t.Errorf("got %v", err)
	}
}

func TestBankConflictsAreRenamedAway(t *testing.T) {
	p := asmtest.Parse(t, each(0, 4, "mov(8) v%dF g1F;")+"mad(8) v4F v0F v1F v3F; mov(8) nullF v2F; mov(8) nullF g1F;")
	a, _, _ := fit(p)
	a.Assign(p)
	mad := &p.Insts[4]
	if !p.HasBankConflict(mad) {
		t.Fatalf("the test needs a conflict:\n%s", asm.Text(p))
	}
	moved := a.SpreadOverBanks(p)
	followsWriters := mad.Src[1] == p.Insts[1].Dst && mad.Src[2] == p.Insts[3].Dst
	payloadStays := p.RegOf(&p.Insts[0].Src[0]) == 1
	if !moved || p.HasBankConflict(mad) || !followsWriters || !payloadStays {
		t.Errorf("got\n%s", asm.Text(p))
	}
}
