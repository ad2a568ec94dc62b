package algebra

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A row of (A B) v takes twenty products. A row of A (B v) takes four, once cse has shared B v among the rows.
//
//	Σj (Σk ak bkj) vj   =>  Σk (Σj bkj vj) ak

// RegroupMatrices does for matrices of four columns what MatrixProducts leaves to the user's rules.
var RegroupMatrices = &pass.Pass{Switch: MatrixProducts.Switch, Run: regroupMatrices}

const columns = 4

// factors is the two of a product. The second is the zero Src for a term that stands by itself.
type factors [2]ir.Src

// matrixRow is one scalar of the result.
type matrixRow struct {
	a, v [columns]ir.Src
	b    [columns][columns]ir.Src // by k, and then j
}

func regroupMatrices(c *pass.Context) (changed bool) {
	s := c.S
	for v := range s.Backward() {
		if s.Op(v) != ir.OpFAdd || s.Comps(v) != 1 || s.Unused(v) {
			continue
		}
		var row matrixRow
		if row.match(c, v) {
			b := s.Before(v)
			s.Replace(v, row.build(&b))
			changed = true
		}
	}
	return changed
}

// termsOf takes apart a sum of four terms that was added up from the left.
func termsOf(c *pass.Context, sum ir.Value) (terms [columns]ir.Src, ok bool) {
	s := c.S
	for i := columns - 1; i > 0; i-- {
		if s.Op(sum) != ir.OpFAdd || s.Comps(sum) != 1 || !c.MayFuse(sum) {
			return terms, false
		}
		terms[0], terms[i] = s.Srcs(sum)[0], s.Srcs(sum)[1]
		sum = terms[0].Value
	}
	return terms, true
}

func factorsOf(c *pass.Context, term ir.Src) (f factors, isProduct bool) {
	s := c.S
	if s.Op(term.Value) != ir.OpFMul || s.Comps(term.Value) != 1 || !c.MayFuse(term.Value) {
		return factors{term.Chan(0)}, false
	}
	return factors{s.Srcs(term.Value)[0].Chan(0), s.Srcs(term.Value)[1].Chan(0)}, true
}

// match allows the last weight to be missing, as it is where a point's w is 1.
func (r *matrixRow) match(c *pass.Context, sum ir.Value) bool {
	terms, ok := termsOf(c, sum)
	for j := 0; ok && j < columns; j++ {
		f, isProduct := factorsOf(c, terms[j])
		r.v[j] = f[1]
		ok = (isProduct || j == columns-1) && c.S.UsedOnce(f[0].Value) && r.matchElement(c, f[0].Value, j)
	}
	return ok
}

// matchElement reads element j of the row of A B.
func (r *matrixRow) matchElement(c *pass.Context, sum ir.Value, j int) bool {
	terms, ok := termsOf(c, sum)
	for k := 0; ok && k < columns; k++ {
		f, isProduct := factorsOf(c, terms[k])
		if j == 0 {
			r.a[k] = f[0]
		}
		r.b[k][j] = f[1]
		ok = isProduct && r.a[k] == f[0]
	}
	return ok
}

func (r *matrixRow) build(b *ir.Builder) ir.Value {
	// sum adds four products from the left.
	sum := func(product func(i int) factors) (total ir.Src) {
		for i := range columns {
			f := product(i)
			term := f[0]
			if f[1].Value != ir.None {
				term = ir.Chan(b.Swizzled(ir.OpFMul, 1, f[0], f[1]), 0)
			}
			if i > 0 {
				term = ir.Chan(b.Swizzled(ir.OpFAdd, 1, total, term), 0)
			}
			total = term
		}
		return total
	}
	return sum(func(k int) factors {
		return factors{sum(func(j int) factors { return factors{r.b[k][j], r.v[j]} }), r.a[k]}
	}).Value
}
