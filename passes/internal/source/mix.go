package source

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// SimplifyMix comes before any rule, as Mesa's output shows: its rule file would give these another form.
//
//	mix(x, 0.0, t)   =>  x * (1.0 - t)
var SimplifyMix = pass.Optional("simplify_mix", "Turns a mix that ends at zero into a product.", simplifyMixes)

func simplifyMixes(c *pass.Context) (changed bool) {
	s := c.S
	if !s.Contains(ir.OpFLrp) {
		return false
	}
	for v := range s.All() {
		if s.Op(v) != ir.OpFLrp || c.IsExact(v) || !readsZeros(s, v, 1) {
			continue
		}
		start, weight := s.Srcs(v)[0], s.Srcs(v)[2]
		b := s.Before(v)
		b.Flags = s.At(v).Flags
		negated := b.Swizzled(ir.OpFNeg, s.Comps(v), weight)
		s.Rewrite(v, ir.OpFMul, start, ir.Whole(b.ALU(ir.OpFAdd, b.FloatOf(s.Bits(v), 1), negated)))
		changed = true
	}
	return changed
}

// readsZeros reports whether a source of an ALU instruction is 0.0 in every channel.
func readsZeros(s *ir.Shader, v ir.Value, source int) bool {
	for channel := range s.Comps(v) {
		if bits, constant := s.ConstChan(s.Chase(s.Srcs(v)[source].Chan(channel)), 0); !constant || bits != 0 {
			return false
		}
	}
	return true
}
