package flow

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// fact says that a component of a value is a constant, wherever a block dominates.
type fact struct {
	block ir.BlockID // 0 for no fact: the first block is no branch
	comp  uint8
	bits  uint64
}

// conditionFacts replaces values by the constants that the enclosing ifs show them to be.
type conditionFacts struct {
	s     *ir.Shader
	g     *ir.CFG
	known [][2]fact // by value: from the latest first and second branch that tell of it
	queue []ir.Src
}

func (f *conditionFacts) apply(s *ir.Shader, g *ir.CFG) (changed bool) {
	f.s, f.g, f.known = s, g, pass.Zeroed(f.known, s.NumValues())
	for v := range s.All() {
		if int(v) >= len(f.known) {
			continue
		}
		for i := range s.Srcs(v) {
			changed = f.simplify(v, i) || changed
		}
		if s.Op(v) == ir.OpIf {
			f.learn(v)
		}
	}
	return changed
}

func (f *conditionFacts) learn(ifMarker ir.Value) {
	s, condition := f.s, f.s.Arg(ifMarker, 0)
	then, otherwise := f.g.After(ifMarker), f.g.After(s.Else(ifMarker))
	if s.Op(condition) == ir.OpConst || int(condition) >= len(f.known) {
		return
	}
	f.known[condition] = [2]fact{{block: then, bits: 1}, {block: otherwise}}
	if s.Op(condition) == ir.OpINe {
		f.learnEquality(ir.Whole(condition), 1, otherwise)
	}
	const mostTerms = 16 // of a conjunction
	f.queue = append(f.queue[:0], ir.Whole(condition))
	for seen := 0; seen < len(f.queue) && seen < mostTerms; seen++ {
		switch term := f.queue[seen]; s.Op(term.Value) {
		case ir.OpIAnd:
			f.queue = append(f.queue, operand(s, term, 0), operand(s, term, 1))
		case ir.OpIEq:
			f.learnEquality(term, 0, then)
		}
	}
}

// operand returns source i of the ALU instruction that computes a scalar.
func operand(s *ir.Shader, scalar ir.Src, i int) ir.Src {
	return s.Chase(s.Srcs(scalar.Value)[i].Chan(int(scalar.Swizzle[0])))
}

func (f *conditionFacts) learnEquality(comparison ir.Src, side int, block ir.BlockID) {
	for i := range 2 {
		bits, constant := f.s.ConstChan(operand(f.s, comparison, i), 0)
		if other := operand(f.s, comparison, 1-i); constant && f.s.Op(other.Value) != ir.OpConst && int(other.Value) < len(f.known) {
			f.known[other.Value][side] = fact{block, other.Swizzle[0], bits}
		}
	}
}

// lookUp returns what a scalar is known to be in a block.
func (f *conditionFacts) lookUp(scalar ir.Src, block ir.BlockID) (uint64, bool) {
	if int(scalar.Value) < len(f.known) {
		for _, known := range &f.known[scalar.Value] {
			if known.block != 0 && known.comp == scalar.Swizzle[0] && f.g.Dominates(known.block, block) {
				return known.bits, true
			}
		}
	}
	return 0, false
}

// simplify replaces a source that is known, or that is one step of logic on a known boolean.
func (f *conditionFacts) simplify(user ir.Value, i int) bool {
	s := f.s
	src, at := s.Srcs(user)[i], user
	if s.SrcComps(user, i) != 1 {
		return false
	}
	if s.Op(user).Class() != ir.ClassALU {
		src.Swizzle = ir.Swizzle{}
	}
	if s.Op(user) == ir.OpPhi {
		if s.Bits(user) != 1 {
			return false // a constant there would cost a copy
		}
		at = src.Edge()
	}
	block, b := f.g.BlockOf[at], s.Before(at)
	if bits, ok := f.lookUp(src, block); ok {
		s.SetSrc(user, i, ir.Src{Value: b.Const(s.Bits(src.Value), bits), Tag: src.Tag})
		return true
	}
	switch s.Op(src.Value) {
	case ir.OpINot, ir.OpIAnd, ir.OpIOr, ir.OpB2I32, ir.OpBcsel:
		for j, input := range s.Srcs(src.Value) {
			if s.Bits(input.Value) != 1 || s.Comps(src.Value) != 1 {
				break
			}
			if bits, ok := f.lookUp(input, block); ok {
				constant := b.Const(1, bits)
				twin := duplicate(s, src.Value, at)
				s.SetSrc(twin, j, ir.Chan(constant, 0))
				s.SetArg(user, i, twin)
				return true
			}
		}
	}
	return false
}
