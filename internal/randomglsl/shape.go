package randomglsl

import (
	"fmt"
	"slices"
)

// kind is a scalar type. The first four are also the families, to one of which each of the others belongs.
type kind uint8

const (
	signed kind = iota
	unsigned
	float
	boolean
	signed8
	unsigned8
	signed16
	unsigned16
	signed64
	unsigned64
	half
	double
)

var kinds = [...]struct {
	name, prefix string // of its scalars, and of its vectors and matrices
	family       kind
	bits         int
}{
	signed:     {"int", "i", signed, 32},
	unsigned:   {"uint", "u", unsigned, 32},
	float:      {"float", "", float, 32},
	boolean:    {"bool", "b", boolean, 32},
	signed8:    {"int8_t", "i8", signed, 8},
	unsigned8:  {"uint8_t", "u8", unsigned, 8},
	signed16:   {"int16_t", "i16", signed, 16},
	unsigned16: {"uint16_t", "u16", unsigned, 16},
	signed64:   {"int64_t", "i64", signed, 64},
	unsigned64: {"uint64_t", "u64", unsigned, 64},
	half:       {"float16_t", "f16", float, 16},
	double:     {"double", "d", float, 64},
}

func (k kind) family() kind    { return kinds[k].family }
func (k kind) bits() int       { return kinds[k].bits }
func (k kind) isSized() bool   { return k > boolean }
func (k kind) isFloat() bool   { return k.family() == float }
func (k kind) isInteger() bool { return k.family() <= unsigned }

// twin returns the integer of the same size and the other sign.
func (k kind) twin() kind { return k ^ 1 }

// shape is a scalar or vector type.
type shape struct {
	kind kind
	size int
}

var (
	uint1 = shape{unsigned, 1}
	uvec4 = shape{unsigned, 4}
	vec4  = shape{float, 4}
)

func (s shape) String() string {
	if s.size == 1 {
		return kinds[s.kind].name
	}
	return fmt.Sprint(kinds[s.kind].prefix, "vec", s.size)
}

// matrix names the type that has so many columns of the shape.
func (s shape) matrix(columns int) string {
	return fmt.Sprint(kinds[s.kind].prefix, "mat", columns, "x", s.size)
}

func (s shape) of(k kind) shape { return shape{k, s.size} }

// chooseKinds gives about half of the programs numbers of other sizes. Each has few, so that they meet often.
func (g *generator) chooseKinds() {
	groups := [][]kind{{signed8, unsigned8}, {signed16, unsigned16}, {signed64, unsigned64}, {half}, {double}}
	if g.integersOnly {
		groups = groups[:3]
	}
	for _, i := range g.random.Perm(len(groups))[:pick(g, 0, 0, 0, 0, 0, 1, 1, 1, 2, 3)] {
		g.sizedKinds = append(g.sizedKinds, groups[i]...)
	}
}

func (g *generator) has(k kind) bool { return !k.isSized() || slices.Contains(g.sizedKinds, k) }

func (g *generator) numericKind() kind {
	switch {
	case g.sizedKinds != nil && g.chance(60):
		return pick(g, g.sizedKinds...)
	case g.integersOnly:
		return pick(g, signed, unsigned)
	}
	return pick(g, signed, unsigned, float, float)
}

func (g *generator) numericShape() shape { return shape{g.numericKind(), pick(g, 1, 1, 1, 2, 3, 4)} }

func (g *generator) anyShape() shape {
	if g.chance(10) {
		return shape{boolean, pick(g, 1, 1, 2)}
	}
	return g.numericShape()
}

// aggregate makes a variable an array of some length or, now and then, a matrix.
func (g *generator) aggregate(v variable, length int) variable {
	v.length = length
	if v.shape.kind.isFloat() && v.shape.size > 1 && g.chance(40) {
		v.matrix = true
		v.length = g.between(2, 4)
	}
	return v
}
