package randomglsl

import (
	"fmt"
	"strings"
)

// function is one that the generator has declared. Its last parameter is inout.
type function struct {
	name   string
	result shape
	params []shape
	size   int // in statements, with its calls inlined
}

func (g *generator) declareFunction() {
	const budget = 8
	f := function{name: g.name("f"), result: g.numericShape()}
	var declarations []string
	var params []variable
	for range g.between(1, 3) {
		v := g.local(g.numericShape())
		f.params = append(f.params, v.shape)
		params = append(params, v)
		declarations = append(declarations, fmt.Sprint(v.shape, " ", v.name))
	}
	declarations[len(params)-1] = "inout " + declarations[len(params)-1]
	// A function may be called inside loops, so it has room for only one of its own.
	g.context = context{budget: budget, depth: 1, result: &f.result, outerLoops: maxLoopDepth - 1}
	g.block(fmt.Sprintf("%s %s(%s)", f.result, f.name, strings.Join(declarations, ", ")), func() {
		g.variables = append(g.variables, params...)
		g.statements(4)
		g.line("return %s;", g.value(f.result))
	})
	f.size = budget - g.budget
	g.functions = append(g.functions, f)
}

func (g *generator) call() {
	if len(g.functions) == 0 {
		g.assignment()
		return
	}
	f := pick(g, g.functions...)
	g.budget -= f.size
	args := make([]string, len(f.params))
	for i, s := range f.params {
		args[i] = g.expr(s, 1)
	}
	last := len(args) - 1
	changed := g.local(f.params[last])
	result := g.local(f.result)
	g.line("%s %s = %s;", changed.shape, changed.name, args[last])
	args[last] = changed.name
	g.line("%s %s = %s(%s);", result.shape, result.name, f.name, strings.Join(args, ", "))
	g.variables = append(g.variables, changed, result)
}
