// Package diag describes what is wrong with a user's input, and where.
package diag

import (
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a diagnostic stops the work that found it.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Diagnostic is one message about a place in a file. Lines and columns count
// from 1, columns in characters; 0 means that the message has no finer place.
type Diagnostic struct {
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Column   int      `json:"column,omitempty"`
	Length   int      `json:"length,omitempty"` // characters to underline
	Severity Severity `json:"severity"`
	Text     string   `json:"text"`
	// Unsupported says that the input may be valid, but uses what nirlab or the platform lacks.
	Unsupported bool `json:"unsupported,omitempty"`
}

// Errorf returns an error at a line and column.
func Errorf(line, column int, format string, args ...any) Diagnostic {
	return Diagnostic{Line: line, Column: column, Severity: Error, Text: fmt.Sprintf(format, args...)}
}

// Error formats the diagnostic as file:line:column: message.
func (d Diagnostic) Error() string {
	var parts []string
	if d.File != "" {
		parts = append(parts, d.File)
	}
	if d.Line > 0 {
		parts = append(parts, fmt.Sprint(d.Line))
		if d.Column > 0 {
			parts = append(parts, fmt.Sprint(d.Column))
		}
	}
	message := fmt.Sprintf("%s: %s", d.Severity, d.Text)
	if len(parts) == 0 {
		return message
	}
	return strings.Join(parts, ":") + ": " + message
}

// HasErrors reports whether any diagnostic is an error.
func HasErrors(list []Diagnostic) bool {
	return slices.ContainsFunc(list, func(d Diagnostic) bool { return d.Severity == Error })
}
