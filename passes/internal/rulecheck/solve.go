package rulecheck

import (
	"math"
	"math/bits"
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// A rule that is wrong for one value in four billion is usually wrong where two of its parts
// meet: ine(iadd(a, 100), 1000) at a = 900. So this phase picks a part and a value for it,
// such as that of the part beside it, and works down to a variable by undoing each op.
// It knows no op's inverse. It tries sums, differences and their kin, and keeps one that the op confirms.

// mostGoals is how many parts one try steers in turn, for a rule that needs several to meet at once.
const mostGoals = 3

func (h *hunter) trySolving(e *evaluator, effort int) {
	const costOfASolution = 16 // in plain tries
	parts := e.steerableParts()
	if len(parts) == 0 || e.exhausted || e.hasNoInput() {
		return
	}
	for n := 0; n < share(e, effort)/costOfASolution && h.result.Verdict != Wrong; n++ {
		for i, in := range e.inputs {
			e.set(i, in.edges[h.random.IntN(len(in.edges))])
		}
		e.evaluate(asIs)
		for range 1 + h.random.IntN(mostGoals) {
			part := parts[h.random.IntN(len(parts))]
			if h.steer(e, part.node, h.goalFor(e, part)) {
				h.try(e)
				e.evaluate(asIs)
			}
		}
	}
}

// part is a node whose value follows from a variable, with the operation that reads it, if any.
type part struct {
	node   int
	reader *cell
}

func (e *evaluator) steerableParts() []part {
	for i := len(e.cells) - 1; i >= 0; i-- {
		c := &e.cells[i]
		followsKid := slices.ContainsFunc(c.Kids, func(kid int) bool { return e.cells[kid].steerable })
		c.steerable = c.Kind == ruletext.Variable || followsKid && c.op.Info().Eval != nil
	}
	var parts []part
	for _, root := range []int{0, e.rule.Replacement} {
		if e.cells[root].steerable {
			parts = append(parts, part{node: root})
		}
	}
	for i := range e.cells {
		for _, kid := range e.cells[i].Kids {
			if e.cells[kid].steerable {
				parts = append(parts, part{kid, &e.cells[i]})
			}
		}
	}
	return parts
}

// goalFor returns the value of a part's neighbour, of any other node, or an edge of its type; or one beside that.
func (h *hunter) goalFor(e *evaluator, p part) uint64 {
	c := &e.cells[p.node]
	var goal uint64
	switch choice := h.random.IntN(4); {
	case choice <= 1 && p.reader != nil && len(p.reader.Kids) > 1:
		other := slices.Index(p.reader.Kids, p.node) + 1 + h.random.IntN(len(p.reader.Kids)-1)
		goal = e.cells[p.reader.Kids[other%len(p.reader.Kids)]].value[0]
	case choice == 2:
		goal = e.cells[h.random.IntN(len(e.cells))].value[0]
	default:
		edges := integerEdges(c.size)
		if c.isFloat {
			edges = floatEdges(c.size)
		}
		goal = edges[h.random.IntN(len(edges))]
	}
	step := [...]uint64{0, 0, 1, math.MaxUint64}[h.random.IntN(4)]
	return (goal + step) & ir.Mask(c.size)
}

// steer changes one input so that a node gets a value, and reports whether it found how.
func (h *hunter) steer(e *evaluator, node int, goal uint64) bool {
	c := &e.cells[node]
	if c.Kind == ruletext.Variable {
		i := slices.IndexFunc(e.inputs, func(in input) bool {
			return in.node == c.Binder && in.channel == c.Channels.At(0)
		})
		if i < 0 || !e.inputs[i].admits(goal) {
			return false
		}
		e.set(i, goal)
		return true
	}
	first := h.random.IntN(len(c.Kids))
	for turn := range c.Kids {
		k := (first + turn) % len(c.Kids)
		if !e.cells[c.Kids[k]].steerable {
			continue
		}
		if source, found := e.undo(c, k, goal); found {
			return h.steer(e, c.Kids[k], source)
		}
	}
	return false
}

// undo looks for a value of source k with which an operation gives a result, while the others stay as they are.
func (e *evaluator) undo(c *cell, k int, result uint64) (source uint64, found bool) {
	kid := &e.cells[c.Kids[k]]
	var args ir.Args
	var others []uint64
	for i, other := range c.Kids {
		args[i] = e.cells[other].value[0]
		if i != k {
			others = append(others, args[i])
		}
	}
	// The first and the last are one where there is one other source.
	var x, y uint64
	if len(others) > 0 {
		x, y = others[0], others[len(others)-1]
	}
	for _, guess := range guesses(c, kid, result, x, y) {
		for _, step := range [...]uint64{0, 1, math.MaxUint64} {
			args[k] = (guess + step) & ir.Mask(kid.size)
			if c.op.EvalScalar(c.operandSize, args) == result {
				return args[k], true
			}
		}
	}
	return 0, false
}

// guesses combines the result of an operation with its other sources, x and y, in the ways that undo some op.
func guesses(c, source *cell, result, x, y uint64) []uint64 {
	r := float64(ir.Signed(c.size, result))
	if c.isFloat {
		r = fp.Decode(c.size, result)
	}
	if source.isFloat {
		return floatGuesses(source.size, r, fp.Decode(source.size, x), fp.Decode(source.size, y))
	}
	size := source.size
	shift := x & uint64(size-1)
	zeros := bits.TrailingZeros64(x | 1<<63)
	return []uint64{
		result, x, result - x, result + x, x - result, result - x - y, result ^ x, ^result, -result,
		result >> zeros * ir.OddInverse(x>>zeros), result * x, result << shift, result >> shift,
		result>>shift | result<<(uint64(size)-shift), result<<shift | result>>(uint64(size)-shift),
		bits.Reverse64(result) >> (64 - size), 1 << (result & 63), ir.Mask(uint8(result & 63)),
		uint64(int64(max(min(r, 1<<62), -1<<62))),
	}
}

func floatGuesses(size uint8, r, x, y float64) []uint64 {
	values := []float64{
		r, x, -r, r - x, r + x, x - r, r / x, r * x, x / r,
		1 / r, r * r, 1 / (r * r), math.Sqrt(r), (r - y) / x, r - float64(x*y),
	}
	guesses := make([]uint64, 0, len(values)+2)
	for _, value := range values {
		guesses = append(guesses, fp.Encode(size, value))
	}
	for _, op := range [...]ir.Op{ir.OpFLog2, ir.OpFExp2} {
		guesses = append(guesses, op.EvalScalar(size, ir.Args{guesses[0]}))
	}
	return guesses
}
