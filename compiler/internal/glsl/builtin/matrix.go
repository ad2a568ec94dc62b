package builtin

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/internal/ir"
)

func addMatrices(g group) {
	for cols := 2; cols <= ir.MaxComps; cols++ {
		for rows := 2; rows <= ir.MaxComps; rows++ {
			m := Param{Type: g.component.Shaped(cols, rows)}
			column := Param{Type: g.component.Shaped(1, rows)}
			row := Param{Type: g.component.Shaped(1, cols)}
			g.overload("matrixCompMult", m.Type, []Param{m, m}, matrixCompMult)
			g.with(lang.GLSL120).overload("outerProduct", m.Type, []Param{column, row}, outerProduct)
			g.with(lang.GLSL120).overload("transpose", g.component.Shaped(rows, cols), []Param{m}, transpose)
		}
		square := []Param{{Type: g.component.Shaped(cols, cols)}}
		g.with(lang.Since(150, 300)).overload("determinant", g.component, square, func(c *Call) emit.Value {
			return c.Value(newMinors(c).without(none, none))
		})
		g.with(lang.Since(140, 300)).overload("inverse", square[0].Type, square, inverse)
	}
}

func matrixCompMult(c *Call) emit.Value {
	a, b := c.Args[0], c.Args[1]
	return c.Columns(len(a), func(i int) vec { return c.Mul(a[i], b[i]) })
}

func outerProduct(c *Call) emit.Value {
	return c.Columns(c.arg(1).Size(), func(i int) vec { return c.Mul(c.arg(0), c.arg(1).At(i)) })
}

func transpose(c *Call) emit.Value {
	m := c.Args[0]
	return c.Columns(m[0].Size(), func(row int) vec {
		return emit.Generate(len(m), func(col int) vec { return m[col].At(row) })
	})
}

// inverse divides the adjugate by the determinant.
func inverse(c *Call) emit.Value {
	m := newMinors(c)
	determinant := m.without(none, none)
	return c.Columns(len(m.matrix), func(col int) vec {
		cofactors := emit.Generate(len(m.matrix), func(row int) vec {
			minor := m.without(row, col)
			if (row+col)%2 == 1 {
				return c.Neg(minor)
			}
			return minor
		})
		return c.Div(cofactors, determinant)
	})
}

// minors computes the determinants of a matrix's square parts, each only once.
type minors struct {
	*Call
	matrix emit.Value
	known  map[[2]uint8]vec // by sets of columns and rows
}

func newMinors(c *Call) minors { return minors{c, c.Args[0], map[[2]uint8]vec{}} }

// none is no column, or no row.
const none = -1

// without returns the determinant of what is left without a column and a row.
func (m minors) without(col, row int) vec {
	var cols, rows []int
	for i := range m.matrix {
		if i != col {
			cols = append(cols, i)
		}
		if i != row {
			rows = append(rows, i)
		}
	}
	return m.determinant(cols, rows)
}

// determinant expands along the first column.
func (m minors) determinant(cols, rows []int) vec {
	if len(cols) == 1 {
		return m.matrix[cols[0]].At(rows[0])
	}
	var key [2]uint8
	for i := range cols {
		key[0] |= 1 << cols[i]
		key[1] |= 1 << rows[i]
	}
	sum, known := m.known[key]
	if known {
		return sum
	}
	for i, row := range rows {
		minor := m.determinant(cols[1:], slices.Concat(rows[:i], rows[i+1:]))
		term := m.Mul(m.matrix[cols[0]].At(row), minor)
		switch {
		case i == 0:
			sum = term
		case i%2 == 1:
			sum = m.Sub(sum, term)
		default:
			sum = m.Add(sum, term)
		}
	}
	m.known[key] = sum
	return sum
}
