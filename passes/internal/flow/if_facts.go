package flow

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A branch knows its condition, and the value of an integer that the condition compares with a constant.
// Each such fact is kept with its block, and serves every use that the block dominates.
//
//	if %1 == 3 { use %1 }   =>  if %1 == 3 { use 3 }

// fact says that a component of a value is a constant, wherever a block dominates.
type fact struct {
	block ir.BlockID // 0 for no fact: the first block is no branch
	comp  int
	bits  uint64
	// until, if set, is the marker at which the fact stops being used.
	until ir.Value
	// isPart says that the value is only a part of the condition, and not worth the copy of a select.
	isPart bool
}

// insight says how far into a condition the facts go.
type insight uint8

const (
	conditionOnly insight = iota
	throughLogic          // its negation, and the operands of one iand or ior
)

// conditionFacts replaces values by the constants that the enclosing ifs show them to be.
type conditionFacts struct {
	s       *ir.Shader
	g       *ir.CFG
	insight insight
	// entries is by Value, and leads into known. It is 0 for a value that no fact bears on, even through a source.
	entries []int32
	known   [][2]fact // from the latest first and second branch that tell of a value
	queue   []ir.Src
}

// readsKnown is the entry of a value that has no facts, but whose source has.
const readsKnown = 1

func (f *conditionFacts) apply(s *ir.Shader, g *ir.CFG, insight insight) (changed bool) {
	f.insight = insight
	f.s = s
	f.g = g
	f.entries = pass.Zeroed(f.entries, s.NumValues())
	f.known = pass.Zeroed(f.known, readsKnown+1)
	for v := range s.All() {
		if f.isNew(v) {
			continue
		}
		for i := range s.Srcs(v) {
			if arg := s.Arg(v, i); f.isNew(arg) || f.entries[arg] != 0 {
				changed = f.simplify(v, i) || changed
			}
		}
		if s.Op(v) == ir.OpIf {
			f.learn(v)
		} else if s.Op(v) == ir.OpEndLoop && s.FallsThrough(v) {
			for phi := range s.Phis(s.Start(v)) { // the walk passed them before it knew the body's facts
				changed = f.simplify(phi, s.TaggedSrc(phi, int32(v))) || changed
			}
		}
	}
	return changed
}

func (f *conditionFacts) isNew(v ir.Value) bool { return int(v) >= len(f.entries) }

// factsOf returns the place for a value's facts.
func (f *conditionFacts) factsOf(v ir.Value) *[2]fact {
	if f.entries[v] <= readsKnown {
		f.entries[v] = int32(len(f.known))
		f.known = append(f.known, [2]fact{})
		for use := range f.s.Uses(v) {
			if user := f.s.User(use); !f.isNew(user) {
				f.entries[user] = max(f.entries[user], readsKnown)
			}
		}
	}
	return &f.known[f.entries[v]]
}

func (f *conditionFacts) learn(ifMarker ir.Value) {
	s, condition := f.s, f.s.Arg(ifMarker, 0)
	then, otherwise := f.g.After(ifMarker), f.g.After(s.Else(ifMarker))
	if s.Op(condition) == ir.OpConst || f.isNew(condition) {
		return
	}
	*f.factsOf(condition) = [2]fact{{block: then, bits: 1}, {block: otherwise}}
	if f.insight == throughLogic {
		f.learnParts(ir.Whole(condition), [2]ir.BlockID{then, otherwise})
	}
	if s.Op(condition) == ir.OpINe {
		f.learnEquality(ir.Whole(condition), 1, otherwise)
	}
	const mostTerms = 16 // of a conjunction
	f.queue = append(f.queue[:0], ir.Whole(condition))
	for seen := 0; seen < len(f.queue) && seen < mostTerms; seen++ {
		switch term := f.queue[seen]; s.Op(term.Value) {
		case ir.OpIAnd:
			f.queue = append(f.queue, s.Operand(term, 0), s.Operand(term, 1))
		case ir.OpIEq:
			f.learnEquality(term, 0, then)
		}
	}
}

// learnParts takes the first blocks of the two branches.
func (f *conditionFacts) learnParts(condition ir.Src, blocks [2]ir.BlockID) {
	s := f.s
	note := func(part ir.Src, side int, known fact) {
		known.block = blocks[side]
		known.comp = part.Comp()
		if s.Op(part.Value) != ir.OpConst && !f.isNew(part.Value) {
			f.factsOf(part.Value)[side] = known
		}
	}
	whenTrue := 0 // the side on which the condition, less a negation, holds
	if s.Op(condition.Value) == ir.OpINot {
		condition = s.Operand(condition, 0)
		whenTrue = 1
		note(condition, whenTrue, fact{bits: 1})
		note(condition, 1-whenTrue, fact{})
	}
	side, bits := whenTrue, uint64(1)
	if op := s.Op(condition.Value); op == ir.OpIOr {
		side, bits = 1-whenTrue, 0
	} else if op != ir.OpIAnd {
		return
	}
	for i := range 2 {
		part := s.Operand(condition, i)
		note(part, side, fact{bits: bits, isPart: true})
		if s.Op(part.Value) == ir.OpINot {
			note(s.Operand(part, 0), side, fact{bits: 1 - bits, isPart: true})
		}
	}
}

func (f *conditionFacts) learnEquality(comparison ir.Src, side int, block ir.BlockID) {
	for i := range 2 {
		bits, constant := f.s.ConstChan(f.s.Operand(comparison, i), 0)
		other := f.s.Operand(comparison, 1-i)
		if constant && f.s.Op(other.Value) != ir.OpConst && !f.isNew(other.Value) {
			known := fact{block: block, comp: other.Comp(), bits: bits}
			if f.insight == throughLogic {
				known.until = closerOf(f.s, f.g.Blocks[block].Start)
			}
			f.factsOf(other.Value)[side] = known
		}
	}
}

// lookUp returns what is known of a scalar in a block.
func (f *conditionFacts) lookUp(scalar ir.Src, block ir.BlockID) (fact, bool) {
	if !f.isNew(scalar.Value) {
		for _, known := range &f.known[f.entries[scalar.Value]] {
			isOver := known.until != ir.None && block > f.g.BlockOf[known.until]
			if known.block != 0 && !isOver && known.comp == scalar.Comp() && f.g.Dominates(known.block, block) {
				return known, true
			}
		}
	}
	return fact{}, false
}

// simplify replaces a source that is known, or that is one step of logic on a known boolean.
func (f *conditionFacts) simplify(user ir.Value, i int) bool {
	s := f.s
	src := s.Srcs(user)[i]
	at := user
	if s.SrcComps(user, i) != 1 {
		return false
	}
	if s.Op(user).Class() != ir.ClassALU {
		src.Swizzle = 0
	}
	if s.Op(user) == ir.OpPhi {
		if s.Bits(user) != 1 {
			return false // a constant there would cost a copy
		}
		at = src.Edge()
	}
	block := f.g.BlockOf[at]
	b := s.Before(at)
	if known, ok := f.lookUp(src, block); ok {
		s.SetSrc(user, i, ir.Src{Value: b.Const(s.Bits(src.Value), known.bits), Tag: src.Tag})
		return true
	}
	switch s.Op(src.Value) {
	case ir.OpINot, ir.OpIAnd, ir.OpIOr, ir.OpB2I32, ir.OpBcsel:
		for j, input := range s.Srcs(src.Value) {
			if s.Bits(input.Value) != 1 || s.Comps(src.Value) != 1 {
				break
			}
			if known, ok := f.lookUp(input, block); ok && (!known.isPart || s.Op(src.Value) != ir.OpBcsel) {
				constant := b.Const(1, known.bits)
				twin := duplicate(s, src.Value, at)
				s.SetSrc(twin, j, ir.Chan(constant, 0))
				s.SetArg(user, i, twin)
				return true
			}
		}
	}
	return false
}
