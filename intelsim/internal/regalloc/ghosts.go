package regalloc

import "nirlab/intelsim/internal/flow"

// Mesa leaves the node of a spilled value in its graph, where it still takes a register. It keeps the load that
// it had, and each register that is later made to carry a spill within its old life becomes its neighbour.
// None of that is needed, but it decides which register each real value gets. [Mesa]

// ghost is such a node.
type ghost struct {
	vgrf      int32
	life      flow.Interval
	load      int32
	firstTemp int32 // the first virtual register that was made after it was spilled
}

// haunt adds the ghosts' loads and edges to the graph of some lives.
func (g *graph) haunt(l *lives) {
	for _, ghost := range l.ghosts {
		n := g.nodeOf[ghost.vgrf]
		g.nodes[n].staleLoad = ghost.load
		for nr := ghost.firstTemp; int(nr) < len(l.vgrf); nr++ {
			if l.vgrf[nr].Interferes(ghost.life) {
				g.join(n, g.nodeOf[nr])
			}
		}
	}
}
