package emit

import (
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// Parameters loads the arguments of a function, in order.
type Parameters struct{ loaded int32 }

// NextDeref loads an argument that is passed by reference.
func (p *Parameters) NextDeref(e *Emitter, t ir.TypeID) ir.Value {
	deref := e.B.LoadParam(p.loaded, 32, 1, t)
	p.loaded++
	return deref
}

// NextValue loads a scalar, a vector or a matrix, which is an argument for each column.
func (p *Parameters) NextValue(e *Emitter, t *types.Type) Value {
	return e.Columns(t.Cols, func(int) Vec {
		column := e.B.LoadParam(p.loaded, t.Bits, t.Rows, 0)
		p.loaded++
		return e.Result(column)
	})
}
