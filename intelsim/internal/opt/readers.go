package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// readerIndex has the sources that name a virtual register, sorted by that register.
type readerIndex struct {
	places []sourcePlace
	runs   []readerRun // per virtual register, its part of places
}

type readerRun struct{ first, end int32 }

// sourcePlace is one source of the instruction at a position.
type sourcePlace struct{ at, source int32 }

// build is a counting sort, for a program that reads no register more often than uses says.
func (x *readerIndex) build(p *eu.Program, uses []int32) {
	x.runs = buffer.Sized(x.runs, len(uses))
	var total int32
	for nr, count := range uses {
		x.runs[nr] = readerRun{total, total}
		total += count
	}
	x.places = buffer.Sized(x.places, int(total))
	for at := range p.Insts {
		for i, src := range p.Sources(&p.Insts[at]) {
			if src.File == eu.VGRF {
				run := &x.runs[src.Nr]
				x.places[run.end] = sourcePlace{int32(at), int32(i)}
				run.end++
			}
		}
	}
}

// of returns the sources that named a register when the index was built.
func (x *readerIndex) of(nr int32) []sourcePlace { return x.places[x.runs[nr].first:x.runs[nr].end] }
