package glsl

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/diag"
)

// Common headers require extensions for shaders that make no use of them, so one that nirlab
// lacks is no error by itself. Its use shows as other errors, which this file traces back to it.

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
	for _, missing := range source.Missing {
		if slices.Contains(suspects, missing.Name.Text) {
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
