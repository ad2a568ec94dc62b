package preprocess

import (
	"strings"
	"testing"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/token"
)

// expand returns the tokens of a source with spaces between them, or its first diagnostic.
func expand(text string) string {
	log := &token.Log{Text: text}
	source := Source{Text: text, Start: token.Pos{Line: 1}, Version: lang.Version{Number: 110}}
	var words []string
	stop := token.Run(func() {
		for _, t := range Run(log, source, nil).Tokens {
			words = append(words, t.Text)
		}
	})
	if stop != nil {
		return stop.Text
	}
	if len(log.Diagnostics) > 0 {
		return log.Diagnostics[0].Error()
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

var cases = map[string]string{
	"a/**/b // c \\\n d\n1.e-3f+.5>>=0x1e+2":                           "a b 1.e-3f + .5 >>= 0x1e + 2",
	"#define A 1 \\ \n2 // art \\ \nA":                                 "1 2",
	"fl\\\r\noat __LINE__":                                             "float 2",
	"#define A B\n#define B A\nA B":                                    "A B",
	"#define F(x, y) y + x\nF((1, 2), F(3,\n4)) F":                     "4 + 3 + ( 1 , 2 ) F",
	"#define F (x)\n#define G() 1\nF G()":                              "( x ) 1",
	"#define F(x) x\n#define G F\nG(G(2))":                             "2",
	"#define N 1\n#define P(a, b) a##b a\nP(N, 2) P(, x) P(<, <)":      "N2 1 x << <",
	"#if 0\n#if (\n#error\n#endif\n#elif 2 > 1\na\n#else\nb\n#endif":   "a",
	"#define D defined X\n#if !D && (1 || 1 / 0) && -1 < 0\na\n#endif": "a",
	"#define X 1\n#undef X\n#ifndef X\nX\n#endif":                      "X",
	"#line 10 3\n__LINE__ __FILE__":                                    "11 3",
	"#version 330\n#line 10\n__LINE__ __VERSION__ GL_core_profile":     "10 330 1",
	"#version 300 es\nGL_ES GL_OES_texture_3D GL_ARB_gpu_shader5":      "1 1 GL_ARB_gpu_shader5",

	"#define X 1\n#define X  1\n#define X 2": "3:9: error: the macro 'X' is already defined differently",
	"#define GL_X":                           "1:9: error: the macro name 'GL_X' is reserved",
	"#define F(x) x\nF(1, 2)":                "2:1: error: the number of arguments to the macro 'F' must be 1, not 2",
	"#if 1 % 0\n#endif":                      "1:7: error: division by zero in #if",
	"#if 99999999999999999999\n#endif":       "1:5: error: '99999999999999999999' is not an integer of at most 64 bits",
	"#version 100\n#if X\n#endif":            "2:5: error: 'X' is not a macro, which GLSL ES does not allow in #if",
	"#ifdef X":                               "1:2: error: this conditional has no #endif",
	"#if 1\n#else\n#elif 1\n#endif":          "3:2: error: #elif after #else",
	"int\n#version 120":                      "2:2: error: #version must come before everything but comments",
	"#version 300":                           "version 300 exists only in GLSL ES: write #version 300 es",
	"/* é */ /* open":                        "1:9: error: this comment has no closing */",
}

func TestExpansion(t *testing.T) {
	for source, want := range cases {
		if got := expand(source); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", source, got, want)
		}
	}
}

func FuzzPreprocess(f *testing.F) {
	for source := range cases {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if strings.ContainsRune(source, '\r') {
			return
		}
		unix := expand(source)
		windows := expand(strings.ReplaceAll(source, "\n", "\r\n"))
		if unix != windows {
			t.Errorf("with LF: %s\nwith CRLF: %s", unix, windows)
		}
	})
}
