package randomglsl

import (
	"cmp"
	"fmt"
)

// body is what a stage puts around its random statements.
type body struct {
	function string // or "" for main
	// bits, sums and wide are the outputs that take in every variable: a uvec4, a vec4, and a dvec2 for any doubles.
	bits, sums, wide   string
	mayDiscard         bool
	prologue, epilogue func()
}

// input declares a variable in main from an expression.
func (g *generator) input(s shape, value string) {
	v := g.local(s)
	g.line("%s %s = %s;", s, v.name, value)
	g.variables = append(g.variables, v)
}

// statementBudget keeps programs of many stages short, and those with doubles, which may be computed in software.
func (g *generator) statementBudget() int {
	most := 40 / max(g.stages-1, 1)
	if g.has(double) {
		most /= 3
	}
	return g.between(1+most/8, most)
}

// main writes the functions and main. The outputs are set first, since main may return early.
func (g *generator) main(b body) {
	for range g.random.IntN(3) / max(g.stages-2, 1) {
		g.declareFunction()
	}
	g.context = context{budget: g.statementBudget(), mayDiscard: b.mayDiscard}
	g.block("void "+cmp.Or(b.function, "main")+"()", func() {
		first := len(g.variables)
		g.setResults(b, g.leaf(uvec4), g.leaf(vec4), "dvec2(uf)")
		b.prologue()
		if g.chance(12) {
			g.raisePressure()
		}
		for g.budget > 0 {
			g.statement()
		}
		g.line("uvec4 hash = uvec4(0u);\n\tvec4 sum = vec4(0.0);")
		if g.has(double) {
			g.line("dvec4 wideSum = dvec4(0.0);")
		}
		for _, v := range g.variables[first:] {
			g.accumulate(v)
		}
		g.setResults(b, "hash", "sum", "wideSum.xy + wideSum.zw")
		if b.epilogue != nil {
			b.epilogue()
		}
	})
}

func (g *generator) setResults(b body, bits, sums, wide string) {
	g.line("%s = %s;\n\t%s = %s;", b.bits, bits, b.sums, sums)
	if g.has(double) {
		g.line("%s = %s;", b.wide, wide)
	}
}

// raisePressure makes more values live than the registers may hold. Each needs
// the last, and main ends by using them again.
func (g *generator) raisePressure() {
	s := uvec4
	if g.sizedKinds != nil {
		s.kind = g.integerShape().kind
	}
	previous := g.leaf(s)
	for range g.between(12, 40) {
		g.input(s, fmt.Sprintf("%s.yzwx * %s(747796405u) + %s", previous, s, g.leaf(s)))
		previous = g.variables[len(g.variables)-1].name
	}
}

func (g *generator) accumulate(v variable) {
	part := "xyzw"[:v.shape.size]
	value := g.element(v)
	words := v.shape.of(unsigned)
	switch k := v.shape.kind; {
	case k == double:
		g.line("wideSum.%s += %s;\n\twideSum = wideSum.wxyz;", part, value)
	case k.isFloat():
		g.line("sum.%s += %s;\n\tsum = sum.wxyz;", part, value)
	case k.bits() == 64:
		g.line("hash.%s += %s(%s >> 32) * 3u;", part, words, value)
		fallthrough
	default:
		g.line("hash.%s ^= %s(%s);\n\thash = hash.wxyz * 31u;", part, words, value)
	}
}
