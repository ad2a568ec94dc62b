package ir

import "slices"

// Blocks are not stored: they are what lies between markers, numbered in program order. In structured
// code only a loop's back edges go up, so one sweep finds the dominators. Each subtree of the dominator
// tree then gets a range of numbers, which makes Dominates one comparison.
//
//	b0; if { b1 } else { b2 }; b3   =>  b0 dominates b1, b2 and b3, and each of those only itself

// BlockID is an index into CFG.Blocks, which are in program order.
type BlockID int32

// NoBlock is no block.
const NoBlock BlockID = -1

// Block is the instructions between two neighbouring markers.
type Block struct {
	Start, End Value // the markers
	// Exit is where control leaves, and so names the outgoing edge: the
	// block's jump if it has one, and otherwise End.
	Exit  Value
	Succs [2]BlockID // the second only before an if, for the else branch
	// Idom is the immediate dominator. An unreachable block has the block before
	// its construct, and counts for nothing in the dominance of reachable ones.
	Idom      BlockID
	Loop      BlockID // the first block of the innermost loop, or NoBlock
	LoopDepth int32
	Reachable bool

	firstPred, numPreds int32
	domFirst, domSize   int32 // the subtree's place in a preorder of the dominator tree
}

// CFG is the blocks of a shader, with dominance and loop nesting. It describes
// the shader as it was at Compute, which reuses the storage.
type CFG struct {
	Blocks []Block
	// BlockOf is indexed by Value. A marker belongs to the block that it ends,
	// and impl to the one that it starts.
	BlockOf []BlockID
	// Position is indexed by Value, and rises in program order.
	Position []int32

	preds []BlockID
	loops []BlockID
}

// Compute analyses s, in linear time.
func (g *CFG) Compute(s *Shader) {
	g.findBlocks(s)
	g.findEdges(s)
	g.findDominators(s)
}

// Preds returns the blocks that lead to b, in program order.
func (g *CFG) Preds(b BlockID) []BlockID {
	block := &g.Blocks[b]
	return g.preds[block.firstPred : block.firstPred+block.numPreds]
}

// After returns the block that a marker starts.
func (g *CFG) After(marker Value) BlockID {
	b := g.BlockOf[marker]
	if g.Blocks[b].Start == marker {
		return b
	}
	return b + 1
}

// Dominates reports whether every path to b goes through a. A block dominates itself.
func (g *CFG) Dominates(a, b BlockID) bool {
	return uint32(g.Blocks[b].domFirst-g.Blocks[a].domFirst) < uint32(g.Blocks[a].domSize)
}

// CommonDominator returns the nearest block that dominates both. Either may be NoBlock.
func (g *CFG) CommonDominator(a, b BlockID) BlockID {
	if a == NoBlock || b == NoBlock {
		return max(a, b)
	}
	// Both climb, so that the nearer one sets the cost.
	for !g.Dominates(a, b) {
		if g.Dominates(b, a) {
			return b
		}
		a, b = g.Blocks[a].Idom, g.Blocks[b].Idom
	}
	return a
}

// UseBlock returns the block that needs a use's value: for a phi, the one that the edge leaves.
func (g *CFG) UseBlock(s *Shader, use Use) BlockID {
	if user := s.User(use); s.Op(user) != OpPhi {
		return g.BlockOf[user]
	}
	return g.BlockOf[s.srcs[use].Edge()]
}

func (g *CFG) findBlocks(s *Shader) {
	g.Blocks = g.Blocks[:0]
	g.loops = append(g.loops[:0], NoBlock)
	g.BlockOf = slices.Grow(g.BlockOf[:0], s.NumValues())[:s.NumValues()]
	g.Position = slices.Grow(g.Position[:0], s.NumValues())[:s.NumValues()]
	blockOf, positions := g.BlockOf, g.Position
	position, current := int32(0), NoBlock
	for v := s.Next(None); v != None; v = s.Next(v) {
		position++
		blockOf[v] = current
		positions[v] = position
		op := s.Op(v)
		if !op.isControl() || op.Class() != ClassMarker {
			continue
		}
		if op == OpFunc {
			g.BlockOf[v] = current + 1
		} else {
			block := &g.Blocks[current]
			block.End, block.Exit = v, v
			if !s.FallsThrough(v) {
				block.Exit = s.Prev(v)
			}
		}
		switch op {
		case OpEndFunc:
			continue
		case OpLoop:
			g.loops = append(g.loops, current+1)
		case OpEndLoop:
			g.loops = g.loops[:len(g.loops)-1]
		}
		current++
		depth := len(g.loops) - 1
		g.Blocks = append(g.Blocks, Block{Start: v, Idom: NoBlock, Loop: g.loops[depth], LoopDepth: int32(depth)})
	}
}

func (g *CFG) findEdges(s *Shader) {
	for b := range BlockID(len(g.Blocks)) {
		block := &g.Blocks[b]
		block.Succs = [2]BlockID{NoBlock, NoBlock}
		switch exit := block.Exit; s.Op(exit) {
		case OpIf:
			block.Succs = [2]BlockID{b + 1, g.After(s.Else(exit))}
		case OpElse:
			block.Succs[0] = g.After(s.End(exit))
		case OpEndIf, OpLoop:
			block.Succs[0] = b + 1
		case OpEndLoop, OpContinue:
			block.Succs[0] = block.Loop
		case OpBreak:
			block.Succs[0] = g.After(s.End(g.Blocks[block.Loop].Start))
		}
		for _, succ := range block.Succs {
			if succ != NoBlock {
				g.Blocks[succ].numPreds++
			}
		}
	}
	total := int32(0)
	for b := range g.Blocks {
		block := &g.Blocks[b]
		block.firstPred = total
		total += block.numPreds
		block.numPreds = 0 // counted again as the list is filled
	}
	g.preds = slices.Grow(g.preds[:0], int(total))[:total]
	for b := range g.Blocks {
		for _, succ := range g.Blocks[b].Succs {
			if succ != NoBlock {
				to := &g.Blocks[succ]
				g.preds[to.firstPred+to.numPreds] = BlockID(b)
				to.numPreds++
			}
		}
	}
}

// findDominators needs one sweep, because in structured code only back edges go up.
func (g *CFG) findDominators(s *Shader) {
	for b := range BlockID(len(g.Blocks)) {
		block := &g.Blocks[b]
		block.domSize = 1
		// From the last predecessor up, so that a loop with many breaks is walked once.
		for _, pred := range slices.Backward(g.Preds(b)) {
			if pred < b && g.Blocks[pred].Reachable {
				block.Idom = g.meet(block.Idom, pred)
				block.Reachable = true
			}
		}
		switch op := s.Op(block.Start); {
		case op == OpFunc:
			block.Reachable = true
		case block.Reachable:
		case op == OpIf || op == OpLoop:
			block.Idom = b - 1
		default:
			block.Idom = g.BlockOf[s.Start(block.Start)]
		}
	}
	// Sizes go up the tree. A subtree's place is first relative to its parent's.
	roots := int32(0)
	for b := len(g.Blocks) - 1; b >= 0; b-- {
		block, taken := &g.Blocks[b], &roots
		if block.Idom != NoBlock {
			taken = &g.Blocks[block.Idom].domSize
		}
		block.domFirst = *taken
		*taken += block.domSize
	}
	for b := range g.Blocks {
		if block := &g.Blocks[b]; block.Idom != NoBlock {
			block.domFirst += g.Blocks[block.Idom].domFirst
		}
	}
}

func (g *CFG) meet(a, b BlockID) BlockID {
	for a != b && a != NoBlock {
		if a > b {
			a = g.Blocks[a].Idom
		} else {
			b = g.Blocks[b].Idom
		}
	}
	return b
}
