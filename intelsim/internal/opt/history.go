package opt

import (
	"math/bits"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// history tells a pass that walks forward where each register and flag was last
// written, so that it never has to scan back.
type history struct {
	flow.Vars
	program *eu.Program
	// written holds an instruction for each slot: the variables, the general
	// registers, then the message registers.
	written               []int32
	flagWritten, flagRead [eu.MaxFlagBytes]int32
	blockStart            int32
}

func (o *optimizer) startHistory() *history {
	h := &o.history
	h.program = o.Program
	h.blockStart = 0
	h.Number(o.Program)
	h.written = buffer.Filled(h.written, h.Count()+int(o.RegCount())+o.Hardware.Registers.Message, flow.None)
	for i := range h.flagRead {
		h.flagWritten[i] = flow.None
		h.flagRead[i] = flow.None
	}
	return h
}

// slots is a range of a history's registers.
type slots struct{ first, end int32 }

// slotsOf returns the registers that hold a number of bytes from r on. There are
// none for a file that no instruction writes.
func (h *history) slotsOf(r *eu.Reg, size int) slots {
	p := h.program
	regs := p.RegsFor(int(p.SubRegOf(r)) + size)
	var first int32
	switch r.File {
	case eu.VGRF:
		first, end := h.From(r, regs)
		return slots{first, end}
	case eu.GRF:
		first = int32(h.Count()) + p.RegOf(r)
	case eu.MRF:
		first = int32(h.Count()) + p.RegCount() + p.RegOf(r)
	default:
		return slots{}
	}
	return slots{first, min(first+int32(regs), int32(len(h.written)))}
}

func (h *history) dstSlots(in *eu.Inst) slots { return h.slotsOf(&in.Dst, int(in.Written)) }

func (h *history) sourceSlots(in *eu.Inst, i int) slots {
	return h.slotsOf(&h.program.Sources(in)[i], h.program.SizeRead(in, i))
}

// latest returns the greatest of the values that a table has for the slots.
func (s slots) latest(table []int32) int32 {
	last := flow.None
	for _, at := range table[s.first:s.end] {
		last = max(last, at)
	}
	return last
}

// earliest returns the least of them.
func (s slots) earliest(table []int32) int32 {
	first := flow.Never.Start
	for _, at := range table[s.first:s.end] {
		first = min(first, at)
	}
	return first
}

func (s slots) set(table []int32, value int32) {
	for i := s.first; i < s.end; i++ {
		table[i] = value
	}
}

// lastSourceWrite returns the last instruction that wrote any source of in.
func (h *history) lastSourceWrite(in *eu.Inst) int32 {
	last := flow.None
	for i := range int(in.NumSrc) {
		last = max(last, h.sourceSlots(in, i).latest(h.written))
	}
	return last
}

// producer returns the instruction in this block that last wrote in's first
// source, if that wrote all of it and nothing else, in the same channels.
// The result of a comparison is all zeros or all ones, so its low part stands for the whole.
func (h *history) producer(in *eu.Inst) (*eu.Inst, int32) {
	src := in.Src[0]
	at := h.sourceSlots(in, 0).latest(h.written)
	if at < h.blockStart || src.File == eu.MRF || src.Width != 0 {
		return nil, flow.None
	}
	p := &h.program.Insts[at]
	readsEnough := p.Dst.Type.Size() == src.Type.Size() || p.Op == eu.Cmp && !src.Type.IsFloat()
	inStep := p.Dst.ByteStride() == src.ByteStride() || p.Dst.IsConvergent() && src.IsScalar()
	samePlace := p.Dst.Offset == src.Offset && inStep && readsEnough
	if !samePlace || h.program.IsPartialWrite(p) || !sameChannels(p, in) {
		return nil, flow.None
	}
	return p, at
}

// record notes what the instruction at a position writes.
func (h *history) record(in *eu.Inst, at int32) {
	h.dstSlots(in).set(h.written, at)
	if in.Op.Is(eu.ControlFlow) {
		h.blockStart = at + 1
	}
}

// recordFlags notes the flags that it reads and writes.
func (h *history) recordFlags(in *eu.Inst, at int32) {
	if in.MayUseFlags() {
		setFlags(&h.flagRead, in.FlagsRead(), at)
		setFlags(&h.flagWritten, in.FlagsWritten(), at)
	}
}

func setFlags(table *[eu.MaxFlagBytes]int32, mask eu.FlagBytes, at int32) {
	for ; mask != 0; mask &= mask - 1 {
		table[bits.TrailingZeros16(mask)] = at
	}
}

func latestFlag(table *[eu.MaxFlagBytes]int32, mask eu.FlagBytes) int32 {
	last := flow.None
	for ; mask != 0; mask &= mask - 1 {
		last = max(last, table[bits.TrailingZeros16(mask)])
	}
	return last
}
