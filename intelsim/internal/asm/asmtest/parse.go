// Package asmtest reads the text that package asm prints, so that back-end
// tests can be text in and text out.
//
// An instruction ends with a semicolon. Its options in braces, and an operand's
// region, may be left out; a float immediate may be written as 1.5F. Lines that
// start with a dot set up the program, and # starts a comment:
//
//	.platform skl   # default tgl
//	.mesa 26.1      # after the platform; default its oldest release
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
	directive = regexp.MustCompile(`(?m)^\s*\.(\w+) +([\w.]+)`)
	statement = regexp.MustCompile(`^(?:\((?P<sign>[+-])f(?P<readFlag>\d\.\d)\.?(?P<group>\w*)\) )?` +
		`(?P<opcode>[a-z_0-9 ]+)(?P<sat>\.sat)?(?:\.(?P<cond>[a-z]+))??(?:\.f(?P<setFlag>\d\.\d))?` +
		`\((?P<channels>\d+)\)(?P<operands>[^{]*)(?:\{(?P<options>.*)\})?$`)
	option = regexp.MustCompile(`^(?:(?P<group>\d)(?P<groupSize>[NQH])|(?P<pipe>[FILMSA]?)@(?P<distance>\d)|` +
		`\$(?P<token>\d+)(?P<mode>\.src|\.dst|)|header=(?P<header>\d))$`)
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
	case name == "mesa":
		r.release(value)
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

func (r *reader) release(name string) {
	for _, target := range platform.Targets {
		if target.Hardware.Name == r.program.Hardware.Name && target.Release.Name == name {
			r.program.Target = target
			return
		}
	}
	r.fail("the platform has no such release")
}

func (r *reader) instruction() {
	m := match(statement, r.at)
	if m == nil {
		r.fail("not an instruction")
		return
	}
	in := eu.Inst{
		Saturate: m["sat"] != "",
		ExecSize: uint8(number(m["channels"])),
		Line:     int32(len(r.program.Insts) + 1),
	}
	r.opcode(&in, m["opcode"])
	in.Cond = named(r, m["cond"], eu.CondNone, eu.CondLE)
	in.FlagSub = max(flagSub(m["readFlag"]), flagSub(m["setFlag"]))
	if m["group"] == asm.WholePredicateName {
		m["group"] = eu.PredAny(int(in.ExecSize)).String()
	}
	if m["sign"] != "" {
		in.Pred = named(r, m["group"], eu.PredNormal, eu.PredAny32)
		in.Invert = m["sign"] == "-"
	}
	for _, word := range strings.Fields(m["options"]) {
		r.option(&in, word)
	}
	operands, description, isMessage := strings.Cut(m["operands"], "MsgDesc:")
	if isMessage {
		operands = r.unit(&in, operands)
	}
	r.operands(&in, strings.Fields(operands))
	if isMessage {
		r.message(&in, description)
	}
	r.program.Insts = append(r.program.Insts, in)
}

// flagSub numbers a flag such as "1.0". None is 0.
func flagSub(name string) uint8 {
	register, half, _ := strings.Cut(name, ".")
	return uint8(2*number(register) + number(half))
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
	switch m := match(option, word); {
	case flags[word] != nil:
		*flags[word] = true
	case m == nil:
		r.fail("unknown option %q", word)
	case m["group"] != "":
		in.Group = uint8((number(m["group"]) - 1) * 4 << strings.Index("NQH", m["groupSize"]))
	case m["distance"] != "":
		in.SWSB.Pipe = eu.Pipe(slices.Index(asm.PipeNames[:], m["pipe"]))
		in.SWSB.Distance = uint8(number(m["distance"]))
	case m["token"] != "":
		in.SWSB.Token = uint8(number(m["token"]))
		in.SWSB.Mode = eu.TokenSrc + eu.TokenMode(slices.Index(asm.TokenSuffixes[eu.TokenSrc:], m["mode"]))
	default:
		in.Header = uint8(number(m["header"]))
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
		sources = sendSources(sources)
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

// sendSources puts a send's operands in their places. It gathers if it names the scalar
// register, or at least three registers besides its descriptor, which is a scalar.
func sendSources(operands []eu.Reg) []eu.Reg {
	sources := make([]eu.Reg, eu.SendGathered)
	isListed := operands[0].IsArch(eu.ARFScalar)
	if isListed {
		sources[eu.SendPayload], operands = operands[0], operands[1:]
	}
	if last := len(operands) - 1; last >= 0 && operands[last].IsScalar() {
		sources[eu.SendDescriptor], operands = operands[last], operands[:last]
	}
	if isListed || len(operands) > eu.SendDescriptor {
		return append(sources, operands...)
	}
	copy(sources, operands)
	if sources[eu.SendPayload2].IsNull() {
		sources[eu.SendPayload2] = eu.Reg{}
	}
	return sources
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
