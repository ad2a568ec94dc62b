package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// A register that is copied whole can be renamed to the place that it is copied to, if the two never need
// different values at once. The copy then moves a register to itself, and goes.
//
//	add v1 v0 1F; mov v2+1 v1   =>  add v2+1 v0 1F

// coalescer merges virtual registers during one walk forward. What it knows of a
// merged register is kept with the register that it went into.
type coalescer struct {
	*optimizer
	homes      []home // per virtual register
	vars       []varUse
	blockStart int32

	// The copies seen so far that together may copy all of one register.
	run     []int32
	from    int32
	to      home
	pending uint64 // the source's registers that are not yet copied
}

// home is a place in a virtual register, in bytes.
type home struct{ nr, offset int32 }

type varUse struct {
	span                   flow.Interval
	firstWrite, finalWrite int32 // in the whole program
	lastWrite, lastRead    int32 // so far
	into                   int32 // the variable that it was merged into, or itself
}

// coalesce renames a register that is copied whole to the place that it is copied
// to, when both can hold their values in one place.
func (o *optimizer) coalesce() bool {
	if !o.HasAny(o.mayCoalesce) {
		return false
	}
	c := &o.merges
	c.start(o)
	changed := false
	for i := range o.Insts {
		in := &o.Insts[i]
		at := int32(i)
		if in.Op == eu.Mov || in.Op == eu.LoadPayload {
			c.rename(in)
			if o.isRegisterCopy(in) && c.consider(in, at) {
				changed = true
			}
		}
		c.record(in, at)
	}
	if !changed {
		return false
	}
	for i := range o.Insts {
		c.rename(&o.Insts[i])
	}
	return true
}

func (o *optimizer) isRegisterCopy(in *eu.Inst) bool {
	if in.Op == eu.LoadPayload {
		return o.copiesWholeRegister(in)
	}
	src := &in.Src[0]
	if src.File != eu.VGRF || in.Dst.File != eu.VGRF || !in.IsRawMove() {
		return false
	}
	return !o.IsPartialWrite(in) && src.IsContiguous() && o.SubRegOf(src) == 0
}

func (o *optimizer) mayCoalesce(in *eu.Inst) bool {
	return o.isRegisterCopy(in) && o.VGRFSize[o.Sources(in)[0].Nr] <= o.VGRFSize[in.Dst.Nr]
}

func (c *coalescer) start(o *optimizer) {
	live := o.liveness()
	c.optimizer = o
	c.blockStart = 0
	c.from = flow.None
	c.homes = buffer.Sized(c.homes, len(o.VGRFSize))
	c.vars = buffer.Sized(c.vars, len(live.Span))
	for nr := range c.homes {
		c.homes[nr] = home{nr: int32(nr)}
	}
	for v, span := range live.Span {
		use := &c.vars[v]
		use.span = span
		use.into = int32(v)
		use.firstWrite = flow.Never.Start
		use.finalWrite = flow.None
		use.lastWrite = flow.None
		use.lastRead = flow.None
	}
	for at := range live.Effects {
		for v := live.Effects[at].First; v < live.Effects[at].End; v++ {
			c.vars[v].firstWrite = min(c.vars[v].firstWrite, int32(at))
			c.vars[v].finalWrite = int32(at)
		}
	}
}

func (c *coalescer) record(in *eu.Inst, at int32) {
	if in.Op == eu.Nop {
		return
	}
	effect := &c.live.Effects[at]
	for _, v := range c.live.Reads(effect) {
		c.merged(v).lastRead = at
	}
	for v := effect.First; v < effect.End && in.Dst.File == eu.VGRF; v++ {
		c.merged(v).lastWrite = at
	}
	if in.Op.Is(eu.ControlFlow) {
		c.blockStart = at + 1
	}
}

// merged returns the use of the variable that v has become, halving the way there.
func (c *coalescer) merged(v int32) *varUse {
	use := &c.vars[v]
	for use.into != v {
		v = c.vars[use.into].into
		use.into = v
		use = &c.vars[v]
	}
	return use
}

func (c *coalescer) rename(in *eu.Inst) {
	c.resolve(&in.Dst)
	sources := c.Sources(in)
	for i := range sources {
		c.resolve(&sources[i])
	}
}

// resolve points an operand at its register's home, halving the way there.
func (c *coalescer) resolve(r *eu.Reg) {
	for r.File == eu.VGRF && c.homes[r.Nr].nr != r.Nr {
		h := &c.homes[r.Nr]
		*h = home{c.homes[h.nr].nr, h.offset + c.homes[h.nr].offset}
		r.Nr = h.nr
		r.Offset += h.offset
	}
}

// consider adds a copy to the run, and merges the registers once the run is complete.
func (c *coalescer) consider(in *eu.Inst, at int32) bool {
	const maxRegs = 64 // pending has a bit for each
	src := c.Sources(in)[0]
	to := home{in.Dst.Nr, in.Dst.Offset - src.Offset}
	size := c.VGRFSize[src.Nr]
	if src.Nr == to.nr {
		return to.offset == 0 && c.drop(in)
	}
	fits := to.offset >= 0 && c.RegAt(to.offset)+size <= c.VGRFSize[to.nr]
	if !fits || size >= maxRegs || c.isSnapshot(src.Nr) || c.outgrowsLastSend(src.Nr, to.nr) {
		return false
	}
	if src.Nr != c.from {
		c.from = src.Nr
		c.to = to
		c.pending = 1<<size - 1
		c.run = c.run[:0]
	}
	copied := uint64(1<<c.RegsWritten(in)-1) << c.RegOf(&src)
	if to != c.to {
		return false
	}
	if copied&^c.pending != 0 || !c.canShare(in, src, at) {
		c.from = flow.None
		return false
	}
	c.run = append(c.run, at)
	c.pending &^= copied
	if c.pending != 0 {
		return false
	}
	c.merge()
	return true
}

func (c *coalescer) merge() {
	from := c.live.First[c.from]
	to := c.live.First[c.to.nr] + c.RegAt(c.to.offset)
	for i := range c.VGRFSize[c.from] {
		s, d := c.vars[from+i], &c.vars[to+i]
		*d = varUse{
			span:       d.span.Union(s.span),
			firstWrite: min(d.firstWrite, s.firstWrite),
			finalWrite: max(d.finalWrite, s.finalWrite),
			lastWrite:  max(d.lastWrite, s.lastWrite),
			lastRead:   max(d.lastRead, s.lastRead),
			into:       to + i,
		}
		c.vars[from+i].into = to + i
	}
	c.homes[c.from] = c.to
	c.from = flow.None
	for _, at := range c.run {
		c.rename(&c.Insts[at])
		c.drop(&c.Insts[at])
	}
}

// drop deletes a copy of a register to itself, keeping any flag that it sets.
func (c *coalescer) drop(in *eu.Inst) bool {
	if in.Cond == eu.CondNone {
		remove(in)
	} else {
		in.Dst = eu.Null(in.Dst.Type)
	}
	return true
}
