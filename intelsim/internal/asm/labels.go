package asm

import (
	"cmp"
	"fmt"

	"nirlab/intelsim/internal/eu"
)

// jump is where a branch goes: jip when no channel takes the next instruction,
// and uip where its channels come back on. Both index instructions; 0 is none.
type jump struct{ jip, uip int }

// labels holds the jumps of a program, and numbers their targets in order.
type labels struct {
	jumps  []jump
	number []int // by instruction: its label plus one, or 0
}

func findLabels(insts []eu.Inst) labels {
	l := labels{jumps: findJumps(insts), number: make([]int, len(insts)+1)}
	for _, j := range l.jumps {
		l.number[j.jip], l.number[j.uip] = 1, 1
	}
	l.number[0] = 0
	count := 0
	for i, used := range l.number {
		if used != 0 {
			count++
			l.number[i] = count
		}
	}
	return l
}

// findJumps walks backwards, so that each construct's end is known inside it.
func findJumps(insts []eu.Inst) []jump {
	// scope is an open construct: its end, where its current arm ends, and the enclosing loop's end.
	type scope struct{ end, armEnd, loopEnd int }
	jumps := make([]jump, len(insts))
	open := []scope{{}}
	resume := 0
	for i := len(insts) - 1; i >= 0; i-- {
		top := &open[len(open)-1]
		switch insts[i].Op {
		case eu.EndIf:
			jumps[i].jip = cmp.Or(top.armEnd, i+1)
			open = append(open, scope{end: i, armEnd: i, loopEnd: top.loopEnd})
		case eu.While:
			open = append(open, scope{end: i, armEnd: i, loopEnd: i})
		case eu.Else:
			jumps[i] = jump{top.end, top.end}
			top.armEnd = i
		case eu.If:
			jumps[i] = jump{min(top.armEnd+1, top.end), top.end}
			open = open[:len(open)-1]
		case eu.Do:
			jumps[top.end].jip = i + 1
			open = open[:len(open)-1]
		case eu.Break, eu.Continue:
			jumps[i] = jump{top.armEnd, top.loopEnd}
		case eu.HaltTarget:
			resume = i + 1
			jumps[i] = jump{resume, resume}
			top.armEnd = i
		case eu.Halt:
			jumps[i] = jump{top.armEnd, resume}
		}
	}
	return jumps
}

func (l labels) name(i int) string { return fmt.Sprintf("LABEL%d", l.number[i]-1) }

// operands prints the targets of instruction i.
func (l labels) operands(i int) []string {
	var operands []string
	if j := l.jumps[i]; j.jip != 0 {
		operands = append(operands, "JIP: "+l.name(j.jip))
	}
	if j := l.jumps[i]; j.uip != 0 {
		operands = append(operands, "UIP: "+l.name(j.uip))
	}
	return operands
}
