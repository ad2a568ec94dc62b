package rules

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// Nearly every attempt at a match fails. Two filters, which pass whatever could
// match, spare most attempts the matcher. A sieve judges an instruction's
// sources, for many rules at once, and a signature judges theirs.

// sieve holds up to sieveRules rules for one opcode, in order.
type sieve struct {
	candidates []candidate
	sources    []sourceSieve
	commutes   bool
	onlyTwins  ruleMask // these need two of the sources to be the same
	next       *sieve   // with the rules that did not fit
}

const sieveRules = 64

// ruleMask has a bit for each candidate of a sieve.
type ruleMask uint64

type candidate struct {
	needs signature
	rule  *Rule
}

// sourceSieve says which rules can take an instruction as one of their root's sources.
type sourceSieve struct {
	anything             ruleMask
	byClass              [classCount]ruleMask
	onlyBoolean, onlyUse ruleMask // these need a boolean; a value with no other use
}

// class is a source's opcode or, for a constant, one of several that its bits select.
type class uint16

const (
	constantHashBits = 6
	firstConstant    = class(ir.OpCount)
	classCount       = firstConstant + 1<<constantHashBits
)

func constantClass(size uint8, bits uint64) class {
	const goldenRatio = 0x9e3779b97f4a7c15
	return firstConstant + class(((bits*goldenRatio)>>32+uint64(size))*goldenRatio>>(64-constantHashBits))
}

func newSieve(op ir.Op, rules []*Rule) *sieve {
	var first *sieve
	for end := len(rules); end > 0; end -= sieveRules {
		first = &sieve{sources: make([]sourceSieve, len(op.Info().In)), commutes: op.Is(ir.Commutes), next: first}
		for _, rule := range rules[max(end-sieveRules, 0):end] {
			first.add(rule)
		}
	}
	return first
}

func (sv *sieve) add(rule *Rule) {
	bit := ruleMask(1) << len(sv.candidates)
	sv.candidates = append(sv.candidates, candidate{patternSignature(rule), rule})
	kids := rule.Nodes[0].Kids
	for i, kid := range kids {
		n := &rule.Nodes[kid]
		sv.sources[i].add(n, bit)
		if slices.Contains(kids[:i], n.Binder) {
			sv.onlyTwins |= bit
		}
	}
}

func (f *sourceSieve) add(n *Node, bit ruleMask) {
	if n.Size == 1 {
		f.onlyBoolean |= bit
	}
	if n.usedOnce {
		f.onlyUse |= bit
	}
	switch {
	case n.Kind == ruletext.Operation:
		for _, op := range n.Ops {
			f.byClass[op] |= bit
		}
	case n.isNumber():
		f.addLiteral(n, bit)
	case n.Constant:
		for c := firstConstant; c < classCount; c++ {
			f.byClass[c] |= bit
		}
	default:
		f.anything |= bit
	}
}

func (f *sourceSieve) addLiteral(n *Node, bit ruleMask) {
	for _, size := range Sizes {
		if size < n.LeastSize || n.Size != 0 && size != n.Size {
			continue
		}
		f.byClass[constantClass(size, n.Literal(size))] |= bit
		if n.eitherZero {
			f.byClass[constantClass(size, n.Literal(size)^ir.SignBit(size))] |= bit
		}
	}
}

// sift returns the rules that can take an instruction's sources, in either order if they commute.
func (sv *sieve) sift(s *ir.Shader, srcs []ir.Src) ruleMask {
	straight, crossed := ^ruleMask(0), ruleMask(0)
	if sv.commutes {
		crossed = straight
	}
	for i, src := range srcs {
		in := s.At(src.Value)
		c := class(in.Op)
		if bits, constant := s.ConstChan(src, 0); constant {
			c = constantClass(in.Bits, bits)
		}
		boolean, onlyUse := in.Bits == 1, s.UsedOnce(src.Value)
		straight &= sv.sources[i].admits(c, boolean, onlyUse)
		if crossed != 0 {
			crossed &= sv.sources[commuted(i)].admits(c, boolean, onlyUse)
		}
	}
	rules := straight | crossed
	if rules&sv.onlyTwins != 0 && !hasTwins(s, srcs) {
		rules &^= sv.onlyTwins
	}
	return rules
}

func hasTwins(s *ir.Shader, srcs []ir.Src) bool {
	for i := 1; i < len(srcs); i++ {
		for _, earlier := range srcs[:i] {
			if scalarKey(s, earlier, 0) == scalarKey(s, srcs[i], 0) {
				return true
			}
		}
	}
	return false
}

// commuted returns where a source goes when the first two change places.
func commuted(source int) int {
	if source < 2 {
		return 1 - source
	}
	return source
}

func (f *sourceSieve) admits(c class, boolean, onlyUse bool) ruleMask {
	rules := f.anything | f.byClass[c]
	if !boolean {
		rules &^= f.onlyBoolean
	}
	if !onlyUse {
		rules &^= f.onlyUse
	}
	return rules
}

// signature sums up the two levels below an instruction: bits for the opcodes
// and the booleans on the second, and one for a scalar that occurs twice. An
// instruction that lacks a bit of a pattern's signature cannot match.
type signature uint64

const (
	readsTwice signature = 1 << iota
	readsConstant
	readsConversion
	readsBoolean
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
	var seen [ir.MaxOperands * (1 + ir.MaxOperands)]uint32
	n := 0
	for _, src := range s.Srcs(v) {
		seen[n] = scalarKey(s, src, 0)
		n++
		if op := s.Op(src.Value); op.Class() != ir.ClassALU || len(op.Info().In) > ir.MaxOperands { // no rule names one
			continue
		}
		channel := src.Comp()
		if s.Op(src.Value).Info().InComps[0] != 0 {
			channel = 0 // the sources of a vecN or a reduction have channels of their own
		}
		for _, inner := range s.Srcs(src.Value) {
			has |= opSignatures[s.Op(inner.Value)]
			if s.Bits(inner.Value) == 1 {
				has |= readsBoolean
			}
			seen[n] = scalarKey(s, inner, channel)
			n++
		}
	}
	for i := 1; i < n; i++ {
		if slices.Contains(seen[:i], seen[i]) {
			return has | readsTwice
		}
	}
	return has
}

// scalarKey is the same for two reads of one component, and for equal constants.
func scalarKey(s *ir.Shader, src ir.Src, channel int) uint32 {
	if bits, constant := s.ConstChan(src, channel); constant {
		return ^uint32(bits)
	}
	return uint32(src.Value)*ir.MaxWidth + uint32(src.Swizzle.At(channel))
}

func patternSignature(rule *Rule) (needs signature) {
	var room [ir.MaxOperands * (1 + ir.MaxOperands)]int
	binders := room[:0]
	note := func(n *Node) {
		if slices.Contains(binders, n.Binder) {
			needs |= readsTwice
		}
		binders = append(binders, n.Binder)
	}
	for _, kid := range rule.Nodes[0].Kids {
		note(&rule.Nodes[kid])
		for _, inner := range rule.Nodes[kid].Kids {
			n := &rule.Nodes[inner]
			note(n)
			if n.Size == 1 {
				needs |= readsBoolean
			}
			if n.Kind == ruletext.Operation {
				needs |= opSignatures[n.Ops[0]]
			} else if n.isNumber() || n.Constant {
				needs |= readsConstant
			}
		}
	}
	return needs
}
