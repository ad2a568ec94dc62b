package opt

import (
	"math/bits"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// Two equal instructions that write defs have one value, wherever the first dominates the second. So a repeat
// hands all of its readers to the first, there and then, and is spent unless one of them cannot go. The readers
// lie ahead, and so are in their final form when their own turn comes: a chain of repeats falls in one walk.
//
//	add v0 g2 g3; frc v1 v0; if; add v2 g3 g2; frc v3 v2; mov g9 v3   =>  add v0 g2 g3; frc v1 v0; if; mov g9 v1

// defMerger finds the repeats during one walk forward.
type defMerger struct {
	*optimizer
	readers  readerIndex // made for the first repeat, since most runs meet none
	indexed  bool
	spent    []int32    // the repeats that nothing reads any more
	contexts []situated // per instruction, for those that are remembered
	now      situated
	halt     int32 // the last halt or halt target
	changed  bool
}

// situated is what an instruction's result may depend on besides its sources: the last
// instruction of its block to write a flag, and the last to set the float controls.
type situated struct{ flagWriter, controls int32 }

func (o *optimizer) mergeDefs() bool {
	m := &o.defMerger
	m.start(o)
	for i := range o.Insts {
		in := &o.Insts[i]
		at := int32(i)
		switch {
		case in.Dst.IsNull() && m.repeatsFlags(in):
			remove(in)
			m.changed = true
		case o.defs.Defines(in, at) && o.isMergeable(in):
			m.merge(in, at)
		}
		m.record(in, at)
	}
	// Not sooner, since later instructions are compared with the last to write a flag, spent or not.
	for _, at := range m.spent {
		remove(&o.Insts[at])
	}
	return m.changed || len(m.spent) > 0
}

// merge gives an instruction's readers to an equal one that serves, or else offers it to those that follow.
func (m *defMerger) merge(in *eu.Inst, at int32) {
	earlier, negate := m.findBucket(in, 0)
	switch {
	case *earlier == flow.None || !m.serves(*earlier, in, at):
		*earlier = at
		m.contexts[at] = m.now
	case in.FlagsWritten() == 0 || m.repeatsFlags(in):
		if m.handOver(in.Dst.Nr, m.Insts[*earlier].Dst.Nr, negate) {
			m.spent = append(m.spent, at)
		}
	}
}

// handOver makes the readers of one def read another, or its negative, and reports whether all could.
// The index stays good enough: a def that takes readers is no repeat, and is never asked for its own.
func (m *defMerger) handOver(from, to int32, negate bool) (all bool) {
	if !m.indexed {
		m.readers.build(m.Program, m.defs.Uses)
		m.indexed = true
	}
	all = true
	for _, place := range m.readers.of(from) {
		reader := &m.Insts[place.at]
		if negate && !m.canNegate(reader, int(place.source)) {
			all = false
			continue
		}
		src := &m.Sources(reader)[place.source]
		src.Nr = to
		if negate && !src.Abs {
			src.Negate = !src.Negate
		}
		m.changed = true
	}
	return all
}

func (m *defMerger) start(o *optimizer) {
	m.optimizer = o
	o.definitions()
	o.startHistory()
	o.equal.buckets = buffer.Filled(o.equal.buckets, 2<<bits.Len(uint(len(o.Insts))), flow.None)
	m.indexed = false
	m.spent = m.spent[:0]
	m.contexts = buffer.Sized(m.contexts, len(o.Insts))
	m.now = situated{flow.None, flow.None}
	m.halt = flow.None
	m.changed = false
}

func (m *defMerger) record(in *eu.Inst, at int32) {
	m.history.record(in, at)
	switch {
	case in.Op.Is(eu.ControlFlow):
		m.now.flagWriter = flow.None
	case in.Op == eu.Halt, in.Op == eu.HaltTarget:
		m.halt = at
	case in.Op == eu.SetControls:
		m.now.controls = at
	case in.MayUseFlags() && in.FlagsWritten() != 0:
		m.now.flagWriter = at
	}
}

// canNegate reports whether source i can read the negative of a float product.
func (m *defMerger) canNegate(in *eu.Inst, i int) bool {
	isOneValue := in.ReadsPerChannel(i) || in.Op.IsDerivative()
	return m.Sources(in)[i].Type == eu.F && isOneValue && m.takesModifiersAt(in, i)
}

// repeatsFlags reports whether the last instruction to write a flag did what this one does.
func (m *defMerger) repeatsFlags(in *eu.Inst) bool {
	at := m.now.flagWriter
	if at == flow.None || in.FlagsWritten() == 0 || !m.isMergeable(in) {
		return false
	}
	last := &m.Insts[at]
	if !sameOperation(in, last) || m.history.lastSourceWrite(in) >= at || m.now.controls > at {
		return false
	}
	equal, negate := m.sameSources(in, last)
	return equal && !negate
}

// serves reports whether the result of an equal instruction is still good at a later position.
func (m *defMerger) serves(earlier int32, in *eu.Inst, at int32) bool {
	then := m.contexts[earlier]
	inBlock := earlier >= m.history.blockStart
	switch {
	case then.controls != m.now.controls:
		return false
	case in.FlagsRead() != 0:
		return inBlock && then.flagWriter == m.now.flagWriter
	case isLocal(in):
		return inBlock && earlier > m.halt
	}
	return at < m.blocks().Reach(earlier)
}

// isLocal reports whether an instruction is merged only within a block: one that is cheaper than
// the register that would hold its result, or that depends on which channels are enabled.
func isLocal(in *eu.Inst) bool {
	switch in.Op {
	case eu.Mov, eu.Cmp, eu.FindLiveChannel:
		return true
	}
	return in.Op == eu.LoadPayload && in.NumSrc == 1
}

func (o *optimizer) isMergeable(in *eu.Inst) bool {
	switch in.Op {
	case eu.Bfn, eu.LoadReg, eu.Relocation:
		return false
	case eu.Mov:
		return in.Src[0].File != eu.ARF && in.Src[0].File != eu.MRF
	}
	return o.dependsOnSourcesAlone(in)
}
