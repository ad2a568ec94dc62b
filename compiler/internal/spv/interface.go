package spv

import (
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

const builtInWorkgroupSize = 25

// builtInNames has GLSL's name for each BuiltIn decoration.
var builtInNames = map[uint32]string{
	0:    "gl_Position",
	1:    "gl_PointSize",
	3:    "gl_ClipDistance",
	4:    "gl_CullDistance",
	5:    "gl_VertexID",
	6:    "gl_InstanceID",
	7:    "gl_PrimitiveID",
	9:    "gl_Layer",
	10:   "gl_ViewportIndex",
	15:   "gl_FragCoord",
	16:   "gl_PointCoord",
	17:   "gl_FrontFacing",
	18:   "gl_SampleID",
	19:   "gl_SamplePosition",
	20:   "gl_SampleMask",
	22:   "gl_FragDepth",
	23:   "gl_HelperInvocation",
	24:   "gl_NumWorkGroups",
	26:   "gl_WorkGroupID",
	27:   "gl_LocalInvocationID",
	28:   "gl_GlobalInvocationID",
	29:   "gl_LocalInvocationIndex",
	36:   "gl_SubgroupSize",
	38:   "gl_NumSubgroups",
	40:   "gl_SubgroupID",
	41:   "gl_SubgroupInvocationID",
	42:   "gl_VertexIndex",
	43:   "gl_InstanceIndex",
	4416: "gl_SubgroupEqMask",
	4417: "gl_SubgroupGeMask",
	4418: "gl_SubgroupGtMask",
	4419: "gl_SubgroupLeMask",
	4420: "gl_SubgroupLtMask",
	4424: "gl_BaseVertex",
	4425: "gl_BaseInstance",
	4426: "gl_DrawID",
	4438: "gl_DeviceIndex",
	4440: "gl_ViewIndex",
	5014: "gl_FragStencilRefARB",
}

func (t *translator) splitBlock(block *variable) {
	t.spend(block.typ)
	next, _ := t.decoration(whole(block.id), decorLocation)
	initial := block.initial
	for i, part := range block.typ.parts {
		v := &variable{id: block.id, typ: part, class: block.class, declared: t.in, within: block.typ.member(i)}
		if location, ok := t.decoration(v.within, decorLocation); ok {
			next = location
		}
		if n := part.glsl.Vectors(); initial != nil {
			v.initial, initial = initial[:n], initial[n:]
		}
		v.location = int(next)
		next += uint32(part.glsl.Locations())
		block.members = append(block.members, v)
	}
}

// own returns a decoration of an input or an output, or of the block that it is in.
func (t *translator) own(v *variable, kind uint32) (uint32, bool) {
	if value, found := t.decoration(v.within, kind); found {
		return value, true
	}
	return t.decoration(whole(v.id), kind)
}

func (t *translator) describeInterface(v *variable, out *ir.Variable) {
	has := func(kind uint32) bool {
		_, found := t.own(v, kind)
		return found
	}
	for _, d := range slices.Concat(t.decorations[whole(v.id)], t.decorations[v.within]) {
		if name, isLacked := lackedDecorations[d.kind]; isLacked {
			t.unsupported("the decoration %s", name)
		}
	}
	out.Mode = ir.ModeIn
	if v.class == classOutput {
		out.Mode = ir.ModeOut
	}
	if v.within.id != 0 {
		blockName := t.nameOf(whole(v.within.id), "block", v.within.id)
		out.Name = blockName + "." + t.nameOf(v.within, "member", uint32(v.within.index))
	}
	out.Type = t.privateType(v.typ)
	if which, ok := t.own(v, decorBuiltIn); ok {
		t.placeBuiltIn(v, which, out)
	} else {
		t.placeLocated(v, out)
	}
	out.Centroid = has(decorCentroid)
	out.Sample = has(decorSample)
	out.Invariant = has(decorInvariant)
	out.Mediump = has(decorRelaxedPrecision)
	isVarying := (t.s.Stage == ir.Vertex) == (out.Mode == ir.ModeOut)
	switch {
	case !isVarying:
	case has(decorFlat) || out.Location >= ir.SlotVar0 && !canInterpolate(v.typ.glsl):
		out.Interp = ir.InterpFlat
	case has(decorNoPerspective):
		out.Interp = ir.InterpNoPerspective
	}
}

func canInterpolate(typ *types.Type) bool {
	return !typ.Contains(types.Int, types.Uint) && !typ.HasWide()
}

func (t *translator) placeLocated(v *variable, out *ir.Variable) {
	location := v.location
	if v.within.id == 0 {
		declared, found := t.own(v, decorLocation)
		t.expect(found, "a Location for each input and output")
		location = int(declared)
	}
	first, count := ir.SlotVar0, ir.SlotCount-ir.SlotVar0
	switch index, _ := t.own(v, decorIndex); {
	case t.s.Stage == ir.Compute:
		t.damaged("a compute shader has no inputs or outputs of its own")
	case t.s.Stage == ir.Vertex && out.Mode == ir.ModeIn:
		first, count = ir.AttribGeneric0, ir.AttribCount-ir.AttribGeneric0
	case t.s.Stage == ir.Fragment && out.Mode == ir.ModeOut && index != 0:
		first, count = ir.ResultDualSource, 1
	case t.s.Stage == ir.Fragment && out.Mode == ir.ModeOut:
		first, count = ir.ResultData0, builtin.MaxDrawBuffers
	}
	component, _ := t.own(v, decorComponent)
	inner := v.typ.glsl.Innermost()
	t.expect(!v.typ.glsl.Contains(types.Bool), "no booleans among the inputs and outputs")
	hasRoom := inner.IsBasic() && inner.FitsFrom(int(component))
	t.expect(component == 0 || hasRoom, "a Component that leaves room in the location")
	t.within(location+v.typ.glsl.Locations(), count, "locations")
	out.Location, out.Component = int32(first+location), int32(component)
}

func (t *translator) placeBuiltIn(v *variable, which uint32, out *ir.Variable) {
	name, known := builtInNames[which]
	if !known {
		t.unknown("the built-in variable number %d", which)
	}
	if name == "gl_SampleMask" && out.Mode == ir.ModeIn {
		name += "In"
	}
	for _, b := range builtin.Variables(name) {
		if !b.Stages.Has(t.s.Stage) || (b.Class == builtin.Output) != (out.Mode == ir.ModeOut) {
			continue
		}
		t.expect(canHold(b, v.typ.glsl), "the type of "+name)
		out.Name = name
		out.Location = int32(b.Slot)
		out.Compact = b.MaxLen > 0 && v.typ.glsl.Kind == types.Array
		if b.Class == builtin.SystemValue {
			v.system = b
		}
		return
	}
	t.damaged("a %s shader has no such input or output as %s", t.s.Stage, name)
}

// canHold reports whether a built-in variable may be declared with a type. The kind of its numbers is free.
func canHold(b *builtin.Variable, typ *types.Type) bool {
	have, want := typ.Innermost(), b.Type.Innermost()
	sameShape := have.Cols == 1 && have.Rows == want.Rows && have.Bits == want.Bits
	return sameShape && typ.Depth() <= 1 && typ.Elements() <= max(b.MaxLen, 1)
}

// loadSystemValue reads a built-in input that is no variable in the IR.
func (t *translator) loadSystemValue(p *pointer) emit.Vec {
	if t.demotes && p.root.system.Name == "gl_HelperInvocation" { // it is volatile then
		return t.Result(t.B.Intrinsic(ir.OpIsHelperInvocation, 1, 1))
	}
	v := p.root.system.Load(&t.Emitter)
	typ := p.root.typ
	for _, index := range p.path {
		if typ.glsl.IsVector() {
			v = t.Extract(v, index)
		}
		typ = typ.parts[0]
	}
	return v
}
