package spv

import (
	"slices"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// declareInterface reads the shape of an input or an output. It checks nothing, since it may be another stage's.
func (t *translator) declareInterface(v *variable) {
	v.arrayed = v.typ.glsl.Kind == types.Array && t.isArrayed(v)
	if t.isBlock(v.slotType()) {
		t.splitBlock(v)
	}
}

// isArrayed reports whether an input or an output must have an element for each vertex or primitive.
func (t *translator) isArrayed(v *variable) bool {
	which, isBuiltIn := t.own(v, decorBuiltIn)
	switch stage := t.s.Stage; {
	case stage == ir.Mesh:
		return v.class == classOutput
	case isBuiltIn && which > builtInCullDistance, t.isOfPatch(v):
		return false
	case v.class == classInput:
		return stage == ir.Geometry || stage.HasTessellation()
	default:
		return stage == ir.TessControl
	}
}

func (t *translator) isOfPatch(v *variable) bool {
	return t.s.Stage.HasTessellation() && t.hasAnywhere(v, decorPatch)
}

// hasAnywhere is for decorations that may stand on a variable, or else on each member of the struct in it.
func (t *translator) hasAnywhere(v *variable, kind uint32) bool {
	_, found := t.own(v, kind)
	return found || t.decorated(v.typ.innermost().member(0), kind)
}

// slotType returns the type of what an input or an output holds for one vertex, primitive or patch.
func (v *variable) slotType() *typeInfo {
	if v.arrayed {
		return v.typ.parts[0]
	}
	return v.typ
}

// splitBlock makes a variable of each member. If the block is arrayed, so is each of them.
func (t *translator) splitBlock(block *variable) {
	t.spend(block.typ)
	members := block.slotType()
	next, _ := t.decoration(whole(block.id), decorLocation)
	initial := block.initial
	for i, part := range members.parts {
		v := &variable{id: block.id, typ: part, class: block.class, declared: t.in, within: members.member(i)}
		if block.arrayed {
			v.arrayed = true
			v.typ = &typeInfo{glsl: types.ArrayOf(part.glsl, block.typ.glsl.Len), parts: []*typeInfo{part}}
			v.typ.runtime = block.typ.runtime
		}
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
	t.expect(v.arrayed == t.isArrayed(v), "an array with an element for each vertex or primitive")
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
	out.Captured = t.hasFeedback && t.s.Stage.WritesVertices() && out.Mode == ir.ModeOut && has(decorOffset)
	t.s.Captures = t.s.Captures || out.Captured
	isAttribute := t.s.Stage == ir.Vertex && out.Mode == ir.ModeIn
	isResult := t.s.Stage == ir.Fragment && out.Mode == ir.ModeOut
	switch {
	case isAttribute || isResult:
	case out.PerPrimitive && out.Mode == ir.ModeIn:
		out.Interp = ir.InterpFlat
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
	case t.s.Stage.HasWorkgroups() && !v.arrayed:
		t.damaged("a %s shader has no such input or output of its own", t.s.Stage)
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
	t.within(location+v.slotType().glsl.Locations(), count, "locations")
	out.Location, out.Component = int32(first+location), int32(component)
	out.Patch = t.isOfPatch(v)
	out.PerPrimitive = t.hasAnywhere(v, decorPerPrimitive)
}
