// Package cleanup holds the passes that remove what other passes leave behind:
// copies, repeated and dead instructions, trivial phis and undefined values.
package cleanup

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A use of a mov or a vecN is sent to the value behind it, with the two swizzles composed.
// The copy goes with its last use.
//
//	%2 = mov %1.yx; %3 = fneg %2.x   =>  %3 = fneg %1.y

// CopyProp makes the users of mov and vecN read the originals.
var CopyProp = pass.Optional("copy_prop",
	"Reads values where they are computed, rather than through mov and vecN.", copyProp)

func copyProp(c *pass.Context) (changed bool) {
	s := c.S
	for v := range s.All() {
		if op := s.Op(v); op != ir.OpMov && !op.IsVec() {
			continue
		}
		bypassed := false
		for use := range s.Uses(v) {
			bypassed = bypass(s, v, use) || bypassed
		}
		if bypassed && s.Unused(v) {
			s.Remove(v)
		}
		changed = changed || bypassed
	}
	return changed
}

// copied returns where one component of a mov or a vecN comes from.
func copied(s *ir.Shader, v ir.Value, comp int) ir.Src {
	if s.Op(v) == ir.OpMov {
		return s.Srcs(v)[0].Chan(comp)
	}
	return s.Srcs(v)[comp].Chan(0)
}

// original returns a source for some components of a copy, if they all come from one value.
func original(s *ir.Shader, v ir.Value, read ir.Swizzle, channels int) (ir.Src, bool) {
	src := copied(s, v, read.At(0))
	for c := 1; c < channels; c++ {
		from := copied(s, v, read.At(c))
		if from.Value != src.Value {
			return src, false
		}
		src.Swizzle = src.Swizzle.With(c, from.Comp())
	}
	return src, true
}

func bypass(s *ir.Shader, v ir.Value, use ir.Use) bool {
	user, i := s.User(use), s.UseIndex(use)
	if s.Op(user).Class() != ir.ClassALU {
		// These sources have no swizzle, so the copy must be a whole value as it is.
		src, ok := original(s, v, ir.Identity, s.Comps(v))
		if !ok || !s.IsWhole(src, s.Comps(v)) {
			return false
		}
		s.Redirect(use, src.Value)
		return true
	}
	read, count := s.UseSrc(use).Swizzle, s.SrcComps(user, i)
	if src, ok := original(s, v, read, count); ok {
		s.SetSrc(user, i, src)
		return true
	}
	if s.Op(user) != ir.OpMov {
		return false
	}
	var channels [ir.MaxWidth]ir.Src
	for c := range count {
		channels[c] = copied(s, v, read.At(c))
	}
	s.Rewrite(user, ir.VecOp(count), channels[:count]...)
	return true
}
