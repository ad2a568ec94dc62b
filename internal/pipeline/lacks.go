package pipeline

import (
	"slices"
	"strings"
)

// Lacks reports whether a switch is that of a pass, or of a pass's option, which only other built-in pipelines run.
// Such a switch does nothing under this one.
func (t *Text) Lacks(switchName string) bool {
	pass := passOf(switchName)
	runsIt := func(other *Text) bool { return other.mentions(pass) }
	return !t.mentions(pass) && slices.ContainsFunc(builtinTexts(), runsIt)
}

// passOf takes the option from a switch's name, or the variant from a pass's.
func passOf(name string) string {
	pass, _, _ := strings.Cut(name, ".")
	return pass
}

func (t *Text) mentions(pass string) bool {
	return t.passes[pass] || t.base != nil && t.base.mentions(pass)
}
