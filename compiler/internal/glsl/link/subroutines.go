package link

import (
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// defineDispatchers numbers a stage's subroutines, and gives each subroutine type that has some its body.
func defineDispatchers(log *token.Log, stage *tree.Unit) {
	if !slices.ContainsFunc(stage.Functions, func(f *tree.Function) bool { return f.Dispatches }) {
		return
	}
	subroutines := numberSubroutines(log, stage)
	for _, d := range stage.Functions {
		if !d.Dispatches {
			continue
		}
		chain := &tree.If{Node: tree.Node{Pos: d.Pos}}
		for _, f := range subroutines {
			switch {
			case !slices.Contains(f.Subroutines, d.Name) || !d.Accepts(f):
			case chain.Else == nil: // the first is also for a uniform that is not set
				chain.Else = forward(d, f)
			default:
				chain.Arms = append(chain.Arms, tree.Arm{Condition: isChosen(d, f), Body: forward(d, f)})
			}
		}
		if chain.Else != nil {
			d.Body = []tree.Stmt{chain}
			d.Definition = d
		}
	}
}

// isChosen returns the condition that a dispatcher's first argument is the number of f.
func isChosen(dispatcher, f *tree.Function) *tree.Expr {
	at := dispatcher.Pos
	number := &tree.Expr{Kind: tree.Constant, Pos: at, Type: types.UintType, Const: emit.Value{emit.Int(f.Index)}}
	operands := []*tree.Expr{parameter(dispatcher, 0), number}
	return &tree.Expr{Kind: tree.Binary, Op: token.Equal, Pos: at, Type: types.BoolType, Args: operands}
}

// numberSubroutines gives those without an index the free ones, in order.
func numberSubroutines(log *token.Log, stage *tree.Unit) (list []*tree.Function) {
	taken := map[int]bool{}
	definitions := map[string]int{} // of each name
	for _, f := range stage.Functions {
		if f.Defined {
			definitions[f.Name]++
		}
		if f.Subroutines == nil {
			continue
		}
		if f.Index != tree.Unset && taken[f.Index] {
			log.Errorf(f.Pos, "another subroutine already has the index %d", f.Index)
		}
		taken[f.Index] = true
		list = append(list, f)
	}
	if most := builtin.MaxSubroutines; len(list) > most {
		token.Fatalf(list[most].Pos, "the stage has more subroutines than the limit of %d", most)
	}
	next := 0
	for _, f := range list {
		if definitions[f.Name] > 1 {
			log.Errorf(f.Pos, "the subroutine '%s' cannot be overloaded", f.Name)
		}
		for ; f.Index == tree.Unset; next++ {
			if !taken[next] {
				f.Index = next
			}
		}
	}
	return list
}

func parameter(f *tree.Function, i int) *tree.Expr {
	return &tree.Expr{Kind: tree.Ref, Pos: f.Pos, Type: f.Vars[i].Type, Var: f.Vars[i]}
}

// forward returns the statement by which a dispatcher calls f.
func forward(dispatcher, f *tree.Function) []tree.Stmt {
	call := &tree.Expr{Kind: tree.Call, Heavy: true, Pos: f.Pos, Type: f.Result, Func: f}
	for i := range f.Params {
		call.Args = append(call.Args, parameter(dispatcher, i+1))
	}
	dispatcher.Calls = append(dispatcher.Calls, call)
	if f.Result.Kind == types.Void {
		return []tree.Stmt{call}
	}
	return []tree.Stmt{&tree.Jump{Node: tree.Node{Pos: f.Pos}, Op: ir.OpReturn, Value: call}}
}
