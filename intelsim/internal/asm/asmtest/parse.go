// Package asmtest reads the text that package asm prints, so that back-end
// tests can be text in and text out.
//
// An instruction ends with a semicolon. Its options in braces, and an operand's
// region, may be left out; a float immediate may be written as 1.5F. Lines that
// start with a dot set up the program, and # starts a comment:
//
//	.platform skl   # default tgl
//	.simd 16        # default 8
//	.stage compute  # default fragment
//	.payload 4      # registers that the thread starts with; default 2
//
// Each virtual register is as large as its uses need. Of a message, only the
// printed fields are read.
package asmtest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

var (
	comment   = regexp.MustCompile(`#.*|/\*.*?\*/`)
	directive = regexp.MustCompile(`(?m)^\s*\.(\w+) +(\w+)`)
	statement = regexp.MustCompile(`^(?:\(([+-])f(\d)\.(\d)\.?(\w*)\) )?([a-z_0-9 ]+)(\.sat)?(?:\.([a-z]+))??(?:\.f(\d)\.(\d))?\((\d+)\)([^{]*)(?:\{(.*)\})?$`)
	option    = regexp.MustCompile(`^(?:(\d)([NQH])|([FIA]?)@(\d)|\$(\d+)(\.src|\.dst|)|header=(\d))$`)
)

// Parse returns the program that text describes, or fails the test.
func Parse(tb testing.TB, text string) *eu.Program {
	tb.Helper()
	p := &eu.Program{Target: platform.Lookup("tgl"), Stage: ir.Fragment, Width: 8, MaxWidth: 32}
	p.PayloadRegs = 2
	r := reader{t: tb, program: p}
	text = comment.ReplaceAllString(text, "")
	for _, m := range directive.FindAllStringSubmatch(text, -1) {
		r.at = m[0]
		r.directive(m[1], m[2])
	}
	for line := range strings.SplitSeq(directive.ReplaceAllString(text, ""), ";") {
		r.at = strings.Join(strings.Fields(line), " ")
		if r.at != "" {
			r.instruction()
		}
	}
	sizeRegisters(p)
	return p
}

type reader struct {
	t       testing.TB
	program *eu.Program
	at      string // the text being read
}

func (r *reader) fail(format string, args ...any) {
	r.t.Fatalf("%s: %s", r.at, fmt.Sprintf(format, args...))
}

// number reads digits that a pattern has matched; none are 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// named returns the value from first to last whose String is name.
func named[T interface {
	~uint8
	String() string
}](r *reader, name string, first, last T) T {
	for v := first; v <= last; v++ {
		if v.String() == name {
			return v
		}
	}
	r.fail("unknown name %q", name)
	return 0
}

func stageNames() []string {
	names := make([]string, ir.StageCount)
	for stage := range names {
		names[stage] = ir.Stage(stage).String()
	}
	return names
}

func (r *reader) directive(name, value string) {
	p := r.program
	stage := slices.Index(stageNames(), value)
	switch {
	case name == "platform" && platform.Lookup(value) != nil:
		p.Target = platform.Lookup(value)
	case name == "simd":
		p.Width = number(value)
	case name == "stage" && stage >= 0:
		p.Stage = ir.Stage(stage)
	case name == "payload":
		p.PayloadRegs = number(value)
	default:
		r.fail("unknown directive")
	}
}

func (r *reader) instruction() {
	m := statement.FindStringSubmatch(r.at)
	if m == nil {
		r.fail("not an instruction")
		return
	}
	in := eu.Inst{Saturate: m[6] != "", ExecSize: uint8(number(m[10])), Line: int32(len(r.program.Insts) + 1)}
	r.opcode(&in, m[5])
	in.Cond = named(r, m[7], eu.CondNone, eu.CondLE)
	in.FlagSub = uint8(max(2*number(m[2])+number(m[3]), 2*number(m[8])+number(m[9])))
	if m[1] != "" {
		in.Pred = named(r, m[4], eu.PredNormal, eu.PredAny32)
		in.Invert = m[1] == "-"
	}
	for _, word := range strings.Fields(m[12]) {
		r.option(&in, word)
	}
	operands, description, isMessage := strings.Cut(m[11], "MsgDesc:")
	if isMessage {
		operands = r.unit(&in, operands)
	}
	r.operands(&in, strings.Fields(operands))
	if isMessage {
		r.message(&in, description)
	}
	r.program.Insts = append(r.program.Insts, in)
}

func (r *reader) opcode(in *eu.Inst, name string) {
	function, isSync := strings.CutPrefix(name, "sync ")
	switch {
	case isSync:
		in.Op = eu.Sync
		in.Sync = eu.SyncFunc(slices.Index(asm.SyncNames[:], function))
	case name == asm.HaltTargetName:
		in.Op = eu.HaltTarget
	case strings.HasPrefix(name, "send"):
		in.Op = eu.Send
	default:
		in.Op = named(r, name, eu.Nop, eu.OpCount-1)
	}
}

func (r *reader) option(in *eu.Inst, word string) {
	flags := map[string]*bool{
		"align1": new(bool), "align16": new(bool), "AccWrEnable": new(bool),
		"WE_all": &in.NoMask, "compacted": &in.Compacted, "EOT": &in.Msg.EOT,
	}
	switch m := option.FindStringSubmatch(word); {
	case flags[word] != nil:
		*flags[word] = true
	case m == nil:
		r.fail("unknown option %q", word)
	case m[1] != "":
		in.Group = uint8((number(m[1]) - 1) * 4 << strings.Index("NQH", m[2]))
	case m[4] != "":
		in.SWSB.Pipe = eu.Pipe(slices.Index(asm.PipeNames[:], m[3]))
		in.SWSB.Distance = uint8(number(m[4]))
	case m[5] != "":
		in.SWSB.Token = uint8(number(m[5]))
		in.SWSB.Mode = eu.TokenSrc + eu.TokenMode(slices.Index(asm.TokenSuffixes[eu.TokenSrc:], m[6]))
	default:
		in.Header = uint8(number(m[7]))
	}
}

func (r *reader) operands(in *eu.Inst, words []string) {
	if len(words) == 0 {
		return
	}
	in.Dst, _ = r.operand(words[0])
	sources := make([]eu.Reg, len(words)-1)
	for i, word := range words[1:] {
		var swizzle eu.Swizzle
		sources[i], swizzle = r.operand(word)
		if swizzle != 0 {
			in.Swizzle[i] = swizzle
		}
	}
	if in.Op == eu.Send {
		sources = append(sources, eu.Reg{}, eu.Reg{})[:len(in.Src)]
		if sources[eu.SendPayload2].IsNull() {
			sources[eu.SendPayload2] = eu.Reg{}
		}
	}
	r.program.SetSources(in, sources...)
	switch {
	case in.Op == eu.LoadPayload:
		for i, src := range sources {
			in.Written += int32(r.program.PayloadSize(in, i, src))
		}
	case in.Dst.File != eu.None:
		in.Written = int32(in.Dst.Span(int(in.ExecSize)))
	}
}

// sizeRegisters makes each virtual register just large enough, and lets each
// Undef cover the rest of its own.
func sizeRegisters(p *eu.Program) {
	cover := func(r eu.Reg, regs int) {
		if r.File != eu.VGRF {
			return
		}
		for int(r.Nr) >= len(p.VGRFSize) {
			p.NewVGRF(1, eu.UD)
		}
		p.VGRFSize[r.Nr] = max(p.VGRFSize[r.Nr], p.RegOf(&r)+int32(regs))
	}
	for i := range p.Insts {
		in := &p.Insts[i]
		cover(in.Dst, p.RegsWritten(in))
		for s, src := range p.Sources(in) {
			cover(src, p.RegsRead(in, s))
		}
	}
	for i := range p.Insts {
		if in := &p.Insts[i]; in.Op == eu.Undef && in.Dst.File == eu.VGRF {
			in.Written = p.BytesIn(p.VGRFSize[in.Dst.Nr]) - in.Dst.Offset
		}
	}
}

// Lines returns the source line of each instruction, which Parse numbers from 1.
func Lines(p *eu.Program) []int32 {
	lines := make([]int32, len(p.Insts))
	for at := range p.Insts {
		lines[at] = p.Insts[at].Line
	}
	return lines
}
