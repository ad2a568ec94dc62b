package spv

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

const (
	builtInCullDistance  = 4 // the last of those that each vertex has
	builtInWorkgroupSize = 25
)

// builtInNames has GLSL's name for each BuiltIn decoration.
var builtInNames = map[uint32]string{
	0:    "gl_Position",
	1:    "gl_PointSize",
	3:    "gl_ClipDistance",
	4:    "gl_CullDistance",
	5:    "gl_VertexID",
	6:    "gl_InstanceID",
	7:    "gl_PrimitiveID",
	8:    "gl_InvocationID",
	9:    "gl_Layer",
	10:   "gl_ViewportIndex",
	11:   "gl_TessLevelOuter",
	12:   "gl_TessLevelInner",
	13:   "gl_TessCoord",
	14:   "gl_PatchVerticesIn",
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
	4432: "gl_PrimitiveShadingRateEXT",
	4438: "gl_DeviceIndex",
	4440: "gl_ViewIndex",
	4444: "gl_ShadingRateEXT",
	5014: "gl_FragStencilRefARB",
	5286: "gl_BaryCoordEXT",
	5287: "gl_BaryCoordNoPerspEXT",
	5294: "gl_PrimitivePointIndicesEXT",
	5295: "gl_PrimitiveLineIndicesEXT",
	5296: "gl_PrimitiveTriangleIndicesEXT",
	5299: "gl_CullPrimitiveEXT",
}

func (t *translator) placeBuiltIn(v *variable, which uint32, out *ir.Variable) {
	name, known := builtInNames[which]
	if !known {
		t.unknown("the built-in variable number %d", which)
	}
	hasTwin := name == "gl_SampleMask" || name == "gl_PrimitiveID" && t.s.Stage == ir.Geometry
	if hasTwin && out.Mode == ir.ModeIn {
		name += "In"
	}
	b, fullName := t.findBuiltIn(name, out.Mode == ir.ModeOut)
	typ := v.slotType().glsl
	t.expect(canHold(b, typ), "the type of "+name)
	out.Name = fullName
	out.Location = int32(b.Slot)
	out.Compact = typ.Kind == types.Array && (b.MaxLen > 0 || b.Patch)
	out.Patch = b.Patch
	out.PerPrimitive = b.PerPrimitive
	switch {
	case b.Class == builtin.SystemValue:
		v.system = b
	case b.Slot == ir.SlotPrimitiveIndices:
		fitsOutput := typ.Cols == 1 && typ.Rows == int(t.s.Output.Vertices())
		t.expect(fitsOutput, "an index for each vertex of the output primitive")
	case b.Slot == ir.SlotCullPrimitive: // a boolean that takes a word
		out.Type = t.irType(v.typ, layout{packing: types.Std430})
	}
}

// findBuiltIn returns GLSL's variable, or its member of a block such as gl_in, and the name that it has in the IR.
func (t *translator) findBuiltIn(name string, isOutput bool) (*builtin.Variable, string) {
	fits := func(b *builtin.Variable) bool {
		return b != nil && b.Stages.Has(t.s.Stage) && (b.Class == builtin.Output) == isOutput
	}
	for _, b := range builtin.Variables(name) {
		if fits(b) {
			return b, name
		}
	}
	for _, instance := range builtin.ArrayedBlocks {
		for _, block := range builtin.Variables(instance) {
			if b := block.Member(name); fits(b) {
				return b, instance + "." + name
			}
		}
	}
	t.damaged("a %s shader has no such input or output as %s", t.s.Stage.Prose(), name)
	return nil, ""
}

// canHold reports whether a built-in variable may be declared with a type. The kind of its numbers is free.
func canHold(b *builtin.Variable, typ *types.Type) bool {
	have, want := typ.Innermost(), b.Type.Innermost()
	sameShape := have.Cols == 1 && have.Rows == want.Rows && have.Bits == want.Bits
	if b.Patch {
		return sameShape && typ.Depth() == 1 && typ.Len == b.Type.Len
	}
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
			v = t.component(v, index)
		}
		typ = typ.parts[0]
	}
	return v
}
