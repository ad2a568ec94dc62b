package compiler

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/internal/limits"
)

func inMain(body string) string {
	return "#version 450\nuniform float x; out float y;\nvoid main() {" + body + "}"
}

func nest(open, middle, closing string, n int) string {
	return strings.Repeat(open, n) + middle + strings.Repeat(closing, n)
}

// series repeats a format, whose arguments are i and i-1, for i from 1 to n.
func series(format string, n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format, i, i-1)
	}
	return text.String()
}

func TestLongChainsAreNotNesting(t *testing.T) {
	for name, test := range map[string]struct {
		body, op string
		count    int
	}{
		"sum":         {"y = x" + strings.Repeat(" + x", 10000) + ";", "fadd", 10000},
		"commas":      {strings.Repeat("y += x, ", 10000) + "y;", "fadd", 10000},
		"else if":     {series("if (x == %[1]d.0) y = %[2]d.0; else ", 2000) + "y = x;", "feq", 2000},
		"conditional": {"y = " + series("x == %[1]d.0 ? %[2]d.0 : ", 2000) + "x;", "phi", 2000},
		"cases":       {"switch (int(x)) {" + series("case %[1]d: y = %[2]d.0; break;", 2000) + "}", "ieq", 2000},
	} {
		program, diagnostics := Compile("a.frag", inMain(test.body))
		if program == nil {
			t.Fatalf("%s: %v", name, diagnostics)
		}
		s := program.Shaders[0]
		count := 0
		for v := range s.All() {
			if s.Op(v).String() == test.op {
				count++
			}
		}
		if err := s.Validate(); err != nil || count != test.count {
			t.Errorf("%s: got %d of %s and %v, want %d", name, count, test.op, err, test.count)
		}
	}
}

// limitTest makes a file that has n of something that is limited.
type limitTest struct {
	limit  int
	source func(n int) string
}

func checkLimits(t *testing.T, tests map[string]limitTest) {
	t.Helper()
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			expectMessage(t, "a.frag", test.source(test.limit), "")
			expectMessage(t, "a.frag", test.source(test.limit+1), "the limit of")
		})
	}
}

func TestLimitsJustInsideAndOutside(t *testing.T) {
	const empty = "void main() {}"
	checkLimits(t, map[string]limitTest{
		"blocks":   {limits.Nesting, func(n int) string { return inMain(nest("{", "", "}", n-1)) }},
		"ifs":      {limits.Nesting, func(n int) string { return inMain(nest("if (x > 0.0) ", "y = x;", "", n-1)) }},
		"brackets": {limits.Nesting, func(n int) string { return inMain("y = " + nest("x + (", "x", ")", n) + ";") }},
		"#if": {limits.Nesting, func(n int) string {
			return "#if " + nest("(", "1", ")", n) + "\n#endif\n" + empty
		}},
		"macros": {limits.Nesting, func(n int) string {
			return "#define M0 1\n" + series("#define M%d M%d\n", n-1) + fmt.Sprint("int i = M", n-1, ";", empty)
		}},
		"calls": {limits.Nesting, func(n int) string {
			return "void f0() {}" + series("void f%d() { f%d(); }", n-1) + fmt.Sprint("void main() { f", n-1, "(); }")
		}},
		"structs": {limits.Nesting, func(n int) string {
			return "struct S0 { int i; };" + series("struct S%d { S%d s; };", n-1) + empty
		}},
		"operators": {3 * limits.Nesting, func(n int) string { return inMain(strings.Repeat("- ", n) + "x;") }},
		"array":     {1 << 20, func(n int) string { return inMain(fmt.Sprint("float a[", n, "];")) }},
		"members":   {4096, func(n int) string { return "struct S {" + series("int m%d_%d;", n) + "};" + empty }},
		"overloads": {256, func(n int) string { return series("void f(int a%[2]d[%[1]d]);", n) + empty }},
		"tokens":    {limits.Tokens, func(n int) string { return empty + strings.Repeat(";", n-6) }},
		"bytes":     {limits.SourceBytes, func(n int) string { return empty + strings.Repeat(" ", n-len(empty)) }},
	})
}

func TestBombsEndWithAMessage(t *testing.T) {
	doublings := func(n int) string { return series("#define M%d M%[2]d M%[2]d\n", n) + fmt.Sprintf("M%d\n", n) }
	for name, source := range map[string]string{
		"tokens":       "#define M0 x x\n" + doublings(60),
		"empty macros": "#define M0\n" + doublings(60),
		"pasting":      "#define P(a) a##a\n#define Q(a) P(a)\n" + nest("Q(", "x", ")", 60),
		"sections":     strings.Repeat("[vertex shader]\n#define M0 ;;\n"+doublings(18), 100),
		"structs":      "struct S0 { int i; };" + series("struct S%d { S%d a, b; };", 60),
		"arrays":       "#version 450\nint a[65536][65536][65536][65536];",
		"copies":       inMain("vec4 a[200000], b[200000]; a = b;"),
	} {
		t.Run(name, func(t *testing.T) { expectMessage(t, "a.frag", source, "the limit of") })
	}
}
