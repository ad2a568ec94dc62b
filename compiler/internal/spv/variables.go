package spv

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/spirv"
)

// The storage classes.
const (
	classUniformConstant = 0
	classInput           = 1
	classUniform         = 2
	classOutput          = 3
	classWorkgroup       = 4
	classPrivate         = 6
	classFunction        = 7
	classPushConstant    = 9
	classStorageBuffer   = 12
	classPhysical        = 5349
	classTaskPayload     = 5402
)

// variable is what a pointer starts at. A global enters the IR when it is first used.
type variable struct {
	id       id
	typ      *typeInfo
	class    uint32
	declared *spirv.Instruction
	initial  emit.Value

	ready  bool
	irVar  ir.VarID
	param  ir.Value          // the deref that a function was given, instead of irVar
	system *builtin.Variable // what is loaded, instead of irVar
	access int32
	cast   *cast // where it lies at a device address, instead of irVar

	// arrayed says that it is an input or an output with an element for each vertex or primitive.
	arrayed bool
	// Each member of an input or output block is a variable of its own.
	members  []*variable
	within   member // which member this is, if it is one
	location int    // that it has without a decoration
}

func (t *translator) declareGlobal() {
	typ := t.typ(0)
	t.expect(typ.pointee != nil, "a pointer type")
	v := &variable{id: t.word(1), typ: typ.pointee, class: t.word(2), declared: t.in}
	if t.has(3) {
		initial := t.value(3)
		t.expect(initial.typ == v.typ, "an initializer of the variable's type")
		v.initial = initial.value
	}
	if v.class == classInput || v.class == classOutput {
		t.declareInterface(v)
	}
	t.bind(object{typ: typ, pointer: pointerTo(v)})
}

// prepare declares a global in the IR, unless it is there. A fault is reported at its declaration.
func (t *translator) prepare(v *variable) {
	if v.ready {
		return
	}
	user := t.in
	t.in = v.declared
	v.ready = true
	out := ir.Variable{Name: t.nameOf(whole(v.id), "variable", v.id)}
	switch v.class {
	case classInput, classOutput:
		t.describeInterface(v, &out)
	case classPrivate:
		out.Mode = ir.ModeGlobal
		out.Type = t.privateType(v.typ)
	case classWorkgroup:
		t.describeShared(v, &out)
	case classTaskPayload:
		t.describePayload(v, &out)
	default:
		t.describeResource(v, &out)
	}
	if v.initial != nil {
		isOwnOutput := out.Mode == ir.ModeOut && !t.s.Stage.SharesOutputs()
		if out.Mode != ir.ModeGlobal && !isOwnOutput {
			t.unsupported("an initializer in storage class %d of a %s shader", v.class, t.s.Stage.Prose())
		}
		t.spend(v.typ)
		out.Init = v.initial.Words(t.s, out.Type)
	}
	if v.system == nil {
		v.irVar = t.s.AddVar(out)
	}
	t.in = user
}

func (t *translator) privateType(typ *typeInfo) ir.TypeID {
	if !typ.isData() {
		t.unsupported("variables that hold pointers, images or samplers (spirv-opt --legalize-hlsl removes them)")
	}
	t.within(typ.glsl.Scalars(), limits.VariableScalars, "components in a variable")
	return t.irType(typ, private)
}

func (t *translator) describeShared(v *variable, out *ir.Variable) {
	t.expect(t.s.Stage.HasWorkgroups() && v.typ.isData(), "shared memory to hold numbers, in a stage with workgroups")
	out.Mode = ir.ModeShared
	out.Aliased = t.isBlock(v.typ)
	out.Type = t.irType(v.typ, layout{packing: types.Std430, explicit: out.Aliased})
	size := t.s.Type(out.Type).Size
	if !out.Aliased {
		t.shared += size
	}
	t.within(int(max(t.shared, size)), builtin.MaxSharedBytes, "bytes of shared memory")
}

func (t *translator) resourceMode(v *variable) ir.Mode {
	inner := v.typ.innermost()
	switch kind := inner.glsl.Kind; {
	case v.class == classUniformConstant && kind == types.Sampler:
		return ir.ModeUniform
	case v.class == classUniformConstant && kind == types.Image:
		return ir.ModeImage
	case v.class != classUniform && v.class != classStorageBuffer && v.class != classPushConstant:
		t.unknown("%s in storage class %d", v.typ.glsl, v.class)
	case kind != types.Struct || inner.glsl.IsOpaque():
		t.damaged("a buffer must be a struct of numbers")
	case v.class == classPushConstant:
		return ir.ModeUniform
	case v.class == classStorageBuffer || t.decorated(whole(inner.id), decorBufferBlock):
		return ir.ModeSSBO
	}
	return ir.ModeUBO
}

func (t *translator) describeResource(v *variable, out *ir.Variable) {
	out.Mode = t.resourceMode(v)
	if inner := v.typ.innermost().glsl; inner.Kind == types.Struct {
		out.Name = inner.Name
	}
	isBuffer := out.Mode == ir.ModeSSBO || out.Mode == ir.ModeUBO
	t.expect(out.Mode == ir.ModeSSBO || !v.typ.runtime, "only storage buffers to have an array without a length")
	t.within(int(t.nextUnit[out.Mode])+v.typ.glsl.Elements(), builtin.MaxDescriptors, "descriptors of one kind")
	binding, _ := t.decoration(whole(v.id), decorBinding)
	v.access = t.accessOf(v)
	out.Name = t.unique(out.Name, v.id)
	out.Type = t.irType(v.typ, layout{packing: types.Std430, explicit: true, block: isBuffer})
	out.Binding = max(int32(binding), 0)
	out.Access = v.access
	if units := t.s.Type(out.Type).Units; units > 0 {
		out.Unit = t.nextUnit[out.Mode]
		t.nextUnit[out.Mode] += units
	}
}

var accessBits = []struct {
	kind uint32
	bit  int32
}{
	{decorCoherent, ir.AccessCoherent}, {decorVolatile, ir.AccessVolatile}, {decorRestrict, ir.AccessRestrict},
	{decorNonWritable, ir.AccessReadOnly}, {decorNonReadable, ir.AccessWriteOnly},
}

// accessOf gives a block a promise that all its members make, and a demand that any of them does.
func (t *translator) accessOf(v *variable) (access int32) {
	block := v.typ.innermost()
	for _, a := range accessBits {
		count := 0
		for i := range block.parts {
			if t.decorated(block.member(i), a.kind) {
				count++
			}
		}
		isDemand := a.bit&(ir.AccessCoherent|ir.AccessVolatile) != 0
		byMembers := count > 0 && (isDemand || count == len(block.parts))
		if byMembers || t.decorated(whole(v.id), a.kind) {
			access |= a.bit
		}
	}
	return access
}

// temporary adds a variable to the current function.
func (t *translator) temporary(name string, typ *typeInfo) *pointer {
	out := ir.Variable{Name: name, Mode: ir.ModeFunction, Func: t.current.id, Type: t.privateType(typ)}
	return pointerTo(&variable{typ: typ, class: classFunction, ready: true, irVar: t.s.AddVar(out)})
}

func (t *translator) declareLocal() {
	typ := t.typ(0)
	t.expect(typ.pointee != nil, "a pointer type")
	p := t.temporary(t.nameOf(whole(t.word(1)), "local", t.word(1)), typ.pointee)
	t.bind(object{typ: typ, pointer: p})
	if t.has(3) {
		t.store(p, t.value(3))
	}
}
