package asm

import (
	"fmt"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// Final lists a finished program as a disassembler would: with jump targets,
// and in basic blocks. cycles gives each instruction's share of the estimate.
func Final(p *eu.Program, cycles []int) []Line {
	jumps := findLabels(p.Insts)
	pr := printer{program: p, labels: &jumps}
	var graph flow.Graph
	graph.Build(p.Insts)
	for block, b := range graph.Blocks {
		first, end := int(b.Start), int(b.End)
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
	}
	return pr.lines
}

func (pr *printer) note(format string, args ...any) {
	pr.lines = append(pr.lines, Line{fmt.Sprintf(format, args...), NoInst})
}
