// Package lower holds the passes that take the IR from a front end's form,
// with functions, variables and vectors, to the form that a back end takes.
package lower

import (
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/passes/internal/deref"
)

// rewriteEach offers each instruction to a function that reports whether it changed the shader.
func rewriteEach(s *ir.Shader, rewrite func(v ir.Value) bool) (changed bool) {
	for v := range s.All() {
		changed = rewrite(v) || changed
	}
	return changed
}

// rewriteAccesses is rewriteEach for the instructions that go through a deref of a variable.
func rewriteAccesses(s *ir.Shader, rewrite func(v ir.Value, mode ir.Mode) bool) (changed bool) {
	if !s.Contains(ir.OpDerefVar) {
		return false
	}
	for v := range s.All() {
		if s.Op(v).Class() != ir.ClassIntrinsic {
			continue
		}
		if mode := deref.Mode(s, v); mode != ir.ModeRemoved {
			changed = rewrite(v, mode) || changed
		}
	}
	return changed
}

// becomeVec turns an instruction into a gathering of scalars, and keeps its number.
func becomeVec(s *ir.Shader, v ir.Value, channels []ir.Src) {
	s.Rewrite(v, ir.VecOp(len(channels)), channels...)
	s.At(v).Flags = 0
}

// atStart returns a builder that inserts at the top of a function.
func atStart(s *ir.Shader, id ir.FuncID) ir.Builder { return s.After(s.Funcs[id].Begin) }

func subtract(b *ir.Builder, x, y ir.Value) ir.Value {
	return b.ALU(ir.OpFAdd, x, b.ALU(ir.OpFNeg, y))
}

// eachVector calls visit with a deref of each vector inside a deref, and with the vector's byte offset.
func eachVector(b *ir.Builder, part ir.Value, offset int32, visit func(vector ir.Value, offset int32)) {
	switch t := *b.S.Type(b.S.DerefType(part)); t.Shape {
	case ir.ShapeVector:
		visit(part, offset)
	case ir.ShapeArray:
		for i := int32(0); i < t.Len && !overLimit(b.S); i++ {
			eachVector(b, b.DerefArray(part, b.Int(i)), offset+i*t.Stride, visit)
		}
	case ir.ShapeStruct:
		for i, field := range t.Fields {
			eachVector(b, b.DerefStruct(part, i), offset+field.Offset, visit)
		}
	}
}

// overLimit tells a pass that expands code to stop. The runner then reports the limit.
func overLimit(s *ir.Shader) bool { return s.Len() > limits.Instructions }

// stateUniform returns the uniform through which the driver passes a piece of its state.
func stateUniform(s *ir.Shader, name string, scalar ir.Scalar, comps int) ir.VarID {
	t := s.VectorType(scalar, comps)
	id := s.AddVar(ir.Variable{Name: name, Mode: ir.ModeUniform, Type: t, Offset: s.UniformSize})
	if s.UniformSize != 0 { // the default block is laid out already
		s.UniformSize += s.Type(s.Var(id).Type).Size
	}
	return id
}
