// Package python runs the part of Python 3 that files of rewrite rules are written in. A script
// reaches nothing but what its host hands it, and runs on a budget of steps and of memory.
//
//	text -> tokens -> a tree of statements and expressions, each of which can run itself
//
// There are no classes and no exceptions. Generators run to their end at once, and a set keeps
// the order of insertion. What a module has made is read-only to all other code, so that
// its functions can be called at the same time, and no call can influence another.
//
// Inside the package an *Error travels as a panic, which ends in attempt.
package python

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"nirlab/internal/limits"
)

// Place is a run of characters on one line. File is the host's number for the text.
type Place struct{ File, Line, Column, Length int32 }

// Error is what stopped a script, or a piece of a fragment.
type Error struct {
	At   Place
	Text string
	// Call is the call at the top level that led there, if the error is inside a function.
	Call *Place
	// Piece is what a fragment lost through the error.
	Piece Lines
	// Undefined is the name that has no value, if that is the error.
	Undefined string
	// Cause is the error of a host's function or object.
	Cause error
	// Final says that a limit is reached, so that nothing more can run.
	Final bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.At.Line, e.Text) }

func (e *Error) Unwrap() error { return e.Cause }

// Lines is a range of lines, with both its ends.
type Lines struct{ First, Last int32 }

func failAt(at Place, format string, args ...any) {
	panic(&Error{At: at, Text: fmt.Sprintf(format, args...)})
}

// attempt returns the error that ended some work, or nil.
func attempt(work func()) (err *Error) {
	defer func() {
		cause := recover()
		err, _ = cause.(*Error)
		if cause != nil && err == nil {
			panic(cause)
		}
	}()
	work()
	return nil
}

// Module is a script's global names, and its budget.
type Module struct {
	machine *machine
	globals *scope
}

// NewModule returns a module that can import the standard modules and the host's.
// It sees the names of an outer module, which may be nil.
func NewModule(outer *Module, imports map[string]*Object) *Module {
	m := newMachine(limits.PythonSteps, limits.PythonBytes)
	m.imports = imports
	globals := m.newScope(nil)
	globals.isModule = true
	if outer != nil {
		globals.parent = outer.globals
	}
	module := &Module{m, globals}
	module.Set("__name__", "__main__")
	return module
}

// Run runs a text up to its first error. start gives the file, and the number of the first line.
func (mod *Module) Run(text string, start Place) *Error {
	return attempt(func() {
		p := parser{tokens: tokenize(text, start)}
		mod.machine.runBlock(p.file(), mod.globals)
	})
}

// Fragment receives what a text does beyond Python. See RunFragment.
type Fragment struct {
	// Loose takes a value that stands alone, as the item of a list that is not shown.
	Loose func(value Value, at Place)
	// Assigning is called before a list in brackets is assigned to a global name.
	Assigning func(name string, at Place)
}

// RunFragment runs what may be cut out of a file. It can have any indentation, close brackets that it
// has not opened, and leave lists open. An error costs only its statement, or its item of a list.
func (mod *Module) RunFragment(text string, start Place, fragment Fragment) []*Error {
	m := mod.machine
	m.fragment = &fragment
	m.skipped = nil
	err := attempt(func() {
		p := parser{tokens: tokenize(text, start), isFragment: true}
		statements := p.fragment()
		m.skipped = p.skipped
		m.runBlock(statements, mod.globals)
	})
	if err != nil {
		err.Final = true
		return append(m.skipped, err)
	}
	return m.skipped
}

// Get returns the value of a global name, or nil.
func (mod *Module) Get(name string) Value {
	if found := mod.globals.find(name); found != nil {
		return found.value
	}
	return nil
}

// Set gives a global name a value. A []Value becomes a list that the script can change.
func (mod *Module) Set(name string, value Value) {
	if items, isList := value.([]Value); isList {
		value = &List{items, mod.machine}
	}
	mod.globals.names[name] = &variable{value: value, isRead: true}
}

// Global is a name that a script has given a value.
type Global struct {
	Name  string
	Value Value
	At    Place
}

// Unread lists the global names that the script has defined and never used, in the order of their places.
func (mod *Module) Unread() (unread []Global) {
	for _, name := range slices.Sorted(maps.Keys(mod.globals.names)) {
		if v := mod.globals.names[name]; v.isDefined && !v.isRead {
			unread = append(unread, Global{name, v.value, v.at})
		}
	}
	slices.SortStableFunc(unread, func(a, b Global) int { return cmp.Compare(a.At.Line, b.At.Line) })
	return unread
}

// The budget of one Test or Repr.
const (
	briefSteps = 100_000
	briefBytes = 4 << 20
)

// Test calls a function, and reports whether its result is true.
func Test(function *Function, args ...Value) (holds bool, err *Error) {
	m := newMachine(briefSteps, briefBytes)
	m.at = function.At()
	err = attempt(func() { holds = isTrue(m.call(function, args, nil)) })
	return holds, err
}

// Repr returns a value as Python shows it, or "..." for one that is too large.
func Repr(value Value) string {
	text := "..."
	_ = attempt(func() { text = newMachine(briefSteps, briefBytes).repr(value) })
	return text
}
