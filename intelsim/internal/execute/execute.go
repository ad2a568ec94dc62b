// Package execute runs a final EU program from its registers, as the hardware
// would: one thread of 8, 16 or 32 channels at a time, under an execution mask.
// It knows nothing of the shader that the program came from.
package execute

import (
	"fmt"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/internal/machine"
)

// executor is a decoded program. It holds no state of a run, so several may share it.
type executor struct {
	*eu.Program
	implicit
	steps []step
	fault error // why the program cannot run
}

// step is a decoded instruction.
type step struct {
	*eu.Inst
	at     int
	dst    operand
	src    [3]operand
	target int     // where the channels that a jump turns off resume; for While, the loop's head
	exec   eu.Type // the type that it computes in

	pipe         eu.Pipe
	awaitedPipes uint8
}

// New returns an executor for a program whose registers are allocated.
func New(p *eu.Program) machine.Executor {
	e := &executor{Program: p, steps: make([]step, len(p.Insts))}
	e.locateImplicit()
	var graph flow.Graph
	graph.Build(p.Insts)
	haltTarget := len(p.Insts)
	for at := len(p.Insts) - 1; at >= 0; at-- {
		in := &p.Insts[at]
		if in.Op == eu.HaltTarget {
			haltTarget = at
		}
		e.steps[at] = step{Inst: in, at: at, target: haltTarget}
		if in.Op.Is(eu.ControlFlow) {
			e.steps[at].target = jumpTarget(p, &graph, at)
		}
		if err := e.decode(&e.steps[at]); err != nil {
			e.fault = e.faultAt(at, err)
		}
	}
	return e
}

func jumpTarget(p *eu.Program, graph *flow.Graph, at int) int {
	partner := int(graph.Partner[at])
	switch op := p.Insts[at].Op; {
	case op == eu.If && p.Insts[partner].Op == eu.Else:
		return partner + 1
	case op == eu.Continue:
		return int(graph.Partner[partner])
	case op == eu.Break:
		return int(graph.Partner[partner]) + 1
	}
	return partner
}

func (e *executor) decode(s *step) (err error) {
	if s.Op.Is(eu.Virtual) {
		return fmt.Errorf("%s is not a hardware instruction", s.Op)
	}
	s.exec = s.ExecType()
	s.pipe = pipeOf(&e.Hardware, s.Inst)
	s.awaitedPipes = awaitedPipes(&e.Hardware, s.Inst)
	s.dst, err = e.locate(s.Dst, int(s.Written), 0)
	if err != nil {
		return err
	}
	for i := range int(s.NumSrc) {
		s.src[i], err = e.locate(s.Src[i], e.SizeRead(s.Inst, i), swizzleOf(s.Inst, i))
		if err != nil {
			return err
		}
	}
	// These two name half floats by integer types, having no type for them.
	switch s.Op {
	case eu.F16To32:
		s.src[0].Type = eu.HF
		s.exec = eu.F
	case eu.F32To16:
		s.dst.Type = eu.HF
	}
	return nil
}

func swizzleOf(in *eu.Inst, i int) eu.Swizzle {
	if i < len(in.Swizzle) {
		return in.Swizzle[i]
	}
	return 0
}

func (e *executor) faultAt(at int, err error) error {
	return fmt.Errorf("SIMD%d instruction %d, from line %d: %w", e.Width, at, e.Insts[at].Line, err)
}
