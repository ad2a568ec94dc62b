package verifier

import (
	"math"
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/passes"
)

// constants is the 32-bit numbers that a program and the user's rules spell out.
type constants struct {
	integers, floats []uint32
}

func (c *constants) add(isFloat bool, word uint32) {
	list := &c.integers
	if isFloat {
		list = &c.floats
	}
	if !slices.Contains(*list, word) {
		*list = append(*list, word)
	}
}

// addProgram takes the constants that arithmetic reads, which tells of what kind they are.
func (c *constants) addProgram(p *ir.Program) {
	for _, s := range p.Shaders {
		for v := range s.All() {
			if s.Op(v).Class() != ir.ClassALU {
				continue
			}
			for i, src := range s.Srcs(v) {
				if bits, isConstant := s.ConstChan(src, 0); isConstant && s.Bits(src.Value) == 32 {
					c.add(s.Op(v).Info().In[i].Kind == ir.Float, uint32(bits))
				}
			}
		}
	}
}

func (c *constants) addRules(rules *passes.Rules) {
	integers, floats := rules.Constants()
	for _, n := range integers {
		c.add(false, uint32(n))
	}
	for _, x := range floats {
		c.add(true, uint32(fp.Encode(32, x)))
	}
}

// pick returns a constant of a kind, or now and then one of its neighbours.
func (c *constants) pick(kind ir.Kind, seed machine.Seed) (word uint32, found bool) {
	list := c.integers
	if kind == ir.Float {
		list = c.floats
	}
	if len(list) == 0 || kind == ir.Bool {
		return 0, false
	}
	word = list[seed.Below(len(list))]
	neighbour := word + [...]uint32{0, 0, 1, math.MaxUint32}[seed.At(0).Below(4)]
	if kind == ir.Float && (!isFinite(32, uint64(neighbour)) || fp.IsDenormal(neighbour)) {
		return word, true
	}
	return neighbour, true
}

// withConstants returns the input with about half of its attributes, varyings and uniforms set to constants.
func (in *input) withConstants(c *constants) *input {
	chosen := pins{}
	seed := in.seed.Named("constants")
	offer := func(p pin, t ir.Scalar) {
		seed = seed.At(0)
		if word, found := c.pick(t.Kind, seed.At(1)); found && seed.Below(2) == 0 {
			chosen.setScalar(p, t.Bits, resized(word, t))
		}
	}
	for _, s := range in.source.Shaders {
		for _, input := range components(s, ir.ModeIn) {
			offer(inputPin(s.Stage, input.variable.Patch, input.position()), input.stored())
		}
	}
	for _, member := range in.uniforms {
		for i := range member.Columns * member.Rows {
			offer(pin{kind: uniformPin, name: member.Key, index: int(i * member.Words())}, member.Scalar)
		}
	}
	return in.pinned(chosen)
}

// resized converts a 32-bit number to a type of its own kind.
func resized(word uint32, t ir.Scalar) uint64 {
	switch {
	case t.Bits == 32:
		return uint64(word)
	case t.Kind == ir.Float:
		return fp.Encode(t.Bits, fp.Decode(32, uint64(word)))
	}
	return uint64(int32(word)) & ir.Mask(t.Bits)
}
