package glsl

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/diag"
)

// Common headers require extensions for shaders that make no use of them, so one that nirlab
// lacks is no error by itself. Its use shows as other errors, which this file traces back to it.

// otherSizes are the numbers that nirlab lacks. The lists have patterns, as for path.Match.
var otherSizes = []struct {
	what       string
	extensions string // those that add them
	words      string // their types, literals and functions
}{
	{"doubles", "*_arithmetic_types *_fp64 *_float64 *_attrib_64bit",
		"double dvec? dmat[2-4]* float64_t f64vec? f64mat* [0-9.]*[lL][fF] *packDouble2x32"},
	{"64-bit integers", "*_arithmetic_types *_int64",
		"*int64_t [iu]64vec? [0-9]*[lL] pack64 *pack*nt2x32"},
	{"16-bit types", "*_arithmetic_types *_16bit_storage *_float16 *_int16 *_half_float",
		"*16_t [fiu]16vec? f16mat* [0-9.]*[hH][fF] [0-9]*[sS] *pack16 *packFloat2x16 *16BitsTo*"},
	{"8-bit types", "*_arithmetic_types *_8bit_storage *_int8",
		"*int8_t [iu]8vec? unpack8"},
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the patterns are well formed
		return matches
	})
}

// blameExtensions follows the errors of a source with their likely cause:
// an extension that it enables and nirlab lacks.
func blameExtensions(log *token.Log, source preprocess.Result, diagnostics []diag.Diagnostic) {
	if source.Missing == nil {
		return
	}
	var suspects []string
	var first token.Pos
	// Vulkan's shaders do not probe for extensions, so they need what they enable.
	needed := source.Dialect.Has(lang.Vulkan)
	words := firstUses(source.Tokens)
	for _, missing := range source.Missing {
		cleared := blameOtherSizes(missing.Name.Text, words)
		if cleared || slices.Contains(suspects, missing.Name.Text) {
			continue
		}
		if suspects == nil {
			first = missing.Name.Pos
		}
		suspects = append(suspects, missing.Name.Text)
		needed = needed || missing.Required
	}
	if suspects == nil {
		return
	}
	what := strings.Join(suspects, " or ") + " in " + source.Dialect.String()
	firstError := slices.IndexFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
	if needed && firstError >= 0 {
		use := diagnostics[firstError]
		token.Unsupported(first, fmt.Sprintf("%s, which line %d seems to use (%s)", what, use.Line, use.Text))
	}
	text := "nirlab does not support " + what + ", which may cause the other errors"
	log.Stopped(&token.Stop{At: first, Text: text, Unsupported: true}, diag.Error)
}

// firstUses keeps the first token of each spelling.
func firstUses(tokens []token.Token) (first []token.Token) {
	seen := map[string]bool{}
	for _, t := range tokens {
		if !seen[t.Text] {
			seen[t.Text] = true
			first = append(first, t)
		}
	}
	return first
}

// blameOtherSizes stops at the use of a number that an extension adds. It
// returns true for such an extension that is not used, and false for any other.
func blameOtherSizes(extension string, tokens []token.Token) (cleared bool) {
	for _, size := range otherSizes {
		if !matchesAny(strings.Fields(size.extensions), extension) {
			continue
		}
		cleared = true
		words := strings.Fields(size.words)
		for _, t := range tokens {
			if matchesAny(words, t.Text) {
				token.Unsupported(t.Pos, size.what+" ("+extension+")")
			}
		}
	}
	return cleared
}
