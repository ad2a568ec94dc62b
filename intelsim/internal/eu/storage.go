package eu

import (
	"slices"
	"sync"

	"nirlab/intelsim/internal/buffer"
	"nirlab/internal/limits"
)

// A shader is compiled at up to three widths, and its instructions are copied
// by each lowering. Their storage is most of the back end's memory, so it is reused.
var storage = sync.Pool{New: func() any { return new(Program) }}

// checkLength comes before a list of instructions grows to a length. See limits.Within.
func checkLength(length int) {
	limits.Enforce(length, limits.MachineInstructions, "machine instructions")
}

// NewProgram returns an empty program with room for n instructions.
func NewProgram(n int) *Program {
	n = min(n, limits.MachineInstructions)
	old := storage.Get().(*Program)
	return &Program{
		Insts: buffer.Emptied(old.Insts, n), VGRFSize: buffer.Emptied(old.VGRFSize, n),
		operands: old.operands[:0], spare: old.spare, emitted: old.emitted,
	}
}

// Recycle gives up the program's storage, to which nothing may still point.
func (p *Program) Recycle() {
	old := *p
	p.Insts = nil
	p.VGRFSize = nil
	p.operands = nil
	p.spare = nil
	p.emitted = nil
	storage.Put(&old)
}

// Shrink keeps of a final program's storage only what its instructions need.
func (p *Program) Shrink() {
	insts := slices.Clone(p.Insts)
	p.Recycle()
	p.Insts = insts
}
