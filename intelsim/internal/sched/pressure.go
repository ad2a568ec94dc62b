package sched

import (
	"slices"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// An instruction frees the registers of the values that it is the last to read, and takes those of a value
// that it is the first to write. Counting each value's remaining reads tells both as the block is issued.

// value is a virtual register or a unit of the starting ones, within the current block.
type value struct {
	span flow.Interval
	size int32 // in units

	block     int32 // the start of the block that the rest describes
	reads     int32 // not yet issued
	readers   int32 // their instructions, XORed: the last reader, once one is left
	lastWrite int32 // an instruction; pressure.previousWrite links the others
	occupied  bool
	outlives  bool
}

// pressure tracks how many registers each instruction would free if it came next.
type pressure struct {
	program *eu.Program
	insts   []eu.Inst
	// The ranges in the original order.
	spans   []flow.Interval
	payload []int32

	values []value // the virtual registers, then the starting ones

	// uses[useStart[i]:useStart[i+1]] are the values that instruction i reads.
	// They are listed when a mode first asks.
	uses, useStart []int32
	previousWrite  []int32
	affected       []int32
}

func (t *pressure) prepare(p *eu.Program, insts []eu.Inst, ranges *flow.Ranges) {
	t.program, t.insts = p, insts
	t.spans = append(t.spans[:0], ranges.VGRF...)
	// Mesa looks a unit up as if its number were a register's, so with wide registers it misses the later ones.
	t.payload = buffer.Filled(t.payload, int(p.UnitsIn(int32(p.PayloadRegs))), flow.None)
	copy(t.payload, ranges.Payload)
	if len(t.payload) > 0 && !p.Release.Allocation.KeepsHeader {
		t.payload[0] = int32(len(insts)) // it may be needed for spills
	}
	t.uses = t.uses[:0]
	t.useStart = t.useStart[:0]
}

// start readies the tracker for a run over the whole program.
func (t *pressure) start() {
	t.values = buffer.Emptied(t.values, len(t.spans)+len(t.payload))
	for nr, span := range t.spans {
		size := t.program.UnitsIn(t.program.VGRFSize[nr])
		t.values = append(t.values, value{span: span, size: size, block: flow.None})
	}
	for _, last := range t.payload {
		t.values = append(t.values, value{span: flow.Interval{Start: flow.None, End: last}, size: 1, block: flow.None})
	}
	t.previousWrite = buffer.Filled(t.previousWrite, len(t.insts), flow.None)
	if len(t.useStart) == 0 {
		t.listUses()
	}
}

func (t *pressure) listUses() {
	p := t.program
	for at := range t.insts {
		in := &t.insts[at]
		t.useStart = append(t.useStart, int32(len(t.uses)))
		sources := p.Sources(in)
		for i, src := range sources {
			switch {
			case slices.Contains(sources[:i], src):
			case src.File == eu.VGRF:
				t.uses = append(t.uses, src.Nr)
			case src.File == eu.GRF:
				end := min(src.Unit()+p.UnitsRead(in, i), int32(len(t.payload)))
				for unit := src.Unit(); unit < end; unit++ {
					t.uses = append(t.uses, int32(len(p.VGRFSize))+unit)
				}
			}
		}
	}
	t.useStart = append(t.useStart, int32(len(t.uses)))
}

func (t *pressure) usedBy(at int32) []int32 { return t.uses[t.useStart[at]:t.useStart[at+1]] }

func (t *pressure) enter(block flow.Block) {
	if block.Start == 0 {
		t.start()
	}
	// A value that only reaches a closing branch is carried along it.
	exit := block.End
	if t.insts[exit-1].Op.Is(eu.ControlFlow) {
		exit--
	}
	inBlock := func(id int32) *value {
		v := &t.values[id]
		if v.block != block.Start {
			v.block = block.Start
			v.reads = 0
			v.readers = 0
			v.lastWrite = flow.None
			v.occupied = v.span.Start < block.Start
			v.outlives = v.span.End >= exit
		}
		return v
	}
	for at := block.Start; at < block.End; at++ {
		for _, id := range t.usedBy(at) {
			v := inBlock(id)
			v.reads++
			v.readers ^= at
		}
		if dst := t.insts[at].Dst; dst.File == eu.VGRF {
			v := inBlock(dst.Nr)
			t.previousWrite[at] = v.lastWrite
			v.lastWrite = at
		}
	}
}

// freed returns the units that an instruction releases, less those it takes.
func (t *pressure) freed(at int32) int32 {
	var regs int32
	if dst := &t.insts[at].Dst; dst.File == eu.VGRF && !t.values[dst.Nr].occupied {
		regs = -t.values[dst.Nr].size
	}
	for _, id := range t.usedBy(at) {
		if v := &t.values[id]; v.reads == 1 && !v.outlives {
			regs += v.size
		}
	}
	return regs
}

// issue records an instruction, and returns those for which freed has changed.
func (t *pressure) issue(at int32) []int32 {
	t.affected = t.affected[:0]
	if dst := &t.insts[at].Dst; dst.File == eu.VGRF && !t.values[dst.Nr].occupied {
		v := &t.values[dst.Nr]
		v.occupied = true
		for writer := v.lastWrite; writer != flow.None; writer = t.previousWrite[writer] {
			t.affected = append(t.affected, writer)
		}
	}
	for _, id := range t.usedBy(at) {
		v := &t.values[id]
		v.readers ^= at
		v.reads--
		if v.reads == 1 {
			t.affected = append(t.affected, v.readers)
		}
	}
	return t.affected
}
