package randomglsl

import "strings"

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
	choices := []func(){
		g.assignment, g.assignment, g.assignment, g.assignment, g.declaration, g.declaration,
		g.swap, g.wideArithmetic,
	}
	choices = append(choices, g.effects...)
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

func (g *generator) declaration() {
	v := g.local(g.anyShape())
	if g.chance(85) {
		g.line("%s %s = %s;", v.shape, v.name, g.value(v.shape))
		g.variables = append(g.variables, v)
		return
	}
	v = g.aggregate(v, pick(g, 2, 3, 4, 5, 8, 20))
	v.writable = g.chance(75)
	elements := make([]string, v.length)
	qualifier := ""
	for i := range elements {
		if v.writable {
			elements[i] = g.leaf(v.shape)
		} else {
			elements[i] = g.literal(v.shape)
			qualifier = "const "
		}
	}
	g.line("%s%s = {%s};", qualifier, v.declaration(""), strings.Join(elements, ", "))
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
		target += g.subscript(s.size)
		s.size = 1
	case s.size > 1 && g.chance(30):
		comps := g.random.Perm(s.size)[:g.between(1, s.size)]
		target += "."
		s.size = len(comps)
		for _, c := range comps {
			target += "xyzw"[c : c+1]
		}
	}
	operator := "="
	if s.kind != boolean {
		operator = pick(g, "=", "=", "+=", "-=", "*=")
	}
	if s.kind.isInteger() && g.chance(25) {
		operator = "^="
	}
	g.line("%s %s %s;", target, operator, g.value(s))
}

// assignAll gives each element of a variable a value.
func (g *generator) assignAll(v variable) {
	if v.length == 0 {
		g.line("%s = %s;", v.name, g.expr(v.shape, g.random.IntN(2)))
	}
	for i := range v.length {
		g.line("%s = %s;", v.at(i).name, g.leaf(v.shape))
	}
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
	low := g.local(s)
	high := g.local(s)
	call := pick(g,
		"%s = uaddCarry(%[3]s, %s, %[2]s);",
		"%s = usubBorrow(%[3]s, %s, %[2]s);",
		"umulExtended(%[3]s, %s, %[1]s, %s);")
	g.line("%s %s, %s;", s, low.name, high.name)
	g.line(call, low.name, high.name, g.expr(s, 1), g.expr(s, 1))
	g.variables = append(g.variables, low, high)
}
