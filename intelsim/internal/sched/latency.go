package sched

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
	"nirlab/intelsim/internal/platform"
)

// newNode gives an instruction the costs that the scheduler believes in. [Mesa]
func newNode(p *eu.Program, in *eu.Inst, allocated bool) node {
	n := node{lastEdge: flow.None, latency: latency(p, in), issueTime: 2}
	if in.ExecSize == 16 {
		n.issueTime = 4
	}
	if allocated && p.HasBankConflict(in) {
		n.issueTime += int32(eu.UnitsFor(int(in.Written)))
	}
	return n
}

// latency returns the cycles from issue to result.
func latency(p *eu.Program, in *eu.Inst) int32 {
	cycles := &p.Release.Latencies
	switch in.Op {
	case eu.Send:
		return messageLatency(cycles, in)
	case eu.Mad:
		return cycles.Mad
	case eu.Pow:
		return cycles.Pow
	case eu.Rcp, eu.Rsq, eu.Sqrt, eu.Exp2, eu.Log2, eu.Sin, eu.Cos:
		return cycles.Math
	}
	return cycles.ALU
}

func messageLatency(cycles *platform.Latencies, in *eu.Inst) int32 {
	m := &in.Msg
	if m.Unit == eu.UnitURB {
		return cycles.Block
	}
	switch m.Kind {
	case eu.Sample:
		return samplerLatency(cycles, m.Sample)
	case eu.BlockLoad, eu.BlockStore:
		if m.Unit.IsLSC() {
			return cycles.Memory
		}
		if in.Spill && in.Header == 0 {
			return cycles.Fill
		}
		return cycles.Block
	case eu.Load, eu.Store, eu.ImageLoad, eu.ImageStore:
		if m.Scattered {
			return cycles.Memory
		}
		return cycles.Surface
	case eu.RenderWrite:
		return cycles.Target
	case eu.RenderRead:
		return cycles.TargetRead
	case eu.Interpolate:
		return cycles.Interpolate
	case eu.Atomic, eu.ImageAtomic:
		if m.Unit.IsLSC() {
			return cycles.LSCAtomic
		}
		return cycles.Atomic
	}
	return cycles.ALU
}

func samplerLatency(cycles *platform.Latencies, op eu.SampleOp) int32 {
	switch op {
	case eu.ResInfo, eu.SampleInfo:
		return cycles.Query
	case eu.SampleB, eu.SampleBC, eu.QueryLod, eu.Gather, eu.GatherC, eu.LdMS:
		return cycles.RareSample
	}
	return cycles.Sample
}
