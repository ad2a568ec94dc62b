package lower

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/tree"
)

// exactExpressions returns the expressions whose values can flow into a precise
// or invariant variable, wherever they are in the stage. It is nil if there is
// no such variable.
//
// It notes what is assigned to each variable, and then follows that backwards from the precise ones.
// In "t = a * b; p = t + c;" with p precise, it reaches p, the sum, t, and so the product.
func exactExpressions(stage *tree.Unit) map[*tree.Expr]bool {
	if !stage.HasPrecise {
		return nil
	}
	g := flows{into: map[any][]*tree.Expr{}, aliases: map[any][]any{}, reached: map[any]bool{}}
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
			source.Walk(g.reachOperand)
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
}

func (g *flows) reach(holder any) {
	if !g.reached[holder] {
		g.reached[holder] = true
		g.queue = append(g.queue, holder)
	}
}

// reachOperand reaches the holder that an expression reads, if it reads one.
func (g *flows) reachOperand(x *tree.Expr) {
	if x.Kind == tree.Ref {
		g.reach(x.Var.Linked())
	} else if x.Kind == tree.Call && x.Func.Definition != nil {
		g.reach(x.Func.Definition)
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
	case x.Kind == tree.Call && x.Func.Definition != nil:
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
