package emit

import "nirlab/internal/ir"

// Branch is an if whose two branches each give a value.
type Branch struct {
	marker ir.Value
	then   []ir.Value
}

// Then opens an if, computes its first value, and moves to the second branch.
func (e *Emitter) Then(condition Vec, value func() Value) Branch {
	branch := Branch{marker: e.B.If(e.Def(condition))}
	for _, v := range value() {
		branch.then = append(branch.then, e.Def(v))
	}
	e.B.Else(branch.marker)
	return branch
}

// Else ends the if with the value of its second branch, and returns the joined value.
func (e *Emitter) Else(branch Branch, otherwise Value) Value {
	s := e.B.S
	middle, end := s.Else(branch.marker), s.End(branch.marker)
	after := ir.Builder{S: s, Cursor: s.Next(end), Line: e.B.Line}
	joined := e.Columns(len(otherwise), func(i int) Vec {
		v := otherwise[i]
		srcs := [...]ir.Src{ir.From(middle, branch.then[i]), ir.From(end, e.Def(v))}
		return e.Result(after.Emit(ir.OpPhi, v.bits, v.Size(), srcs[:]...))
	})
	e.B.Cursor = after.Cursor
	return joined
}

// Choose computes only the vector that the condition picks.
func (e *Emitter) Choose(condition Vec, then, otherwise func() Vec) Vec {
	switch {
	case !condition.IsConst():
		branch := e.Then(condition, func() Value { return e.Value(then()) })
		return e.Else(branch, e.Value(otherwise()))[0]
	case condition.Bits(0) != 0:
		return then()
	}
	return otherwise()
}
