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

// baseType returns a written type without its array sizes, defining a struct if it is one.
func (c *checker) baseType(t *syntax.Type) *types.Type {
	if t.Members == nil {
		return c.namedType(t)
	}
	var fields []types.Field
	for _, d := range t.Members {
		q := c.qualifiers(d.Qualifiers)
		c.restrict(q, tree.Precise, "a member of a struct")
		if d.Type.Members != nil && c.AtLeast(120, 100) {
			c.errorf(d.Type.Pos, "a struct cannot be defined inside another")
		}
		for _, m := range c.members(d, q) {
			if lacksSize(m.Type) {
				c.errorf(m.Pos, "an array in a struct needs a size")
				m.Type = types.InvalidType
			}
			fields = append(fields, types.Field{Name: m.Name, Type: m.Type, Precision: m.Precision, Offset: tree.Unset})
		}
	}
	c.checkMemberNames(t)
	result := types.StructOf(t.Name, fields)
	c.checkSize(result, t.Pos, limits.BlockScalars)
	if t.Name == "" {
		result.Name = "struct"
	} else {
		c.declare(&symbol{name: t.Name, pos: t.Pos, typ: result})
	}
	return result
}

// members returns one declaration inside a struct or a block, as variables.
func (c *checker) members(d *syntax.Declaration, q *qualifiers) []*tree.Variable {
	base := c.baseType(d.Type)
	list := make([]*tree.Variable, len(d.Names))
	for i, name := range d.Names {
		if name.Init != nil {
			c.errorf(name.Init.Pos, "a member cannot have an initializer")
		}
		t := c.declaredType(base, d.Type, name)
		v := c.arena.NewVariable(name.Name, name.Pos, t, tree.Local)
		v.Flags = q.flags
		v.Precision = c.precision(q, t, name.Pos)
		list[i] = v
	}
	return list
}

func (c *checker) checkMemberNames(t *syntax.Type) {
	seen := map[string]bool{}
	for _, d := range t.Members {
		for _, name := range d.Names {
			c.checkName(name.Name, name.Pos)
			if seen[name.Name] {
				c.errorf(name.Pos, "there is already a member '%s'", name.Name)
			}
			seen[name.Name] = true
			if len(seen) > limits.Members {
				token.Fatalf(name.Pos, "%s has more members than the limit of %d", t.Name, limits.Members)
			}
		}
	}
}

func (c *checker) namedType(t *syntax.Type) *types.Type {
	if sym := c.visible[t.Name]; sym != nil {
		if sym.typ == nil {
			c.errorf(t.Pos, "'%s' is not a type: it is declared on line %d", t.Name, sym.pos.Line)
			return types.InvalidType
		}
		return sym.typ
	}
	if b, ok := types.Builtins()[t.Name]; ok && c.Has(b.Feature) {
		return b.Type
	}
	if state := builtin.Struct(t.Name); state != nil {
		return state
	}
	c.undeclared("type", t.Name, t.Pos)
	return types.InvalidType
}

// undeclared reports a name that means nothing here, with the likeliest cause.
func (c *checker) undeclared(what, name string, at token.Pos) {
	if hint := syntax.Hint(name, &c.Dialect); hint != "" {
		c.errorf(at, "%s", hint)
	} else {
		c.errorf(at, "the %s '%s' is not declared", what, name)
	}
}

// sized makes arrays of t. Each call gives new types, which may then be sized in place.
func (c *checker) sized(t *types.Type, sizes []*syntax.Expr) *types.Type {
	for _, size := range slices.Backward(sizes) {
		if size == nil {
			t = types.ArrayOf(t, types.Unsized)
			continue
		}
		length, ok := c.integerConstant(size, 1, "the size of an array")
		if !ok {
			return types.InvalidType
		}
		t = types.ArrayOf(t, length)
	}
	return t
}

// declaredType returns the type of one name of a declaration.
func (c *checker) declaredType(base *types.Type, written *syntax.Type, name syntax.Declarator) *types.Type {
	if base.Kind == types.Void {
		c.errorf(name.Pos, "only a function's result can be void")
		return types.InvalidType
	}
	if len(written.Sizes) > 0 {
		c.require(lang.After110, written.Pos, "an array size after the type")
	}
	if len(written.Sizes)+len(name.Sizes) > 1 {
		c.require(lang.ArraysOfArrays, name.Pos, "an array of arrays")
	}
	return c.sized(c.sized(base, written.Sizes), name.Sizes)
}

func lacksSize(t *types.Type) bool {
	for ; t.Kind == types.Array; t = t.Elem {
		if t.IsUnsized() {
			return true
		}
	}
	return false
}

// lacksInnerSize reports whether t is an array of arrays that leaves out a size other than the first.
func lacksInnerSize(t *types.Type) bool { return t.Kind == types.Array && lacksSize(t.Elem) }

func (c *checker) checkSize(t *types.Type, at token.Pos, maxScalars int) {
	switch {
	case t.Scalars() > maxScalars:
		token.Fatalf(at, "%s is larger than the limit of %d components", t, maxScalars)
	case t.Innermost().Members() > limits.Members:
		token.Fatalf(at, "%s has more members than the limit of %d", t, limits.Members)
	case t.Depth() > limits.Nesting:
		token.Fatalf(at, "arrays and structs nest deeper than the limit of %d", limits.Nesting)
	}
}
