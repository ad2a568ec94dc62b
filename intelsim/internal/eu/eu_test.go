package eu

import "testing"

func TestRegions(t *testing.T) {
	p := &Program{Width: 16}
	v := p.NewVGRF(4, F)
	for _, test := range []struct {
		name        string
		r           Reg
		start, span int
	}{
		{"the second component", v.Nth(16, 1), 64, 64},
		{"a scalar", v.Component(9), 36, 4},
		{"the high words", v.Subscript(UW, 1), 2, 64},
		{"the second half of them", v.Subscript(UW, 1).FromChannel(8), 34, 64},
		{"a fixed register's upper half", G0(F).Plus(64).FromChannel(8), 96, 64},
		{"a corner per quad", G0(UW).Plus(32).Region(2, 4, 0), 32, 14},
	} {
		if start, span := test.r.Start(), test.r.Span(16); start != test.start || span != test.span {
			t.Errorf("%s: %d bytes at %d, want %d at %d", test.name, span, start, test.span, test.start)
		}
	}
}

func TestImmediatesExtendByType(t *testing.T) {
	for r, want := range map[Reg]int64{
		ImmW(-2): -2, ImmUW(0xfffe): 0xfffe, ImmD(-2): -2, ImmD(-2).Subscript(UW, 1): 0xffff, ImmOf(Q, 1<<63): -1 << 63,
	} {
		if got := r.Int(); got != want {
			t.Errorf("%v is %d, want %d", r, got, want)
		}
	}
}

func TestFlagBytes(t *testing.T) {
	for _, test := range []struct {
		in            Inst
		read, written FlagBytes
	}{
		{Inst{Op: Cmp, ExecSize: 16, Group: 16, Cond: CondL}, 0, 0b1100},
		{Inst{Op: Cmp, ExecSize: 8, FlagSub: 2, Cond: CondL, Pred: PredNormal}, 0b1_0000, 0b1_0000},
		{Inst{Op: Sel, ExecSize: 8, Cond: CondL}, 0, 0},
		{Inst{Op: Send, ExecSize: 1, Pred: PredAny32}, 0b1111, 0},
		{Inst{Op: Mov, ExecSize: 1, Dst: Flag(3), Written: 2, Src: [3]Reg{Flag(0)}}, 0b11, 0b1100_0000},
	} {
		if read, written := test.in.FlagsRead(), test.in.FlagsWritten(); read != test.read || written != test.written {
			t.Errorf("%v reads %b and writes %b, want %b and %b", test.in.Op, read, written, test.read, test.written)
		}
	}
}
