// Package ruletext reads rewrite rules in the syntax of Mesa's
// nir_opt_algebraic.py: a whole file, pieces of one, and diffs. It runs their
// Python, and knows the syntax of the tuples that come out; package rules gives
// the names their meaning.
package ruletext

import (
	"fmt"

	"nirlab/internal/diag"
	"nirlab/passes/internal/python"
)

// Stage says which run of the algebraic pass applies a rule.
type Stage uint8

// The stages, in the order in which they run.
const (
	Early Stage = iota
	BeforeFfma
	Late
	SourceModifiers
	BeforeInt64
	MatrixProducts
	IntegerPromotion // only OpenCL's front end runs it
)

func (s Stage) String() string {
	return [...]string{
		"early", "before_ffma", "late", "distribute_src_mods",
		"before_lower_int64", "reassociate_matrix_mul", "integer_promotion",
	}[s]
}

// Place is a run of characters on one line.
type Place struct {
	Line, Column, Length int
	InBase               bool // and not in the user's text
}

// BaseFile is the File of a diagnostic about the base.
const BaseFile = "base"

func (p Place) String() string {
	if p.InBase {
		return fmt.Sprintf("line %d of the base", p.Line)
	}
	return fmt.Sprint("line ", p.Line)
}

// Errorf returns an error at the place.
func (p Place) Errorf(format string, args ...any) diag.Diagnostic {
	d := diag.Errorf(p.Line, p.Column, format, args...)
	d.Length = p.Length
	if p.InBase {
		d.File = BaseFile
	}
	return d
}

// Warningf returns a warning at the place.
func (p Place) Warningf(format string, args ...any) diag.Diagnostic {
	d := p.Errorf(format, args...)
	d.Severity = diag.Warning
	return d
}

// Kind tells the forms of a Term apart.
type Kind uint8

// The forms of a term.
const (
	Operation Kind = iota
	Variable
	Int
	Float
	Bool
)

// Term is one node of a pattern or of a replacement.
type Term struct {
	Kind       Kind
	At         Place
	Name       string // of the opcode or the variable
	Inexact    bool   // ~op
	Exact      bool   // !op
	Constant   bool   // #a
	Type       string // a@bool, a@float32
	Bits       int    // a@32, op@32; 0 if not given
	Conditions []string
	Swizzle    string
	Int        int64 // also 1 for True
	Float      float64
	Args       []*Term
	// IgnoreExact says that the instruction counts as inexact, whatever its flags: ignore_exact(op, ...).
	IgnoreExact bool
}

// Count returns the number of terms in the tree.
func (t *Term) Count() int {
	count := 1
	for _, arg := range t.Args {
		count += arg.Count()
	}
	return count
}

// Rule is one rule as it was written.
type Rule struct {
	At      Place
	Search  *Term
	Replace *Term
	Guard   *Guard // nil if the rule always applies
	Stage   Stage
	Remove  bool // it stands on a diff's "-" lines
	// Pass is Mesa's name for the pass that gets it.
	Pass string
	// Fault, a diag.Diagnostic, says why the rule could not be read. It may then lack its terms.
	Fault error

	value python.Value
}
