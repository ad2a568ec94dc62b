package check

import (
	"strings"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// symbol is what a name means. One with nothing but a name and a place names functions.
type symbol struct {
	name      string
	pos       token.Pos
	variable  *tree.Variable
	member    bool // the name is that of a field of variable, a block without an instance name
	typ       *types.Type
	precision string // a default precision, which is scoped like a name
	// dispatcher is set for a subroutine type and, with variable, for a subroutine uniform.
	dispatcher *tree.Function

	depth  int
	hidden *symbol // of the same name, in an outer scope
}

func (s *symbol) isFunction() bool {
	return s.variable == nil && s.typ == nil && s.precision == "" && s.dispatcher == nil
}

// isSubroutineUniform is false for a nil symbol.
func (s *symbol) isSubroutineUniform() bool {
	return s != nil && s.variable != nil && s.dispatcher != nil
}

// scopes is the nest of scopes around the current statement.
type scopes struct {
	visible  map[string]*symbol
	declared []*symbol // in order
	depth    int       // 0 at the top level
}

func (s *scopes) openScope() { s.depth++ }

func (s *scopes) closeScope() {
	for n := len(s.declared); n > 0 && s.declared[n-1].depth == s.depth; n-- {
		last := s.declared[n-1]
		s.visible[last.name] = last.hidden
		s.declared = s.declared[:n-1]
	}
	s.depth--
}

func (s *scopes) bind(sym *symbol) {
	sym.depth = s.depth
	sym.hidden = s.visible[sym.name]
	s.visible[sym.name] = sym
	s.declared = append(s.declared, sym)
}

// inThisScope returns the symbol that the innermost scope has for a name, or nil.
func (s *scopes) inThisScope(name string) *symbol {
	if sym := s.visible[name]; sym != nil && sym.depth == s.depth {
		return sym
	}
	return nil
}

// declare binds a name that the source chose.
func (c *checker) declare(sym *symbol) {
	c.checkName(sym.name, sym.pos)
	old := c.inThisScope(sym.name)
	switch {
	case old == nil:
		if at, taken := c.blockNames[sym.name]; taken && c.depth == 0 {
			c.errorf(sym.pos, "'%s' is already the name of a block, on line %d", sym.name, at.Line)
		}
	case c.separateNamespaces() && old.isFunction() && sym.variable != nil:
	case c.separateNamespaces() && old.variable != nil && sym.isFunction():
		return // calls find functions without a symbol
	default:
		c.errorf(sym.pos, "'%s' is already declared, on line %d", sym.name, old.pos.Line)
	}
	c.bind(sym)
}

func (c *checker) checkName(name string, at token.Pos) {
	if strings.HasPrefix(name, "gl_") {
		c.errorf(at, "'%s' is reserved, as every name that starts with gl_ is", name)
	}
}
