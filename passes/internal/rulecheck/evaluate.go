package rulecheck

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/rules"
	"nirlab/passes/internal/ruletext"
)

// evaluator computes both sides of a rule, at one choice of bit sizes.
type evaluator struct {
	rule    *rules.Rule
	cells   []cell // by node
	inputs  []input
	unusual bool // some size that the rule leaves open is not 32

	tried        int  // inputs that met the conditions
	exhausted    bool // every input has been tried
	metUndefined bool // some input was passed over, since the pattern is undefined on it
}

// cell is a node with its size, width and value.
type cell struct {
	*rules.Node
	op          ir.Op
	size        uint8
	operandSize uint8
	comps       int
	isFloat     bool
	steerable   bool      // a variable decides it, through ops that work channel by channel
	given       ir.Vector // a literal, or the input at a variable's binder
	value       ir.Vector
}

// newEvaluator takes the sizes that the rule leaves open, by node.
func newEvaluator(rule *rules.Rule, open []uint8) *evaluator {
	e := &evaluator{rule: rule, cells: make([]cell, len(rule.Nodes))}
	for i := range e.cells {
		n := &rule.Nodes[i]
		e.cells[i] = cell{Node: n, size: max(n.Size, open[n.SizeOf])}
	}
	width := max(1, int(rule.Nodes[0].Info().OutComps))
	e.cells[0].comps, e.cells[rule.Replacement].comps = width, width
	for i := range e.cells {
		switch c := &e.cells[i]; c.Kind {
		case ruletext.Operation:
			e.prepareOperation(c)
		case ruletext.Int, ruletext.Float, ruletext.Bool:
			bits := c.Literal(c.size)
			c.given = ir.Vector{bits, bits, bits, bits}
		}
	}
	e.findFloats()
	for i := range rule.Replacement {
		if c := &e.cells[i]; c.Kind == ruletext.Variable && c.Binder == i {
			for channel := range c.comps {
				e.inputs = append(e.inputs, e.newInput(i, channel))
			}
		}
	}
	return e
}

func (e *evaluator) prepareOperation(c *cell) {
	c.op = c.OpFor(c.size)
	c.operandSize = 32
	info := c.op.Info()
	for i, kid := range c.Kids {
		e.cells[kid].comps = cmp.Or(int(info.InComps[i]), c.comps)
		if info.In[i].Bits == 0 {
			c.operandSize = e.cells[kid].size
		}
	}
}

// findFloats marks the nodes that hold floats. Ops that only move bits, and the
// occurrences of a variable, pass the mark on.
func (e *evaluator) findFloats() {
	for spread := true; spread; {
		spread = false
		join := func(a, b *cell) {
			if a.isFloat != b.isFloat {
				a.isFloat, b.isFloat = true, true
				spread = true
			}
		}
		for i := range e.cells {
			c := &e.cells[i]
			if !c.isFloat && c.showsFloat() {
				c.isFloat = true
				spread = true
			}
			join(c, &e.cells[c.Binder])
			for _, kid := range c.Kids {
				if c.movesBitsOf(kid) {
					join(c, &e.cells[kid])
				}
			}
		}
	}
}

// showsFloat reports whether a node is a float by its own form, or by how it is read.
func (c *cell) showsFloat() bool {
	givesFloat := c.Kind == ruletext.Operation && c.Info().Out.Kind == ir.Float
	return givesFloat || c.Use == ir.Float || c.Kind == ruletext.Float
}

// movesBitsOf reports whether a node hands on one of its sources as it is.
func (c *cell) movesBitsOf(kid int) bool {
	return c.op == ir.OpBcsel && kid != c.Kids[0] || c.op == ir.OpMov || c.op.IsVec()
}

// set gives an input a value. Channels that the pattern does not read repeat the first.
func (e *evaluator) set(i int, bits uint64) {
	in := e.inputs[i]
	if given := &e.cells[in.node].given; in.channel == 0 {
		*given = ir.Vector{bits, bits, bits, bits}
	} else {
		given[in.channel] = bits
	}
}

// disturbance alters the value of each node as it is computed.
type disturbance func(node int, c *cell)

func asIs(int, *cell) {}

func (e *evaluator) evaluate(disturb disturbance) {
	for i := len(e.cells) - 1; i >= 0; i-- {
		switch c := &e.cells[i]; c.Kind {
		case ruletext.Operation:
			var srcs [ir.MaxComps]ir.Vector
			for k, kid := range c.Kids {
				srcs[k] = e.cells[kid].value
			}
			c.compute(srcs[:len(c.Kids)])
		case ruletext.Variable:
			for channel := range c.comps {
				c.value[channel] = e.cells[c.Binder].given[c.Channels.At(channel)]
			}
		default:
			c.value = c.given
		}
		disturb(i, &e.cells[i])
	}
}

func (c *cell) compute(srcs []ir.Vector) {
	width := cmp.Or(int(c.op.Info().OutComps), c.comps)
	c.value = c.op.EvalVector(c.operandSize, width, srcs)
	if c.Swizzle != "" {
		c.value[0] = c.value[c.Channels.At(0)]
		width = 1
	}
	for channel := width; channel < c.comps; channel++ {
		c.value[channel] = c.value[0]
	}
}

func (c *cell) channels() []uint64 { return c.value[:c.comps] }

func (c *cell) float(channel int) float64 { return fp.Decode(c.size, c.value[channel]) }

func (e *evaluator) meetsConditions() bool {
	for i := range e.rule.Replacement {
		c := &e.cells[i]
		if !e.isDefined(c) || e.meetsNeglected(i) {
			e.metUndefined = true
			return false
		}
		for _, test := range c.Tests {
			for channel, bits := range c.channels() {
				number := rules.Number{Type: ir.Scalar{Kind: c.Use, Bits: c.size}, Bits: bits, Channel: channel}
				if !test.Admits(number) || e.wrapsDespite(test, c, channel) {
					return false
				}
			}
		}
	}
	return true
}

// meetsNeglected reports whether an op that is marked nnan or ninf reads or gives what it is marked to neglect.
func (e *evaluator) meetsNeglected(node int) bool {
	c := &e.cells[node]
	if c.Neglects&(ir.PreserveNaN|ir.PreserveInf) == 0 {
		return false
	}
	isNeglected := func(x float64) bool {
		return math.IsNaN(x) && slices.Contains(c.Conditions, "nnan") ||
			math.IsInf(x, 0) && slices.Contains(c.Conditions, "ninf")
	}
	has := func(i int) bool { return anyFloat(e.cells[i:i+1], isNeglected) }
	return has(node) || slices.ContainsFunc(c.Kids, has)
}

// isDefined reports whether a field lies within its word, and a converted float
// within its integer type. The rest is undefined, so a rule is free to change it.
func (e *evaluator) isDefined(c *cell) bool {
	fromEnd := func(i int) uint64 { return e.cells[c.Kids[len(c.Kids)-i]].value[0] }
	switch c.op {
	case ir.OpExtractU8, ir.OpExtractI8:
		return fromEnd(1) < uint64(c.size/8)
	case ir.OpExtractU16, ir.OpExtractI16:
		return fromEnd(1) < uint64(c.size/16)
	case ir.OpUBitfieldExtract, ir.OpIBitfieldExtract, ir.OpBitfieldInsert:
		return fromEnd(1)+fromEnd(2) <= uint64(c.size)
	}
	info := c.op.Info()
	givesInteger := info.Out.Kind == ir.Int || info.Out.Kind == ir.Uint
	if c.op.Is(ir.Conversion) && info.In[0].Kind == ir.Float && givesInteger {
		return rules.Number{Type: info.Out, Bits: c.value[0]}.Value() == math.Trunc(e.cells[c.Kids[0]].float(0))
	}
	return true
}

// wrapsDespite reports whether an op overflows where a condition promises that it does not.
func (e *evaluator) wrapsDespite(test *rules.Condition, c *cell, channel int) bool {
	if test.Promises == 0 || c.Kind != ruletext.Operation || c.Info().Eval == nil {
		return false
	}
	widen := func(from *cell) uint64 {
		if test.Promises == ir.NoSignedWrap {
			return uint64(ir.Signed(from.size, from.value[channel]))
		}
		return from.value[channel]
	}
	var wide ir.Args
	for i, kid := range c.Kids {
		wide[i] = widen(&e.cells[kid])
	}
	// Nothing is wider than 64 bits to tell by, so those inputs are not used.
	return c.size == 64 || c.op.EvalScalar(64, wide) != widen(c)
}

func (e *evaluator) sides() (pattern, replacement *cell) {
	return &e.cells[0], &e.cells[e.rule.Replacement]
}

func (e *evaluator) resultIsFloat() bool {
	pattern, replacement := e.sides()
	return pattern.isFloat || replacement.isFloat
}

// agrees reports whether both sides have the same bits. Any NaN equals any NaN.
func (e *evaluator) agrees() bool {
	pattern, replacement := e.sides()
	var unread uint64
	for _, test := range pattern.Tests {
		unread |= test.Unread
	}
	for channel, bits := range pattern.channels() {
		bothNaN := e.resultIsFloat() && math.IsNaN(pattern.float(channel)) && math.IsNaN(replacement.float(channel))
		if (bits^replacement.value[channel])&^unread != 0 && !bothNaN {
			return false
		}
	}
	return true
}

// describe lists the inputs and both results.
func (e *evaluator) describe() []string {
	e.evaluate(asIs)
	var lines []string
	for _, in := range e.inputs {
		if c := &e.cells[in.node]; in.channel == 0 {
			lines = append(lines, fmt.Sprintf("%s@%d = %s", c.Name, c.size, c.format(c.isFloat)))
		}
	}
	pattern, replacement := e.sides()
	return append(lines,
		"the pattern gives "+pattern.format(e.resultIsFloat()),
		"the replacement gives "+replacement.format(e.resultIsFloat()))
}

func (c *cell) format(asFloat bool) string {
	texts := make([]string, c.comps)
	for channel, bits := range c.channels() {
		value := fmt.Sprint(ir.Signed(c.size, bits))
		if asFloat {
			value = ruletext.FormatFloat(c.float(channel), int(max(c.size, 32)))
		}
		texts[channel] = fmt.Sprintf("%s (0x%0*x)", value, int(c.size/4), bits)
		if c.size == 1 {
			texts[channel] = [...]string{"False", "True"}[bits]
		}
	}
	return strings.Join(texts, ", ")
}

// anyFloat reports whether a float among some cells passes a test.
func anyFloat(cells []cell, test func(float64) bool) bool {
	return slices.ContainsFunc(cells, func(c cell) bool {
		return c.isFloat && slices.ContainsFunc(c.channels(), func(bits uint64) bool {
			return test(fp.Decode(c.size, bits))
		})
	})
}
