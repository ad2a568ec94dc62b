package nir

import (
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// These lists are in the order of the IR's own numbers. The reader and the printer share them.
var (
	dimNames    = []string{"1D", "2D", "3D", "Cube", "Rect", "Buf", "2D-MSAA"}
	dimSuffixes = []string{"1D", "2D", "3D", "Cube", "2DRect", "Buffer", "2DMS"}
	interpNames = []string{"INTERP_MODE_SMOOTH", "INTERP_MODE_FLAT", "INTERP_MODE_NOPERSPECTIVE"}
	accessNames = []string{"coherent", "volatile", "restrict", "readonly", "writeonly"}
	memoryNames = []string{"shared", "ssbo", "image", "shader_out"}
	kindNames   = []string{"float", "int", "uint", "bool"}
	atomicNames = []string{
		"iadd", "imin", "umin", "imax", "umax", "iand", "ior", "ixor", "xchg", "fadd", "fmin", "fmax",
	}
	oldAtomicNames = []string{
		"add", "imin", "umin", "imax", "umax", "and", "or", "xor", "exchange", "fadd", "fmin", "fmax",
	}
	texSourceNames = []string{
		"texture_deref", "coord", "projector", "comparator", "offset", "bias", "lod", "ms_index", "ddx", "ddy",
	}
	primitiveNames = []string{
		"", "POINTS", "LINES", "TRIANGLES", "LINES_ADJACENCY", "TRIANGLES_ADJACENCY", "LINE_STRIP", "TRIANGLE_STRIP",
	}
	modeNames = []string{
		"", "function_temp", "shader_temp", "shader_in", "shader_out", "uniform", "image", "ubo", "ssbo", "shared",
		"task_payload",
	}
	// domains are in the order of primitive_mode.
	domains = []ir.Primitive{ir.NoPrimitive, ir.Triangles, ir.Quads, ir.Isolines}
)

// numberedIndices are the indices that Mesa prints as numbers.
var numberedIndices = map[ir.Index]string{
	ir.Base: "base", ir.Component: "component", ir.Range: "range", ir.AlignMul: "align_mul",
	ir.AlignOffset: "align_offset", ir.ClusterSize: "cluster_size", ir.Stream: "stream_id", ir.Param: "param_idx",
}

// slotNames names the locations of one kind of interface. The last name is followed by a count.
type slotNames struct {
	prefix string
	names  []string
}

var (
	varyingNames = slotNames{"VARYING_SLOT_", strings.Fields(
		"POS COL0 COL1 FOGC TEX0 TEX1 TEX2 TEX3 TEX4 TEX5 TEX6 TEX7 PSIZ BFC0 BFC1 EDGE CLIP_VERTEX " +
			"CLIP_DIST0 CLIP_DIST1 CULL_DIST0 CULL_DIST1 PRIMITIVE_ID LAYER VIEWPORT FACE PNTC " +
			"TESS_LEVEL_OUTER TESS_LEVEL_INNER CULL_PRIMITIVE PRIMITIVE_INDICES VIEW_INDEX VIEWPORT_MASK VAR")}
	attributeNames = slotNames{"VERT_ATTRIB_", strings.Fields(
		"POS NORMAL COLOR0 COLOR1 FOG COLOR_INDEX TEX0 TEX1 TEX2 TEX3 TEX4 TEX5 TEX6 TEX7 POINT_SIZE GENERIC")}
	resultNames = slotNames{"FRAG_RESULT_", strings.Fields("DEPTH STENCIL COLOR SAMPLE_MASK DATA")}
)

const (
	patchPrefix = "VARYING_SLOT_PATCH"
	// firstPatchLocation is Mesa's number for the first generic slot of a patch.
	firstPatchLocation = 64
)

func slotNamesOf(stage ir.Stage, mode ir.Mode) slotNames {
	switch {
	case stage == ir.Vertex && mode == ir.ModeIn:
		return attributeNames
	case stage == ir.Fragment && mode == ir.ModeOut:
		return resultNames
	}
	return varyingNames
}

func (n slotNames) name(slot int32) string {
	last := len(n.names) - 1
	if int(slot) < last {
		return n.prefix + n.names[slot]
	}
	return n.prefix + n.names[last] + strconv.Itoa(int(slot)-last)
}

// slot reads a name or a number. A patch's slots are numbered as the IR's, which are apart from the others.
func (n slotNames) slot(text string, hasPatches bool) (slot int32, ok bool) {
	last := len(n.names) - 1
	name := strings.TrimPrefix(text, n.prefix)
	if i := slices.Index(n.names[:last], name); i >= 0 {
		return int32(i), true
	}
	if other, isOther := otherSlotNames[text]; isOther {
		return other, true
	}
	first := 0
	if count, isPatch := strings.CutPrefix(text, patchPrefix); isPatch {
		name, first = count, ir.SlotVar0
	} else if count, isCounted := strings.CutPrefix(name, n.names[last]); isCounted {
		name, first = count, last
	}
	count, err := strconv.ParseUint(name, 10, 8)
	if hasPatches && name == text && count >= firstPatchLocation {
		first = ir.SlotVar0 - firstPatchLocation
	}
	return int32(first) + int32(count), err == nil && first+int(count) < ir.SlotCount
}

var otherSlotNames = map[string]int32{
	"VARYING_SLOT_PRIMITIVE_SHADING_RATE": ir.SlotShadingRate,
	"FRAG_RESULT_DUAL_SRC_BLEND":          ir.ResultDualSource,
}

// systemValues gives the built-in variables that are read by an intrinsic.
var systemValues = map[string]ir.Op{
	"gl_VertexID": ir.OpLoadVertexID, "gl_VertexIndex": ir.OpLoadVertexID, "gl_InstanceID": ir.OpLoadInstanceID,
	"gl_InstanceIndex": ir.OpLoadInstanceID, "gl_BaseVertex": ir.OpLoadBaseVertex,
	"gl_BaseInstance": ir.OpLoadBaseInstance, "gl_DrawID": ir.OpLoadDrawID,
	"gl_InvocationID": ir.OpLoadInvocationID, "gl_PrimitiveID": ir.OpLoadPrimitiveID,
	"gl_PrimitiveIDIn": ir.OpLoadPrimitiveID, "gl_TessCoord": ir.OpLoadTessCoord,
	"gl_PatchVerticesIn": ir.OpLoadPatchVerticesIn, "gl_FragCoord": ir.OpLoadFragCoord,
	"gl_FrontFacing": ir.OpLoadFrontFace, "gl_SampleID": ir.OpLoadSampleID, "gl_SamplePosition": ir.OpLoadSamplePos,
	"gl_SampleMaskIn": ir.OpLoadSampleMaskIn, "gl_HelperInvocation": ir.OpLoadHelperInvocation,
	"gl_LocalInvocationID": ir.OpLoadLocalInvocationID, "gl_LocalInvocationIndex": ir.OpLoadLocalInvocationIndex,
	"gl_GlobalInvocationID": ir.OpLoadGlobalInvocationID, "gl_WorkGroupID": ir.OpLoadWorkgroupID,
	"gl_NumWorkGroups": ir.OpLoadNumWorkgroups, "gl_SubgroupID": ir.OpLoadSubgroupID,
	"gl_SubgroupInvocationID": ir.OpLoadSubgroupInvocation,
}

// formatSuffixes pairs the ends of a format's name in Mesa and in GLSL.
var formatSuffixes = [][2]string{{"float", "f"}, {"unorm", ""}, {"snorm", "_snorm"}, {"uint", "ui"}, {"sint", "i"}}

var packedFormats = map[string]string{
	"r11f_g11f_b10f": "r11g11b10_float", "rgb10_a2": "r10g10b10a2_unorm", "rgb10_a2ui": "r10g10b10a2_uint",
}

// mesaFormat turns rg16f into r16g16_float.
func mesaFormat(glsl string) string {
	if name, isPacked := packedFormats[glsl]; isPacked {
		return name
	}
	rest := strings.TrimLeft(glsl, "rgba")
	suffix := strings.TrimLeft(rest, "0123456789")
	i := slices.IndexFunc(formatSuffixes, func(pair [2]string) bool { return pair[1] == suffix })
	if glsl == "" || i < 0 {
		return "none"
	}
	name := ""
	for _, channel := range glsl[:len(glsl)-len(rest)] {
		name += string(channel) + rest[:len(rest)-len(suffix)]
	}
	return name + "_" + formatSuffixes[i][0]
}

// glslFormat returns "" for a format that GLSL has no name for.
func glslFormat(mesa string) string {
	for name := range machine.Formats {
		if mesaFormat(name) == mesa && mesa != "none" {
			return name
		}
	}
	return ""
}

// bitsOf reads a set such as "restrict|readonly". It passes over members that the list lacks.
func bitsOf(text string, names []string) (set int32) {
	for member := range strings.SplitSeq(text, "|") {
		if bit := slices.Index(names, member); bit >= 0 {
			set |= 1 << bit
		}
	}
	return set
}
