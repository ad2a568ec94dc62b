// Package rules gives rewrite rules their meaning: it checks their names and
// bit sizes, matches them against the IR and applies them. The built-in rules
// are text in the folder builtin, and take the same way as a user's.
package rules

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// mostNodes bounds the matcher's recursion, which is one frame for each node.
const mostNodes = ruletext.MostTerms

// Rule is a rule that is ready to be applied.
type Rule struct {
	Source *ruletext.Rule
	// Topic is the file of a built-in rule, and empty for a user's.
	Topic string
	// Nodes holds the pattern from 0 and the replacement from Replacement, each
	// with an operation before its arguments.
	Nodes       []Node
	Replacement int
	// Inexact says that the rule may change a float result, so that it leaves
	// exact instructions alone.
	Inexact bool
	// MayRound says that it may change more than special values: it is marked `~` or `contract`.
	MayRound bool
	// Never says why the rule can apply to no shader, if so. Its Nodes then mean nothing.
	Never string
	// Text returns the rule on one line.
	Text func() string

	lang Language
	// anySize lifts the limits on bit sizes that nirlab has and some release of Mesa has not.
	anySize bool
}

// Node is one term of a rule.
type Node struct {
	*ruletext.Term
	// Ops is an operation's opcode, or those that an unsized conversion stands for.
	Ops  []ir.Op
	Kids []int
	// Binder is the node at which a variable first appears.
	Binder int
	// Use is the kind that the node is read as.
	Use ir.Kind
	// Size is the node's bit size, or 0 if it is that of whatever matches node
	// SizeOf, which must then be at least LeastSize.
	Size, LeastSize uint8
	SizeOf          int
	Tests           []*Condition
	Channels        ir.Swizzle // a variable's swizzle, or the component of an operation
	// Neglects has the flags that the instruction must lack.
	Neglects ir.Flags
	// named has those of them that a mark names, and that count where flags are set by default.
	named ir.Flags

	keeps         ir.Flags // that a new instruction gets
	reader        int      // the operation that has the node as an argument
	swaps         bool     // the first two arguments are tried in both orders
	isUnrounded   bool     // a float that matches only at the sizes which hold it exactly
	takesAnything bool     // the first occurrence of a variable that need be no constant
	eitherZero    bool     // a 0.0 that also matches -0.0
	usedOnce      bool     // is_used_once is among the tests
}

// build makes the nodes of a rule.
func (lang Language) build(source *ruletext.Rule, anySize bool) (*Rule, error) {
	r := &Rule{Source: source, Text: sync.OnceValue(source.String), lang: lang, anySize: anySize}
	r.Nodes = make([]Node, 0, source.Search.Count()+source.Replace.Count())
	if err := r.add(source.Search); err != nil {
		return nil, err
	}
	r.Replacement = len(r.Nodes)
	if err := r.add(source.Replace); err != nil {
		return nil, err
	}
	if err := r.inferSizes(); err != nil {
		return nil, err
	}
	r.Nodes[0].Use = r.Nodes[0].Info().Out.Kind
	r.Nodes[r.Replacement].Use = r.Nodes[0].Use
	r.markFloatFlags()
	r.markSwaps()
	if lang.Base && !lang.Modern {
		r.markZeros()
	}
	return r, nil
}

const mostSwapsInBase = 8

// markSwaps finds the operations whose sources are tried in both orders. Mesa tries only the first few.
func (r *Rule) markSwaps() {
	swaps := 0
	for i := range r.Pattern() {
		n := &r.Nodes[i]
		if n.Kind != ruletext.Operation || !n.Ops[0].Is(ir.Commutes) || r.lang.Base && swaps == mostSwapsInBase {
			continue
		}
		first, second := n.Args[0], n.Args[1]
		n.swaps = first.Kind != ruletext.Variable || second.Kind != ruletext.Variable || first.Name != second.Name
		if n.swaps {
			swaps++
		}
	}
}

// Pattern returns the nodes that the rule searches for.
func (r *Rule) Pattern() []Node { return r.Nodes[:r.Replacement] }

// Info returns the row of an operation's first opcode.
func (n *Node) Info() *ir.OpInfo { return n.Ops[0].Info() }

// OpFor returns the opcode that gives a result of a size.
func (n *Node) OpFor(size uint8) ir.Op {
	for _, op := range n.Ops[1:] {
		if op.Info().Out.Bits == size {
			return op
		}
	}
	return n.Ops[0]
}

// Literal returns the bits of a number at a size.
func (n *Node) Literal(size uint8) uint64 {
	if n.Kind == ruletext.Float {
		return fp.Encode(size, n.Float)
	}
	return uint64(n.Int) & ir.Mask(size)
}

func (n *Node) isNumber() bool { return n.Kind != ruletext.Operation && n.Kind != ruletext.Variable }

// isLiteral reports whether a constant matches the node's number.
func (n *Node) isLiteral(size uint8, bits uint64) bool {
	if n.isUnrounded && (size < leastFloatSize || fp.Decode(size, bits) != n.Float) {
		return false
	}
	return bits == n.Literal(size) || n.eitherZero && bits&^ir.SignBit(size) == 0
}

// add appends the nodes of a term.
func (r *Rule) add(term *ruletext.Term) error {
	index := len(r.Nodes)
	node := Node{Term: term, Binder: index, Channels: ir.Identity, usedOnce: slices.Contains(term.Conditions, usedOnce)}
	node.isUnrounded = r.lang.Base && term.Kind == ruletext.Float
	var err error
	switch term.Kind {
	case ruletext.Operation:
		err = r.resolveOperation(&node)
	case ruletext.Variable:
		err = r.resolveVariable(&node)
	}
	if err != nil {
		return err
	}
	node.Tests, err = r.lang.conditionsOf(term)
	if err != nil {
		return err
	}
	r.Nodes = append(r.Nodes, node)
	for i, arg := range term.Args {
		kid := len(r.Nodes)
		if err := r.add(arg); err != nil {
			return err
		}
		r.Nodes[index].Kids = append(r.Nodes[index].Kids, kid)
		r.Nodes[kid].reader = index
		r.Nodes[kid].Use = node.Info().In[i].Kind
		// Mesa would take the integer for the bits of a denormal, which nobody means.
		isSmallInteger := arg.Kind == ruletext.Int && arg.Int != 0 && int64(int16(arg.Int)) == arg.Int
		if isSmallInteger && r.Nodes[kid].Use == ir.Float && !r.lang.Base {
			return arg.At.Errorf("%d is an integer, where `%s` reads a float; write %[1]d.0", arg.Int, term.Name)
		}
	}
	return nil
}

func (r *Rule) inPattern() bool { return r.Replacement == 0 }

func (r *Rule) resolveOperation(n *Node) error {
	n.Ops = opsNamed(n.Name)
	if n.Ops == nil {
		return n.At.Errorf("unknown opcode `%s`", n.Name)
	}
	switch info := n.Info(); {
	case info.Class != ir.ClassALU:
		return n.At.Errorf("`%s` is no ALU opcode, and rules rewrite only those", n.Name)
	case isWide(info):
		return n.At.Errorf("a rule cannot name `%s`, which has more than four components", n.Name)
	case len(info.In) != len(n.Args):
		return n.At.Errorf("`%s` takes %s, not %d", n.Name, count(len(info.In), "source"), len(n.Args))
	}
	if len(n.Swizzle) > 1 || n.Swizzle != "" && n.Info().OutComps < 2 {
		return n.At.Errorf("only an op that gives a vector takes a component, and then only one")
	}
	if err := n.resolveSwizzle(); err != nil {
		return err
	}
	if n.Swizzle != "" && n.Channels.At(0) >= int(n.Info().OutComps) {
		return n.At.Errorf("`%s` has no component %s", n.Name, n.Swizzle)
	}
	return nil
}

// opsNamed returns the opcode of a name, or the sized forms of a conversion.
func opsNamed(name string) (ops []ir.Op) {
	if op, found := ir.OpNamed(name); found {
		return []ir.Op{op}
	}
	for _, size := range Sizes {
		op, found := ir.OpNamed(name + strconv.Itoa(int(size)))
		if found && op.Is(ir.Conversion) && op.Info().Out.Bits == size {
			ops = append(ops, op)
		}
	}
	return ops
}

func (r *Rule) resolveVariable(n *Node) error {
	binder := slices.IndexFunc(r.Nodes, func(other Node) bool {
		return other.Kind == ruletext.Variable && other.Name == n.Name
	})
	switch {
	case binder >= 0:
		n.Binder = binder
	case !r.inPattern():
		return n.At.Errorf("`%s` does not appear in the pattern", n.Name)
	default:
		n.takesAnything = !n.Constant
	}
	switch {
	case n.Swizzle == "" || r.inPattern() && r.lang.Base: // Mesa ignores one there
		return nil
	case r.inPattern():
		return n.At.Errorf("a swizzle belongs in the replacement, not in the pattern")
	}
	return n.resolveSwizzle()
}

func (n *Node) resolveSwizzle() error {
	for c := 0; c < ir.MaxWidth && n.Swizzle != ""; c++ {
		channel := strings.IndexByte("xyzwabcd", n.Swizzle[min(c, len(n.Swizzle)-1)])
		if channel < 0 || len(n.Swizzle) > ir.MaxComps {
			return n.At.Errorf("a swizzle is up to four of x, y, z and w, not `%s`", n.Swizzle)
		}
		n.Channels = n.Channels.With(c, channel%ir.MaxComps)
	}
	return nil
}

// markZeros lets the 0.0 of a built-in rule, or of a file from before Mesa 26, match -0.0 too, wherever the
// rule cannot tell or need not. That spares each a twin. A user's constant matches only its own bits, so
// that a rule can turn one zero into the other.
func (r *Rule) markZeros() {
	for _, n := range r.Pattern() {
		for _, kid := range n.Kids {
			zero := &r.Nodes[kid]
			zero.eitherZero = zero.Kind == ruletext.Float && zero.Float == 0 && zero.Use == ir.Float &&
				(r.Inexact || n.Ops[0].Is(ir.Comparison))
		}
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
