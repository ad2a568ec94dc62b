package lower

import (
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/ir"
)

// Mesa's GLSL compiler turns (A * B) * v into A * (B * v), which is far less work. It does so up to twice to one
// product, and also where A * B comes through a local variable that is read only there, with no branch between.

func (l *lowerer) mayRegroup() bool { return l.B.Flags&ir.Exact == 0 && !l.isApart && !l.s.Vulkan }

func (l *lowerer) regrouped(x *tree.Expr) *tree.Expr {
	if l.Translation.RegroupsOnce {
		return l.vectorFirst(x)
	}
	return l.vectorFirst(l.vectorFirst(x))
}

func (l *lowerer) vectorFirst(x *tree.Expr) *tree.Expr {
	left, vector := l.throughVariable(x.Args[0]), x.Args[1]
	if x.Op != token.Star || !vector.Type.IsVector() || !isMatrixProduct(left) {
		return x
	}
	outer, inner := *x, *x
	inner.Args = []*tree.Expr{left.Args[1], vector}
	inner.Type = vector.Type.Shaped(1, left.Args[1].Type.Rows)
	outer.Args = []*tree.Expr{left.Args[0], &inner}
	return &outer
}

// isMatrixProduct reports whether x multiplies two matrices when the shader runs.
func isMatrixProduct(x *tree.Expr) bool {
	isProduct := x.Kind == tree.Binary && x.Op == token.Star && x.Const == nil
	return isProduct && x.Args[0].Type.IsMatrix() && x.Args[1].Type.IsMatrix()
}

// throughVariable returns the product that a variable is known to hold, or else x.
func (l *lowerer) throughVariable(x *tree.Expr) *tree.Expr {
	if x.Kind == tree.Ref && l.products[x.Var] != nil {
		return l.products[x.Var]
	}
	return x
}

// expressionStatement still computes a product that it remembers. If the one reader regroups it, that is dead code.
func (l *lowerer) expressionStatement(x *tree.Expr) {
	assignsProduct := x.Kind == tree.Assign && x.Op == token.Assign && isMatrixProduct(x.Args[1])
	if !assignsProduct || !isReadOnce(x.Args[0]) || l.exact != nil || !l.mayRegroup() {
		l.value(x)
		return
	}
	variable := x.Args[0].Var
	product := l.withFactorsKnown(x.Args[1], variable.Precision, mostFactors)
	assignment := *x
	assignment.Args = []*tree.Expr{x.Args[0], product}
	l.value(&assignment)
	if l.products == nil {
		l.products = map[*tree.Variable]*tree.Expr{}
	}
	l.products[variable] = product
}

func isReadOnce(x *tree.Expr) bool {
	return x.Kind == tree.Ref && x.Var.Storage == tree.Local && !x.Var.IsParameter && x.Var.Reads == 1
}

// mostFactors is how deep two regroupings can look into a product.
const mostFactors = 3

// withFactorsKnown evaluates the factors of a product now, since what they read may change before it is used.
// Each becomes a parameter that is bound to its value.
func (l *lowerer) withFactorsKnown(x *tree.Expr, precision string, depth int) *tree.Expr {
	x = l.throughVariable(x)
	if !isMatrixProduct(x) || depth == 1 {
		factor := &tree.Variable{Type: x.Type, Storage: tree.Local, IsParameter: true, Precision: precision}
		l.locals[factor] = binding{value: l.value(x)}
		return &tree.Expr{Kind: tree.Ref, Pos: x.Pos, Type: x.Type, Var: factor}
	}
	product := *x
	left := l.withFactorsKnown(x.Args[0], precision, depth-1)
	right := l.withFactorsKnown(x.Args[1], precision, depth-1)
	product.Args = []*tree.Expr{left, right}
	return &product
}
