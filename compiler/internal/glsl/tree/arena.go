package tree

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/slab"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
)

// Arena holds the commonest nodes of a program's trees, and the values that are computed from them.
type Arena struct {
	Exprs     slab.Slab[Expr]
	Args      slab.Slab[*Expr]
	Values    slab.Slab[emit.Value]
	Vecs      slab.Slab[emit.Vec]
	variables slab.Slab[Variable]
}

// NewVariable returns a variable without a layout.
func (a *Arena) NewVariable(name string, at token.Pos, t *types.Type, storage Storage) *Variable {
	v := a.variables.New()
	v.Name = name
	v.Pos = at
	v.Type = t
	v.Storage = storage
	v.Location, v.Binding, v.Offset = Unset, Unset, Unset
	return v
}

// Reset ends the life of all that is in the arena.
func (a *Arena) Reset() {
	a.Exprs.Reset()
	a.Args.Reset()
	a.Values.Reset()
	a.Vecs.Reset()
	a.variables.Reset()
}
