package lower

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/ir"
)

// exactExpressions returns the expressions whose values can flow into a precise
// or invariant variable, wherever they are in the stage. It is nil if there is
// no such variable.
//
// It notes what is assigned to each variable, and then follows that backwards from the precise ones.
// In "t = a * b; p = t + c;" with p precise, it reaches p, the sum, t, and so the product.
// Only if it crossesCalls does it follow a value into and out of the user's functions.
func exactExpressions(stage *tree.Unit, crossesCalls bool) map[*tree.Expr]bool {
	if !stage.HasPrecise {
		return nil
	}
	g := flows{into: map[any][]*tree.Expr{}, aliases: map[any][]any{}, reached: map[any]bool{}}
	g.crossesCalls = crossesCalls
	g.collect(stage.Init, nil)
	for _, f := range stage.Functions {
		g.collect(f.Body, f)
		if f.Precise && f.Definition != nil {
			g.reach(f.Definition)
		}
	}
	exact := map[*tree.Expr]bool{}
	for len(g.queue) > 0 {
		holder := g.queue[0]
		g.queue = g.queue[1:]
		for _, other := range g.aliases[holder] {
			g.reach(other)
		}
		for _, source := range g.into[holder] {
			exact[source] = true
			g.reachOperands(source)
		}
	}
	return exact
}

// flows says what goes into each holder of a value: a *tree.Variable, or a
// *tree.Function for its result.
type flows struct {
	into    map[any][]*tree.Expr
	aliases map[any][]any // the out parameters that are copied to it
	reached map[any]bool
	queue   []any

	crossesCalls bool
}

func (g *flows) reach(holder any) {
	if !g.reached[holder] {
		g.reached[holder] = true
		g.queue = append(g.queue, holder)
	}
}

// reachOperands reaches the holders that an expression reads.
func (g *flows) reachOperands(source *tree.Expr) {
	for stack := []*tree.Expr{source}; len(stack) > 0; {
		x := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch {
		case x.Kind == tree.Ref:
			g.reach(x.Var.Linked())
		case x.Kind == tree.Call && !g.crossesCalls:
			continue
		case x.Kind == tree.Call && x.Func.Definition != nil:
			g.reach(x.Func.Definition)
		}
		stack = append(stack, x.Args...)
	}
}

func (g *flows) collect(list []tree.Stmt, f *tree.Function) {
	tree.Walk(list, func(s tree.Stmt) {
		if jump, ok := s.(*tree.Jump); ok && jump.Value != nil {
			g.into[f] = append(g.into[f], jump.Value)
		} else if x, ok := s.(*tree.Expr); ok {
			x.Walk(g.note)
		}
	})
}

func (g *flows) note(x *tree.Expr) {
	switch {
	case x.Kind == tree.Ref && x.Var.Linked().Flags&(tree.Precise|tree.Invariant) != 0:
		g.reach(x.Var.Linked())
	case x.Kind == tree.Assign || x.Kind == tree.PostAssign:
		target := x.Args[0].Root().Linked()
		g.into[target] = append(g.into[target], x)
	case x.Kind == tree.Call && x.Func.Definition != nil && g.crossesCalls:
		for i, param := range x.Func.Definition.Vars {
			if role := x.Func.Params[i].Role; role == builtin.In || role == builtin.InOut {
				g.into[param] = append(g.into[param], x.Args[i])
			}
			if x.Func.Params[i].Role.Writes() {
				target := x.Args[i].Root().Linked()
				g.aliases[target] = append(g.aliases[target], param)
			}
		}
	}
}

// shedsExactness reports whether an operand of an exact expression is computed apart, where the mark does not reach.
func (l *lowerer) shedsExactness(x *tree.Expr) bool {
	hasMatrix := x.Kind == tree.Binary && (x.Args[0].Type.IsMatrix() || x.Args[1].Type.IsMatrix())
	return l.Translation.NarrowExactness && (x.Kind == tree.Call || hasMatrix)
}

func (l *lowerer) inexactValue(x *tree.Expr) emit.Value {
	wasApart := l.isApart
	l.isApart = true
	l.B.Flags &^= ir.Exact
	value := l.value(x)
	l.B.Flags |= ir.Exact
	l.isApart = wasApart
	return value
}
