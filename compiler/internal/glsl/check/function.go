package check

import (
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/limits"
)

func (c *checker) functionDeclaration(s *syntax.Function) {
	allowsLocalPrototypes := !c.AtLeast(120, 100) || c.unit.Vulkan || c.Lenient // glslang has them in every version
	if c.function != nil && (s.Body != nil || !allowsLocalPrototypes) {
		c.errorf(s.Pos, "a function cannot be declared inside another")
		return
	}
	q := c.qualifiers(s.Qualifiers)
	subroutine := q.subroutine
	q.subroutine = nil
	index := tree.Unset
	if subroutine != nil && subroutine.Layout != nil {
		index = q.number("index")
	}
	f := c.signature(s, q)
	if subroutine != nil && subroutine.Layout == nil {
		c.subroutineType(f, s)
		return
	}
	c.checkAgainstBuiltins(f)
	declared := c.declareFunction(f)
	if subroutine != nil {
		c.implement(declared, s, subroutine.Layout, index)
	}
	if s.Body == nil {
		if declared != f && !declared.Defined && c.ES && c.Number == 100 {
			c.errorf(s.Pos, "%s is already declared, on line %d", f, declared.Pos.Line)
		}
		return
	}
	if declared.Defined {
		c.errorf(s.Pos, "%s is already defined, on line %d", f, declared.Pos.Line)
	}
	declared.Defined = true
	declared.Pos = f.Pos
	declared.Vars = f.Vars
	c.functionBody(declared, s.Body)
}

// signature checks a function's result and parameters.
func (c *checker) signature(s *syntax.Function, q *qualifiers) *tree.Function {
	c.restrict(q, tree.Precise, "a function's result")
	f := &tree.Function{Name: s.Name, Pos: s.Pos, Result: c.resultType(s), Precise: q.flags&tree.Precise != 0}
	f.Precision = c.precision(q, f.Result, s.Pos)
	for _, d := range s.Params {
		v, role := c.parameter(d)
		f.Vars = append(f.Vars, v)
		f.Params = append(f.Params, builtin.Param{Type: v.Type, Role: role})
	}
	if f.Name == "main" && (len(f.Params) > 0 || f.Result.Kind != types.Void) {
		c.errorf(s.Pos, "main must be declared as void main()")
	}
	return f
}

func (c *checker) resultType(s *syntax.Function) *types.Type {
	t := c.sized(c.baseType(s.Result), s.Result.Sizes)
	switch {
	case t.IsOpaque() || lacksSize(t) || t.Holds(types.Void):
		c.errorf(s.Pos, "a function cannot return %s", t)
		return types.InvalidType
	case t.Kind == types.Array || c.ES && t.Holds(types.Array):
		c.require(lang.GLSL120, s.Pos, "returning an array")
	case s.Result.Members != nil && c.ES && c.Number >= 300:
		c.errorf(s.Pos, "a struct cannot be defined in a function's result in %s", c.Version)
	}
	return t
}

func (c *checker) parameter(d *syntax.Declaration) (*tree.Variable, builtin.Role) {
	q := c.qualifiers(d.Qualifiers)
	name := d.Names[0]
	direction := q.storage
	role := builtin.In
	switch direction.Word {
	case "out":
		role = builtin.Out
	case "inout":
		role = builtin.InOut
	}
	if role != builtin.In || direction.Word == "in" {
		q.storage = syntax.Qualifier{}
	}
	t := c.declaredType(c.baseType(d.Type), d.Type, name)
	allowed := tree.Const | tree.Precise
	if kind := t.Innermost().Kind; kind == types.Image || kind == types.Reference {
		allowed |= tree.Memory
	}
	c.restrict(q, allowed, "this parameter")
	switch {
	case lacksSize(t):
		c.errorf(name.Pos, "an array parameter needs a size")
		t = types.InvalidType
	case role.Writes() && (t.IsOpaque() || q.flags&tree.Const != 0):
		c.errorf(direction.Pos, "a constant or opaque parameter cannot be '%s'", direction.Word)
	case role.Writes() && t.Kind == types.Array:
		c.require(lang.After110, direction.Pos, "an array as an "+direction.Word+" parameter")
	case d.Type.Members != nil && c.ES:
		c.errorf(d.Type.Pos, "a struct cannot be defined in a parameter in GLSL ES")
	}
	c.checkSize(t, name.Pos, limits.VariableScalars)
	v := c.arena.NewVariable(name.Name, name.Pos, t, tree.Local)
	v.Flags = q.flags
	v.Precision = c.precision(q, t, name.Pos)
	v.IsParameter = true
	return v, role
}

// checkAgainstBuiltins applies GLSL ES's rules about the names of built-in functions.
func (c *checker) checkAgainstBuiltins(f *tree.Function) {
	if !c.ES || c.Lenient {
		return
	}
	for _, o := range builtin.Overloads(f.Name) {
		if c.offers(o) && (c.Number >= 300 || tree.SameTypes(o.Params, f.Params)) {
			c.errorf(f.Pos, "the built-in function '%s' cannot be redefined in %s", f.Name, c.Version)
			return
		}
	}
}

// declareFunction returns the first declaration of f's signature, which may be f.
func (c *checker) declareFunction(f *tree.Function) *tree.Function {
	overloads := c.functions[f.Name]
	i := slices.IndexFunc(overloads, func(g *tree.Function) bool { return tree.SameTypes(f.Params, g.Params) })
	if i < 0 {
		if len(overloads) == limits.Overloads {
			token.Fatalf(f.Pos, "'%s' has more overloads than the limit of %d", f.Name, limits.Overloads)
		}
		if sym := c.inThisScope(f.Name); sym == nil || !sym.isFunction() {
			c.declare(&symbol{name: f.Name, pos: f.Pos})
		}
		c.functions[f.Name] = append(overloads, f)
		c.unit.Functions = append(c.unit.Functions, f)
		return f
	}
	first := overloads[i]
	if !types.Equal(first.Result, f.Result) {
		c.errorf(f.Pos, "%s returns %s where it is declared on line %d", f, first.Result, first.Pos.Line)
	}
	if first.Precision != f.Precision {
		c.errorf(f.Pos, "the result of %s has another precision on line %d", f, first.Pos.Line)
	}
	for i, v := range f.Vars {
		old := first.Vars[i]
		differsInWords := v.Flags != old.Flags || v.Precision != old.Precision
		if f.Params[i].Role != first.Params[i].Role || differsInWords && !c.Lenient {
			c.errorf(v.Pos, "this parameter has other qualifiers on line %d", old.Pos.Line)
		}
	}
	return first
}

func (c *checker) functionBody(f *tree.Function, body *syntax.Compound) {
	c.function = f
	c.returned = false
	c.hasReturn = false
	c.openScope()
	for _, v := range f.Vars {
		if v.Name != "" {
			c.declare(&symbol{name: v.Name, pos: v.Pos, variable: v})
		} else if !c.unit.Vulkan && !c.Lenient { // glslang allows it
			c.errorf(v.Pos, "a parameter of a function with a body needs a name")
		}
	}
	var start []tree.Stmt
	for i, v := range f.Vars {
		if f.Params[i].Role == builtin.Out {
			start = c.startAtZero(start, v)
		}
	}
	if c.ES && c.Number == 100 || c.Lenient { // only there is the body a scope apart from the parameters
		f.Body = c.statement(start, body)
	} else {
		f.Body = c.statements(start, body.List)
	}
	c.closeScope()
	if !c.returned && !c.Lenient && f.Result.Kind != types.Void && f.Result.Kind != types.Invalid {
		c.errorf(f.Pos, "'%s' must return %s, and has no return statement", f.Name, f.Result)
	}
	for _, t := range c.unsized {
		t.Settle()
	}
	c.function = nil
	c.unsized = nil
}
