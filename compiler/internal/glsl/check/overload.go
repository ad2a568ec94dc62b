package check

import (
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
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
		if !c.passesConverted(t, p) {
			return false, false
		}
	}
	return true, exactly
}

// passesConverted reports whether an argument of another type converts in each direction that it is copied.
func (c *checker) passesConverted(t *types.Type, p builtin.Param) bool {
	if p.Role.ByReference() {
		return false
	}
	convertsIn := p.Role == builtin.Out || c.converts(t, p.Type)
	return convertsIn && (!p.Role.Writes() || c.converts(p.Type, t))
}

// resolve finds the function that a call means, or reports why there is none. An exact match wins at once.
// Otherwise one of those that need conversions must be better than all the rest (GLSL 4.60, section 6.1).
func (c *checker) resolve(e *syntax.Expr, args []*tree.Expr) (candidate, bool) {
	var inexact []candidate
	for _, f := range c.functions[e.Text] {
		next := candidate{params: f.Params, function: f}
		if fits, exactly := c.fit(f.Params, args); exactly {
			return next, true
		} else if fits {
			inexact = addCandidate(inexact, next)
		}
	}
	for _, o := range c.builtinCandidates(e.Text, args) {
		if !c.offers(o) {
			continue
		}
		next := candidate{params: o.Params, overload: o}
		if fits, exactly := c.fit(o.Params, args); exactly {
			return next, true
		} else if fits {
			inexact = addCandidate(inexact, next)
		}
	}
	for i, next := range inexact {
		if c.isBest(i, inexact, args) {
			return next, true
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

// addCandidate appends a candidate, unless an earlier one with its signature hides it.
func addCandidate(list []candidate, next candidate) []candidate {
	if slices.ContainsFunc(list, func(old candidate) bool { return tree.SameTypes(old.params, next.params) }) {
		return list
	}
	return append(list, next)
}

func (c *checker) isBest(i int, candidates []candidate, args []*tree.Expr) bool {
	for j, other := range candidates {
		if j != i && !c.better(candidates[i], other, args) {
			return false
		}
	}
	return true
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
		return builtin.Candidates(name, types.VoidType, false)
	}
	anySized := slices.ContainsFunc(args, func(arg *tree.Expr) bool { return arg.Type.IsSized() })
	return builtin.Candidates(name, args[0].Type, anySized)
}

// better reports whether a suits some argument more than b does, and none less.
func (c *checker) better(a, b candidate, args []*tree.Expr) (better bool) {
	for i, arg := range args {
		if suitsMore(arg.Type, b.params[i], a.params[i]) {
			return false
		}
		better = better || suitsMore(arg.Type, a.params[i], b.params[i])
	}
	return better && (c.Has(toUint) || c.Has(lang.Doubles) || c.Has(lang.Int64) || c.Has(lang.SizedTypes))
}

func suitsMore(argument *types.Type, a, b builtin.Param) bool {
	if a.Role != builtin.Out || b.Role != builtin.Out {
		return prefers(argument, a.Type, b.Type)
	}
	// These are converted on the way back.
	if types.Equal(argument, b.Type) {
		return false
	}
	return types.Equal(argument, a.Type) || isPromotion(a.Type, argument) && !isPromotion(b.Type, argument)
}
