package check

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/limits"
)

// A subroutine uniform is a uint that numbers a function. A call through one is
// a call to its type's dispatcher, with that number ahead of the arguments.

// subroutineType declares a type from its prototype, which becomes the dispatcher.
func (c *checker) subroutineType(f *tree.Function, s *syntax.Function) {
	if s.Body != nil {
		c.errorf(s.Pos, "a subroutine type cannot have a body: write subroutine(TYPE) before a function")
	}
	number := c.arena.NewVariable("subroutine", f.Pos, types.UintType, tree.Local)
	number.IsParameter = true
	f.Dispatches = true
	f.Vars = append([]*tree.Variable{number}, f.Vars...)
	f.Params = append([]builtin.Param{{Type: number.Type}}, f.Params...)
	c.declare(&symbol{name: f.Name, pos: f.Pos, dispatcher: f})
	c.unit.Functions = append(c.unit.Functions, f)
}

// dispatcherOf returns that of a subroutine type, or nil after an error.
func (c *checker) dispatcherOf(name string, at token.Pos) *tree.Function {
	if sym := c.visible[name]; sym != nil && sym.variable == nil && sym.dispatcher != nil {
		return sym.dispatcher
	}
	c.errorf(at, "'%s' is not a subroutine type", name)
	return nil
}

// implement makes f one of the functions of some subroutine types.
func (c *checker) implement(f *tree.Function, s *syntax.Function, names []syntax.LayoutID, index int) {
	switch {
	case s.Body == nil:
		c.errorf(s.Pos, "a function with subroutine types needs a body")
	case index >= builtin.MaxSubroutines:
		c.errorf(s.Pos, "the index of a subroutine must be below %d", builtin.MaxSubroutines)
	case index != tree.Unset:
		c.require(uniformLocations, s.Pos, "an index for a subroutine")
	}
	f.Index = index
	for _, name := range names {
		switch d := c.dispatcherOf(name.Name, name.Pos); {
		case d == nil:
		case !d.Accepts(f):
			c.errorf(name.Pos, "%s does not have the parameters and the result of '%s'", f, d.Name)
		default:
			f.Subroutines = append(f.Subroutines, d.Name)
		}
	}
}

func (c *checker) subroutineUniforms(d *syntax.Declaration, q *qualifiers) {
	word := q.takeStorage()
	if word != "uniform" || q.subroutine.Layout != nil || c.function != nil {
		c.errorf(d.Pos, "a subroutine variable must be a global 'subroutine uniform'")
	}
	if location, ok := q.take("location"); ok {
		c.require(uniformLocations, location.pos, "a location for a uniform")
	}
	q.subroutine = nil
	c.restrict(q, 0, "a subroutine uniform")
	dispatcher := c.dispatcherOf(d.Type.Name, d.Type.Pos)
	for _, name := range d.Names {
		// Each stage has its own, so the names must not meet in the linker.
		linkName := c.unit.Stage.String() + "_subroutine_" + name.Name
		t := c.declaredType(types.UintType, d.Type, name)
		v := c.arena.NewVariable(linkName, name.Pos, t, tree.Uniform)
		c.checkSize(v.Type, v.Pos, limits.VariableScalars)
		if name.Init != nil || lacksSize(v.Type) {
			c.errorf(name.Pos, "a subroutine uniform can have no initializer, and no array size can be left out")
		}
		c.declare(&symbol{name: name.Name, pos: name.Pos, variable: v, dispatcher: dispatcher})
		c.unit.Globals = append(c.unit.Globals, v)
	}
}

func (c *checker) subroutineCall(e *syntax.Expr, uniform *symbol, indices []*syntax.Expr) *tree.Expr {
	number := c.ref(uniform.variable, e.Pos)
	for _, index := range indices {
		if index == nil {
			return c.invalidf(e.Pos, "'%s' needs an index between the brackets", uniform.name)
		}
		number = c.index(e.Pos, number, c.expr(index))
	}
	params := uniform.dispatcher.Params
	args := []*tree.Expr{number}
	for _, arg := range e.Args {
		args = append(args, c.operand(arg))
	}
	switch fits, _ := c.fit(params, args); {
	case anyInvalid(args...):
		return c.invalid(e.Pos)
	case number.Type != types.UintType:
		return c.invalidf(e.Pos, "'%s' is an array, so a call needs an index", uniform.name)
	case !fits:
		call := describeCall(uniform.name, args[1:])
		signature := describeSignature(uniform.dispatcher.Name, params[1:])
		return c.invalidf(e.Pos, "the call %s does not fit %s", call, signature)
	}
	for i, param := range params {
		args[i] = c.argument(args[i], param)
	}
	return c.userCall(e.Pos, uniform.dispatcher, args)
}
