package spv

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// A pointer is a variable and a path for as long as it can be. One that is stored, chosen or passed becomes a
// 64-bit address if it has one: in PhysicalStorageBuffer, and in StorageBuffer when the module has variable pointers.

// cast says what lies at a device address.
type cast struct {
	address emit.Vec
	typ     ir.TypeID
	align   int32 // or 0
}

var explicit = layout{packing: types.Std430, explicit: true}

// pointerType completes a pointer's type, which may be one that was announced, so that a struct could hold it.
func (t *translator) pointerType(typ *typeInfo) *typeInfo {
	if announced := t.types[typ.id]; announced != nil && announced.address && announced.pointee == nil {
		typ = announced
	}
	if class := t.word(1); class == classPhysical || class == classStorageBuffer && t.variablePointers {
		typ.glsl = types.Uint64Type
		typ.address = true
	}
	if t.in.Op == "TypePointer" {
		typ.pointee = t.typ(2)
	}
	return typ
}

// pointerAt returns the pointer of some type that has an address.
func (t *translator) pointerAt(typ *typeInfo, address emit.Vec) *pointer {
	if typ.pointee == nil {
		t.unknown("what the pointer type %%%d points to", typ.id)
	}
	t.expect(!typ.pointee.glsl.IsOpaque(), "numbers at a device address")
	root := &variable{typ: typ.pointee, class: classPhysical, ready: true}
	root.cast = &cast{address: address, typ: t.irType(typ.pointee, explicit)}
	root.access = t.accessOf(root)
	return pointerTo(root)
}

// movedTo returns a pointer to something laid out like what p points to, at another address.
func (t *translator) movedTo(p *pointer, address emit.Vec) *pointer {
	root := &variable{typ: p.typ, class: classPhysical, ready: true, access: p.root.access}
	root.cast = &cast{address: address, typ: t.s.DerefType(t.deref(p))}
	return pointerTo(root)
}

func (t *translator) castDeref(v *variable) ir.Value {
	deref := t.B.DerefCast(t.Def(v.cast.address), v.cast.typ)
	t.s.At(deref).Set(ir.Access, v.access)
	t.s.At(deref).Set(ir.AlignMul, v.cast.align)
	return deref
}

func (t *translator) addressOf(p *pointer) emit.Vec {
	if p.root.cast == nil {
		p = t.inBuffer(p)
	}
	if len(p.path) == 0 {
		return p.root.cast.address
	}
	return t.Result(t.B.Intrinsic(ir.OpDerefAddress, 64, 1, t.deref(p)))
}

// inBuffer restarts a pointer into a storage buffer at that buffer's address.
func (t *translator) inBuffer(p *pointer) *pointer {
	t.prepare(p.root)
	declared := t.declaration(p.root)
	t.expect(declared != nil && declared.Mode == ir.ModeSSBO, "a pointer into a storage buffer")
	unit := emit.Int(int(declared.Unit))
	block, path := p.root.typ, p.path
	for block.glsl.Kind == types.Array {
		t.expect(len(path) > 0, "a pointer into one buffer")
		block = block.parts[0]
		unit = t.Op(ir.OpIAdd, unit, t.Op(ir.OpIMul, path[0], emit.Int(block.glsl.Elements())))
		path = path[1:]
	}
	address := t.Result(t.B.Intrinsic(ir.OpLoadSsboAddress, 64, 1, t.Def(unit)))
	root := t.pointerAt(&typeInfo{pointee: block}, address).root
	return &pointer{root: root, path: path, typ: p.typ, inVector: p.inVector}
}

// accessed returns the pointer of a load or a store. At a device address, it has what the optional mask says of it.
func (t *translator) accessed(at, maskAt int) *pointer {
	p := t.pointer(at)
	if p.root.cast == nil || !t.has(maskAt) {
		return p
	}
	p = t.movedTo(p, t.addressOf(p))
	p.root.access |= t.accessOperand(maskAt, accessAvailable|accessVisible, accessVolatile)
	if t.word(maskAt)&accessAligned != 0 {
		const mostUseful = 1 << 16
		align := t.word(maskAt + 1)
		t.expect(align != 0 && align&(align-1) == 0, "an alignment that is a power of two")
		p.root.cast.align = int32(min(align, mostUseful))
	}
	return p
}

// advanced moves a pointer by a signed number of strides.
func (t *translator) advanced(p *pointer, count emit.Vec, stride int32) *pointer {
	bytes := t.Op(ir.OpIMul, t.Resized(count, types.Int, 64), emit.Const(64, uint64(stride)))
	return t.movedTo(p, t.Op(ir.OpIAdd, t.addressOf(p), bytes))
}

// farElement indexes an array at a device address, where an index may need all of its 64 bits.
func (t *translator) farElement(array *pointer, index emit.Vec) *pointer {
	return t.advanced(t.step(array, emit.Int(0)), index, t.bytes(whole(array.typ.id), decorArrayStride))
}

// computeOnPointers translates pointer arithmetic, and reports whether the instruction is some.
func (t *translator) computeOnPointers() bool {
	switch t.in.Op {
	case "PtrAccessChain", "InBoundsPtrAccessChain":
		t.accessChain(t.neighbour(), 4)
	case "PtrEqual":
		t.define(t.samePointers())
	case "PtrNotEqual":
		t.define(t.Op(ir.OpINot, t.samePointers()))
	case "PtrDiff":
		t.defineCount(t.distance())
	default:
		return false
	}
	return true
}

// neighbour moves the base of an OpPtrAccessChain by its first index.
func (t *translator) neighbour() *pointer {
	p := t.pointer(2)
	count := t.sizedInteger(3)
	switch {
	case count.IsConst() && count.AllBits(0) == 0:
		return p
	case p.root.cast == nil && t.isElement(p):
		moved := *p
		last := len(p.path) - 1
		moved.path = append(slices.Clone(p.path[:last]), t.Op(ir.OpIAdd, p.path[last], t.Resized(count, types.Int, 32)))
		return &moved
	case !t.object(2).typ.address:
		t.unsupported("OpPtrAccessChain from a pointer that is not known to be to an array's element")
	}
	return t.advanced(p, count, t.pointerStride())
}

func (t *translator) pointerStride() int32 {
	stride := t.bytes(whole(t.object(2).typ.id), decorArrayStride)
	t.expect(stride > 0, "an ArrayStride on the pointer's type")
	return stride
}

// isElement reports whether the last step of a pointer is into an array.
func (t *translator) isElement(p *pointer) bool {
	if len(p.path) == 0 {
		return false
	}
	parent := pointerTo(p.root)
	for _, index := range p.path[:len(p.path)-1] {
		parent = t.step(parent, index)
	}
	return parent.typ.glsl.Kind == types.Array
}

// alike reports whether two pointers differ at most in their indices into arrays and vectors.
func (t *translator) alike(a, b *pointer) bool {
	if a == nil || b == nil || a.root != b.root || len(a.path) != len(b.path) {
		return false
	}
	walked := pointerTo(a.root)
	for i, index := range a.path {
		if walked.typ.glsl.Kind == types.Struct && index != b.path[i] {
			return false
		}
		walked = t.step(walked, index)
	}
	return true
}

// choosePointer translates an OpSelect between pointers that are alike, and reports whether it is one.
func (t *translator) choosePointer(condition emit.Vec) bool {
	a, b := t.object(3).pointer, t.object(4).pointer
	if !t.alike(a, b) {
		return false
	}
	t.expect(fits(types.BoolType, t.Value(condition)), "a boolean condition")
	chosen := *a
	chosen.path = slices.Clone(a.path)
	for i, index := range b.path {
		if index != a.path[i] {
			chosen.path[i] = t.Select(condition, a.path[i], index)
		}
	}
	t.bind(object{typ: t.typ(0), pointer: &chosen})
	return true
}

func (t *translator) samePointers() emit.Vec {
	a, b := t.object(2).pointer, t.object(3).pointer
	if !t.alike(a, b) {
		return t.alu(ir.OpIEq, 2, 3)
	}
	same := emit.Bool(true)
	for i := range a.path {
		same = t.Op(ir.OpIAnd, same, t.Op(ir.OpIEq, a.path[i], b.path[i]))
	}
	return same
}

// distance counts the elements between two pointers into one array.
func (t *translator) distance() emit.Vec {
	a, b := t.object(2).pointer, t.object(3).pointer
	if t.alike(a, b) && t.isElement(a) {
		last := len(a.path) - 1
		return t.Op(ir.OpISub, a.path[last], b.path[last])
	}
	bytes := t.alu(ir.OpISub, 2, 3)
	t.expect(t.object(2).typ.address, "pointers")
	return t.Op(ir.OpIDiv, bytes, emit.Const(64, uint64(t.pointerStride())))
}
