package check

import (
	"math"

	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// statement checks s, and appends what it does when it runs.
func (c *checker) statement(list []tree.Stmt, s syntax.Stmt) []tree.Stmt {
	switch s := s.(type) {
	case *syntax.Expression:
		if s.X != nil {
			list = append(list, c.expr(s.X))
		}
	case *syntax.Declaration:
		list = c.declaration(list, s)
	case *syntax.Compound:
		c.openScope()
		list = c.statements(list, s.List)
		c.closeScope()
	case *syntax.If:
		list = append(list, c.ifChain(s))
	case *syntax.Loop:
		list = c.loop(list, s)
	case *syntax.Switch:
		list = append(list, c.switchStatement(s))
	case *syntax.Jump:
		if s.Word == "demote" || s.Word == "terminateInvocation" {
			return append(list, c.call(&syntax.Expr{Kind: syntax.Call, Pos: s.Pos, Text: s.Word}))
		}
		list = append(list, c.jump(s))
	case *syntax.Label:
		c.errorf(s.Pos, "a label must be directly inside a switch")
	case *syntax.Precision:
		c.defaultPrecision(s)
	case *syntax.Block:
		c.block(s)
	case *syntax.Function:
		c.functionDeclaration(s)
	}
	return list
}

func (c *checker) statements(list []tree.Stmt, source []syntax.Stmt) []tree.Stmt {
	for _, s := range source {
		list = c.statement(list, s)
	}
	return list
}

// scoped checks a statement that has a scope of its own even without braces.
func (c *checker) scoped(s syntax.Stmt) []tree.Stmt {
	c.openScope()
	defer c.closeScope()
	return c.statement(nil, s)
}

func (c *checker) ifChain(s *syntax.If) *tree.If {
	result := &tree.If{Node: tree.Node(s.Node), Arms: make([]tree.Arm, len(s.Arms))}
	c.branches++
	for i, arm := range s.Arms {
		result.Arms[i].Condition = c.condition(c.expr(arm.Condition))
		result.Arms[i].Body = c.scoped(arm.Body)
	}
	result.Else = c.scoped(s.Else)
	c.branches--
	return result
}

func (c *checker) condition(x *tree.Expr) *tree.Expr {
	return c.coerce(x, types.BoolType, "the condition")
}

func (c *checker) loop(list []tree.Stmt, s *syntax.Loop) []tree.Stmt {
	c.openScope()
	defer c.closeScope()
	list = c.statement(list, s.Init)
	result := &tree.Loop{Node: tree.Node(s.Node), TestsLast: s.TestsLast}
	// A declaration leaves the assignment of its initializer, whose value is the condition.
	if test := c.statement(nil, s.Condition); len(test) > 0 {
		result.Condition = c.condition(test[0].(*tree.Expr))
	} else if d, ok := s.Condition.(*syntax.Declaration); ok {
		result.Condition = c.condition(c.name(d.Names[0].Name, d.Pos))
	}
	if s.Step != nil {
		result.Step = c.expr(s.Step)
	}
	c.loops++
	c.breakable++
	if body, ok := s.Body.(*syntax.Compound); ok && !c.Lenient { // it shares the scope of the loop's own variables
		result.Body = c.statements(nil, body.List)
	} else {
		result.Body = c.statement(nil, s.Body)
	}
	c.loops--
	c.breakable--
	return append(list, result)
}

func (c *checker) switchStatement(s *syntax.Switch) *tree.Switch {
	result := &tree.Switch{Node: tree.Node(s.Node), Selector: c.expr(s.Selector)}
	if t := result.Selector.Type; !anyInvalid(result.Selector) && (!t.IsScalar() || !t.IsInteger()) {
		result.Selector = c.invalidf(result.Selector.Pos, "a switch needs an integer, not %s", t)
	} else if t.Bits == 64 {
		result.Selector = c.invalidf(result.Selector.Pos, "a switch needs an integer of at most 32 bits, not %s", t)
	} else if t.IsSized() {
		result.Selector = c.asWord(result.Selector)
	}
	c.openScope()
	c.breakable++
	seen := map[int64]int32{}
	var current *tree.Case
	afterLabel := false
	for _, statement := range s.Body.List {
		label, isLabel := statement.(*syntax.Label)
		if current == nil && !isLabel {
			c.errorf(statement.Start(), "a switch must start with a label")
		}
		if current == nil || isLabel && !afterLabel {
			result.Cases = append(result.Cases, tree.Case{Node: tree.Node{Pos: statement.Start()}})
			current = &result.Cases[len(result.Cases)-1]
		}
		afterLabel = isLabel
		if isLabel {
			c.label(label, current, result.Selector.Type, seen)
		} else {
			current.Body = c.statement(current.Body, statement)
		}
	}
	if afterLabel && !c.unit.Vulkan && !c.Lenient { // glslang only warns
		c.errorf(current.Pos, "the last label of a switch needs a statement after it")
	}
	c.breakable--
	c.closeScope()
	return result
}

// label adds a label to its case. seen holds the line of each earlier one.
func (c *checker) label(label *syntax.Label, to *tree.Case, selector *types.Type, seen map[int64]int32) {
	key := int64(math.MinInt64) // the default's
	if label.Value == nil {
		to.IsDefault = true
	} else {
		switch x := c.expr(label.Value); {
		case anyInvalid(x) || selector.Kind == types.Invalid:
			return
		case x.Const == nil:
			c.errorf(x.Pos, "a case must be a constant expression")
			return
		case !x.Type.IsInteger() || x.Type.Bits == 64 || !c.converts(x.Type, selector) && !c.converts(selector, x.Type):
			c.errorf(x.Pos, "a case must be %s like the switch, not %s", selector, x.Type)
			return
		default:
			value := uint32(x.ConstInt())
			to.Values = append(to.Values, value)
			key = int64(value)
		}
	}
	if line, repeated := seen[key]; repeated {
		c.errorf(label.Pos, "the switch already has this label, on line %d", line)
	}
	seen[key] = label.Pos.Line
}

var jumpOps = map[string]ir.Op{
	"break": ir.OpBreak, "continue": ir.OpContinue, "return": ir.OpReturn, "discard": ir.OpDiscard,
}

func (c *checker) jump(s *syntax.Jump) *tree.Jump {
	result := &tree.Jump{Node: tree.Node(s.Node)}
	result.Op = jumpOps[s.Word]
	switch {
	case result.Op == ir.OpBreak && c.breakable == 0:
		c.errorf(s.Pos, "break must be inside a loop or a switch")
	case result.Op == ir.OpContinue && c.loops == 0:
		c.errorf(s.Pos, "continue must be inside a loop")
	case result.Op == ir.OpDiscard && c.unit.Stage != ir.Fragment:
		c.errorf(s.Pos, "%s cannot be used in a %s shader", s.Word, c.unit.Stage.Prose())
	case result.Op == ir.OpReturn:
		c.hasReturn = true
		result.Value = c.returnValue(s)
	}
	return result
}

func (c *checker) returnValue(s *syntax.Jump) *tree.Expr {
	f := c.function
	if s.Value == nil {
		if f.Result.Kind != types.Void && f.Result.Kind != types.Invalid {
			c.errorf(s.Pos, "'%s' must return %s", f.Name, f.Result)
		}
		return nil
	}
	c.returned = true
	x := c.expr(s.Value)
	switch {
	case f.Result.Kind == types.Void:
		return c.invalidf(s.Pos, "'%s' is void, so it cannot return a value", f.Name)
	case !types.Equal(x.Type, f.Result) && c.converts(x.Type, f.Result):
		c.require(returnConversions, x.Pos, "returning "+x.Type.String()+" as "+f.Result.String())
	}
	return c.coerce(x, f.Result, "the returned value")
}
