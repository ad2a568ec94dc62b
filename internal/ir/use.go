package ir

import (
	"iter"

	"nirlab/internal/limits"
)

// Use names one source of one instruction. The uses of a value are a linked list.
type Use int32

type useLink struct {
	user       Value
	prev, next Use
}

// Uses walks the uses of a value, newest first. The body may redirect or remove the current one.
func (s *Shader) Uses(v Value) iter.Seq[Use] {
	return func(yield func(Use) bool) {
		for use := s.instrs[v].firstUse; use != 0; {
			next := s.links[use].next
			if !yield(use) {
				return
			}
			use = next
		}
	}
}

// User returns the instruction that a use belongs to.
func (s *Shader) User(use Use) Value { return s.links[use].user }

// UseIndex returns the position of a use among its user's sources.
func (s *Shader) UseIndex(use Use) int { return int(use - s.instrs[s.User(use)].firstSrc) }

// UseSrc returns the source behind a use, on the terms of Srcs.
func (s *Shader) UseSrc(use Use) *Src { return &s.srcs[use] }

// Unused reports whether nothing reads v.
func (s *Shader) Unused(v Value) bool { return s.instrs[v].firstUse == 0 }

// UsedOnce reports whether exactly one source reads v.
func (s *Shader) UsedOnce(v Value) bool {
	first := s.instrs[v].firstUse
	return first != 0 && s.links[first].next == 0
}

// ReadMask returns a bit for each component of v that something reads.
func (s *Shader) ReadMask(v Value) (mask uint16) {
	for use := range s.Uses(v) {
		user := s.User(use)
		if s.Op(user).Class() != ClassALU {
			return uint16(Mask(s.instrs[v].Comps))
		}
		for c := range s.srcs[use].Swizzle.Reads(s.SrcComps(user, s.UseIndex(use))) {
			mask |= 1 << c
		}
	}
	return mask
}

// Redirect makes a use read another value, through the same swizzle.
func (s *Shader) Redirect(use Use, to Value) {
	s.unlinkUse(use)
	s.srcs[use].Value = to
	s.linkUse(use)
}

// ReplaceUses makes every use of old read another value.
func (s *Shader) ReplaceUses(old, to Value) {
	if old == to {
		return
	}
	for use := range s.Uses(old) {
		s.Redirect(use, to)
	}
}

// SetArg changes the value of source i, and keeps its swizzle and tag.
func (s *Shader) SetArg(v Value, i int, to Value) { s.Redirect(s.instrs[v].firstSrc+Use(i), to) }

// SetSrc replaces source i.
func (s *Shader) SetSrc(v Value, i int, src Src) {
	s.SetArg(v, i, src.Value)
	s.Srcs(v)[i] = src
}

// SetSrcs replaces all the sources. The new ones may be a part of Srcs(v).
func (s *Shader) SetSrcs(v Value, srcs ...Src) {
	s.dropSrcs(v)
	in := &s.instrs[v]
	if len(srcs) > int(in.numSrcs) {
		limits.Enforce(len(s.srcs)+len(srcs), limits.OperandsMade, "IR operands made, removed ones included")
		in.firstSrc = Use(len(s.srcs))
		s.srcs = append(withRoom(s.srcs, len(srcs)), srcs...)
		s.links = withRoom(s.links, len(srcs))
		for range srcs {
			s.links = append(s.links, useLink{user: v})
		}
	} else {
		copy(s.srcs[in.firstSrc:], srcs)
	}
	in.numSrcs = int32(len(srcs))
	for i := range srcs {
		s.linkUse(in.firstSrc + Use(i))
	}
}

// RemoveSrc removes source i, and puts the last one in its place.
func (s *Shader) RemoveSrc(v Value, i int) {
	in := &s.instrs[v]
	last := in.firstSrc + Use(in.numSrcs-1)
	s.SetSrc(v, i, s.srcs[last])
	s.unlinkUse(last)
	in.numSrcs--
}

func (s *Shader) dropSrcs(v Value) {
	in := &s.instrs[v]
	for i := range Use(in.numSrcs) {
		s.unlinkUse(in.firstSrc + i)
	}
}

// The two functions below write to links[0] where there is no neighbour.

func (s *Shader) linkUse(use Use) {
	def := &s.instrs[s.srcs[use].Value]
	s.links[use].prev, s.links[use].next = 0, def.firstUse
	s.links[def.firstUse].prev = use
	def.firstUse = use
}

func (s *Shader) unlinkUse(use Use) {
	link := s.links[use]
	if link.prev == 0 {
		s.instrs[s.srcs[use].Value].firstUse = link.next
	} else {
		s.links[link.prev].next = link.next
	}
	s.links[link.next].prev = link.prev
}
