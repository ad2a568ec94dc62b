package regalloc

import (
	"math/rand/v2"
	"testing"
)

// The census and the occupancy answer as a look at each pair of nodes would.
func TestOverlapTablesAgreeWithThePairs(t *testing.T) {
	const nodes = 100
	random := rand.New(rand.NewPCG(5, 6))
	extents := make([]extent, nodes)
	for n := range extents {
		extents[n] = extent{last: int32(n + random.IntN(min(nodes-n, 40))), size: 1 + random.Int32N(4)}
	}
	var remaining census
	var occupied occupancy
	remaining.reset(extents)
	occupied.reset(nodes)
	moved := make([]bool, nodes)
	for _, node := range random.Perm(nodes) {
		n := int32(node)
		e := extents[node]
		var others tally
		var taken regSet
		for other := range int32(nodes) {
			switch {
			case other == n || other > e.last || extents[other].last < n:
			case moved[other]:
				taken = taken.with(run(other, 1))
			default:
				others = others.plus(tally{1, extents[other].size})
			}
		}
		if got := remaining.around(n, e); got != others {
			t.Errorf("node %d has %v around it, want %v", n, got, others)
		}
		if got := occupied.taken(n, e.last); got != taken {
			t.Errorf("node %d finds %x taken, want %x", n, got, taken)
		}
		remaining.remove(n, e)
		occupied.take(n, e.last, run(n, 1))
		moved[n] = true
	}
}
