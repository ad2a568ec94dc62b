package rulecheck

import (
	"math"
	"math/rand/v2"
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/rules"
	"nirlab/passes/internal/ruletext"
)

// input is one channel of a variable.
type input struct {
	node, channel int
	kind          ir.Scalar
	tests         []*rules.Condition
	edges         []uint64 // simplest first, so that a counterexample is easy to read
}

func (e *evaluator) newInput(node, channel int) input {
	c := &e.cells[node]
	in := input{node: node, channel: channel, kind: ir.Scalar{Kind: c.Use, Bits: c.size}, tests: c.Tests}
	candidates := integerEdges(c.size)
	if c.isFloat {
		in.kind.Kind = ir.Float
		candidates = floatEdges(c.size)
	}
	// A rule's own numbers are where its behaviour is most likely to change.
	for _, literal := range e.cells {
		if literal.Kind == ruletext.Int || literal.Kind == ruletext.Float && c.isFloat {
			bits := literal.Literal(c.size)
			candidates = append(candidates, bits, bits-1, bits+1)
		}
	}
	for _, bits := range candidates {
		bits &= ir.Mask(c.size)
		if in.admits(bits) && !slices.Contains(in.edges, bits) {
			in.edges = append(in.edges, bits)
		}
	}
	return in
}

// admits reports whether a value meets the variable's conditions. A 32-bit
// denormal never does: no operation returns one, and any may flush it.
func (in input) admits(bits uint64) bool {
	if in.kind == ir.Float32 && fp.IsDenormal(uint32(bits)) {
		return false
	}
	return !slices.ContainsFunc(in.tests, func(test *rules.Condition) bool {
		return !test.Admits(rules.Number{Type: in.kind, Bits: bits, Channel: in.channel})
	})
}

func integerEdges(size uint8) []uint64 {
	lowest, all := ir.SignBit(size), ir.Mask(size)
	return []uint64{
		0, 1, all, 2, 3, 4, 7, 8, 15, 16, 24, 31, 32, 33, 64, 0x7f, 0x80, 0xff, 0x100, 0x8000, 0xffff, 0x10000,
		all - 1, all - 3, all - 31, lowest, lowest - 1, lowest + 1, lowest >> 1, 0x5555555555555555, 0x123456789abcdef0,
	}
}

func floatEdges(size uint8) (edges []uint64) {
	infinity := fp.Encode(size, math.Inf(1))
	leastNormal := infinity & -infinity
	for _, x := range []float64{0, 1, 2, 0.5, 3, 1.5, 0.1, 1000.25, 1 << 31, math.Inf(1), math.NaN()} {
		edges = append(edges, fp.Encode(size, x), fp.Encode(size, x)|ir.SignBit(size))
	}
	for _, bits := range []uint64{fp.Encode(size, 1) - 1, fp.Encode(size, 1) + 1, infinity - 1, leastNormal, 1} {
		edges = append(edges, bits, bits|ir.SignBit(size))
	}
	return edges
}

func (in input) everyValue() (values []uint64) {
	for bits := range ir.Mask(in.kind.Bits) + 1 {
		if in.admits(bits) {
			values = append(values, bits)
		}
	}
	return values
}

// draw returns a random value that meets the variable's conditions.
func (in input) draw(random *rand.Rand) uint64 {
	const attempts = 16
	for range attempts {
		if bits := in.drawAny(random) & ir.Mask(in.kind.Bits); in.admits(bits) {
			return bits
		}
	}
	return in.edges[random.IntN(len(in.edges))]
}

// drawAny mixes uniform bits with the sorts of value that those would never hit.
func (in input) drawAny(random *rand.Rand) uint64 {
	size := in.kind.Bits
	bits := random.Uint64()
	if in.kind.Kind == ir.Float {
		return [...]uint64{
			bits,
			fp.Encode(size, random.Float64()),
			fp.Encode(size, random.NormFloat64()*10),
			fp.Encode(size, float64(int8(bits))/8),
		}[random.IntN(4)]
	}
	place := random.IntN(int(size))
	choices := [...]uint64{bits, bits & ir.Mask(size) >> place, bits << place, 1 << place, -(1 << place), bits % 40}
	return choices[random.IntN(len(choices))]
}
