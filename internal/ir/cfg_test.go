package ir

import (
	"math/rand/v2"
	"testing"
)

// randomFlow fills a function with nested ifs, loops and jumps.
func randomFlow(b *Builder, condition Value, random *rand.Rand, depth int, inLoop bool) {
	for range random.IntN(min(depth, 3) + 1) {
		if random.IntN(3) == 0 {
			loop := b.Loop()
			randomFlow(b, condition, random, depth-1, true)
			b.Leave(loop)
			continue
		}
		branch := b.If(condition)
		randomFlow(b, condition, random, depth-1, inLoop)
		b.Else(branch)
		randomFlow(b, condition, random, depth-1, inLoop)
		b.Leave(branch)
	}
	if jump := random.IntN(5); inLoop && jump < 2 {
		b.Jump(OpBreak + Op(jump))
	}
}

func reachedWithout(g *CFG, avoided BlockID) map[BlockID]bool {
	reached := map[BlockID]bool{}
	for queue := []BlockID{0}; len(queue) > 0; queue = queue[1:] {
		if b := queue[0]; b != NoBlock && b != avoided && !reached[b] {
			reached[b] = true
			queue = append(queue, g.Blocks[b].Succs[:]...)
		}
	}
	return reached
}

func TestDominanceMatchesItsDefinition(t *testing.T) {
	var g CFG
	for seed := range uint64(60) {
		s := NewShader(Compute)
		b := s.AtEnd(Main)
		randomFlow(&b, b.Bool(true), rand.New(rand.NewPCG(seed, 0)), 4, false)
		if err := s.Validate(); err != nil {
			t.Fatal(err)
		}
		g.Compute(s)
		reachable := reachedWithout(&g, NoBlock)
		for a := range BlockID(len(g.Blocks)) {
			if g.Blocks[a].Reachable != reachable[a] {
				t.Fatalf("seed %d: wrong reachability of block %d in\n%s", seed, a, s)
			}
			around := reachedWithout(&g, a)
			for b := range reachable {
				if g.Dominates(a, b) == around[b] {
					t.Fatalf("seed %d: wrong dominance of block %d over %d in\n%s", seed, a, b, s)
				}
			}
		}
	}
}
