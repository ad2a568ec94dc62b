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
		t.expect(t.vec(3).Size() == 1 && t.vec(3).BitSize() == t.vec(2).BitSize(), "a component of the vector")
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
		hasRoom := vector.Size()+v.Size() <= typ.glsl.Rows
		t.expect(hasRoom && v.BitSize() == typ.glsl.Bits, "the components of the vector")
		vector.Append(v)
	}
	t.define(vector)
}

// compositePart is a place in a composite value.
type compositePart struct {
	typ       *types.Type
	vectors   emit.Value // they share the composite's storage
	component int        // of the only vector, or -1 for all of them
}

// locate follows literal indices into a composite.
func (t *translator) locate(typ *types.Type, value emit.Value, indices []uint32) compositePart {
	part := compositePart{typ: typ, vectors: value, component: -1}
	for _, index := range indices {
		t.expect(int(index) < part.typ.Parts(), "an index within the composite")
		if part.typ.IsVector() {
			part.component = int(index)
		} else {
			part.vectors = emit.Part(part.typ, part.vectors, int(index))
		}
		part.typ = part.typ.Part(int(index))
	}
	return part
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
	part := t.locate(composite.typ.glsl, composite.value, t.rest(3))
	if part.component >= 0 {
		t.define(part.vectors[0].At(part.component))
	} else {
		t.define(part.vectors...)
	}
}

func (t *translator) insert() {
	inserted, composite := t.value(2), t.value(3)
	t.spend(composite.typ)
	result := slices.Clone(composite.value)
	part := t.locate(composite.typ.glsl, result, t.rest(4))
	t.expect(fits(part.typ, inserted.value), "a value of the part's type")
	if part.component >= 0 {
		part.vectors[0].Set(part.component, inserted.value[0])
	} else {
		copy(part.vectors, inserted.value)
	}
	t.define(result...)
}

func (t *translator) shuffle() {
	const undefined = math.MaxUint32
	a, b := t.vec(2), t.vec(3)
	picks := t.rest(4)
	t.expect(len(picks) <= ir.MaxComps && a.BitSize() == b.BitSize(), "up to four components of one kind")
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
