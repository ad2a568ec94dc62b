package randomglsl

import (
	"fmt"
	"strings"
)

// nested writes the braces of an if, a loop or a switch.
func (g *generator) nested(header string, body func()) {
	g.depth++
	g.block(header, body)
	g.depth--
}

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

// loopForms are the lines around a loop's body. @ is the counter, and # its bound.
var loopForms = []struct{ before, header, after string }{
	{header: "for (int @ = 0; @ < #; @++)"},
	{header: "for (int @ = 0; @ < #; @++)"},
	{header: "for (int @ = #; @ >= 0; @ -= 2)"},
	{header: "for (int @ = 1; @ <= # + 3; @ *= 2)"},
	{header: "for (int @ = #; @ != 0; --@)"},
	{header: "for (int @ = -2; uint(@ + 2) < uint(#); @++)"},
	{header: "for (int @ = 0x7ffffffd; @ > 0 && @ - 0x7ffffffd < #; @++)"},
	{header: "for (int @ = 64; @ > #; @ >>= 2)"},
	{header: "for (int @ = 0; float(@) * 0.5 < float(#) - 1.5; @++)"},
	{before: "int @ = 0;", header: "for (float f@ = 0.0; f@ < float(#); f@ += 1.0, @ += 3)"},
	{before: "int @ = 0;", header: "while (@++ < #)"},
	{before: "int @ = 0;", header: "do", after: "while (++@ < #);"},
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
	form := pick(g, loopForms...)
	fill := strings.NewReplacer("@", counter, "#", bound).Replace
	if form.before != "" {
		g.line("%s", fill(form.before))
	}
	outer := g.breakable
	g.loops++
	g.breakable = true
	g.nested(fill(form.header), func() {
		g.variables = append(g.variables, variable{name: counter, shape: shape{signed, 1}})
		g.statements(4)
	})
	g.loops--
	g.breakable = outer
	if form.after != "" {
		g.line("%s", fill(form.after))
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
