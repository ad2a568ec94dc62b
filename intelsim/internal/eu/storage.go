package eu

import (
	"slices"
	"sync"
)

// A shader is compiled at up to three widths, and its instructions are copied
// by each lowering. Their storage is most of the back end's memory, so it is reused.
var storage sync.Pool

// NewInsts returns an empty list with room for n instructions.
func NewInsts(n int) []Inst {
	var list []Inst
	if old, ok := storage.Get().(*[]Inst); ok {
		list = *old
	}
	return slices.Grow(list[:0], n)
}

// Release gives up the program's instructions, to which nothing may still point.
func (p *Program) Release() {
	for _, list := range [...][]Inst{p.Insts, p.spare} {
		if cap(list) > 0 {
			storage.Put(&list)
		}
	}
	p.Insts, p.spare = nil, nil
}
