package ruletext

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"nirlab/internal/diag"
	"nirlab/internal/limits"
)

// Changes is what a user's text does to the rules of a base, or to the built-in ones.
type Changes struct {
	// File, if not nil, takes their place. It is the text itself, or the base as the text's hunks leave it.
	File *File
	// Rules go ahead of all others, or else are marked Remove.
	Rules []*Rule
	// Names are the text's own, over those of the file.
	Names
	// Faults name each piece that is not applied, but for the File's rules, which have their own.
	Faults []diag.Diagnostic
}

// Parse reads literal rules, Python that makes some, a whole file, or diffs. base may be nil.
func Parse(base *File, text string) (changes Changes) {
	if base != nil {
		changes.Names = base.Names
	}
	if len(text) > limits.SourceBytes {
		changes.fail(diag.Errorf(0, 0, "the rules exceed the limit of %d MiB", limits.SourceBytes>>20))
		return changes
	}
	r := readDiffs(cutLines(text))
	changes.Faults = r.warnings
	if len(r.hunks) == 0 && slices.ContainsFunc(r.texts, makesPass) {
		changes.replace(runFile(r.texts, usersText, nil))
		return changes
	}
	if base != nil {
		changes.patch(base, r)
	}
	hasDefinitions := changes.runFragments(r)

	// Both sides of a diff may skip one piece, and a loop may make one mistake many times.
	byPlace := func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	}
	slices.SortStableFunc(changes.Faults, byPlace)
	changes.Faults = slices.CompactFunc(changes.Faults, func(a, b diag.Diagnostic) bool { return byPlace(a, b) == 0 })
	doesNothing := len(changes.Rules) == 0 && changes.File == nil && (base == nil || !hasDefinitions)
	if doesNothing && !diag.HasErrors(changes.Faults) && strings.TrimSpace(text) != "" {
		changes.fail(diag.Errorf(0, 0, "there is no rule: %s", whyNoRule(r.lines)))
	}
	return changes
}

// fail takes a diag.Diagnostic.
func (c *Changes) fail(err error) {
	fault, _ := errors.AsType[diag.Diagnostic](err)
	c.Faults = append(c.Faults, fault)
}

func (c *Changes) replace(file *File, err error) {
	if err != nil {
		c.fail(err)
		return
	}
	c.File = file
	c.Names = file.Names
}

func hasRole(lines []line, r role) bool {
	return slices.ContainsFunc(lines, func(l line) bool { return l.role == r })
}

// whyNoRule explains a text without a rule and without an error.
func whyNoRule(lines []line) string {
	switch {
	case hasRole(lines, header):
		return "the diff's hunks add and remove none; their unchanged lines do nothing"
	case hasRole(lines, ignored):
		return "the commit or diff has no hunk of a file of rules"
	}
	return "the text has only comments, definitions, or empty lists"
}
