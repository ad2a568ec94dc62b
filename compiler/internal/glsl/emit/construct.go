package emit

import (
	"slices"

	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// conversions[to][from] is 0 where the bits stay as they are.
var conversions = [types.Float + 1][types.Float + 1]ir.Op{
	types.Bool:  {types.Int: ir.OpI2B1, types.Uint: ir.OpI2B1, types.Float: ir.OpF2B1},
	types.Int:   {types.Bool: ir.OpB2I32, types.Float: ir.OpF2I32},
	types.Uint:  {types.Bool: ir.OpB2I32, types.Float: ir.OpF2U32},
	types.Float: {types.Bool: ir.OpB2F32, types.Int: ir.OpI2F32, types.Uint: ir.OpU2F32},
}

// Convert changes the kind of a vector's components.
func (e *Emitter) Convert(v Vec, from, to types.Kind) Vec {
	if op := conversions[to][from]; op != 0 {
		return e.Op(op, v)
	}
	return v
}

// Zero returns the value of a type whose numbers are all 0, and whose booleans are false.
func Zero(t *types.Type) Value { return appendZero(nil, t) }

func appendZero(value Value, t *types.Type) Value {
	switch {
	case t.Kind == types.Bool:
		return append(value, Bool(false).Resize(t.Rows))
	case t.Cols == 1:
		return append(value, Uint(0).Resize(t.Rows))
	}
	for i := range t.Parts() {
		value = appendZero(value, t.Part(i))
	}
	return value
}

// Construct applies the constructor of t. kindOf gives the kind of each argument.
func (e *Emitter) Construct(t *types.Type, args []Value, kindOf func(arg int) types.Kind) Value {
	if !t.IsBasic() {
		return slices.Concat(args...)
	}
	first := args[0]
	switch {
	case t.IsMatrix() && len(first) > 1:
		return e.resizeMatrix(t, first)
	case len(args) == 1 && first[0].size == 1:
		scalar := e.Convert(first[0], kindOf(0), t.Kind)
		if t.IsMatrix() {
			return e.diagonal(t, scalar)
		}
		return e.Value(scalar.Resize(t.Rows))
	}
	result := e.Vecs.Make(t.Cols)
	filled := 0
	for i, arg := range args {
		for _, v := range arg {
			wanted := min(v.Size(), t.Scalars()-filled)
			if wanted == 0 {
				break
			}
			v = e.Convert(v.Resize(wanted), kindOf(i), t.Kind)
			for c := range wanted {
				result[filled/t.Rows].Set(filled%t.Rows, v.At(c))
				filled++
			}
		}
	}
	return result
}

func (e *Emitter) diagonal(t *types.Type, scalar Vec) Value {
	return e.Columns(t.Cols, func(col int) Vec {
		column := Float(0).Resize(t.Rows)
		if col < t.Rows {
			column.Set(col, scalar)
		}
		return column
	})
}

// resizeMatrix takes what m has, and the rest from the identity.
func (e *Emitter) resizeMatrix(t *types.Type, m Value) Value {
	result := e.diagonal(t, Float(1))
	for col := range min(t.Cols, len(m)) {
		for row := range min(t.Rows, m[col].Size()) {
			result[col].Set(row, m[col].At(row))
		}
	}
	return result
}
