package randomglsl

import "fmt"

type kind uint8

const (
	signed kind = iota
	unsigned
	float
	boolean
)

// shape is a scalar or vector type.
type shape struct {
	kind kind
	size int
}

func (s shape) String() string {
	if s.size == 1 {
		return [...]string{"int", "uint", "float", "bool"}[s.kind]
	}
	return fmt.Sprint([...]string{"i", "u", "", "b"}[s.kind], "vec", s.size)
}

func (s shape) of(k kind) shape { return shape{k, s.size} }

func (g *generator) numericKind() kind {
	if g.integersOnly {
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
