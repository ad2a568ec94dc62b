package spv

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/spirv"
)

func (t *translator) declareConstant() {
	switch t.in.Op {
	case "ConstantTrue", "SpecConstantTrue":
		t.define(emit.Bool(t.specialized(1) != 0))
	case "ConstantFalse", "SpecConstantFalse":
		t.define(emit.Bool(t.specialized(0) != 0))
	case "Constant", "SpecConstant":
		t.define(emit.Uint(t.specialized(t.word(2))))
	case "ConstantComposite", "SpecConstantComposite":
		t.construct()
	case "SpecConstantOp":
		inner := *t.in
		inner.Op, inner.Operands = spirv.OpOf(t.word(2)), slices.Concat(t.in.Operands[:2], t.rest(3))
		if t.in = &inner; !t.compute() {
			t.unsupported("Op%s in a specialization constant", inner.Op)
		}
	default:
		t.unknown("Op%s outside a function", t.in.Op)
	}
	if which, ok := t.decoration(whole(t.word(1)), decorBuiltIn); ok && which == builtInWorkgroupSize {
		size := t.vec(1)
		t.setWorkgroupSize(size.Bits)
	}
}

// specialized returns the value that the pipeline gives a constant, or else the module's.
func (t *translator) specialized(otherwise uint32) uint32 {
	if number, ok := t.decoration(whole(t.word(1)), decorSpecID); ok {
		if value, given := t.stage.Specialization[number]; given {
			return value
		}
	}
	return otherwise
}

func (t *translator) defineZero() {
	typ := t.typ(0)
	if !typ.isData() {
		t.unsupported("null or undefined pointers, images and samplers")
	}
	t.spend(typ)
	t.define(appendZero(nil, typ.glsl)...)
}

func appendZero(value emit.Value, typ *types.Type) emit.Value {
	switch {
	case typ.Kind == types.Bool:
		return append(value, emit.Bool(false).Resize(typ.Rows))
	case typ.Cols == 1:
		return append(value, emit.Int(0).Resize(typ.Rows))
	}
	for i := range typ.Parts() {
		value = appendZero(value, typ.Part(i))
	}
	return value
}
