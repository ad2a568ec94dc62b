// Package randomglsl writes random valid GLSL programs, for verify to test the compiler with.
//
// A program's results are defined for any input: variables are initialized,
// indices stay in range, loops are bounded, expressions have no side effects,
// and invocations do not race. Shifts, divisions and conversions may go where
// GLSL leaves the result open, since nirlab gives each of those one meaning.
// So may a geometry shader emit more vertices than it declares.
package randomglsl

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Program returns a .shader_test file without a [test] section. The same seed gives the same text.
func Program(seed uint64) string {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0))}
	g.integersOnly = g.chance(30)
	g.vulkan = g.chance(25)
	g.chooseKinds()
	g.line("[require]\nGLSL >= 4.50")
	pick(g, g.vertexProgram, g.vertexProgram, g.fragmentProgram, g.fragmentProgram, g.primitiveProgram,
		g.primitiveProgram, g.meshProgram, g.computeShader, g.computeShader, g.computeShader)()
	return g.text.String()
}

type generator struct {
	random *rand.Rand
	text   strings.Builder
	indent int
	names  int // handed out so far

	// integersOnly leaves floats out of the arithmetic, so that rounding cannot excuse a difference.
	integersOnly bool
	vulkan       bool
	sizedKinds   []kind // those of other than 32 bits that the program computes with
	stages       int    // that share the program's statements

	sizedUniforms []variable // which all stages declare alike
	effects       []func()   // statements that only this stage has

	variables []variable // in scope
	functions []function // declared so far
	memory    []variable // the arrays among them that are in buffers or shared
	recent    []expression
	shift     int // the last constant shift count, which the next one often repeats
	context
}

// context is what the statements being written may do.
type context struct {
	budget     int    // statements left to write
	depth      int    // of ifs, loops and switches
	loops      int    // around the statement
	outerLoops int    // that may be around calls of the function
	breakable  bool   // a loop or a switch is around it
	result     *shape // of the function, or nil in main
	mayDiscard bool
}

// variable is anything that an expression can name: a variable, a member or an element.
type variable struct {
	name     string
	shape    shape
	length   int // of an array, or 0
	writable bool
	matrix   bool // it is no array, but a matrix of length columns
}

// declaration returns a variable's type and name. outer is the brackets of an array of such variables, if any.
func (v variable) declaration(outer string) string {
	switch {
	case v.matrix:
		return v.shape.matrix(v.length) + " " + v.name + outer
	case v.length > 0:
		return fmt.Sprintf("%s %s%s[%d]", v.shape, v.name, outer, v.length)
	}
	return fmt.Sprint(v.shape, " ", v.name, outer)
}

// at returns an element of an array of such variables.
func (v variable) at(index any) variable {
	v.name = fmt.Sprint(v.name, "[", index, "]")
	return v
}

// local returns a new variable that can be written.
func (g *generator) local(s shape) variable {
	return variable{name: g.name("v"), shape: s, writable: true}
}

func (g *generator) line(format string, args ...any) {
	g.text.WriteString(strings.Repeat("\t", g.indent))
	fmt.Fprintf(&g.text, format, args...)
	g.text.WriteByte('\n')
}

// block writes a header and braces around a scope.
func (g *generator) block(header string, body func()) {
	g.line("%s {", header)
	outer := len(g.variables)
	g.indent++
	body()
	g.indent--
	g.variables = g.variables[:outer]
	g.recent = nil
	g.line("}")
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

// between returns a number from low to high, both included.
func (g *generator) between(low, high int) int { return low + g.random.IntN(high-low+1) }

func pick[T any](g *generator, choices ...T) T { return choices[g.random.IntN(len(choices))] }
