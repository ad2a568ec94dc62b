package spv

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// pointer is a place in a variable. Derefs are made where it is used, so none has to outlive its block.
type pointer struct {
	root *variable
	path []emit.Vec // an index for each step
	typ  *typeInfo  // of what it points to
	// inVector says that the last step picks a component.
	inVector bool
	// texel is the coordinate and the sample, if it points into an image.
	texel []emit.Vec
}

func pointerTo(v *variable) *pointer { return &pointer{root: v, typ: v.typ} }

// step returns the pointer to a part.
func (t *translator) step(p *pointer, index emit.Vec) *pointer {
	next := &pointer{root: p.root, path: append(slices.Clip(p.path), index), inVector: p.typ.glsl.IsVector()}
	switch {
	case p.typ.glsl.Kind != types.Struct:
		t.expect(p.typ.parts != nil, "no more indices than the type has levels")
		next.typ = p.typ.parts[0]
	case !index.IsConst() || int(index.Bits(0)) >= len(p.typ.parts):
		t.damaged("the struct has no such member")
	case p.root.members != nil:
		return &pointer{root: p.root.members[index.Bits(0)], path: p.path, typ: p.typ.parts[index.Bits(0)]}
	default:
		next.typ = p.typ.parts[index.Bits(0)]
	}
	return next
}

// accessChain follows the indices from a position on.
func (t *translator) accessChain(p *pointer, first int) {
	for at := first; t.has(at); at++ {
		index := t.sizedInteger(at)
		if p.root.cast != nil && p.typ.runtime && p.typ.glsl.Kind == types.Array && index.BitSize() == 64 {
			p = t.farElement(p, index)
		} else {
			p = t.step(p, t.integer(at))
		}
	}
	t.bind(object{typ: t.typ(0), pointer: p})
}

func (t *translator) deref(p *pointer) ir.Value {
	if p.root.members != nil {
		t.unsupported("a whole input or output block as an operand of Op%s", t.in.Op)
	}
	t.prepare(p.root)
	if p.root.system != nil || p.texel != nil {
		t.unsupported("a pointer to a built-in input or a texel as an operand of Op%s", t.in.Op)
	}
	deref := t.rootDeref(p.root)
	for _, index := range p.path {
		if t.s.Type(t.s.DerefType(deref)).Shape == ir.ShapeStruct {
			deref = t.B.DerefStruct(deref, int(index.Bits(0)))
		} else {
			deref = t.B.DerefArray(deref, t.Def(index))
		}
	}
	return deref
}

func (t *translator) rootDeref(v *variable) ir.Value {
	switch {
	case v.cast != nil:
		return t.castDeref(v)
	case v.param != ir.None:
		return v.param
	}
	return t.B.DerefVar(v.irVar)
}

// declaration returns the IR's variable, or nil for a parameter, a built-in input or a device address.
func (t *translator) declaration(v *variable) *ir.Variable {
	if v.param != ir.None || v.system != nil || v.cast != nil {
		return nil
	}
	return t.s.Var(v.irVar)
}

// isCommon reports whether other invocations can write a variable too.
func (t *translator) isCommon(v *variable) bool {
	declared := t.declaration(v)
	return v.cast != nil || declared != nil && emit.IsCommonMemory(declared.Mode)
}

// vectorOf returns the vector that p picks a component of, if the access can be to all of it.
// Other invocations may own the other components of a buffer or of shared memory.
func (t *translator) vectorOf(p *pointer, writes bool) (vector *pointer, index emit.Vec, ok bool) {
	if !p.inVector {
		return nil, index, false
	}
	last := len(p.path) - 1
	t.prepare(p.root)
	if writes && t.isCommon(p.root) {
		return nil, index, false
	}
	return &pointer{root: p.root, path: p.path[:last]}, p.path[last], true
}

func (t *translator) load(p *pointer) (value emit.Value) {
	t.expect(p.typ.isData(), "a value that can be loaded")
	t.spend(p.typ)
	if p.root.members != nil {
		for i := range p.typ.glsl.Parts() {
			value = append(value, t.load(t.step(p, emit.Int(i)))...)
		}
		return value
	}
	t.prepare(p.root)
	if p.root.system != nil {
		return t.Value(t.loadSystemValue(p))
	}
	if vector, index, ok := t.vectorOf(p, false); ok {
		all := t.LoadVector(t.deref(vector))
		return t.Value(t.component(all, index))
	}
	t.EachVector(t.deref(p), t.checkLength, func(part ir.Value) { value = append(value, t.LoadVector(part)) })
	class := p.root.class
	isInvocationsOwn := class == classOutput || class == classPrivate || class == classFunction
	if p.typ.glsl.IsVector() && isInvocationsOwn {
		t.latest = loaded{p, value[0]}
	}
	return value
}

func (t *translator) component(v, index emit.Vec) emit.Vec {
	if index.IsConst() {
		return v.At(int(min(index.Bits(0), ir.MaxComps)))
	}
	return t.Extract(v, index)
}

func (t *translator) store(p *pointer, o object) {
	t.expect(p.typ.isData() && fits(p.typ.glsl, o.value), "a value of the type that the pointer points to")
	t.spend(p.typ)
	value := o.value
	latest := t.latest
	t.latest = loaded{}
	if p.root.members != nil {
		for i := range p.typ.glsl.Parts() {
			t.store(t.step(p, emit.Int(i)), object{value: emit.Part(p.typ.glsl, value, i)})
		}
		return
	}
	if vector, index, ok := t.vectorOf(p, true); ok {
		t.storeComponent(t.writable(vector), index, value[0])
		return
	}
	t.EachVector(t.writable(p), t.checkLength, func(part ir.Value) {
		store := t.StoreVector(part, value[0])
		if changed := latest.changes(p, value[0]); changed != 0 {
			t.s.At(store).Set(ir.WriteMask, changed)
		}
		value = value[1:]
	})
}

// loaded is a vector that was read, with nothing written since.
type loaded struct {
	from  *pointer
	value emit.Vec
}

// changes returns the components that a store alters, or 0 if that is not known. An assignment
// to v.xy is often a load, a shuffle and a store, which does not mean to use the rest of v.
func (l loaded) changes(p *pointer, v emit.Vec) (mask int32) {
	if l.from != p {
		return 0
	}
	for c := range v.Size() {
		if v.At(c) != l.value.At(c) {
			mask |= 1 << c
		}
	}
	return mask
}

func (t *translator) writable(p *pointer) ir.Value {
	deref := t.deref(p)
	declared := t.declaration(p.root)
	isReceived := p.root.class == classTaskPayload && t.s.Stage == ir.Mesh
	isReadOnly := isReceived || declared != nil && declared.Mode.IsReadOnly()
	t.expect(!isReadOnly, "a pointer to something that can be written")
	return deref
}

func (t *translator) storeComponent(vector ir.Value, index, scalar emit.Vec) {
	size := int(t.s.Type(t.s.DerefType(vector)).Comps)
	switch {
	case !index.IsConst() && t.IsCommonOutput(vector):
		t.StoreComponent(vector, index, scalar)
	case !index.IsConst():
		t.StoreVector(vector, t.Insert(t.LoadVector(vector), index, scalar))
	case int(index.Bits(0)) < size:
		store := t.StoreVector(vector, scalar.Resize(size))
		t.s.At(store).Set(ir.WriteMask, 1<<index.Bits(0))
	}
}

// The bits of a load's or a store's optional mask.
const (
	accessVolatile  = 0x1
	accessAligned   = 0x2
	accessAvailable = 0x8
	accessVisible   = 0x10
)

// accessOperand returns the access that an optional mask asks for, given its bits for each kind.
func (t *translator) accessOperand(at int, coherent, volatile uint32) (access int32) {
	if t.has(at) && t.word(at)&coherent != 0 {
		access |= ir.AccessCoherent
	}
	if t.has(at) && t.word(at)&volatile != 0 {
		access |= ir.AccessVolatile
	}
	return access
}

// addPointerAccess makes a whole storage buffer as coherent or volatile as one load or store of it is.
func (t *translator) addPointerAccess(p *pointer, at int) {
	isResource := p.root.class == classStorageBuffer || p.root.class == classUniform
	if !isResource {
		return
	}
	if buffer := t.s.Var(p.root.irVar); buffer.Mode == ir.ModeSSBO {
		buffer.Access |= t.accessOperand(at, accessAvailable|accessVisible, accessVolatile)
	}
}

// access translates an instruction that uses pointers, and reports whether it is one.
func (t *translator) access() bool {
	switch t.in.Op {
	case "Variable":
		t.declareLocal()
	case "AccessChain", "InBoundsAccessChain":
		t.accessChain(t.pointer(2), 3)
	case "Load":
		if p := t.accessed(2, 3); p.typ.glsl.IsOpaque() {
			t.bind(object{typ: p.typ, pointer: p})
		} else {
			t.define(t.load(p)...)
			t.addPointerAccess(p, 3)
		}
	case "Store":
		p := t.accessed(0, 2)
		t.store(p, t.value(1))
		t.addPointerAccess(p, 2)
	case "CopyMemory":
		from := t.pointer(1)
		t.store(t.pointer(0), object{typ: from.typ, value: t.load(from)})
		t.addPointerAccess(t.pointer(0), 2)
		t.addPointerAccess(from, 2)
	case "ArrayLength":
		array := t.step(t.pointer(2), emit.Uint(t.word(3)))
		t.expect(array.typ.glsl.Len == types.Runtime && t.declaration(array.root) != nil, "an array without a length")
		length := t.B.Intrinsic(ir.OpDerefBufferArrayLength, 32, 1, t.deref(array))
		t.defineCount(t.Result(length))
	case "ImageTexelPointer":
		texel := *t.pointer(2)
		texel.texel = []emit.Vec{t.words(3), t.integer(4)}
		t.bind(object{typ: t.typ(0), pointer: &texel})
	default:
		return t.computeOnPointers()
	}
	return true
}
