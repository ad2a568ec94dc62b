package rules

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// Nearly every attempt at a match fails. Two filters, which pass whatever
// could match, spare most attempts the matcher: signatures, then mayFit.

// signature sums up an instruction's sources: a bit for the opcode of each, and
// one for a value that is read twice. An instruction that lacks a bit of a
// pattern's signature cannot match.
type signature uint64

const (
	readsTwice signature = 1 << iota
	readsConstant
	readsConversion
	fixedBits = iota
)

var opSignatures = func() (bits [ir.OpCount]signature) {
	for op := range ir.OpCount {
		switch {
		case op == ir.OpConst:
			bits[op] = readsConstant
		case op.Is(ir.Conversion):
			bits[op] = readsConversion
		case op.Class() == ir.ClassALU:
			bits[op] = 1 << (fixedBits + op%(64-fixedBits))
		}
	}
	return bits
}()

func instrSignature(s *ir.Shader, v ir.Value) (has signature) {
	srcs := s.Srcs(v)
	for i, src := range srcs {
		op := s.Op(src.Value)
		has |= opSignatures[op]
		for _, earlier := range srcs[:i] {
			if earlier.Value == src.Value || op == ir.OpConst && s.Op(earlier.Value) == op {
				has |= readsTwice
			}
		}
	}
	return has
}

func patternSignature(rule *Rule) (needs signature) {
	kids := rule.Nodes[0].Kids
	for _, kid := range kids {
		switch n := &rule.Nodes[kid]; {
		case n.Kind == ruletext.Operation:
			needs |= opSignatures[n.Ops[0]]
		case n.Kind != ruletext.Variable || n.Constant:
			needs |= readsConstant
		case n.Binder != kid && slices.Contains(kids, n.Binder):
			needs |= readsTwice
		}
	}
	return needs
}

// filterDepth is how many levels of a pattern mayFit looks at.
const filterDepth = 3

// mayFit compares opcodes, constants and use counts, and leaves out swizzles
// and repeated variables, so that it needs no state.
func (r *Rule) mayFit(s *ir.Shader, node int, v ir.Value, depth int) bool {
	n, in := &r.Nodes[node], s.At(v)
	switch n.Kind {
	case ruletext.Variable:
		return !n.Constant || in.Op == ir.OpConst
	case ruletext.Operation:
	default:
		return in.Op == ir.OpConst && (in.Comps > 1 || n.isLiteral(in.Bits, s.Const(v)[0]))
	}
	if !slices.Contains(n.Ops, in.Op) || n.usedOnce && !s.UsedOnce(v) {
		return false
	}
	if depth == 1 {
		return true
	}
	srcs := s.Srcs(v)
	fits := func(arg, src int) bool { return r.mayFit(s, n.Kids[arg], srcs[src].Value, depth-1) }
	for i := 2; i < len(srcs); i++ {
		if !fits(i, i) {
			return false
		}
	}
	if len(srcs) == 1 {
		return fits(0, 0)
	}
	return fits(0, 0) && fits(1, 1) || in.Op.Is(ir.Commutes) && fits(0, 1) && fits(1, 0)
}
