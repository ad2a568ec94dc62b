package spv

import (
	"math"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
)

// The methods below read the operand at a position, counted from the result type if there is one.

func (t *translator) has(at int) bool { return at < len(t.in.Operands) }

func (t *translator) word(at int) uint32 {
	if !t.has(at) {
		t.damaged("it has only %d operands", len(t.in.Operands))
	}
	return t.in.Operands[at]
}

// literal reads a number of one or two words, the lower first.
func (t *translator) literal(at, words int) uint64 {
	if words == 1 {
		return uint64(t.word(at))
	}
	return uint64(t.word(at)) | uint64(t.word(at+1))<<32
}

// rest returns the operands from a position on.
func (t *translator) rest(at int) []uint32 { return t.in.Operands[min(at, len(t.in.Operands)):] }

func (t *translator) text(at int) string {
	text, _, err := t.in.Text(at)
	if err != nil {
		t.damaged("%v", err)
	}
	return text
}

func (t *translator) typ(at int) *typeInfo {
	typ := t.types[t.word(at)]
	if typ == nil {
		t.refuseIfLacked(t.word(at))
		t.damaged("%%%d is not a type", t.word(at))
	}
	return typ
}

func (t *translator) object(at int) object { return t.lookUp(t.word(at)) }

func (t *translator) lookUp(name id) object {
	o, found := t.locals[name]
	if !found {
		o, found = t.globals[name]
	}
	if !found {
		t.refuseIfLacked(name)
		t.damaged("%%%d is not defined before it is used", name)
	}
	return o
}

func (t *translator) value(at int) object { return t.asValue(t.object(at)) }

func (t *translator) asValue(o object) object {
	switch {
	case o.pointer == nil:
	case o.typ.address:
		return object{typ: o.typ, value: t.Value(t.addressOf(o.pointer))}
	default:
		t.unsupported("images, samplers or pointers of this storage class as operands of Op%s", t.in.Op)
	}
	return o
}

func (t *translator) vec(at int) emit.Vec {
	o := t.value(at)
	t.expect(o.typ.glsl.Cols == 1, "a scalar or a vector")
	return o.value[0]
}

// words is vec for an operand that the IR has in 32 bits.
func (t *translator) words(at int) emit.Vec {
	v := t.vec(at)
	if typ := t.value(at).typ.glsl; typ.IsSized() {
		return t.Resized(v, typ.Kind, 32)
	}
	return v
}

// integer returns an index or a count, in 32 bits.
func (t *translator) integer(at int) emit.Vec {
	t.sizedInteger(at)
	return t.words(at)
}

func (t *translator) sizedInteger(at int) emit.Vec {
	o := t.value(at)
	t.expect(o.typ.glsl.IsScalar() && o.typ.glsl.IsInteger(), "an integer")
	return o.value[0]
}

func (t *translator) constant(at int) uint32 {
	v := t.sizedInteger(at)
	t.expect(v.IsConst(), "a constant")
	return uint32(min(v.AllBits(0), math.MaxUint32))
}

func (t *translator) pointer(at int) *pointer {
	o := t.object(at)
	if o.pointer == nil && o.typ.address {
		return t.pointerAt(o.typ, o.value[0])
	}
	t.expect(o.pointer != nil, "a pointer, an image or a sampler")
	return o.pointer
}

// bind gives the instruction's result a meaning.
func (t *translator) bind(o object) {
	if t.locals != nil {
		t.locals[t.word(1)] = o
	} else {
		t.globals[t.word(1)] = o
	}
}

// define gives the instruction's result a value, which must fit its type.
func (t *translator) define(value ...emit.Vec) {
	typ := t.typ(0)
	t.expect(typ.isData() && fits(typ.glsl, value), "operands that fit the result type")
	t.bind(object{typ: typ, value: t.Value(value...)})
}

// defineCount gives the result integers that the IR has in 32 bits, whatever the size of its type.
func (t *translator) defineCount(v emit.Vec) {
	t.expect(t.typ(0).glsl.IsInteger(), "a result of integers")
	t.define(t.Convert(v, types.Int, t.typ(0).glsl))
}

func fits(typ *types.Type, value emit.Value) bool {
	if len(value) != typ.Vectors() {
		return false
	}
	if typ.Cols == 1 {
		return value[0].Size() == typ.Rows && value[0].BitSize() == typ.Bits
	}
	for i := range typ.Parts() {
		n := typ.Part(i).Vectors()
		if !fits(typ.Part(i), value[:n]) {
			return false
		}
		value = value[n:]
	}
	return true
}
