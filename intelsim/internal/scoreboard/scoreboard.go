// Package scoreboard tells each instruction what to wait for, on hardware that
// does not watch its own registers.
//
// The idea: walk the program with a board that says, for each register, who may
// still be using it. An instruction that touches the register waits for those
// users, and takes their place. An in-order user is named by how far back it is,
// and a send or math by the token that it holds:
//
//	mul  g4 g2 g3
//	send g8 g4     { @1 $0 }   waits for the instruction 1 back, and takes token 0
//	add  g9 g8 g2  { $0.dst }  waits for the result of token 0
//	mov  g4 g2     { $0.src }  waits until the send has read g4
//
// board.go has the board, need.go finds the waits on it, and paths.go carries it through branches
// and loops. Once all waits are known, trim.go drops those that repeat, tokens.go hands out the
// tokens, and annotation.go fits the waits into annotations and syncs.
//
// The hardware's laws, in pipes.go and at the top of annotation.go, are marked with their sources
// as in package platform. Where they leave a choice, we make the one [observed] in Mesa's listings.
package scoreboard

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// Annotator holds buffers, so that one value serves any number of programs in turn.
type Annotator struct {
	program   *eu.Program
	footprint flow.Footprint
	board     board
	paths     paths
	inherited inherited
	tokens    tokens
	awaited   awaited

	needs   []need // by instruction
	holders []hold // the lists of all needs, end to end
	waits   []wait // of the instruction that is being annotated
}

// need is what must be over before one instruction starts.
type need struct {
	inOrder distance
	// The out-of-order users are Annotator.holders[first:end], in the order of the operands.
	first, end int32
}

// Annotate gives an allocated and scheduled program its annotations and syncs.
func (a *Annotator) Annotate(p *eu.Program) {
	separateProducts(p)
	a.program = p
	a.needs = buffer.Sized(a.needs, len(p.Insts))
	a.holders = a.holders[:0]
	a.tokens.reset(p)
	a.awaited.reset(p)
	a.board.reset(p, &a.tokens)
	a.inherited.isTouched = buffer.Zeroed(a.inherited.isTouched, len(a.board.registers))
	a.paths.walk(p.Insts, &a.board, a.visit)

	old := p.Restart()
	for at := range old {
		if p.Release.Waiting.Trims {
			a.trim(at, old)
		}
		a.annotate(at, &old[at])
	}
	p.Annotated = true
	a.program = nil
}

// visit notes what an instruction needs, and enters it on the board. In a loop, the last visit counts.
func (a *Annotator) visit(at int) {
	p := a.program
	if in := &p.Insts[at]; in.Op == eu.Undef {
		a.needs[at] = need{}
	} else {
		a.enter(at, in)
	}
	if at+1 == len(p.Insts) || startsBlock(p.Insts, at+1) {
		a.inherited.endBlock(&a.board)
	}
}

func (a *Annotator) enter(at int, in *eu.Inst) {
	p := a.program
	a.findFootprint(in)
	u := user{at: int32(at), pipe: pipeOf(p, in), unmasked: in.NoMask}
	a.needs[at] = a.findNeed(u)
	if isCounted(p, in) {
		a.board.issued[u.pipe]++
	}
	a.inherited.note(&a.board, a.footprint.Reads)
	a.inherited.note(&a.board, a.footprint.Writes)
	a.board.enter(u, &a.footprint)
}
