package opt

import (
	"math/bits"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// A def never changes, so the readers of one that repeats another can read that one, from any block that it
// dominates. No copy is needed.
//
//	add v2 v0 v1; if; add v3 v1 v0; mul v4 v3 v3   =>  add v2 v0 v1; if; mul v4 v2 v2

// defMerger finds the repeats during one walk forward.
type defMerger struct {
	*optimizer
	twins    []twin     // per virtual register
	contexts []situated // per instruction, for those that are remembered
	now      situated
	halt     int32 // the last halt or halt target
	changed  bool
}

// twin says that a def has the value of an earlier one.
type twin struct {
	original int32 // a virtual register, or None
	negate   bool
	isNeeded bool // by a reader that cannot apply the negation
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
		m.redirect(in)
		switch {
		case in.Dst.IsNull() && m.repeatsFlags(in):
			remove(in)
			m.changed = true
		case o.defs.Defines(in, at) && o.isMergeable(in):
			m.lookUp(in, at)
		}
		m.record(in, at)
	}
	for nr, twin := range m.twins {
		if twin.original != flow.None && !twin.isNeeded {
			remove(&o.Insts[o.defs.Writer[nr]])
			m.changed = true
		}
	}
	return m.changed
}

func (m *defMerger) start(o *optimizer) {
	m.optimizer = o
	o.definitions()
	o.startHistory()
	o.equal.buckets = buffer.Filled(o.equal.buckets, 2<<bits.Len(uint(len(o.Insts))), flow.None)
	m.twins = buffer.Filled(m.twins, len(o.VGRFSize), twin{original: flow.None})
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

// redirect aims the sources that read a repeat at its original.
func (m *defMerger) redirect(in *eu.Inst) {
	sources := m.Sources(in)
	for i := range sources {
		src := &sources[i]
		if src.File != eu.VGRF || m.twins[src.Nr].original == flow.None {
			continue
		}
		twin := &m.twins[src.Nr]
		if twin.negate && !m.canNegate(in, i) {
			twin.isNeeded = true
			continue
		}
		src.Nr = twin.original
		src.Negate = src.Negate != (twin.negate && !src.Abs)
		m.changed = true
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

// lookUp makes a twin of a def that repeats the one that is remembered of its kind. Any other takes that one's place.
func (m *defMerger) lookUp(in *eu.Inst, at int32) {
	bucket, negate := m.findBucket(in, 0)
	if *bucket == flow.None || !m.serves(*bucket, in, at) {
		*bucket = at
		m.contexts[at] = m.now
	} else if in.FlagsWritten() == 0 || m.repeatsFlags(in) {
		m.twins[in.Dst.Nr] = twin{original: m.Insts[*bucket].Dst.Nr, negate: negate}
	}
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
