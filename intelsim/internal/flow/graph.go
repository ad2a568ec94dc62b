// Package flow holds the analyses of an EU program's control flow: its basic
// blocks, and where each virtual register and flag is live. The analyses keep
// their buffers, so one value serves any number of programs in turn.
package flow

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// None stands for no block and no instruction.
const None int32 = -1

// Block is a run of instructions that control enters only at the top. EndIf and
// Do start a block; If, Else, Do, Break, Continue and While end one. A halt does
// neither, since the channels that it stops compute nothing that is used.
type Block struct {
	Start, End int32 // the block is Insts[Start:End], and is never empty
	// Opener is the If, Else or Do that starts the innermost arm or loop body
	// around the block, or None. The block of a Do counts as outside its loop.
	Opener int32
	// OuterLoop is the block of the outermost Do around the block, its own included, or None.
	OuterLoop int32
	// LoopHead says that control may come back to the block: it is a Do, or follows one.
	LoopHead bool
	// Succs are the blocks that the thread, or one of its channels, may run next;
	// unused entries are None.
	Succs [3]int32
}

// Graph is a program's basic blocks, in program order.
//
// Its edges cover the paths of the thread as well as those of one channel. The
// thread runs an else arm after the then arm, and keeps a loop going after some
// channels have left it, so values of waiting channels must survive both.
type Graph struct {
	Blocks []Block
	// BlockOf gives the block of each instruction.
	BlockOf []int32
	// Partner gives, for If, its Else or EndIf; for Else, its EndIf; for EndIf and
	// Do, the other end of the construct; and for While, Break and Continue, the Do.
	Partner []int32

	open, loops []int32
}

// Build makes g the graph of the instructions.
func (g *Graph) Build(insts []eu.Inst) {
	g.findBlocks(insts)
	for b := range g.Blocks {
		g.link(insts, int32(b))
	}
}

func (g *Graph) findBlocks(insts []eu.Inst) {
	g.Blocks = g.Blocks[:0]
	g.open = g.open[:0]
	g.loops = g.loops[:0]
	g.BlockOf = buffer.Sized(g.BlockOf, len(insts))
	g.Partner = buffer.Sized(g.Partner, len(insts))
	for at := 0; at < len(insts); {
		if insts[at].Op == eu.EndIf {
			g.closeIf(int32(at))
		}
		g.startBlock(int32(at), insts[at].Op)
		at = g.fillBlock(insts, at)
		g.Blocks[len(g.Blocks)-1].End = int32(at)
	}
}

// fillBlock enters the instructions of the newest block, and returns its end.
func (g *Graph) fillBlock(insts []eu.Inst, start int) int {
	block := int32(len(g.Blocks) - 1)
	blockOf := g.BlockOf[:len(insts)]
	partner := g.Partner[:len(insts)]
	for at := start; at < len(insts); at++ {
		switch op := insts[at].Op; {
		case !op.Is(eu.ControlFlow):
			blockOf[at] = block
			partner[at] = None
		case at > start && (op == eu.EndIf || op == eu.Do):
			return at
		case op == eu.EndIf:
			blockOf[at] = block
		default:
			blockOf[at] = block
			partner[at] = None
			g.nest(int32(at), op)
			return at + 1
		}
	}
	return len(insts)
}

func (g *Graph) startBlock(at int32, op eu.Op) {
	b := Block{Start: at, Opener: top(g.open), OuterLoop: None}
	followsDo := len(g.loops) > 0 && top(g.loops) == at-1
	b.LoopHead = op == eu.Do || followsDo
	if len(g.loops) > 0 {
		b.OuterLoop = g.BlockOf[g.loops[0]]
	} else if op == eu.Do {
		b.OuterLoop = int32(len(g.Blocks))
	}
	g.Blocks = append(g.Blocks, b)
}

// nest pairs a block's last instruction with the construct that it belongs to.
func (g *Graph) nest(at int32, op eu.Op) {
	switch op {
	case eu.If:
		g.open = append(g.open, at)
	case eu.Else:
		// Until its EndIf is seen, an Else remembers its If.
		g.Partner[at] = top(g.open)
		g.Partner[top(g.open)] = at
		g.open[len(g.open)-1] = at
	case eu.Do:
		g.open = append(g.open, at)
		g.loops = append(g.loops, at)
	case eu.While:
		g.Partner[at] = top(g.loops)
		g.Partner[top(g.loops)] = at
		g.open = g.open[:len(g.open)-1]
		g.loops = g.loops[:len(g.loops)-1]
	default:
		g.Partner[at] = top(g.loops)
	}
}

func (g *Graph) closeIf(at int32) {
	arm := top(g.open)
	g.open = g.open[:len(g.open)-1]
	g.Partner[at] = arm
	if g.Partner[arm] != None { // the arm is an Else
		g.Partner[at] = g.Partner[arm]
	}
	g.Partner[arm] = at
}

func (g *Graph) link(insts []eu.Inst, b int32) {
	last := g.Blocks[b].End - 1
	partner := g.Partner[last]
	succs := [3]int32{g.after(last), None, None}
	switch insts[last].Op {
	case eu.If:
		succs[1] = g.BlockOf[partner]
		if insts[partner].Op == eu.Else {
			succs[1] = g.after(partner)
		}
	case eu.Else:
		succs[1] = g.BlockOf[partner]
	case eu.Do:
		succs[1] = g.after(partner)
	case eu.Break:
		succs[1] = g.BlockOf[partner]
		succs[2] = g.after(g.Partner[partner])
	case eu.Continue:
		succs[1] = g.after(partner)
	case eu.While:
		if insts[last].Pred == eu.PredNone {
			succs[0] = g.after(partner)
		} else {
			succs[1] = g.BlockOf[partner]
		}
	}
	g.Blocks[b].Succs = succs
}

// Reach returns the end of the arm or the loop body around an instruction. From the instruction up to there
// is what it dominates. Nothing in a loop dominates what follows, since a channel may leave before it.
func (g *Graph) Reach(at int32) int32 {
	if opener := g.Blocks[g.BlockOf[at]].Opener; opener != None {
		return g.Partner[opener]
	}
	return int32(len(g.BlockOf))
}

// after returns the block that follows the one of an instruction.
func (g *Graph) after(at int32) int32 {
	if next := g.BlockOf[at] + 1; int(next) < len(g.Blocks) {
		return next
	}
	return None
}

func top(stack []int32) int32 {
	if len(stack) == 0 {
		return None
	}
	return stack[len(stack)-1]
}
