package nir

import (
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/nirdump"
)

// property returns the first of some spellings that the header has, or "".
func (r *reader) property(keys ...string) string {
	for _, key := range keys {
		if value, found := nirdump.Property(r.header, key); found {
			return value
		}
	}
	return ""
}

// count reads a number of the header, which must lie within a bound.
func (r *reader) count(most int32, keys ...string) int32 {
	n := r.number(r.property(keys...))
	if n < 0 || n > most {
		r.failf("%s must be from 0 to %d, not %d", keys[0], most, n)
	}
	return n
}

// stageHints are parts of what only one stage has, for a text without a header. The first that occurs counts.
var stageHints = []struct {
	stage ir.Stage
	parts string
}{
	{ir.Geometry, "emit_vertex end_primitive"},
	{ir.TessEval, "load_tess_coord"},
	{ir.TessControl, "per_vertex load_invocation_id"},
	{ir.Compute, "_shared shared_atomic workgroup work_group local_invocation global_invocation subgroup_id"},
	{ir.Fragment, "FRAG_RESULT barycentric interp frag_coord pixel_coord front_face helper_invocation load_sample " +
		"discard demote terminate ddx ddy )tex )txb )lod"},
}

func (r *reader) stage() ir.Stage {
	if stage := slices.Index(nirdump.Stages, r.dump.Stage); stage >= 0 {
		return ir.Stage(stage)
	}
	if r.dump.Stage != "" {
		r.unsupported("", "nirlab has no stage MESA_SHADER_%s", r.dump.Stage)
	}
	for _, hint := range stageHints {
		for part := range strings.FieldsSeq(hint.parts) {
			if slices.ContainsFunc(r.statements, func(st statement) bool { return strings.Contains(st.text, part) }) {
				return hint.stage
			}
		}
	}
	return ir.Vertex
}

func (r *reader) readHeader() {
	s := r.s
	// OpenGL names each program.
	s.Vulkan = r.dump.Stage != "" && r.property("name") == "" || strings.Contains(r.dump.Text, "vulkan_") ||
		strings.Contains(r.dump.Text, " (~0, ")
	s.Separate = strings.Contains(r.dump.Maps, " SSO)") || strings.Contains(r.dump.Maps, " separate") ||
		r.dump.Maps == "" && r.property("separate_shader") == "true"
	s.EarlyFragmentTests = r.property("early_fragment_tests") == "true"
	s.ScratchSize = r.count(limits.PrivateBytes, "scratch")
	s.SharedSize = r.count(limits.PrivateBytes, "shared_size", "shared-size", "shared")
	// These keep a lowering that the driver has run from running again.
	s.ColorsClamped = r.isLate
	s.CubesNormalized = r.isLate
	s.DiscardLeavesLoops = r.isLate && !s.Vulkan && strings.Contains(r.dump.Text, "discard")
	if s.Stage.HasWorkgroups() {
		r.readWorkgroupSize()
	}
	r.readTopology()
	if r.isFragment || r.dump.Stage == "" {
		r.assumeSizes()
	}
	r.readOwnComments()
}

// These start comments of our own, for what Mesa does not print.
const (
	constantDataKey  = "constant_data"
	floatControlsKey = "float_controls"
	leavesLoopsKey   = "discard_leaves_loops"
)

func (r *reader) readOwnComments() {
	s := r.s
	for word := range strings.FieldsSeq(r.property(constantDataKey)) {
		s.ConstantData = append(s.ConstantData, uint32(r.number(word)))
	}
	for i, item := range items(r.property(floatControlsKey)) {
		s.FloatControls[i%len(s.FloatControls)] = r.number(item) & (2*ir.FloatRoundToZero - 1)
	}
	if value := r.property(leavesLoopsKey); value != "" {
		s.DiscardLeavesLoops = value == "true"
	}
}

// keepWindowOrigin leaves load_frag_coord as the hardware has it, if the code has its own arithmetic around that.
// The pass that adds it needs a uniform, so it has run if those have their places.
func (r *reader) keepWindowOrigin() {
	s := r.s
	hasRun := r.isLate || r.isFragment || r.variables.isDeclared("gl_FbWposYTransform") || s.UniformSize != 0
	s.OriginApplied = s.Stage == ir.Fragment && hasRun
	s.PixelCenterInteger = s.OriginApplied || r.property("pixel_center_integer") == "true"
	s.OriginUpperLeft = !s.OriginApplied && r.property("origin_upper_left") == "true"
}

func (r *reader) readWorkgroupSize() {
	const assumed = "64, 1, 1"
	text := r.property("workgroup_size", "workgroup-size", "local-size")
	if strings.HasPrefix(text, "0") || text == "" { // only the dispatch tells
		text = assumed
	}
	extents := items(strings.TrimSuffix(text, " (variable)"))
	if len(extents) != len(r.s.WorkgroupSize) {
		r.failf("a workgroup's size is three numbers, not %q", text)
	}
	for axis, extent := range extents {
		r.s.WorkgroupSize[axis] = r.number(extent)
	}
}

func (r *reader) primitive(keys ...string) ir.Primitive {
	name := strings.TrimPrefix(strings.TrimPrefix(r.property(keys...), "MESA_PRIM_"), "SHADER_PRIM_")
	return ir.Primitive(max(slices.Index(primitiveNames, name), 0))
}

func (r *reader) readTopology() {
	s := r.s
	switch s.Stage {
	case ir.Geometry:
		s.Input = r.primitive("input_primitive", "input primitive")
		if s.Input == ir.NoPrimitive { // 22.3 has no names for those with adjacency
			byVertices := map[int32]ir.Primitive{4: ir.LinesAdjacency, 6: ir.TrianglesAdjacency}
			s.Input = byVertices[r.number(r.property("vertices in"))]
		}
		s.Output = r.primitive("output_primitive", "output primitive")
		s.VerticesOut = r.count(ir.MaxVerticesOut, "vertices_out", "vertices out")
		s.Invocations = max(r.count(ir.MaxInvocations, "invocations"), 1)
		s.Captures = r.count(1<<ir.MaxStreams-1, "active_stream_mask") > 1
	case ir.TessControl, ir.TessEval:
		s.Input = domains[r.count(int32(len(domains)-1), "primitive_mode")]
		s.Spacing = ir.Spacing(max(r.count(int32(ir.SpacingFractionalEven)+1, "spacing")-1, 0))
		s.VerticesIn = r.count(ir.MaxPatchVertices, "vertices_in")
		s.PointMode = r.property("point_mode") == "true"
		r.completeTessellation()
	case ir.Task, ir.Mesh:
		s.Output = r.primitive("primitive_type")
		s.VerticesOut = r.count(ir.MaxVerticesOut, "max_vertices_out")
		s.PrimitivesOut = r.count(ir.MaxVerticesOut, "max_primitives_out")
		s.PayloadSize = r.count(limits.PrivateBytes, "task_payload_size", "task_payload-size")
		s.CountsGuarded = r.isLate
	}
}

// completeTessellation works out what 22.3 does not print: the domain from the levels, and the size of the
// patch from the arrays of vertices.
func (r *reader) completeTessellation() {
	s := r.s
	const assumedVertices = 3
	vertices := int32(assumedVertices)
	for _, st := range r.statements {
		if d, isVariable := parseDeclaration(st); isVariable && d.mode == "shader_out" && !d.has("patch") {
			_, length, _ := strings.Cut(d.typeName, "[")
			n, _ := strconv.ParseUint(length[:indexOrEnd(length, "]")], 10, 8) // 0 if it is no array
			vertices = max(int32(n), 1)
		}
		if s.Input == ir.NoPrimitive && reachesLevelOfQuads(st) {
			s.Input = ir.Quads
		}
	}
	if s.Stage == ir.TessControl {
		s.VerticesOut = r.count(ir.MaxPatchVertices, "tcs_vertices_out")
		if s.VerticesOut == 0 {
			s.VerticesOut = vertices
		}
	} else if s.Input == ir.NoPrimitive {
		s.Input = ir.Triangles
	}
}

// assumeSizes gives a text without a header room for what it may do.
func (r *reader) assumeSizes() {
	const bytes, vertices = 4096, 16
	s := r.s
	if strings.Contains(r.dump.Text, "_scratch") && s.ScratchSize == 0 {
		s.ScratchSize = bytes
	}
	if s.Stage == ir.Compute && s.SharedSize == 0 {
		s.SharedSize = bytes
	}
	if s.Stage == ir.Geometry && s.Input == ir.NoPrimitive {
		s.Input, s.Output = ir.Triangles, ir.TriangleStrip
		s.VerticesOut = vertices
	}
}

// slotSet reads a list of the header such as "0,32-35".
func (r *reader) slotSet(key string) (set ir.SlotSet) {
	for _, item := range items(r.property(key)) {
		first, last, isRange := strings.Cut(item, "-")
		if !isRange {
			last = first
		}
		set.Add(r.number(first), min(r.number(last), ir.SlotCount)+1)
	}
	return set
}

// isToday reports whether Mesa printed the dump in today's form, whose header has a hash of the source.
func (r *reader) isToday() bool { return r.property("source_blake3") != "" }
