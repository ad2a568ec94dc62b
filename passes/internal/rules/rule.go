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
	// Text returns the rule on one line.
	Text func() string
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
	Channels        ir.Swizzle // a variable's swizzle

	takesAnything bool // the first occurrence of a variable that need be no constant
	eitherZero    bool // a built-in rule's 0.0 that also matches -0.0
	usedOnce      bool // is_used_once is among the tests
}

// Compile checks a rule and prepares it. The error is a diag.Diagnostic.
func Compile(source *ruletext.Rule) (*Rule, error) {
	terms := source.Search.Count() + source.Replace.Count()
	r := &Rule{Source: source, Nodes: make([]Node, 0, terms), Text: sync.OnceValue(source.String)}
	if err := r.add(source.Search); err != nil {
		return nil, err
	}
	r.Replacement = len(r.Nodes)
	if err := r.add(source.Replace); err != nil {
		return nil, err
	}
	if err := checkGuard(source.Guard); err != nil {
		return nil, err
	}
	if err := r.inferSizes(); err != nil {
		return nil, err
	}
	r.Nodes[0].Use = r.Nodes[0].Info().Out.Kind
	r.Nodes[r.Replacement].Use = r.Nodes[0].Use
	return r, nil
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
	return bits == n.Literal(size) || n.eitherZero && bits&^ir.SignBit(size) == 0
}

// add appends the nodes of a term.
func (r *Rule) add(term *ruletext.Term) error {
	index := len(r.Nodes)
	node := Node{Term: term, Binder: index, Channels: ir.Identity, usedOnce: slices.Contains(term.Conditions, usedOnce)}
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
	node.Tests, err = conditionsOf(term)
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
		r.Nodes[kid].Use = node.Info().In[i].Kind
		// Mesa would take the integer for the bits of a denormal, which nobody means.
		isSmallInteger := arg.Kind == ruletext.Int && arg.Int != 0 && int64(int16(arg.Int)) == arg.Int
		if isSmallInteger && r.Nodes[kid].Use == ir.Float {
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
	case max(info.InComps[0], info.OutComps) > ir.MaxComps:
		return n.At.Errorf("a rule cannot name `%s`, which has more than four components", n.Name)
	case len(info.In) != len(n.Args):
		return n.At.Errorf("`%s` takes %s, not %d", n.Name, count(len(info.In), "source"), len(n.Args))
	}
	r.Inexact = r.Inexact || n.Inexact && r.inPattern()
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
	if n.Swizzle == "" {
		return nil
	}
	for c := range ir.MaxWidth {
		channel := strings.IndexByte("xyzw", n.Swizzle[min(c, len(n.Swizzle)-1)])
		if channel < 0 || len(n.Swizzle) > ir.MaxComps {
			return n.At.Errorf("a swizzle is up to four of x, y, z and w, not `%s`", n.Swizzle)
		}
		n.Channels = n.Channels.With(c, channel)
	}
	if r.inPattern() {
		return n.At.Errorf("a swizzle belongs in the replacement, not in the pattern")
	}
	return nil
}

// markZeros lets a built-in rule's 0.0 match -0.0 too, wherever the rule cannot tell or need not.
// That spares each a twin. A user's constant matches only its own bits, so that a rule
// can turn one zero into the other.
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
