package ruletext

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/diag"
	"nirlab/internal/limits"
	"nirlab/passes/internal/python"
)

// File is a whole nir_opt_algebraic.py that has run. It never changes, so compiles may share it.
type File struct {
	// Rules holds what it has handed to each pass, in that order.
	Rules []*Rule
	// Modern says that the file is from the time since Mesa has had TestStatus, when some marks changed their meaning.
	Modern bool
	Names

	lines []string
}

// The numbers by which Python's places tell the texts apart.
const (
	usersText = iota
	baseText
	patchedText
)

// ReadBase runs the file that a side's rules start from. The error is a diag.Diagnostic.
func ReadBase(text string) (*File, error) {
	if len(text) > limits.SourceBytes {
		return nil, Place{InBase: true}.Errorf("the base exceeds the limit of %d MiB", limits.SourceBytes>>20)
	}
	return runFile(cutLines(text), baseText, nil)
}

// makesPass reports whether a line is one of those that end a whole file.
func makesPass(text string) bool {
	code, _, _ := strings.Cut(text, "#")
	return strings.Contains(code, "AlgebraicPass(")
}

// runFile stops at the first error, as Mesa's build does. patched has the origin of each line of a patchedText.
func runFile(lines []string, source int32, patched []Place) (*File, error) {
	text := strings.Join(lines, "\n")
	var passes passLog
	file := &File{
		Modern: strings.Contains(text, "TestStatus"),
		Names:  Names{python.NewModule(nil, standIns(&passes)), patched},
		lines:  lines,
	}
	file.module.Set("open", open)
	passes.isOpen = true
	if err := file.module.Run(text, python.Place{File: source, Line: 1}); err != nil {
		return nil, file.explain(err)
	}
	passes.isOpen = false

	whole := Place{InBase: source == baseText}
	if !slices.ContainsFunc(passes.made, func(p madePass) bool { return p.name == stageNames[Early].pass }) {
		return nil, whole.Errorf("this is no whole nir_opt_algebraic.py: it makes no `AlgebraicPass` named `%s`",
			stageNames[Early].pass)
	}
	c := converter{Names: file.Names}
	for _, pass := range passes.made {
		stage := slices.IndexFunc(stageNames[:], func(s stageName) bool { return s.pass == pass.name })
		for _, value := range pass.rules {
			rule := c.rule(value, whole)
			if c.isSpent() {
				return nil, rule.Fault
			}
			rule.Stage, rule.Pass = Stage(max(stage, 0)), pass.name
			if stage < 0 {
				rule.Fault = rule.At.Errorf("nirlab has no pass `%s`", pass.name)
			}
			file.Rules = append(file.Rules, rule)
		}
	}
	return file, nil
}

// Names is what a text has defined.
type Names struct {
	module  *python.Module
	patched []Place
}

// locate turns a place in a text that has run into one in a text that the user has.
func (n Names) locate(at python.Place) Place {
	place := Place{Line: int(at.Line), Column: int(at.Column), Length: int(at.Length), InBase: at.File == baseText}
	if at.File == patchedText {
		origin := n.patched[place.Line-1]
		place.Line = origin.Line
		place.Column += origin.Column
		place.InBase = origin.InBase
	}
	return place
}

// explain places an error of Python's. One inside a function of the base is blamed on the user's call, if there is one.
func (n Names) explain(err *python.Error) diag.Diagnostic {
	at, text := n.locate(err.At), err.Text
	if err.Call == nil {
		return at.Errorf("%s", text)
	}
	call := n.locate(*err.Call)
	if at.InBase && !call.InBase {
		return call.Errorf("%s, at %s", text, at)
	}
	return at.Errorf("%s, in the call from %s", text, call)
}

// Serve reports whether a rule has a condition that is one of the text's functions.
func (n Names) Serve(rule *Rule) bool { return rule.Fault == nil && n.serve(rule.Search) }

func (n Names) serve(term *Term) bool {
	isDefined := func(name string) bool { return n.Function(name) != nil }
	return slices.ContainsFunc(term.Conditions, isDefined) || slices.ContainsFunc(term.Args, n.serve)
}

// Function is a function of a text, which serves as a condition.
type Function func(subject python.Value) (bool, error)

// Function returns the one of a name, or nil.
func (n Names) Function(name string) Function {
	if n.module == nil {
		return nil
	}
	function, isDefined := n.module.Get(name).(*python.Function)
	if !isDefined {
		return nil
	}
	return func(subject python.Value) (bool, error) {
		holds, err := python.Test(function, subject)
		switch {
		case err == nil:
			return holds, nil
		case errors.Is(err, ErrDoesNotHold):
			return false, nil
		}
		return false, fmt.Errorf("the condition `%s` fails at %s: %s", name, n.locate(err.At), err.Text)
	}
}

// ErrDoesNotHold is what a subject returns for an attribute that it lacks, to end a Function with false.
var ErrDoesNotHold = errors.New("the condition does not hold")
