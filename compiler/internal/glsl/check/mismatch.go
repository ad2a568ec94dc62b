package check

import (
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/tree"
)

// explainMismatch reports a call that no overload fits, with the likeliest cause.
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
		c.errorf(e.Pos, "%s cannot be used in a %s shader", call, c.unit.Stage.Prose())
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

func (c *checker) visibleBuiltins(name string) []*builtin.Overload {
	if c.hidesBuiltins(name) {
		return nil
	}
	return builtin.Overloads(name)
}

// nearestBuiltin returns the overload that a call most likely means, of those that this source cannot use.
func (c *checker) nearestBuiltin(name string, args []*tree.Expr) (nearest *builtin.Overload, fits bool) {
	// Each merit outweighs those after it. Few sources mean EXT_gpu_shader4's many duplicates.
	const fitsArguments, inStage, notShader4 = 4, 2, 1
	best := -1
	for _, o := range c.visibleBuiltins(name) {
		merit := 0
		if ok, _ := c.fit(o.Params, args); ok {
			merit += fitsArguments
		}
		if o.Stages.Has(c.unit.Stage) {
			merit += inStage
		}
		if o.Feature != lang.Shader4 {
			merit += notShader4
		}
		if !c.offers(o) && merit > best {
			nearest, best = o, merit
		}
	}
	return nearest, best >= fitsArguments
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
