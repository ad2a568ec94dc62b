package asm

import (
	"fmt"

	"nirlab/intelsim/internal/eu"
)

// Final lists a finished program as a disassembler would: with jump targets,
// and in basic blocks. cycles gives each instruction's share of the estimate.
func Final(p *eu.Program, cycles []int) []Line {
	jumps := findLabels(p.Insts)
	pr := printer{program: p, labels: &jumps}
	for first, block := 0, 0; first < len(p.Insts); block++ {
		end := blockEnd(p.Insts, first)
		total := 0
		for _, c := range cycles[first:end] {
			total += c
		}
		pr.note("   START B%d (%d cycles)", block, total)
		for i := first; i < end; i++ {
			if jumps.number[i] != 0 {
				pr.note("%s:", jumps.name(i))
			}
			if p.Insts[i].IsEncoded() {
				pr.instruction(i)
			}
		}
		pr.note("   END B%d", block)
		first = end
	}
	return pr.lines
}

func (pr *printer) note(format string, args ...any) {
	pr.lines = append(pr.lines, Line{fmt.Sprintf(format, args...), NoInst})
}

// blockEnd returns the index after the block that starts at first. An endif
// starts a block, a loop's head is one, and other control flow ends one.
func blockEnd(insts []eu.Inst, first int) int {
	for i := first; i < len(insts); i++ {
		switch op := insts[i].Op; {
		case (op == eu.EndIf || op == eu.Do) && i > first:
			return i
		case op != eu.EndIf && op.Is(eu.ControlFlow):
			return i + 1
		}
	}
	return len(insts)
}
