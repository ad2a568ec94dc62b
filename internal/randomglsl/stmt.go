package randomglsl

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
	choices := []func(){
		g.assignment, g.assignment, g.assignment, g.assignment, g.declaration, g.declaration,
		g.sideEffect, g.swap, g.wideArithmetic,
	}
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
	v := variable{name: g.name("v"), shape: g.anyShape(), writable: true}
	if g.chance(85) {
		g.line("%s %s = %s;", v.shape, v.name, g.value(v.shape))
		g.variables = append(g.variables, v)
		return
	}
	v.length = pick(g, 2, 3, 4, 5, 8, 20)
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
	low := variable{g.name("v"), s, 0, true}
	high := variable{g.name("v"), s, 0, true}
	call := pick(g,
		"%s = uaddCarry(%[3]s, %s, %[2]s);",
		"%s = usubBorrow(%[3]s, %s, %[2]s);",
		"umulExtended(%[3]s, %s, %[1]s, %s);")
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
