// Package asm prints EU programs in the style of Mesa's disassembly. A program
// that is not yet allocated prints the same way, with virtual registers as v12
// (v12+1.3 is element 3 of its second register), push constants as u, inputs as
// attr, and one stride in place of a region.
package asm

import (
	"fmt"
	"strings"

	"nirlab/intelsim/internal/eu"
)

// Line is one line of a listing.
type Line struct {
	Text string
	Inst int // index of the instruction that it belongs to, or NoInst
}

// NoInst marks a line that belongs to no instruction, such as a label.
const NoInst = -1

const (
	columnWidth   = 16
	optionsColumn = 4 * columnWidth
	messageIndent = 28
)

type printer struct {
	program *eu.Program
	labels  *labels // nil unless the program is final
	lines   []Line
}

// Lines lists a program at any stage, with structured control flow.
func Lines(p *eu.Program) []Line {
	pr := printer{program: p}
	for i := range p.Insts {
		pr.instruction(i)
	}
	return pr.lines
}

// Text is Lines as one string.
func Text(p *eu.Program) string { return Join(Lines(p)) }

// Join ends each line with a newline.
func Join(lines []Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text)
		text.WriteByte('\n')
	}
	return text.String()
}

// Inst prints instruction i on one line, for a message.
func Inst(p *eu.Program, i int) string {
	pr := printer{program: p}
	pr.instruction(i)
	return strings.Join(strings.Fields(Join(pr.lines)), " ")
}

func (pr *printer) instruction(i int) {
	in := &pr.program.Insts[i]
	text := pr.mnemonic(in)
	for column, operand := range pr.operands(i) {
		text = padded(text, (column+1)*columnWidth) + operand
	}
	if in.IsSend() {
		pr.lines = append(pr.lines, Line{text, i})
		text = strings.Repeat(" ", messageIndent) + pr.describe(in)
	} else {
		text = padded(text, optionsColumn)
	}
	pr.lines = append(pr.lines, Line{text + pr.options(in), i})
}

// padded adds at least one space, and as many as reach the column.
func padded(text string, column int) string {
	return text + strings.Repeat(" ", max(column-len(text), 1))
}

// SyncNames spells the functions of the sync instruction.
var SyncNames = [...]string{eu.SyncNop: "nop", eu.SyncAllWrite: "allwr", eu.SyncBarrier: "bar"}

// HaltTargetName tells the halt where channels resume from other halts, until
// the program is final.
const HaltTargetName = "halt_target"

// WholePredicateName spells the predicate that holds if any of an instruction's channels is set.
const WholePredicateName = "any"

func (pr *printer) mnemonic(in *eu.Inst) string {
	flag := fmt.Sprintf("f%d.%d", in.FlagSub/2, in.FlagSub%2)
	text := in.Op.String()
	switch {
	case in.Op == eu.Send:
		text = pr.sendName(in)
	case in.Op == eu.Sync:
		text += " " + SyncNames[in.Sync]
	case in.Op == eu.HaltTarget && pr.labels == nil:
		text = HaltTargetName
	}
	if in.Saturate {
		text += ".sat"
	}
	if in.Cond != eu.CondNone {
		text += "." + in.Cond.String()
	}
	if in.FlagsWritten() != 0 && !in.Dst.IsArch(eu.ARFFlag) {
		text += "." + flag
	}
	text += fmt.Sprintf("(%d)", in.ExecSize)
	if in.Pred == eu.PredNone {
		return text
	}
	sign := "+"
	if in.Invert {
		sign = "-"
	}
	switch {
	case in.Pred == eu.PredNormal:
	case pr.program.Hardware.Registers.WholePredicates:
		flag += "." + WholePredicateName
	default:
		flag += "." + in.Pred.String()
	}
	return "(" + sign + flag + ") " + text
}

func (pr *printer) operands(i int) []string {
	in := &pr.program.Insts[i]
	if in.Op == eu.Send {
		return pr.sendOperands(in)
	}
	var operands []string
	if in.Dst.File != eu.None || in.NumSrc > 0 {
		operands = append(operands, pr.destination(in.Dst))
	}
	for s := range int(in.NumSrc) {
		operands = append(operands, pr.source(in, s))
	}
	if pr.labels != nil {
		operands = append(operands, pr.labels.operands(i)...)
	}
	return operands
}

// PipeNames spells the pipes, as prefixes of a scoreboard distance.
var PipeNames = [...]string{
	eu.PipeFloat: "F", eu.PipeInt: "I", eu.PipeLong: "L", eu.PipeMath: "M", eu.PipeScalar: "S", eu.PipeAll: "A",
}

// TokenSuffixes spells what an instruction does with a scoreboard token.
var TokenSuffixes = [...]string{eu.TokenSrc: ".src", eu.TokenDst: ".dst", eu.TokenSet: ""}

func (pr *printer) options(in *eu.Inst) string {
	words := []string{"{", "align1"}
	if pr.program.IsAlign16(in) {
		words[1] = "align16"
	}
	say := func(when bool, format string, args ...any) {
		if when {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	say(in.NoMask, "WE_all")
	// Channel groups count in nibbles, quarters or halves of a SIMD32 thread.
	switch {
	case in.ExecSize < 8:
		say(true, "%dN", in.Group/4+1)
	case in.ExecSize == 8:
		say(true, "%dQ", in.Group/8+1)
	case in.ExecSize == 16:
		say(true, "%dH", in.Group/16+1)
	}
	say(in.SWSB.Distance != 0, "%s@%d", PipeNames[in.SWSB.Pipe], in.SWSB.Distance)
	say(in.SWSB.Mode != eu.TokenNone, "$%d%s", in.SWSB.Token, TokenSuffixes[in.SWSB.Mode])
	say(in.Header != 0, "header=%d", in.Header)
	say(in.Compacted, "compacted")
	say(in.UsesAccumulator() && pr.program.Hardware.ALU.AccumulatorBit, "AccWrEnable")
	say(in.EOT(), "EOT")
	return strings.Join(words, " ") + " };"
}
