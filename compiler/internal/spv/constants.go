package spv

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/internal/spirv"
)

func (t *translator) declareConstant() {
	switch t.in.Op {
	case "ConstantTrue", "SpecConstantTrue":
		t.define(emit.Bool(t.specialized(1) != 0))
	case "ConstantFalse", "SpecConstantFalse":
		t.define(emit.Bool(t.specialized(0) != 0))
	case "Constant", "SpecConstant":
		size := t.typ(0).glsl.Bits
		t.expect(t.typ(0).glsl.IsNumeric(), "a type of numbers")
		t.define(emit.Const(size, t.specialized(t.literal(2, 1+int(size/64)))))
	case "ConstantComposite", "SpecConstantComposite":
		t.construct()
	case "SpecConstantOp":
		t.foldSpecialization()
	default:
		t.unknown("Op%s outside a function", t.in.Op)
	}
	if t.isWorkgroupSize(t.word(1)) {
		size := t.vec(1)
		t.setWorkgroupSize(size.Bits)
	}
}

func (t *translator) isWorkgroupSize(name id) bool {
	which, ok := t.decoration(whole(name), decorBuiltIn)
	return ok && which == builtInWorkgroupSize
}

// foldSpecialization computes an OpSpecConstantOp as the instruction that it wraps.
func (t *translator) foldSpecialization() {
	inner := *t.in
	inner.Op = spirv.OpOf(t.word(2))
	inner.Operands = slices.Concat(t.in.Operands[:2], t.rest(3))
	t.in = &inner
	if !t.compute() {
		t.unsupported("Op%s in a specialization constant", inner.Op)
	}
}

// specialized returns the value that the pipeline gives a constant, or else the module's.
func (t *translator) specialized(otherwise uint64) uint64 {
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
	t.define(emit.Zero(typ.glsl)...)
}
