package check

import (
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// candidate is a user's or a built-in function that a call may mean.
type candidate struct {
	params   []builtin.Param
	function *tree.Function
	overload *builtin.Overload
}

func (c *checker) offers(o *builtin.Overload) bool {
	return o.Stages.Has(c.unit.Stage) && c.Has(o.Feature)
}

// fit says whether a call can have the parameters, and whether it needs no conversion.
func (c *checker) fit(params []builtin.Param, args []*tree.Expr) (fits, exactly bool) {
	if len(params) != len(args) {
		return false, false
	}
	exactly = true
	for i, p := range params {
		t := args[i].Type
		if types.Equal(t, p.Type) {
			continue
		}
		exactly = false
		if p.Role.ByReference() || p.Role != builtin.Out && !c.converts(t, p.Type) || p.Role.Writes() && !c.converts(p.Type, t) {
			return false, false
		}
	}
	return true, exactly
}

// resolve finds the function that a call means, or reports why there is none.
func (c *checker) resolve(e *syntax.Expr, args []*tree.Expr) (candidate, bool) {
	var inexact []candidate
	consider := func(next candidate) bool {
		fits, exactly := c.fit(next.params, args)
		if fits && !exactly && !slices.ContainsFunc(inexact, func(old candidate) bool { return tree.SameTypes(old.params, next.params) }) {
			inexact = append(inexact, next)
		}
		return exactly
	}
	for _, f := range c.functions[e.Text] {
		if next := (candidate{params: f.Params, function: f}); consider(next) {
			return next, true
		}
	}
	for _, o := range c.builtinCandidates(e.Text, args) {
		if next := (candidate{params: o.Params, overload: o}); c.offers(o) && consider(next) {
			return next, true
		}
	}
	for _, a := range inexact {
		beats := func(b candidate) bool {
			return a.function == b.function && a.overload == b.overload || c.better(a, b, args)
		}
		if !slices.ContainsFunc(inexact, func(b candidate) bool { return !beats(b) }) {
			return a, true
		}
	}
	if len(inexact) > 0 {
		c.errorf(e.Pos, "the call %s is ambiguous: it could mean %s or %s", describeCall(e.Text, args),
			describeSignature(e.Text, inexact[0].params), describeSignature(e.Text, inexact[1].params))
	} else {
		c.explainMismatch(e, args)
	}
	return candidate{}, false
}

// hidesBuiltins reports whether a user's function hides the built-in ones of its name, as it does before 1.30.
func (c *checker) hidesBuiltins(name string) bool {
	return !c.AtLeast(130, 100) && !c.Lenient && c.functions[name] != nil
}

func (c *checker) builtinCandidates(name string, args []*tree.Expr) []*builtin.Overload {
	switch {
	case c.hidesBuiltins(name):
		return nil
	case len(args) == 0:
		return builtin.Candidates(name, types.VoidType)
	}
	return builtin.Candidates(name, args[0].Type)
}

// better reports whether a converts fewer of the arguments than b, and none that b does not.
func (c *checker) better(a, b candidate, args []*tree.Expr) (better bool) {
	for i, arg := range args {
		exactA, exactB := types.Equal(arg.Type, a.params[i].Type), types.Equal(arg.Type, b.params[i].Type)
		if exactB && !exactA {
			return false
		}
		better = better || exactA && !exactB
	}
	return better && c.Has(toUint)
}
