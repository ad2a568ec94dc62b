package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// Where g0 says which thread this is. [Mesa]
var workgroupDwords = [3]int{1, 6, 7}

const (
	threadIDDword = 2
	threadIDMask  = 0xff
)

func (s *selector) layOutCompute() (inputRegs int) {
	s.layOutWorkgroup()
	return 0
}

func (s *selector) layOutWorkgroup() {
	l := &s.program.Layout
	for i, n := range s.ir.WorkgroupSize {
		l.WorkgroupSize[i] = int(n)
	}
	l.SharedSize = int(s.ir.SharedSize)
	if !s.Hardware.Threads.IDInG0 {
		l.Push = []eu.PushRange{{Block: eu.BlockThreadID, Size: eu.PushChunk}}
	}
}

func (s *selector) computeIntrinsic(v ir.Value) bool {
	switch s.ir.Op(v) {
	case ir.OpLoadWorkgroupID:
		s.moveComponents(v, ir.Uint, func(c int) eu.Reg { return eu.G0(eu.UD).Component(workgroupDwords[c]) })
	case ir.OpLoadNumWorkgroups:
		s.load(v, access{message.Request{Message: eu.Message{Space: eu.SpaceGroupCount}}, eu.ImmUD(0)})
	default:
		return s.workgroupIntrinsic(v)
	}
	return true
}

// workgroupIntrinsic selects what compute, task and mesh shaders do alike.
func (s *selector) workgroupIntrinsic(v ir.Value) bool {
	switch s.ir.Op(v) {
	case ir.OpControlBarrier:
		if s.isOneThread() {
			s.b.Unmasked(1).Emit(eu.SchedulingFence, eu.Null(eu.UD))
		} else {
			message.Barrier(s.b)
		}
	case ir.OpLoadSubgroupID:
		if s.Hardware.Threads.IDInG0 {
			s.b.Emit(eu.And, s.dest(v, ir.Uint), eu.G0(eu.UD).Component(threadIDDword), eu.ImmUD(threadIDMask))
		} else {
			s.b.Mov(s.dest(v, ir.Uint), s.pushed(eu.BlockThreadID, 0).As(eu.UD))
		}
	default:
		return false
	}
	return true
}

// isOneThread reports whether the whole workgroup runs in lockstep.
func (s *selector) isOneThread() bool { return s.program.Invocations() <= s.program.Width }
