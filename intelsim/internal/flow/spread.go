package flow

import (
	"math/bits"

	"nirlab/intelsim/internal/buffer"
)

// batchSize is how many variables are followed through the blocks at once, one bit each.
const batchSize = 64

// blockSets holds what is known of a batch of variables at one block.
type blockSets struct {
	in, out, killed uint64
	defined         uint64 // may have been written by the block's end
	entered         uint64 // in, and defined at some predecessor
}

// spread follows the variables that leave their block. They go in batches, by
// their first access, so that a batch spans few blocks.
func (l *Liveness) spread() {
	l.sets = buffer.Zeroed(l.sets, len(l.Blocks))
	batch := make([]int32, 0, batchSize)
	for i := range l.accesses {
		first := &l.accesses[i]
		v := first.Var
		onlyWrittenHere := !first.exposed && l.progress[v].lastAccess == int32(i)
		if first.previous != None || l.progress[v].firstWrite == None || onlyWrittenHere {
			continue
		}
		batch = append(batch, v)
		if len(batch) == batchSize {
			l.spreadBatch(batch)
			batch = batch[:0]
		}
	}
	if len(batch) > 0 {
		l.spreadBatch(batch)
	}
}

func (l *Liveness) spreadBatch(batch []int32) {
	first, last := l.seed(batch)
	for again := true; again; {
		again = l.flowBack(first, last)
	}
	// Each span reaches from the first edge of a block at which its variable is live, to the last.
	var seen uint64
	all := uint64(1)<<len(batch) - 1
	for b := first; b <= last && seen != all; b++ {
		l.extend(batch, l.sets[b].entered, &seen, l.Blocks[b].Start)
		l.extend(batch, l.sets[b].out, &seen, l.Blocks[b].End-1)
	}
	seen = 0
	for b := last; b >= first && seen != all; b-- {
		l.extend(batch, l.sets[b].out, &seen, l.Blocks[b].End-1)
		l.extend(batch, l.sets[b].entered, &seen, l.Blocks[b].Start)
	}
	for i, v := range batch {
		for a := l.progress[v].lastAccess; a != None; a = l.accesses[a].previous {
			l.accesses[a].LiveOut = l.sets[l.accesses[a].block].out>>i&1 != 0
		}
	}
	clear(l.sets[first : last+1])
}

// seed enters a batch's accesses, and returns the blocks outside which none of it is live.
func (l *Liveness) seed(batch []int32) (first, last int32) {
	first = int32(len(l.Blocks))
	for i, v := range batch {
		for a := l.progress[v].lastAccess; a != None; a = l.accesses[a].previous {
			access := &l.accesses[a]
			if access.killed {
				l.sets[access.block].killed |= 1 << i
			} else if access.exposed {
				l.sets[access.block].in |= 1 << i
			}
			first = min(first, access.block)
			last = max(last, access.block)
		}
		from := l.progress[v].firstWrite
		if loop := l.Blocks[from].OuterLoop; loop != None {
			from = loop
		}
		l.sets[from].defined |= 1 << i
		first = min(first, from)
	}
	if loop := l.Blocks[last].OuterLoop; loop != None {
		last = l.BlockOf[l.Partner[l.Blocks[loop].Start]]
	}
	for b := first; b < last; b++ {
		l.sets[b+1].defined |= l.sets[b].defined
	}
	return first, last
}

// flowBack makes one sweep, and reports whether a loop needs another.
func (l *Liveness) flowBack(first, last int32) (again bool) {
	for b := last; b >= first; b-- {
		block := &l.Blocks[b]
		sets := &l.sets[b]
		for _, next := range &block.Succs {
			if next != None {
				carried := l.sets[next].in & sets.defined
				l.sets[next].entered |= carried
				sets.out |= carried
			}
		}
		if in := sets.in | sets.out&^sets.killed; in != sets.in {
			sets.in = in
			again = again || block.LoopHead
		}
	}
	return again
}

// extend takes an instruction into the span of each live variable that was not yet seen.
func (l *Liveness) extend(batch []int32, live uint64, seen *uint64, at int32) {
	for fresh := live &^ *seen; fresh != 0; fresh &= fresh - 1 {
		span := &l.Span[batch[bits.TrailingZeros64(fresh)]]
		*span = span.Union(Interval{at, at})
	}
	*seen |= live
}
