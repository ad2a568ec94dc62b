package nir

import (
	"cmp"
	"strings"

	"nirlab/internal/ir"
)

// systemValue returns the intrinsic that stands for a variable, or OpRemoved.
func (r *reader) systemValue(d *declaration, mode ir.Mode) ir.Op {
	location, _, _ := strings.Cut(d.place[0], ".")
	if mode == ir.ModeIn && r.s.Stage == ir.Fragment {
		return systemInputs[location]
	}
	if mode != ir.ModeRemoved {
		return ir.OpRemoved
	}
	op, _ := ir.OpNamed("load_" + strings.ToLower(strings.TrimPrefix(location, "SYSTEM_VALUE_")))
	if !op.Is(ir.SystemValue) {
		op = systemValues[strings.TrimSuffix(d.name, "ARB")]
	}
	if op != ir.OpRemoved {
		return op
	}
	op = likelySystemValues[r.s.Stage.Abbrev()+" "+d.typeName]
	if op == ir.OpRemoved || location != "" || strings.HasPrefix(d.name, "gl_") {
		r.unsupported(d.name, "nirlab does not know the system value %q", cmp.Or(location, d.name))
	}
	if !d.isInShader {
		r.warnings = append(r.warnings, warning(r.at.number,
			"the dump does not say which system value %s is, so it is read by %s", d.name, op))
	}
	d.isInShader = true
	return op
}

// systemInputs are the system values that some drivers have as a fragment's inputs.
var systemInputs = map[string]ir.Op{"VARYING_SLOT_POS": ir.OpLoadFragCoord, "VARYING_SLOT_FACE": ir.OpLoadFrontFace}

// likelySystemValues guesses from its stage and type at one that has no name in GLSL, as those from HLSL have not.
var likelySystemValues = map[string]ir.Op{
	"VS uint": ir.OpLoadVertexID, "VS int": ir.OpLoadVertexID, "TCS uint": ir.OpLoadInvocationID,
	"GS uint": ir.OpLoadInvocationID, "TES vec3": ir.OpLoadTessCoord, "FS vec4": ir.OpLoadFragCoord,
	"FS bool": ir.OpLoadFrontFace, "CS uvec3": ir.OpLoadGlobalInvocationID, "CS uint": ir.OpLoadLocalInvocationIndex,
}
