package compiler_test

import (
	"strings"
	"testing"

	"nirlab/compiler"
)

func TestDefines(t *testing.T) {
	const source = `#version 330
#if ALONE != 1 || VALUE != 7 || TWICE(VALUE) != 14 || !defined(EMPTY) || LAST != 2
#error a define is wrong
#endif
out vec4 color;
void main() { color = EMPTY COLOR; }`
	const defines = "ALONE\r\n\n VALUE=3 + 4 \nTWICE(x)=((x) * 2)\nEMPTY=\nLAST=1\nLAST=2\nCOLOR=(vec4(1 == 1))"
	for name, text := range map[string]string{"a.frag": source, "a.shader_test": "[fragment shader]\n" + source} {
		if program, diagnostics := compiler.CompileWith(name, text, compiler.Config{Defines: defines}); program == nil {
			t.Errorf("%s: %v", name, diagnostics)
		}
	}
}

func TestBadDefines(t *testing.T) {
	for defines, want := range map[string]string{
		"=1":         "expected NAME or NAME=VALUE",
		"2X":         "expected NAME or NAME=VALUE",
		"A B":        "expected NAME or NAME=VALUE",
		"F(a,a)=a":   "a macro's parameters are different names",
		"__LINE__=3": "is reserved",
		"A=/* open":  "no closing */",
		"A=x ##":     "either end",
		"A=−1":       "not a minus sign",
		"TAPS=4":     "among the defines given with the shader",
	} {
		config := compiler.Config{Defines: defines}
		program, diagnostics := compiler.CompileWith("a.frag", "#define TAPS 3\nvoid main() {}", config)
		if program != nil || !strings.Contains(diagnostics[0].Text, want) {
			t.Errorf("%q gives %v, want %q", defines, diagnostics, want)
		}
	}
}
