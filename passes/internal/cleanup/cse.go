package cleanup

import (
	"math/bits"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/pass"
)

// One walk in program order keeps a hash table of instructions. One that equals an entry
// that dominates it is replaced, which may make its users equal to others in turn.
//
//	%3 = fadd %1, %2; %4 = fadd %2, %1; use %4   =>  %3 = fadd %1, %2; use %3

var commonDiscards = switches.Toggle("cse.discards", false, "Also drops a discard that an equal one dominates.")

// CSE replaces an instruction with an equal one that dominates it.
var CSE = pass.Optional("cse",
	"Computes each value once, where an equal instruction dominates another.", eliminateCommon, commonDiscards)

// ValueTable is an open-addressed set that holds the latest of each group of equal instructions.
type ValueTable struct{ slots []valueSlot }

type valueSlot struct {
	hash  uint32
	value ir.Value
}

// Reset empties the table, and makes room for a shader.
func (t *ValueTable) Reset(s *ir.Shader) {
	t.slots = pass.Zeroed(t.slots, 1<<bits.Len(uint(2*s.Len())))
}

// Merge replaces an instruction with an equal one, which must then keep what either had to.
func Merge(s *ir.Shader, v, survivor ir.Value) {
	s.At(survivor).Flags |= s.At(v).Flags & ir.Restraints
	s.Replace(v, survivor)
}

func eliminateCommon(c *pass.Context) (changed bool) {
	s, table := c.S, pass.Scratch[ValueTable](c)
	table.Reset(s)
	repeatable := ir.Reorderable
	if c.Settings.On(commonDiscards) {
		repeatable |= ir.Drops
	}
	c.Finished = true
	for v := range s.All() {
		if op := s.Op(v); op == ir.OpUndef || !op.Is(repeatable) && op != ir.OpPhi && !s.CanReorder(v) {
			continue
		}
		latest := table.Latest(s, v)
		if *latest != ir.None && c.Dominates(*latest, v) {
			c.Finished = c.Finished && !feedsPhi(s, v)
			Merge(s, v, *latest)
			changed = true
		} else {
			*latest = v
		}
	}
	return changed
}

// feedsPhi reports whether a phi reads v. One at the top of a loop has been passed, and may only now equal another.
func feedsPhi(s *ir.Shader, v ir.Value) bool {
	for use := range s.Uses(v) {
		if s.Op(s.User(use)) == ir.OpPhi {
			return true
		}
	}
	return false
}

// Latest returns the place that holds an instruction equal to v, or the empty one where v belongs.
func (t *ValueTable) Latest(s *ir.Shader, v ir.Value) *ir.Value {
	hash := hashOf(s, v)
	mask := uint32(len(t.slots) - 1)
	for i := hash; ; i++ {
		slot := &t.slots[i&mask]
		if slot.value == ir.None || (slot.hash == hash && equal(s, slot.value, v)) {
			slot.hash = hash
			return &slot.value
		}
	}
}

// scramble spreads each bit of x over the high half of the result.
func scramble(x uint64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return (x ^ x>>29) * goldenRatio
}

// hashOf adds up the sources, so that their order does not count.
func hashOf(s *ir.Shader, v ir.Value) uint32 {
	const indexBase = 1021
	in := s.At(v)
	sum := uint64(in.Op)
	switch in.Op.Class() {
	case ir.ClassConst:
		for _, comp := range s.Const(v) {
			sum = scramble(sum) + comp
		}
	case ir.ClassALU:
		for _, src := range s.Srcs(v) {
			key := uint64(src.Value)*ir.MaxWidth + uint64(src.Comp())
			sum += scramble(key) * key
		}
	default:
		for _, index := range in.Indices() {
			sum = sum*indexBase + uint64(index)
		}
		for _, src := range s.Srcs(v) {
			sum += scramble(scramble(uint64(src.Value)<<32 | uint64(src.Tag)))
		}
	}
	return uint32(scramble(sum) >> 32)
}

func equal(s *ir.Shader, a, b ir.Value) bool {
	x, y := s.At(a), s.At(b)
	if x.Op != y.Op || x.Bits != y.Bits || x.Comps != y.Comps || (x.Flags^y.Flags)&^ir.Restraints != 0 {
		return false
	}
	switch x.Op.Class() {
	case ir.ClassConst:
		return slices.Equal(s.Const(a), s.Const(b))
	case ir.ClassALU:
		return equalOperands(s, a, b)
	case ir.ClassPhi, ir.ClassTex:
		return x.Indices() == y.Indices() && equalByTag(s, a, b)
	}
	sameValue := func(p, q ir.Src) bool { return p.Value == q.Value }
	return x.Indices() == y.Indices() && slices.EqualFunc(s.Srcs(a), s.Srcs(b), sameValue)
}

func equalOperands(s *ir.Shader, a, b ir.Value) bool {
	x, y := s.Srcs(a), s.Srcs(b)
	same := func(i, j int) bool {
		n := s.SrcComps(a, i)
		return x[i].Value == y[j].Value && x[i].Swizzle.First(n) == y[j].Swizzle.First(n)
	}
	first := 0
	if s.Op(a).Is(ir.Commutes) && same(0, 1) && same(1, 0) {
		first = 2
	}
	for i := first; i < len(x); i++ {
		if !same(i, i) {
			return false
		}
	}
	return true
}

// equalByTag compares sources in any order. Phis with the same edges are in the same block.
func equalByTag(s *ir.Shader, a, b ir.Value) bool {
	others := s.Srcs(b)
	if len(s.Srcs(a)) != len(others) {
		return false
	}
	for i, src := range s.Srcs(a) {
		if others[i].Tag != src.Tag {
			i = s.TaggedSrc(b, src.Tag)
		}
		if i < 0 || others[i].Value != src.Value {
			return false
		}
	}
	return true
}
