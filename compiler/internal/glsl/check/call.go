package check

import (
	"slices"
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// candidate is a user's or a built-in function that a call may mean.
type candidate struct {
	params   []builtin.Param
	function *tree.Function
	overload *builtin.Overload
}

func (c *checker) call(e *syntax.Expr) *tree.Expr {
	switch sym := c.visible[e.Text]; {
	case sym != nil && sym.typ != nil:
		return c.construct(e.Pos, sym.typ, c.exprList(e.Args))
	case sym != nil && sym.variable != nil && !c.separateNamespaces():
		return c.invalidf(e.Pos, "'%s' is not a function here: it is the variable declared on line %d", e.Text, sym.pos.Line)
	case e.Text == "ftransform" && len(e.Args) == 0 && c.functions[e.Text] == nil && c.unit.Stage == ir.Vertex && !c.ES:
		return c.binary(token.Star, e.Pos, c.name("gl_ModelViewProjectionMatrix", e.Pos), c.name("gl_Vertex", e.Pos))
	}
	args := c.arena.Args.Make(len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.operand(arg)
	}
	if anyInvalid(args...) {
		return c.invalid(e.Pos)
	}
	c.allowSamplerless(e.Text, args)
	callee, ok := c.resolve(e, args)
	if !ok {
		return c.invalid(e.Pos)
	}
	for i, param := range callee.params {
		args[i] = c.argument(args[i], param)
	}
	if callee.function != nil {
		return c.userCall(e.Pos, callee.function, args)
	}
	x := c.node(tree.BuiltinCall, e.Pos, callee.overload.Result, args...)
	x.Builtin = callee.overload
	if !x.Builtin.Pure || !c.AtLeast(120, 100) { // in 1.10 no call is a constant expression
		return x
	}
	return c.fold(x)
}

// separateNamespaces reports whether a variable may share its name with a function.
func (c *checker) separateNamespaces() bool { return !c.AtLeast(120, 100) }

func (c *checker) userCall(at token.Pos, f *tree.Function, args []*tree.Expr) *tree.Expr {
	for i, arg := range args {
		dropped := access(arg) &^ f.Vars[i].Flags
		if arg.Type.Innermost().Kind == types.Image && dropped != 0 {
			c.errorf(arg.Pos, "the parameter must keep this image's qualifier '%s'", flagWord(dropped))
		}
	}
	x := c.node(tree.Call, at, f.Result, args...)
	x.Func = f
	if c.function != nil {
		c.function.Calls = append(c.function.Calls, x)
	}
	return x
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
	return !c.AtLeast(130, 100) && c.functions[name] != nil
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

func (c *checker) visibleBuiltins(name string) []*builtin.Overload {
	if c.hidesBuiltins(name) {
		return nil
	}
	return builtin.Overloads(name)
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

// nearestBuiltin returns the overload that a call most likely means, of those that this source cannot use.
func (c *checker) nearestBuiltin(name string, args []*tree.Expr) (nearest *builtin.Overload, fits bool) {
	var best []int
	for _, o := range c.visibleBuiltins(name) {
		ok, _ := c.fit(o.Params, args)
		merits := make([]int, 3)
		for i, merit := range [...]bool{ok, o.Stages.Has(c.unit.Stage), o.Feature != lang.Shader4} {
			if merit {
				merits[i] = 1
			}
		}
		if !c.offers(o) && slices.Compare(merits, best) > 0 {
			nearest, fits, best = o, ok, merits
		}
	}
	return nearest, fits
}

func (c *checker) explainMismatch(e *syntax.Expr, args []*tree.Expr) {
	var offered []string
	for _, f := range c.functions[e.Text] {
		offered = append(offered, f.String())
	}
	for _, o := range c.visibleBuiltins(e.Text) {
		if c.offers(o) {
			offered = append(offered, describeSignature(e.Text, o.Params))
		}
	}
	elsewhere, fits := c.nearestBuiltin(e.Text, args)
	if !fits && len(offered) > 0 {
		elsewhere = nil
	}
	const shown = 4
	switch call := describeCall(e.Text, args); {
	case elsewhere != nil && !elsewhere.Stages.Has(c.unit.Stage):
		c.errorf(e.Pos, "%s cannot be used in a %s shader", call, c.unit.Stage)
	case elsewhere != nil:
		c.require(elsewhere.Feature, e.Pos, call)
	case len(offered) == 0:
		c.undeclared("function", e.Text, e.Pos)
	case len(offered) > shown:
		c.errorf(e.Pos, "there is no function %s; there are %s and more", call, strings.Join(offered[:shown], ", "))
	default:
		c.errorf(e.Pos, "there is no function %s, only %s", call, strings.Join(offered, ", "))
	}
}

func describeCall(name string, args []*tree.Expr) string {
	params := make([]builtin.Param, len(args))
	for i, arg := range args {
		params[i].Type = arg.Type
	}
	return describeSignature(name, params)
}

func describeSignature(name string, params []builtin.Param) string {
	return (&tree.Function{Name: name, Params: params}).String()
}

// argument checks what a parameter asks of its argument beyond the type. One
// that is written keeps its own type: it is converted on the way back.
func (c *checker) argument(x *tree.Expr, param builtin.Param) *tree.Expr {
	if param.Role != builtin.Out && param.Role != builtin.Memory {
		c.checkReadable(x)
	}
	switch v, flags := x.Root(), access(x); param.Role {
	case builtin.Out, builtin.InOut:
		c.checkWritable(x)
		return x
	case builtin.Constant, builtin.Component:
		if x.Const == nil {
			c.errorf(x.Pos, "this argument must be a constant expression")
		} else if param.Role == builtin.Component && x.Const[0].Bits(0) >= ir.MaxComps {
			c.errorf(x.Pos, "the component must be 0, 1, 2 or 3")
		}
	case builtin.ReadImage, builtin.WriteImage, builtin.UpdateImage:
		if param.Role != builtin.WriteImage && flags&tree.WriteOnly != 0 {
			c.errorf(x.Pos, "this image is writeonly, so it cannot be read")
		} else if param.Role != builtin.ReadImage && flags&tree.ReadOnly != 0 {
			c.errorf(x.Pos, "this image is readonly, so it cannot be written")
		}
	case builtin.Memory:
		if v == nil || v.Storage != tree.Buffer && v.Storage != tree.Shared {
			c.errorf(x.Pos, "an atomic function works only on buffer and shared variables")
		} else {
			c.checkWritable(x)
		}
	case builtin.Interpolant:
		if v == nil || v.Storage != tree.Input || x.Kind == tree.Swizzle && c.ES {
			c.errorf(x.Pos, "only an input of the shader can be interpolated")
		}
	}
	return c.convert(x, param.Type)
}
