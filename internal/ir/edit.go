package ir

import "nirlab/internal/limits"

// create appends an instruction to the pool and inserts it before another.
func (s *Shader) create(in Instr, before Value) Value {
	v := Value(len(s.instrs))
	limits.Enforce(int(v), limits.ValuesMade, "IR instructions made, removed ones included")
	s.instrs = append(withRoom(s.instrs, 1), in)
	s.splice(v, v, before)
	s.census.tally(&in, 1)
	return v
}

func (s *Shader) splice(first, last, before Value) {
	after := s.instrs[before].prev
	s.instrs[after].next, s.instrs[first].prev = first, after
	s.instrs[last].next, s.instrs[before].prev = before, last
}

// detach leaves the range's own links alone, so that a walk can go on from it.
func (s *Shader) detach(first, last Value) {
	prev, next := s.instrs[first].prev, s.instrs[last].next
	s.instrs[prev].next, s.instrs[next].prev = next, prev
}

// Remove takes an instruction out. By the end of the pass, nothing may use it.
func (s *Shader) Remove(v Value) {
	s.dropSrcs(v)
	s.detach(v, v)
	s.census.tally(&s.instrs[v], -1)
	s.instrs[v].Op = OpRemoved
	s.instrs[v].numSrcs = 0
}

// RemoveRange removes the instructions from first to last, inclusive.
func (s *Shader) RemoveRange(first, last Value) {
	s.RemoveBetween(s.Prev(first), s.Next(last))
}

// RemoveBetween removes the instructions strictly between two others.
func (s *Shader) RemoveBetween(start, end Value) {
	for v := range s.Between(start, end) {
		s.Remove(v)
	}
}

// Replace redirects the uses of old to another value, and removes old.
func (s *Shader) Replace(old, with Value) {
	s.ReplaceUses(old, with)
	s.Remove(old)
}

// Move puts an instruction before another.
func (s *Shader) Move(v, before Value) {
	if v != before {
		s.detach(v, v)
		s.splice(v, v, before)
	}
}

// MoveBetween puts the instructions strictly between start and end before
// one that is outside them. It takes constant time.
func (s *Shader) MoveBetween(start, end, before Value) {
	if first, last := s.Next(start), s.Prev(end); first != end {
		s.detach(first, last)
		s.splice(first, last, before)
	}
}

// Rewrite gives an instruction another op and sources. It keeps its number,
// size, flags and line, and those of its indices that the new op has too.
func (s *Shader) Rewrite(v Value, op Op, srcs ...Src) {
	s.SetSrcs(v, srcs...)
	in := &s.instrs[v]
	old := *in
	in.Op = op
	in.index = [maxIndices]int32{}
	s.census.tally(&old, -1)
	s.census.tally(in, 1)
	for slot, index := range op.Info().Indices {
		in.index[slot] = old.Get(index)
	}
}

// MakeConst turns an instruction into a constant of its size, and keeps its number.
// A phi must then be moved behind the other phis.
func (s *Shader) MakeConst(v Value, comps ...uint64) {
	s.Rewrite(v, OpConst)
	in := &s.instrs[v]
	in.Flags = 0
	in.index[0] = int32(len(s.consts))
	for _, c := range comps[:in.Comps] {
		s.consts = append(s.consts, c&Mask(in.Bits))
	}
}
