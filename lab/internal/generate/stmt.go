package generate

import (
	"fmt"
	"strings"
)

const (
	maxDepth     = 4
	maxLoopDepth = 3
)

func (g *generator) value(s shape) string { return g.expr(s, g.between(1, 3)) }

func (g *generator) statements(most int) {
	for range g.between(1, most) {
		g.statement()
	}
}

func (g *generator) statement() {
	g.budget--
	choices := []func(){g.assignment, g.assignment, g.assignment, g.assignment, g.declaration, g.declaration, g.sideEffect, g.swap, g.wideArithmetic}
	if g.memory != nil {
		choices = append(choices, g.memoryRun, g.memoryRun)
	}
	if g.depth > 0 {
		choices = append(choices, g.guardedJump)
	}
	if g.budget > 0 && g.depth < maxDepth {
		choices = append(choices, g.ifChain, g.ifChain, g.switchStatement, g.call)
		if g.outerLoops+g.loops < maxLoopDepth {
			choices = append(choices, g.loop, g.loop)
		}
	}
	pick(g, choices...)()
}

// nested writes the braces of an if, a loop or a switch.
func (g *generator) nested(header string, body func()) {
	g.depth++
	g.block(header, body)
	g.depth--
}

func (g *generator) declaration() {
	v := variable{name: g.name("v"), shape: g.anyShape(), writable: true}
	if g.chance(85) {
		g.line("%s %s = %s;", v.shape, v.name, g.value(v.shape))
		g.variables = append(g.variables, v)
		return
	}
	v.length, v.writable = pick(g, 2, 3, 4, 5, 8, 20), g.chance(75)
	elements, qualifier := make([]string, v.length), ""
	for i := range elements {
		if v.writable {
			elements[i] = g.leaf(v.shape)
		} else {
			elements[i], qualifier = g.literal(v.shape), "const "
		}
	}
	g.line("%s%s %s[] = {%s};", qualifier, v.shape, v.name, strings.Join(elements, ", "))
	g.variables = append(g.variables, v)
}

func (g *generator) assignment() {
	v, found := g.find(func(v variable) bool { return v.writable })
	if !found {
		g.declaration()
		return
	}
	target, s := g.element(v), v.shape
	switch {
	case s.size > 1 && g.chance(10):
		target, s.size = target+g.subscript(s.size), 1
	case s.size > 1 && g.chance(30):
		comps := g.random.Perm(s.size)[:g.between(1, s.size)]
		target, s.size = target+".", len(comps)
		for _, c := range comps {
			target += "xyzw"[c : c+1]
		}
	}
	operator := "="
	if s.kind != boolean {
		operator = pick(g, "=", "=", "+=", "-=", "*=")
	}
	if s.kind <= unsigned && g.chance(25) {
		operator = "^="
	}
	g.line("%s %s %s;", target, operator, g.value(s))
}

// swap exchanges two variables, which in a loop makes phis that read each other.
func (g *generator) swap() {
	a, found := g.find(func(v variable) bool { return v.writable && v.length == 0 })
	b, paired := g.find(func(v variable) bool { return v.writable && v.length == 0 && v.shape == a.shape && v != a })
	if !found || !paired {
		g.assignment()
		return
	}
	g.line("%s %s = %s; %[3]s = %s; %[4]s = %[2]s;", a.shape, g.name("t"), a.name, b.name)
}

// wideArithmetic calls a built-in function that has two results.
func (g *generator) wideArithmetic() {
	s := shape{unsigned, g.between(1, 2)}
	low, high := variable{g.name("v"), s, 0, true}, variable{g.name("v"), s, 0, true}
	call := pick(g, "%s = uaddCarry(%[3]s, %s, %[2]s);", "%s = usubBorrow(%[3]s, %s, %[2]s);", "umulExtended(%[3]s, %s, %[1]s, %s);")
	g.line("%s %s, %s;", s, low.name, high.name)
	g.line(call, low.name, high.name, g.expr(s, 1), g.expr(s, 1))
	g.variables = append(g.variables, low, high)
}

// memoryRun copies between neighbouring elements in memory, with now and then one that may alias them.
func (g *generator) memoryRun() {
	v := pick(g, g.memory...)
	to, from := g.random.IntN(v.length), g.random.IntN(v.length)
	for i := range g.between(2, 4) {
		target := fmt.Sprintf("%s[%d]", v.name, (to+i)%v.length)
		if g.chance(15) {
			target = g.element(v)
		}
		g.line("%s = %s[%d] + %s;", target, v.name, (from+i)%v.length, g.leaf(v.shape))
	}
}

// sideEffect writes an atomic whose order does not matter, where there are any.
func (g *generator) sideEffect() {
	if !g.hasAtomics {
		g.assignment()
		return
	}
	i := g.random.IntN(len(commutingAtomics))
	g.line("%s(totals[%d], %s);", commutingAtomics[i], i, g.value(shape{unsigned, 1}))
}

// commutingAtomics each have a word of their own.
var commutingAtomics = []string{"atomicAdd", "atomicMax", "atomicXor", "atomicOr"}

func (g *generator) ifChain() {
	body := func() { g.statements(3) }
	g.nested("if ("+g.condition()+")", body)
	for g.chance(20) {
		g.nested("else if ("+g.condition()+")", body)
	}
	if g.chance(50) {
		g.nested("else", body)
	}
}

func (g *generator) jumps() []string {
	jumps := []string{"return;"}
	if g.result != nil {
		jumps[0] = "return " + g.value(*g.result) + ";"
	}
	if g.mayDiscard {
		jumps = append(jumps, "discard;")
	}
	if g.breakable {
		jumps = append(jumps, "break;", "break;", "break;")
	}
	if g.loops > 0 {
		jumps = append(jumps, "continue;", "continue;", "continue;")
	}
	return jumps
}

func (g *generator) guardedJump() {
	g.block("if ("+g.condition()+")", func() {
		if g.chance(40) {
			g.assignment()
		}
		g.line("%s", pick(g, g.jumps()...))
	})
}

// loop writes a loop whose counter nothing else assigns to.
func (g *generator) loop() {
	counter, bound := g.name("i"), fmt.Sprint(g.between(0, 5))
	if g.outerLoops+g.loops == 0 && g.chance(5) {
		bound = fmt.Sprint(g.between(30, 36)) // around the most that is unrolled
	} else if g.chance(50) {
		bound = "(" + g.leaf(shape{signed, 1}) + " & 3)"
		name := g.name("n")
		g.line("int %s = %s;", name, bound)
		bound = name
	}
	form := pick(g,
		[3]string{"", "for (int @ = 0; @ < #; @++)", ""},
		[3]string{"", "for (int @ = 0; @ < #; @++)", ""},
		[3]string{"", "for (int @ = #; @ >= 0; @ -= 2)", ""},
		[3]string{"", "for (int @ = 1; @ <= # + 3; @ *= 2)", ""},
		[3]string{"", "for (int @ = #; @ != 0; --@)", ""},
		[3]string{"", "for (int @ = -2; uint(@ + 2) < uint(#); @++)", ""},
		[3]string{"", "for (int @ = 0x7ffffffd; @ > 0 && @ - 0x7ffffffd < #; @++)", ""},
		[3]string{"", "for (int @ = 64; @ > #; @ >>= 2)", ""},
		[3]string{"", "for (int @ = 0; float(@) * 0.5 < float(#) - 1.5; @++)", ""},
		[3]string{"int @ = 0;", "for (float f@ = 0.0; f@ < float(#); f@ += 1.0, @ += 3)", ""},
		[3]string{"int @ = 0;", "while (@++ < #)", ""},
		[3]string{"int @ = 0;", "do", "while (++@ < #);"},
	)
	fill := strings.NewReplacer("@", counter, "#", bound).Replace
	if form[0] != "" {
		g.line("%s", fill(form[0]))
	}
	outer := g.breakable
	g.loops, g.breakable = g.loops+1, true
	g.nested(fill(form[1]), func() {
		g.variables = append(g.variables, variable{name: counter, shape: shape{signed, 1}})
		g.statements(4)
	})
	g.loops, g.breakable = g.loops-1, outer
	if form[2] != "" {
		g.line("%s", fill(form[2]))
	}
}

func (g *generator) switchStatement() {
	const values = 8
	outer := g.breakable
	g.breakable = true
	g.nested(fmt.Sprintf("switch (%s & %d)", g.value(shape{signed, 1}), values-1), func() {
		labels := g.random.Perm(values)[:g.between(1, 4)]
		defaultAt := g.random.IntN(len(labels) + 1)
		for i, label := range labels {
			header := fmt.Sprintf("case %d:", label)
			if i == defaultAt {
				header = pick(g, "", header+" ") + "default:"
			}
			g.block(header, func() {
				g.statements(2)
				if g.chance(65) {
					g.line("break;")
				}
			})
		}
	})
	g.breakable = outer
}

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
		v := variable{name: g.name("p"), shape: g.numericShape(), writable: true}
		f.params, params, declarations = append(f.params, v.shape), append(params, v), append(declarations, fmt.Sprint(v.shape, " ", v.name))
	}
	declarations[len(params)-1] = "inout " + declarations[len(params)-1]
	// A function may be called inside loops, so it has room for only one of its own.
	g.context = context{budget: budget, depth: 1, result: &f.result, hasAtomics: g.hasAtomics, outerLoops: maxLoopDepth - 1}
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
	changed, result := variable{g.name("v"), f.params[last], 0, true}, variable{g.name("v"), f.result, 0, true}
	g.line("%s %s = %s;", changed.shape, changed.name, args[last])
	args[last] = changed.name
	g.line("%s %s = %s(%s);", result.shape, result.name, f.name, strings.Join(args, ", "))
	g.variables = append(g.variables, changed, result)
}
