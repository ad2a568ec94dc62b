package rules

import (
	"math/bits"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ranges"
)

// Define makes a condition of a user's function. An error from it ends the compile.
func Define(name string, holds func(Subject) (bool, error)) *Condition {
	return &Condition{Name: name, means: "one that `" + name + "` accepts", defined: holds}
}

// Subject is what a user's condition is asked about: one component of a matched value.
// It lasts until the function returns.
type Subject struct {
	// Number has the type that the value is read as and, if it is Constant, its bits.
	Number
	Constant bool
	// Op names the instruction that makes the value, and Uses counts its readers.
	Op   string
	Uses int

	// A matcher answers for a shader. Without one, the value is Number and all about it is known.
	m    *matcher
	node int
}

// Holds answers one of nirlab's own conditions.
func (x Subject) Holds(name string) (holds, known bool) {
	c := conditions()[name]
	switch {
	case c == nil:
		return false, false
	case x.m != nil:
		return x.m.holds(c, x.node), true
	}
	needsConstant := c.number != nil && c.instr == nil && c.scalar == nil
	return c.Admits(x.Number) && (x.Constant || !needsConstant), true
}

func (x Subject) read() ir.Src { return x.m.at[x.node].Chan(x.Channel) }

// UpperBound returns a number that the value never exceeds, read as unsigned.
func (x Subject) UpperBound() uint64 {
	if x.m == nil {
		return x.Bits
	}
	return ranges.UpperBound(x.m.s, x.read())
}

// LowZeros returns how many of the value's lowest bits are known to be 0.
func (x Subject) LowZeros() int {
	if x.m == nil {
		return min(bits.TrailingZeros64(x.Bits), int(x.Type.Bits))
	}
	return ranges.LowZeros(x.m.s, x.read())
}

// BitsUsed returns the bits of the value that can matter to its readers.
func (x Subject) BitsUsed() uint64 {
	if x.m == nil {
		return ir.Mask(x.Type.Bits)
	}
	return ranges.BitsUsed(x.m.s, x.read().Value)
}

func (m *matcher) holdsDefined(c *Condition, node int) bool {
	s, at := m.s, &m.at[node]
	x := Subject{Op: s.Op(at.Value).String(), m: m, node: node}
	x.Type = ir.Scalar{Kind: m.rule.Nodes[node].Use, Bits: s.Bits(at.Value)}
	for range s.Uses(at.Value) {
		x.Uses++
	}
	for x.Channel = range at.comps {
		x.Bits, x.Constant = s.ConstChan(at.Src, x.Channel)
		holds, err := c.defined(x)
		if err != nil && m.err == nil {
			m.err = err
		}
		if !holds || err != nil {
			return false
		}
	}
	return true
}

// mayHoldOf asks a user's condition about a number: as a constant, and as a value that the analyses know exactly.
func (c *Condition) mayHoldOf(n Number) bool {
	for _, op := range []ir.Op{ir.OpConst, ir.OpMov} {
		holds, err := c.defined(Subject{Number: n, Constant: op == ir.OpConst, Op: op.String(), Uses: 1})
		if holds && err == nil {
			return true
		}
	}
	return false
}
