package ir

import (
	"cmp"
	"slices"
)

// The chunks that are loaded at constant addresses form runs, and the runs that save most are pushed.
//
//	loads in each chunk   2 1 0 0 1     runs {0, 1} and {4}, scoring 2*3-2 and 2*1-1

// Both are Mesa's.
const (
	// PushReach is how far into a buffer the chunks can lie.
	PushReach = 64
	// pushBenefit weighs a load that pushing saves against a chunk that it takes.
	pushBenefit = 2
)

// PushUsage records the loads from uniform buffers at constant addresses, by chunks of some bytes.
type PushUsage struct {
	Chunk   int32
	buffers []bufferUsage
}

type bufferUsage struct {
	unit    int32
	touched [PushReach]bool
	loads   [PushReach]int32 // that start in each chunk
}

// Add records one load.
func (u *PushUsage) Add(load PushRange) {
	first := load.Offset / u.Chunk
	if load.Offset < 0 || first >= PushReach {
		return
	}
	i := slices.IndexFunc(u.buffers, func(b bufferUsage) bool { return b.unit == load.Unit })
	if i < 0 {
		i = len(u.buffers)
		u.buffers = append(u.buffers, bufferUsage{unit: load.Unit})
	}
	b := &u.buffers[i]
	b.loads[first]++
	last := (load.Offset + load.Size - 1) / u.Chunk
	for chunk := first; chunk <= min(last, PushReach-1); chunk++ {
		b.touched[chunk] = true
	}
}

// Rank returns the runs of chunks, the most profitable first.
func (u *PushUsage) Rank() (ranges []PushRange) {
	type candidate struct {
		PushRange
		score int32
	}
	var runs []candidate
	for i := range u.buffers {
		b := &u.buffers[i]
		for chunk, touched := range b.touched {
			if !touched {
				continue
			}
			if chunk == 0 || !b.touched[chunk-1] {
				runs = append(runs, candidate{PushRange: PushRange{Unit: b.unit, Offset: int32(chunk) * u.Chunk}})
			}
			run := &runs[len(runs)-1]
			run.Size += u.Chunk
			run.score += pushBenefit*b.loads[chunk] - 1
		}
	}
	slices.SortFunc(runs, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.Unit, a.Unit), cmp.Compare(a.Offset, b.Offset))
	})
	for _, run := range runs {
		ranges = append(ranges, run.PushRange)
	}
	return ranges
}
