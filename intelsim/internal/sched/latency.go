package sched

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// newNode gives an instruction the costs that the scheduler believes in. They
// are cruder than those of package timing, and they decide the order.
func newNode(p *eu.Program, in *eu.Inst, allocated bool) node {
	// Before allocation, real latencies would only spread the program out and use up registers.
	n := node{lastEdge: flow.None, latency: 1, issueTime: 2}
	if in.ExecSize == 16 {
		n.issueTime = 4
	}
	if allocated {
		n.latency = latency(p, in)
		if p.HasBankConflict(in) {
			n.issueTime += int32(eu.RegsFor(int(in.Written)))
		}
	}
	return n
}

// Cycles from issue to result.
const (
	aluLatency        = 14
	mathLatency       = 16
	madLatency        = 18
	powLatency        = 24
	scratchLatency    = 50
	queryLatency      = 100
	cacheLatency      = 200 // the sampler, and whole blocks of memory
	memoryLatency     = 300
	slowMemoryLatency = 600
	lscAtomicLatency  = 1400
	atomicLatency     = 14000

	quickerBy = 2 // see Platform.QuickLongOps
)

func latency(p *eu.Program, in *eu.Inst) int32 {
	var cycles int32
	switch in.Op {
	case eu.Send:
		return messageLatency(p, in)
	case eu.Mad:
		cycles = madLatency
	case eu.Pow:
		cycles = powLatency
	case eu.Rcp, eu.Rsq, eu.Sqrt, eu.Exp2, eu.Log2, eu.Sin, eu.Cos:
		cycles = mathLatency
	default:
		return aluLatency
	}
	if p.Platform.QuickLongOps {
		cycles -= quickerBy
	}
	return cycles
}

func messageLatency(p *eu.Program, in *eu.Inst) int32 {
	m := &in.Msg
	switch m.Kind {
	case eu.Sample:
		return samplerLatency(p, m.Sample)
	case eu.BlockLoad, eu.BlockStore, eu.URBWrite:
		if m.Unit.IsLSC() {
			return memoryLatency
		}
		if in.Spill && in.Header == 0 {
			return scratchLatency
		}
		return cacheLatency
	case eu.Load, eu.Store, eu.ImageLoad, eu.ImageStore:
		if m.Scattered || p.Platform.WideSurfaceOps {
			return memoryLatency
		}
		return slowMemoryLatency
	case eu.RenderWrite:
		return slowMemoryLatency
	case eu.Atomic, eu.ImageAtomic:
		if m.Unit.IsLSC() {
			return lscAtomicLatency
		}
		return atomicLatency
	}
	return aluLatency
}

func samplerLatency(p *eu.Program, op eu.SampleOp) int32 {
	switch op {
	case eu.ResInfo, eu.SampleInfo:
		return queryLatency
	case eu.SampleB, eu.SampleBC, eu.QueryLod, eu.Gather, eu.GatherC, eu.LdMS:
		// Mesa's scheduler has no figure for these where they are sent from message registers.
		if p.Platform.MRFs > 0 {
			return aluLatency
		}
	}
	return cacheLatency
}
