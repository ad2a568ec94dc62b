package spv

import (
	"math"
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// compose translates an instruction that takes composites apart or puts them together.
func (t *translator) compose() bool {
	switch t.in.Op {
	case "CopyObject":
		t.bind(t.object(2))
	case "CompositeConstruct":
		t.construct()
	case "CompositeExtract":
		t.extract()
	case "CompositeInsert":
		t.insert()
	case "VectorShuffle":
		t.shuffle()
	case "VectorExtractDynamic":
		t.define(t.component(t.vec(2), t.integer(3)))
	case "VectorInsertDynamic":
		t.expect(t.vec(3).Size() == 1 && t.vec(3).IsBool() == t.vec(2).IsBool(), "a component of the vector")
		t.define(t.Insert(t.vec(2), t.integer(4), t.vec(3)))
	default:
		return false
	}
	return true
}

func (t *translator) construct() {
	typ := t.typ(0)
	t.spend(typ)
	var value emit.Value
	for at := 2; t.has(at) && len(value) <= typ.glsl.Vectors()*ir.MaxComps; at++ {
		value = append(value, t.value(at).value...)
	}
	if !typ.glsl.IsVector() {
		t.define(value...)
		return
	}
	var vector emit.Vec
	for _, v := range value {
		t.expect(vector.Size()+v.Size() <= typ.glsl.Rows && v.IsBool() == (typ.glsl.Kind == types.Bool), "the components of the vector")
		for c := range v.Size() {
			vector.Set(vector.Size(), v.At(c))
		}
	}
	t.define(vector)
}

// locate follows literal indices to the vectors of a part, and to one component of them or else -1.
func (t *translator) locate(typ *types.Type, value emit.Value, indices []uint32) (part *types.Type, vectors emit.Value, component int) {
	component = -1
	for _, index := range indices {
		t.expect(int(index) < typ.Parts(), "an index within the composite")
		if typ.IsVector() {
			component = int(index)
		} else {
			value = emit.Part(typ, value, int(index))
		}
		typ = typ.Part(int(index))
	}
	return typ, value, component
}

func (t *translator) extract() {
	if p := t.object(2).pointer; p != nil { // an array of images
		for _, index := range t.rest(3) {
			p = t.step(p, emit.Uint(index))
		}
		t.bind(object{typ: p.typ, pointer: p})
		return
	}
	t.spend(t.typ(0))
	composite := t.value(2)
	if _, vectors, component := t.locate(composite.typ.glsl, composite.value, t.rest(3)); component >= 0 {
		t.define(vectors[0].At(component))
	} else {
		t.define(vectors...)
	}
}

func (t *translator) insert() {
	inserted, composite := t.value(2), t.value(3)
	t.spend(composite.typ)
	result := slices.Clone(composite.value)
	part, vectors, component := t.locate(composite.typ.glsl, result, t.rest(4))
	t.expect(fits(part, inserted.value), "a value of the part's type")
	if component >= 0 {
		vectors[0].Set(component, inserted.value[0])
	} else {
		copy(vectors, inserted.value)
	}
	t.define(result...)
}

func (t *translator) shuffle() {
	const undefined = math.MaxUint32
	a, b, picks := t.vec(2), t.vec(3), t.rest(4)
	t.expect(len(picks) <= ir.MaxComps && a.IsBool() == b.IsBool(), "up to four components of one kind")
	t.define(emit.Generate(len(picks), func(i int) emit.Vec {
		switch pick := int(picks[i]); {
		case picks[i] == undefined:
			return a.At(0)
		case pick < a.Size():
			return a.At(pick)
		default:
			t.expect(pick < a.Size()+b.Size(), "a component of one of the vectors")
			return b.At(pick - a.Size())
		}
	}))
}
