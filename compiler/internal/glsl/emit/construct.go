package emit

import (
	"slices"

	"nirlab/compiler/internal/glsl/types"
)

// Zero returns the value of a type whose numbers are all 0, and whose booleans are false.
func Zero(t *types.Type) Value { return appendZero(nil, t) }

func appendZero(value Value, t *types.Type) Value {
	if t.Cols == 1 {
		return append(value, Const(t.Bits, 0).Resize(t.Rows))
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
	case t.Kind == types.Reference || kindOf(0) == types.Reference:
		return e.Value(e.Bitcast(first[0], t.Bits))
	case t.IsMatrix() && len(first) > 1:
		return e.resizeMatrix(t, e.ConvertColumns(first, types.Float, t))
	case len(args) == 1 && first[0].size == 1:
		scalar := e.Convert(first[0], kindOf(0), t)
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
			v = e.Convert(v.Resize(wanted), kindOf(i), t)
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
		column := Const(t.Bits, 0).Resize(t.Rows)
		if col < t.Rows {
			column.Set(col, scalar)
		}
		return column
	})
}

// resizeMatrix takes what m has, and the rest from the identity.
func (e *Emitter) resizeMatrix(t *types.Type, m Value) Value {
	result := e.diagonal(t, SizedFloat(t.Bits, 1))
	for col := range min(t.Cols, len(m)) {
		for row := range min(t.Rows, m[col].Size()) {
			result[col].Set(row, m[col].At(row))
		}
	}
	return result
}
