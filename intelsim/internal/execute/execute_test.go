package execute

import (
	"errors"
	"math"
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
	"nirlab/internal/machine"
)

const (
	// g2 and g3 hold the channel numbers 0 to 15.
	prologue = `
		mov(8) g4UW 0x76543210UV { WE_all }; mov(8) g2D g4UW { WE_all }; add(8) g3D g2D 8D { WE_all };`
	epilogue = `
		send(8) nullUD g127UD nullUD thread_spawner MsgDesc: end of thread mlen 1 ex_mlen 0 rlen 0 { WE_all EOT };`
)

// runThread runs one SIMD8 thread, and returns the dwords of g10.
func runThread(t *testing.T, text string) (g10 [8]int32, err error) {
	directives := ""
	code := text
	if strings.HasPrefix(text, ".") {
		directives, code, _ = strings.Cut(text, "\n")
	}
	p := asmtest.Parse(t, directives+"\n"+prologue+code+epilogue)
	p.ScratchSize = 64
	e := New(p).(*executor)
	if e.fault != nil {
		return g10, e.fault
	}
	th := &thread{executor: e, dispatch: e.newDispatch(&machine.Bindings{Budget: 1000})}
	th.start(8)
	err = th.run()
	for c := range g10 {
		g10[c] = int32(th.regs.dword(th.grfAt(10, c)))
	}
	return g10, err
}

func all(n int32) [8]int32 { return [8]int32{n, n, n, n, n, n, n, n} }

func TestInstructions(t *testing.T) {
	const unwritten = int32(poison - 1<<32)
	for _, c := range []struct {
		name, text string
		want       [8]int32
	}{
		{"a region", "mov(8) g10D g2.1<4,2,0>D;", [8]int32{1, 1, 5, 5, 9, 9, 13, 13}},
		{"a swizzle", "mov(8) g10D g2<4,4,1>.zwzwD;", [8]int32{2, 3, 2, 3, 6, 7, 6, 7}},
		{"a vector of signed nibbles", "mov(8) g10D 0xf8700001V;", [8]int32{1, 0, 0, 0, 0, 7, -8, -1}},
		{"modifiers", "add(8) g5D g2D -4D; mov(8) g10D -(abs)g5D;", [8]int32{-4, -3, -2, -1, 0, -1, -2, -3}},
		{"a complement", "and(8) g10D ~g2D 3D;", [8]int32{3, 2, 1, 0, 3, 2, 1, 0}},
		{"the same bit on Haswell", ".platform hsw\nand(8) g10D -g2D 3D;", [8]int32{0, 3, 2, 1, 0, 3, 2, 1}},
		{"a shift count wraps", "shl(8) g10D g2.1<0>D 33D;", all(2)},
		{"the multiplier reads a word", "mul(8) g10D g2.1<0>D 0x10003D;", all(3)},
		{"unless it is full", ".platform skl\nmul(8) g10D g2.1<0>D 0x10003D;", all(0x10003)},
		{"a high half", "mov(8) g5UD 0xffffffffUD; mul(8) acc0UD g5UD g5<2>UW; mach(8) g10UD g5UD g5UD;", all(-2)},
		{"division by zero", "math intdiv(8) g10D g2.6<0>D g2D;", [8]int32{0, 6, 3, 2, 1, 1, 1, 0}},
		{"a signed field", "mov(8) g5D 0xe0D; bfe(8) g10D g2.3<0>D g2D g5D;", [8]int32{0, 0, 0, -4, -2, -1, 3, 1}},
		{"conversion saturates", "mov(8) g10D 1e20F;", all(math.MaxInt32)},
		{"NaN saturates to zero", "mov.sat(8) g10F 0x7fc00000F;", all(0)},
		{"a move keeps NaN", "mov(8) g10F 0x7f800001F;", all(0x7f800001)},
		{"a minimum prefers the number", "mov(8) g5F 0x7fc00000F; sel.l(8) g10F g5F 1F;", all(0x3f800000)},
		{"MAD rounds once", "mov(8) g5F 0x3f800001F; mov(8) g6F 0xbf800002F; mad(8) g10F g6F g5F g5F;",
			all(0x28800000)},
		{"a predicate", "cmp.l.f0.1(8) nullD g2D 2D; (+f0.1) mov(8) g10D 1D;",
			[8]int32{1, 1, unwritten, unwritten, unwritten, unwritten, unwritten, unwritten}},
		{"any of four", "cmp.z.f0.0(8) nullD g2D 5D; (-f0.0.any4h) sel(8) g10D g2D 9D;",
			[8]int32{0, 1, 2, 3, 9, 9, 9, 9}},
		{"halves run in turn", "mov(16) g9D g2D { WE_all }; add(16) g9D g9.1<0>D 1D { WE_all };", all(3)},
		{"both arms",
			"cmp.l.f0.0(8) nullD g2D 3D; (+f0.0) if(8); mov(8) g10D 1D; else(8); mov(8) g10D 2D; endif(8);",
			[8]int32{1, 1, 1, 2, 2, 2, 2, 2}},
		{"an arm that no channel takes",
			"mov(8) g10D 0D; cmp.l.f0.0(8) nullD g2D 0D; (+f0.0) if(8); mov(8) g10D 1D { WE_all }; endif(8);", all(0)},
		{"a sum of odd numbers up to the channel's", `
			mov(8) g10D 0D; mov(8) g5D 0D;
			do(8);
			add(8) g5D g5D 1D; cmp.g.f0.0(8) nullD g5D g2D; (+f0.0) if(8); break(8); endif(8);
			and.z.f0.0(8) nullD g5D 1D; (+f0.0) cont(8);
			add(8) g10D g10D g5D;
			while(8);`, [8]int32{0, 1, 1, 4, 4, 9, 9, 16}},
		{"a halt",
			"mov(8) g10D 1D; cmp.l.f0.0(8) nullD g2D 2D; (+f0.0) halt(8); mov(8) g10D 2D; halt_target(8); " +
				"add(8) g10D g10D 1D;", [8]int32{2, 2, 3, 3, 3, 3, 3, 3}},
	} {
		if got, err := runThread(t, c.text); err != nil || got != c.want {
			t.Errorf("%s: got %v, %v; want %v", c.name, got, err, c.want)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"mov(8) g10F v0F;":         "no hardware register",
		"mov(16) g127F 0F;":        "outside its register file",
		"mulh(8) g10UD g2UD g2UD;": "not a hardware instruction",
		"sync bar(1) { WE_all };":  "not signalled",
		"send(8) g10UD g2UD nullUD data MsgDesc: block load scratch " +
			"mlen 1 ex_mlen 0 rlen 1 { header=1 };": "scratch memory",
	} {
		if _, err := runThread(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestEndlessLoopNamesItsLine(t *testing.T) {
	_, err := runThread(t, "do(8); while(8);")
	var budget *machine.BudgetError
	if !errors.As(err, &budget) || budget.Line != 4 {
		t.Errorf("got %v", err)
	}
}
