package rules

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ranges"
	"nirlab/passes/internal/ruletext"
)

// A pattern's nodes come parents first, so matching is one walk: each operation that fits hands its
// sources to its arguments. At a commutative one, a failure further on comes back to try them swapped.
//
//	('fadd', ('fneg', a), b) at fadd %1, (fneg %2)   =>  after one swap, a is %2 and b is %1

// mostOrders bounds the operand orders tried for one rule at one instruction.
// They double with each commutative op of a pattern.
const mostOrders = 4096

// operand is what a node stands for in the shader: the first comps channels of a source.
type operand struct {
	ir.Src
	comps int
}

// set repeats the first channel in the unread ones, so that equal operands have equal swizzles.
func (o *operand) set(v ir.Value, swizzle ir.Swizzle, comps int) {
	repeated := ir.Splat(swizzle.At(0))
	o.Value = v
	o.Swizzle = repeated ^ (repeated ^ swizzle).First(comps)
	o.comps = comps
}

// matcher fits a pattern to an instruction. It first finds the shape, trying
// both orders of commutative sources, and only then tests what costs more.
type matcher struct {
	s      *ir.Shader
	ranges ranges.Analysis
	rule   *Rule
	at     [mostNodes]operand // by node
	orders int
	// exactAll makes every instruction count as exact.
	exactAll bool
	// inMesasOrder has every rule prefer the order of sources that Mesa would find first, as a base does.
	inMesasOrder bool
	// hasDefaultFlags is ir.Shader.HasDefaultFlags.
	hasDefaultFlags bool
	// err is the first failure of a user's condition.
	err error
	// nearest, if set, keeps the failure that came closest to a match.
	nearest *Miss
}

func (m *matcher) match(rule *Rule, root ir.Value) bool {
	m.rule = rule
	m.orders = 0
	m.at[0] = operand{ir.Whole(root), m.s.Comps(root)}
	if !m.matchFrom(0) {
		return false
	}
	if (rule.lang.Base || m.inMesasOrder) && m.orders > 0 {
		m.takeMesasOrder()
	}
	return true
}

func (m *matcher) swap(n *Node) {
	first, second := &m.at[n.Kids[0]], &m.at[n.Kids[1]]
	*first, *second = *second, *first
}

// matchFrom matches the nodes from i on. Their parents have placed them in at.
func (m *matcher) matchFrom(i int) bool {
	for ; i < m.rule.Replacement; i++ {
		n, at := &m.rule.Nodes[i], &m.at[i]
		if n.takesAnything {
			continue
		}
		if !m.hasShape(n, at) {
			return m.fail(i, wrongShape, nil)
		}
		if n.Kind != ruletext.Operation {
			continue
		}
		m.placeArguments(n, at)
		if !n.swaps {
			continue
		}
		if m.matchFrom(i + 1) {
			return true
		}
		m.orders++
		if m.orders > mostOrders {
			return false
		}
		m.swap(n)
	}
	return m.meetsDemands()
}

// placeArguments gives an operation's arguments the instruction's sources.
func (m *matcher) placeArguments(n *Node, at *operand) {
	widths := n.Info().InComps
	for i, src := range m.s.Srcs(at.Value) {
		arg := &m.at[n.Kids[i]]
		switch {
		case widths[i] != 0:
			arg.set(src.Value, src.Swizzle, int(widths[i]))
		case at.comps == 1:
			arg.Src = src.Chan(at.Comp())
			arg.comps = 1
		default:
			arg.set(src.Value, src.Swizzle.Then(at.Swizzle), at.comps)
		}
	}
}

func (m *matcher) hasShape(n *Node, at *operand) bool {
	op := m.s.Op(at.Value)
	switch n.Kind {
	case ruletext.Operation:
		return slices.Contains(n.Ops, op) && (op.Info().OutComps <= 1 || n.readsComponents(at))
	case ruletext.Variable:
		return (!n.Constant || op == ir.OpConst) && m.isSame(at, &m.at[n.Binder])
	}
	return m.readsLiteral(n, at)
}

// readsComponents reports whether an op of fixed width is read whole, or in the one component that the node names.
// It does not work channel by channel, so no swizzle can pass through it.
func (n *Node) readsComponents(at *operand) bool {
	if n.Swizzle != "" {
		return at.comps == 1 && at.Comp() == n.Channels.At(0)
	}
	return at.Swizzle.IsIdentity(at.comps)
}

// isSame reports whether two operands are one value, or equal constants.
func (m *matcher) isSame(a, b *operand) bool {
	if a.Value == b.Value && a.Swizzle == b.Swizzle {
		return a.comps == b.comps
	}
	for c := range a.comps {
		x, xConstant := m.s.ConstChan(a.Src, c)
		y, yConstant := m.s.ConstChan(b.Src, c)
		if !xConstant || !yConstant || x != y {
			return false
		}
	}
	return a.comps == b.comps
}

func (m *matcher) readsLiteral(n *Node, at *operand) bool {
	for c := range at.comps {
		if value, constant := m.s.ConstChan(at.Src, c); !constant || !n.isLiteral(m.s.Bits(at.Value), value) {
			return false
		}
	}
	return true
}

// meetsDemands tests the sizes, types, conditions and exactness of a shape that fits.
func (m *matcher) meetsDemands() bool {
	s := m.s
	for i := range m.rule.Replacement {
		n, at := &m.rule.Nodes[i], &m.at[i]
		switch size := s.Bits(at.Value); {
		case size != m.sizeOf(n) || size < n.LeastSize:
			return m.fail(i, wrongSize, nil)
		case n.Type != "" && !hasType(s, at.Value, n.Type):
			return m.fail(i, wrongType, nil)
		case n.Neglects != 0 && m.kept(i)&m.neglectedBy(n) != 0, i == 0 && m.losesFlush():
			return m.fail(i, isExact, nil)
		}
		for _, test := range n.Tests {
			if !m.holds(test, i) {
				return m.fail(i, failsCondition, test)
			}
		}
	}
	return true
}

// sizeOf returns the bit size that a node has in the current match.
func (m *matcher) sizeOf(n *Node) uint8 {
	if n.Size != 0 {
		return n.Size
	}
	return m.s.Bits(m.at[n.SizeOf].Value)
}

// restraints returns those of the instruction that a node has matched.
func (m *matcher) restraints(node int) ir.Flags {
	if n := &m.rule.Nodes[node]; n.Kind != ruletext.Operation || n.IgnoreExact && !m.exactAll {
		return 0
	}
	return m.s.RestraintsOf(m.at[node].Value)
}

// losesFlush reports whether the rule would drop an op that has to flush a denormal, as that for a * 1.0 does.
func (m *matcher) losesFlush() bool {
	if !m.s.MustFlush(m.at[0].Value) || m.rule.IsLowering() {
		return false
	}
	n := &m.rule.Nodes[m.rule.Replacement]
	if n.Kind != ruletext.Operation {
		return n.Kind == ruletext.Variable
	}
	return n.Info().EvalIn == nil && !n.Ops[0].Is(ir.Composite)
}

var kindNames = [...]string{ir.Float: "float", ir.Int: "int", ir.Uint: "uint", ir.Bool: "bool"}

// hasType reports whether an ALU op gives v the type that a variable asks for.
// A boolean is known by its size.
func hasType(s *ir.Shader, v ir.Value, name string) bool {
	info := s.Op(v).Info()
	if name == "bool" {
		return s.Bits(v) == 1
	}
	return info.Class == ir.ClassALU && name == kindNames[info.Out.Kind]
}
