package message

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

func newProgram(name string, width int) *eu.Program {
	return &eu.Program{Target: platform.Lookup(name), Stage: ir.Compute, Width: width}
}

// sends describes a program's sends: the channels, then the registers of each payload and of the response.
func sends(p *eu.Program) string {
	var list []string
	for _, in := range p.Insts {
		if in.Op == eu.Send {
			sizes := fmt.Sprintf("%d+%d>%d", in.Msg.Length, in.Msg.Length2, p.RegsFor(int(in.Written)))
			list = append(list, fmt.Sprintf("%d@%d %s", in.ExecSize, in.Group, sizes))
		}
	}
	return strings.Join(list, ", ")
}

func TestWidthsAndLengths(t *testing.T) {
	type args map[Arg]int
	sample := func(op eu.SampleOp) eu.Message {
		return eu.Message{Kind: eu.Sample, Space: eu.SpaceTexture, Sample: op}
	}
	for _, test := range []struct {
		name, platform string
		width          int
		message        eu.Message
		args           args
		results        int
		want           string
	}{
		{"a sample", "tgl", 32, sample(eu.SamplePlain), args{Address: 2}, 4, "16@0 4+0>8, 16@16 4+0>8"},
		{"five parameters", "tgl", 16, sample(eu.SampleBC), args{Address: 3, Data: 1, Lod: 1}, 1, "16@0 10+0>2"},
		{"six", "tgl", 16, sample(eu.SampleBC), args{Address: 4, Data: 1, Lod: 1}, 1, "8@0 6+0>1, 8@8 6+0>1"},
		{"fixed places", "snb", 16, sample(eu.SampleBC), args{Address: 2, Data: 1, Lod: 1}, 4, "8@0 6+0>4, 8@8 6+0>4"},
		{"derivatives", "skl", 16, sample(eu.SampleD), args{Address: 2, Lod: 2, Ddy: 2}, 4, "8@0 6+0>4, 8@8 6+0>4"},
		{"a gather's header", "skl", 8, sample(eu.Gather), args{Address: 2}, 4, "8@0 3+0>4"},
		{"a store in one payload", "bdw",
			16, eu.Message{Kind: eu.Store, Space: eu.SpaceStorage}, args{Address: 1, Data: 3}, 0, "16@0 8+0>0"},
		{"and in two", "skl",
			16, eu.Message{Kind: eu.Store, Space: eu.SpaceStorage}, args{Address: 1, Data: 3}, 0, "16@0 2+6>0"},
		{"an image's header", "hsw",
			16, eu.Message{Kind: eu.ImageLoad, Space: eu.SpaceImage}, args{Address: 2}, 4, "8@0 3+0>4, 8@8 3+0>4"},
	} {
		p := newProgram(test.platform, test.width)
		b := p.Builder()
		request := Request{Message: test.message}
		for arg, n := range test.args {
			request.Set(arg, b.Vector(eu.F, n), n)
		}
		var dst eu.Reg
		if test.results > 0 {
			dst = b.Vector(eu.F, test.results)
		}
		request.Emit(b, dst, test.results)
		Split(p)
		Lower(p)
		if got := sends(p); got != test.want {
			t.Errorf("%s on %s: got %s, want %s", test.name, test.platform, got, test.want)
		}
	}
}

func TestBarrierIsGuardedOnlyInsideControlFlow(t *testing.T) {
	for name, want := range map[string]string{"icl": "[]", "tgl": "[send sync]"} {
		p := newProgram(name, 16)
		b := p.Builder()
		Barrier(b)
		b.Emit(eu.Do, eu.Reg{})
		Barrier(b)
		b.Emit(eu.While, eu.Reg{})
		GuardNoMask(p)
		var guarded []string
		for _, in := range p.Insts {
			if in.Pred == eu.PredAny16 {
				guarded = append(guarded, in.Op.String())
			}
		}
		if got := fmt.Sprint(guarded); got != want {
			t.Errorf("%s guards %s, want %s", name, got, want)
		}
	}
}
