package timing

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

// service is how a shared function answers one kind of message, in cycles. [Mesa]
type service struct {
	unit                 Unit
	busy, busyPerUnit    int // per eu.UnitSize bytes of channels
	read, result         int
	perPayload, perReply int // more latency for each unit sent, and returned
}

var (
	sampling      = service{unit: Sampler, busyPerUnit: 16, read: 8, result: 750, perPayload: 2}
	rendering     = service{unit: RenderCache, busyPerUnit: 450, read: 10, result: 300}
	renderAtomic  = service{unit: RenderCache, busy: 30, busyPerUnit: 450, read: 10, result: 100, perReply: 400}
	renderFence   = service{unit: RenderCache, busy: 30, read: 10, result: 300}
	urbAccess     = service{unit: URB, busyPerUnit: 6, read: 32, result: 200}
	constantLoad  = service{unit: ConstantCache, busyPerUnit: 16, read: 10, result: 100}
	dataAccess    = service{unit: DataCache, busyPerUnit: 20, read: 10, result: 100}
	dataAtomic    = service{unit: DataCache, busy: 30, busyPerUnit: 400, read: 10, result: 100, perReply: 400}
	cacheAtomic   = service{unit: DataCache, busy: 1300, read: 10, result: 100, perReply: 400}
	fastRendering = service{unit: RenderCache, busyPerUnit: 400, read: 10, result: 300}
	dataFence     = service{unit: DataCache, busy: 30, read: 10, result: 100}
	scratchBlock  = service{unit: DataCache, busyPerUnit: 8, read: 10, result: 100}
	interpolation = service{unit: Interpolator, busy: 14, result: 90}
	threadEnd     = service{unit: FrontEnd, read: 10}
)

// barrierTime is how long a thread is taken to wait for its workgroup.
const barrierTime = 90

func messageCost(p *eu.Program, in *eu.Inst) cost {
	if in.Msg.Kind == eu.Barrier {
		return cost{unit: FrontEnd, issue: barrierTime}
	}
	s := serviceFor(p, in)
	sent := int(p.UnitsIn(int32(in.Msg.Length + in.Msg.Length2)))
	if in.Src[eu.SendPayload].File == eu.MRF {
		// Message registers are handed over at once, whatever their number.
		sent = 1
	}
	return cost{
		unit:   s.unit,
		issue:  perUnit,
		busy:   s.busy + s.busyPerUnit*eu.UnitsFor(int(in.ExecSize)*eu.UD.Size()),
		read:   s.read + s.perPayload*sent,
		result: s.result + s.perPayload*sent + s.perReply*eu.UnitsFor(int(in.Written)),
	}
}

func serviceFor(p *eu.Program, in *eu.Inst) *service {
	m := &in.Msg
	atomic := m.Kind == eu.Atomic || m.Kind == eu.ImageAtomic
	switch {
	case m.Kind == eu.EndThread:
		return &threadEnd
	case m.Kind == eu.Interpolate:
		return &interpolation
	case m.Kind == eu.URBWrite, m.Kind == eu.URBRead:
		return &urbAccess
	case m.Unit == eu.UnitSampler:
		return &sampling
	case m.Unit == eu.UnitConstant:
		return &constantLoad
	case m.Unit == eu.UnitRender && atomic:
		return &renderAtomic
	case m.Unit == eu.UnitRender && m.Kind == eu.Fence:
		return &renderFence
	case m.Unit == eu.UnitRender && p.Hardware.Timing.FastTargets:
		return &fastRendering
	case m.Unit == eu.UnitRender:
		return &rendering
	case m.Kind == eu.Fence:
		return &dataFence
	case in.Spill && !p.Hardware.HasSplitSends():
		return &scratchBlock
	case atomic && m.Unit.IsLSC() && p.Release.Estimate.FlatAtomics:
		return &cacheAtomic
	case atomic && !pricedAsAccess(m) || pricedAsAtomic(p, m):
		return &dataAtomic
	}
	return &dataAccess
}

// pricedAsAtomic reports whether a message is a dword-scattered read. Where the
// data cache has two ports, that shares its type number with an atomic of the
// second, and Mesa's estimate goes by the number alone.
func pricedAsAtomic(p *eu.Program, m *eu.Message) bool {
	isConfused := p.Release.Estimate.ConfusesPorts && p.Hardware.Memory.Port != platform.OneDataPort
	return isConfused && m.Kind == eu.Load && m.DwordUnits
}

// pricedAsAccess reports whether an atomic is one of those that Mesa's estimate does not know as such.
func pricedAsAccess(m *eu.Message) bool {
	return !m.Unit.IsLSC() && (m.WideAddress || m.Atomic >= ir.AtomicFAdd)
}
