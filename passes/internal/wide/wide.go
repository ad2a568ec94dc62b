// Package wide lowers 64-bit arithmetic: integers to pairs of words, and doubles to the few
// ops that a chip has for them, or else to integers.
//
// A lowering may use other 64-bit ops, and its pass goes on to lower those. Values stay 64 bits
// wide between ops, with a pack after each and unpacks before it, for the rules to cancel.
package wide

import (
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/passes/internal/pass"
)

type value = ir.Value

// A lowering emits the code for one scalar instruction, and returns its result.
type lowering func(c *code, in operation) value

// operation is the instruction that is lowered.
type operation struct {
	op      ir.Op
	bits    uint8 // of the result
	x, y, z value // its sources, as far as it has any
}

func unary(f func(c *code, x value) value) lowering {
	return func(c *code, in operation) value { return f(c, in.x) }
}

func binary(f func(c *code, x, y value) value) lowering {
	return func(c *code, in operation) value { return f(c, in.x, in.y) }
}

// lowerAll replaces each instruction for which choose has a lowering, the new ones included.
func lowerAll(c *pass.Context, choose func(*ir.Shader, value, *ir.Options) lowering) (changed bool) {
	s := c.S
	if !s.MayHaveSize(64) {
		return false
	}
	for v := s.Next(ir.None); v != ir.None && s.Len() <= limits.Instructions; v = s.Next(v) {
		if s.Op(v).Class() != ir.ClassALU {
			continue
		}
		if lower := choose(s, v, &c.Options); lower != nil {
			previous := s.Prev(v)
			replace(s, v, lower, &c.Options)
			v = previous
			changed = true
		}
	}
	return changed
}

func replace(s *ir.Shader, v value, lower lowering, options *ir.Options) {
	c := code{s.Before(v), options}
	var results []ir.Src
	for channel := range s.Comps(v) {
		var sources [ir.MaxOperands]value
		for i := range s.Srcs(v) {
			sources[i] = c.Read(s.Chase(s.Srcs(v)[i].Chan(channel)), 1)
		}
		result := lower(&c, operation{s.Op(v), s.Bits(v), sources[0], sources[1], sources[2]})
		results = append(results, ir.Chan(result, 0))
	}
	s.Replace(v, c.Vec(results...))
}

// has64 reports whether an ALU instruction has a 64-bit source or result that is a float, or that is none.
func has64(s *ir.Shader, v value, isFloat bool) bool {
	info := s.Op(v).Info()
	if s.Bits(v) == 64 && (info.Out.Kind == ir.Float) == isFloat {
		return true
	}
	return s.Bits(s.Arg(v, 0)) == 64 && (info.In[0].Kind == ir.Float) == isFloat
}

// Cost returns what an ALU instruction counts for in a loop that may be unrolled. The weights are Mesa's.
func Cost(s *ir.Shader, v value, options *ir.Options) int {
	const integer, division, iterated, software = 5, 100, 20, 100
	cost := 1
	switch {
	case !s.MayHaveSize(64):
	case has64(s, v, true):
		if options.LowerDoubles && derivedOps[s.Op(v)] != nil {
			cost *= iterated
		}
		if options.SoftDoubles {
			cost *= software
		}
	case integerLowering(s, v, options) == nil:
	case isDivision(s.Op(v)):
		cost = division
	default:
		cost = integer
	}
	return cost
}
