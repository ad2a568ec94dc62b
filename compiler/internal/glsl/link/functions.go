package link

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/limits"
)

// resolveFunctions finds the definition of each function, and checks the calls between them.
func resolveFunctions(log *token.Log, stage *tree.Unit) {
	definitions := map[string]*tree.Function{} // by signature
	byName := map[string][]*tree.Function{}
	for _, f := range stage.Functions {
		if !f.Defined {
			continue
		}
		if other := definitions[f.String()]; other != nil && tree.SameTypes(f.Params, other.Params) {
			log.Errorf(f.Pos, "%s is already defined, on line %d", f, other.Pos.Line)
		}
		f.Definition = f
		definitions[f.String()] = f
		byName[f.Name] = append(byName[f.Name], f)
	}
	for _, f := range stage.Functions {
		if !f.Defined && !f.Dispatches {
			f.Definition = closestDefinition(f, byName[f.Name])
		}
	}
	stage.Main = definitions["main()"]
	if stage.Main == nil {
		log.Errorf(stage.Pos, "the %s shader has no function main", stage.Stage.Prose())
		return
	}
	graph := callGraph{log: log, height: map[*tree.Function]int{}}
	for _, f := range stage.Functions {
		graph.walk(f.Calls, 0)
	}
}

// closestDefinition returns the definition, from another source, to which a
// prototype's arguments need the fewest conversions.
func closestDefinition(prototype *tree.Function, definitions []*tree.Function) (closest *tree.Function) {
	fewest := len(prototype.Params) + 1
	for _, d := range definitions {
		if n, ok := conversions(prototype, d); ok && n < fewest {
			closest, fewest = d, n
		}
	}
	return closest
}

func conversions(from, to *tree.Function) (count int, possible bool) {
	if len(from.Params) != len(to.Params) || !types.Match(from.Result, to.Result) {
		return 0, false
	}
	for i, p := range from.Params {
		q := to.Params[i]
		areInputs := p.Role == builtin.In && q.Role == builtin.In
		switch {
		case p.Role == q.Role && types.Match(p.Type, q.Type):
		case areInputs && p.Type.IsInteger() && q.Type == p.Type.WithKind(types.Float):
			count++
		default:
			return 0, false
		}
	}
	return count, true
}

type callGraph struct {
	log    *token.Log
	height map[*tree.Function]int // of the calls from a function, itself included; or active
}

// active marks a function whose calls are being walked, so that a call to it closes a circle.
const active = -1

// walk checks some calls and those that they lead to, and returns how deeply they nest.
func (g *callGraph) walk(calls []*tree.Expr, depth int) (height int) {
	for _, call := range calls {
		f := call.Func.Definition
		switch {
		case f == nil: // an error only if the call is lowered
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
