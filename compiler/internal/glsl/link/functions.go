package link

import (
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/limits"
)

// resolveFunctions finds the definition of each function, and checks the calls between them.
func resolveFunctions(log *token.Log, stage *tree.Unit) {
	definitions := map[string]*tree.Function{}
	for _, f := range stage.Functions {
		if !f.Defined {
			continue
		}
		if other := definitions[f.String()]; other != nil && tree.SameTypes(f.Params, other.Params) {
			log.Errorf(f.Pos, "%s is already defined, on line %d", f, other.Pos.Line)
		}
		definitions[f.String()], f.Definition = f, f
	}
	for _, f := range stage.Functions {
		if d := definitions[f.String()]; !f.Defined && d != nil && sameSignature(f, d) {
			f.Definition = d
		}
	}
	if stage.Main = definitions["main()"]; stage.Main == nil {
		log.Errorf(stage.Pos, "the %s shader has no function main", stage.Stage)
		return
	}
	graph := callGraph{log: log, height: map[*tree.Function]int{}, reachable: true}
	graph.walk(slices.Concat(stage.InitCalls, stage.Main.Calls), 0)
	graph.reachable = false
	for _, f := range stage.Functions {
		graph.walk(f.Calls, 0)
	}
}

func sameSignature(f, g *tree.Function) bool {
	return types.Match(f.Result, g.Result) && tree.SameTypes(f.Params, g.Params) &&
		slices.EqualFunc(f.Params, g.Params, func(p, q builtin.Param) bool { return p.Role == q.Role })
}

type callGraph struct {
	log       *token.Log
	height    map[*tree.Function]int // of the calls from a function, itself included; or active
	reachable bool                   // the calls come from main, so their functions need bodies
}

const active = -1

// walk checks some calls and those that they lead to, and returns how deeply they nest.
func (g *callGraph) walk(calls []*tree.Expr, depth int) (height int) {
	for _, call := range calls {
		f := call.Func.Definition
		switch {
		case f == nil && g.reachable:
			g.log.Errorf(call.Pos, "%s is declared but never defined", call.Func)
		case f == nil:
		case g.height[f] == active:
			g.log.Errorf(call.Pos, "this call makes %s recursive, which GLSL does not allow", f)
		case depth+max(g.height[f], 1) > limits.Nesting:
			token.Fatalf(call.Pos, "calls nest deeper than the limit of %d", limits.Nesting)
		case g.height[f] == 0:
			g.height[f] = active
			g.height[f] = 1 + g.walk(f.Calls, depth+1)
		}
		height = max(height, g.height[f])
	}
	return height
}
