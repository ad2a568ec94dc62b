package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// knownCopy says that from an instruction on, size bytes at dst equal src.
type knownCopy struct {
	dst, src           eu.Reg
	size               int
	dstSlots, srcSlots slots
	at                 int32
	until              int32 // the end of the arm or loop body that it is in
	partial            bool
	gathered           bool // it is part of a LoadPayload
}

type copyTable struct {
	list []knownCopy
	of   []int32 // for each slot, the copy that last wrote it
}

// propagateCopies replaces each read of a copy with the copy's source.
//
// One walk in program order is enough. A copy holds until either side is written
// or its arm ends, and whatever a loop writes counts as written at its head.
func (o *optimizer) propagateCopies() bool {
	h, table := o.startHistory(), &o.copies
	partners := o.blocks().Partner
	table.list, table.of = buffer.Emptied(table.list, len(o.Insts)), buffer.Filled(table.of, len(h.written), flow.None)
	shifts := o.Settings.On(foldShl) && o.Settings.On(algebraicPass.Switch)
	changed := false
	for i := range o.Insts {
		in, at := &o.Insts[i], int32(i)
		if in.Op == eu.Do {
			for body := at + 1; body < partners[at]; body++ {
				h.record(&o.Insts[body], at)
			}
		}
		sources := o.Sources(in)
		for s := range sources {
			for src := &sources[s]; src.File == eu.VGRF && table.of[h.Of(src)] != flow.None && o.propagateInto(in, s, at, shifts); {
				changed = true
			}
		}
		h.record(in, at)
		if in.Op == eu.Mov || in.Op == eu.LoadPayload {
			o.noteCopies(in, at)
		}
	}
	return changed
}

func (o *optimizer) propagateInto(in *eu.Inst, i int, at int32, shifts bool) bool {
	c := o.copyRead(in, i, at)
	switch {
	case c == nil:
		return false
	case c.src.File == eu.Imm:
		return o.readConstant(in, i, c.src, shifts)
	}
	return o.readThrough(in, i, c)
}

// copyRead returns the copy that last wrote a source, if it holds all of it and is still good.
func (o *optimizer) copyRead(in *eu.Inst, i int, at int32) *knownCopy {
	src, h := &o.Sources(in)[i], &o.history
	c := &o.copies.list[o.copies.of[h.Of(src)]]
	if src.Width != 0 || at >= c.until || c.dstSlots.latest(h.written) != c.at || c.srcSlots.latest(h.written) >= c.at ||
		src.Offset < c.dst.Offset || int(src.Offset-c.dst.Offset)+o.SizeRead(in, i) > c.size {
		return nil
	}
	return c
}

func (o *optimizer) noteCopies(in *eu.Inst, at int32) {
	if in.Dst.File != eu.VGRF || !in.Dst.IsContiguous() || in.Saturate || in.Pred != eu.PredNone {
		return
	}
	switch in.Op {
	case eu.Mov:
		if src := in.Src[0]; src.Type == in.Dst.Type && in.Swizzle[0] == 0 {
			o.noteCopy(knownCopy{dst: in.Dst, src: src, size: int(in.Written), at: at, partial: in.IsPartialWrite()}, o.history.sourceSlots(in, 0))
		}
	case eu.LoadPayload:
		if first := o.Sources(in)[0]; first.File == eu.GRF && o.isRun(in, first) {
			c := knownCopy{dst: in.Dst.As(first.Type), src: first, size: int(in.Written), at: at, gathered: true}
			o.noteCopy(c, o.history.slotsOf(&first, c.size))
			return
		}
		dst := in.Dst
		for i, src := range o.Sources(in) {
			size := in.PayloadSize(i, src)
			if i < int(in.Header) {
				src.Type = eu.UD
			}
			if src.File == eu.VGRF || src.File == eu.GRF {
				o.noteCopy(knownCopy{dst: dst.As(src.Type), src: src, size: size, at: at, gathered: true}, o.history.sourceSlots(in, i))
			}
			dst = dst.Plus(size)
		}
	}
}

func (o *optimizer) noteCopy(c knownCopy, source slots) {
	switch {
	case c.src.File == eu.GRF && c.src.IsContiguous():
		c.src = c.src.Strided(1)
	case c.src.File == eu.GRF, c.src.File == eu.ARF, c.src.File == eu.MRF, c.src.Width != 0:
		return
	}
	c.srcSlots, c.until = source, int32(len(o.Insts))
	g := o.blocks()
	if opener := g.Blocks[g.BlockOf[c.at]].Opener; opener != flow.None {
		c.until = g.Partner[opener]
	}
	c.dstSlots = o.history.slotsOf(&c.dst, c.size)
	c.dstSlots.set(o.copies.of, int32(len(o.copies.list)))
	o.copies.list = append(o.copies.list, c)
}

// readThrough makes source i read the register that c copied, if the instruction can.
func (o *optimizer) readThrough(in *eu.Inst, i int, c *knownCopy) bool {
	src := o.Sources(in)[i]
	if c.partial && in.Op != eu.Mov || c.gathered && o.isPlainGather(in) {
		return false
	}
	direct, ok := compose(src, c)
	if !ok || !o.canRead(in, i, direct) {
		return false
	}
	if c.src.HasModifiers() {
		if !o.canApplyModifiers(in, src, c.src) {
			return false
		}
		if src.Type != c.src.Type {
			retype(in, c.src.Type)
			direct.Type = c.src.Type
		}
	}
	o.Sources(in)[i] = direct
	return true
}

// compose returns the operand that reads, from a copy's source, what read takes
// from its destination.
func compose(read eu.Reg, c *knownCopy) (eu.Reg, bool) {
	const maxStride = 4
	size, offset := c.src.Type.Size(), int(read.Offset-c.dst.Offset)
	stride := int(read.Stride) * int(c.src.Stride)
	if read.Type.Size() > size || stride > maxStride || c.src.Stride != 1 && read.ByteStride()%size != 0 {
		return eu.Reg{}, false
	}
	direct := c.src.FromChannel(offset / size).Plus(offset % size).As(read.Type).Strided(stride)
	if read.Abs {
		direct = direct.Absolute()
	}
	direct.Negate = direct.Negate != read.Negate
	return direct, true
}

func (o *optimizer) canRead(in *eu.Inst, i int, src eu.Reg) bool {
	switch {
	case in.Op == eu.Send && in.EOT() && !o.fitsLastRegisters(in, i, src):
		return false
	case in.Op == eu.Pln && i == 1 && o.Platform.EvenPlanes && src.Start()%(2*eu.RegSize) != 0:
		return false
	case !in.ReadsPerChannel(i):
		return src.IsContiguous() && src.Offset%eu.RegSize == 0
	case in.Op == eu.Logical, in.Op == eu.LoadPayload:
		return true
	case in.Op == eu.MovIndirect, in.Op == eu.Broadcast:
		return src.IsContiguous()
	case src.File == eu.GRF && in.Dst.Span(int(in.ExecSize)) > src.Span(int(in.ExecSize)):
		return false
	}
	return o.TakesRegion(in, src)
}

// fitsLastRegisters reports whether the thread's last send could take src as a
// payload: both payloads are allocated, whole, at the top of the register file.
func (o *optimizer) fitsLastRegisters(in *eu.Inst, i int, src eu.Reg) bool {
	const available = 15
	if src.File != eu.VGRF {
		return false
	}
	regs := o.VGRFSize[src.Nr]
	for j, other := range in.Src[:eu.SendDescriptor] {
		if j != i && other.File == eu.VGRF {
			if other.Nr == src.Nr {
				return false
			}
			regs += o.VGRFSize[other.Nr]
		}
	}
	return regs <= available
}

// canApplyModifiers reports whether an instruction that has read as a source could
// apply the modifiers of the copy's source itself.
func (o *optimizer) canApplyModifiers(in *eu.Inst, read, copied eu.Reg) bool {
	switch {
	case copied.Negate && !copied.Type.IsSigned(), in.Op.Is(eu.Logic) && o.Platform.LogicalNegate:
		return false
	case in.Op == eu.LoadPayload:
		return in.Header == 0 && read.Type == copied.Type
	case !o.TakesModifiers(in):
		return false
	}
	return read.Type == copied.Type || read.Type.Size() == copied.Type.Size() && isTypeless(in)
}

// isTypeless reports whether the instruction only passes bits on, so that any
// type of the same size would do.
func isTypeless(in *eu.Inst) bool {
	if in.Cond != eu.CondNone || in.Saturate || in.Op != eu.Mov && in.Op != eu.Sel {
		return false
	}
	for _, src := range in.Src[:in.NumSrc] {
		if src.Type != in.Dst.Type || src.HasModifiers() {
			return false
		}
	}
	return true
}

func retype(in *eu.Inst, t eu.Type) {
	in.Dst.Type = t
	for i := range in.NumSrc {
		in.Src[i].Type = t
	}
}

// isPlainGather reports whether a LoadPayload copies either all of one virtual
// register or parts of several. Reading through another LoadPayload would undo
// what CSE made, or what coalescing is about to delete.
func (o *optimizer) isPlainGather(in *eu.Inst) bool {
	if in.Op != eu.LoadPayload {
		return false
	}
	sources, several := o.Sources(in), false
	for _, src := range sources {
		if src.File != eu.VGRF || src.HasModifiers() || !src.IsContiguous() {
			return false
		}
		several = several || src.Nr != sources[0].Nr
	}
	return several || o.copiesWholeRegister(in)
}

// copiesWholeRegister reports whether a LoadPayload copies one virtual register as it is.
func (o *optimizer) copiesWholeRegister(in *eu.Inst) bool {
	sources := o.Sources(in)
	if in.Dst.File != eu.VGRF || in.IsPartialWrite() || len(sources) == 0 || sources[0].File != eu.VGRF {
		return false
	}
	first := eu.Reg{File: eu.VGRF, Stride: 1, Nr: sources[0].Nr}
	return o.isRun(in, first) && in.Written == o.VGRFSize[first.Nr]*eu.RegSize
}

// isRun reports whether a LoadPayload's sources are the adjacent registers from next on.
func (o *optimizer) isRun(in *eu.Inst, next eu.Reg) bool {
	for i, src := range o.Sources(in) {
		if !src.IsContiguous() || src != next.As(src.Type) {
			return false
		}
		next = next.Plus(in.PayloadSize(i, src))
	}
	return true
}
