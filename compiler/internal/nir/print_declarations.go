package nir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nirlab/internal/ir"
	"nirlab/internal/nirdump"
)

func (p *printer) header() {
	s := p.s
	if s.Progress.Phase == ir.BackEndPhase {
		p.printf("%s for %s shader:", nirdump.Headings[nirdump.SSA], s.Stage.Prose())
	}
	p.printf("%s%s", nirdump.StageKey, nirdump.Stages[s.Stage])
	p.property("name", when(!s.Vulkan, "GLSL0"))
	if size := s.WorkgroupSize; s.Stage.HasWorkgroups() {
		p.printf("workgroup_size: %d, %d, %d", size[0], size[1], size[2])
	}
	p.property("inputs_read", rangesText(p.entries.Inputs))
	p.property("outputs_written", rangesText(p.entries.Outputs))
	if mask := uint32(p.entries.Patch[0] >> ir.SlotVar0); mask != 0 {
		p.printf("patch_%s: 0x%08x", when(s.Stage == ir.TessEval, "inputs_read")+
			when(s.Stage == ir.TessControl, "outputs_written"), mask)
	}
	p.property("shared_size", s.SharedSize)
	p.property("task_payload_size", s.PayloadSize)
	p.property("separate_shader", s.Separate)
	p.property("early_fragment_tests", s.EarlyFragmentTests)
	p.property("origin_upper_left", s.OriginUpperLeft)
	p.property("pixel_center_integer", s.PixelCenterInteger)
	p.topology()
	p.property("scratch", s.ScratchSize)
	p.property("constants", int32(len(s.ConstantData)*ir.WordBytes))

	// Comments keep what Mesa has no words for.
	if s.ConstantData != nil {
		p.printf("// %s: %s", constantDataKey, strings.Trim(fmt.Sprintf("%#x", s.ConstantData), "[]"))
	}
	if controls := s.FloatControls; controls != (ir.FloatControls{}) {
		p.printf("// %s: %d, %d, %d", floatControlsKey, controls[0], controls[1], controls[2])
	}
	if s.Contains(ir.OpDiscard, ir.OpDiscardIf) && s.Contains(ir.OpLoop) {
		p.printf("// %s: %t", leavesLoopsKey, s.DiscardLeavesLoops)
	}
	if s.Push.Chosen {
		p.printf("// %s: %d", pushSizeKey, s.Push.Size())
	}
}

// property leaves out what is empty, 0 or false, as Mesa does.
func (p *printer) property(key string, value any) {
	if value != "" && value != int32(0) && value != false {
		p.printf("%s: %v", key, value)
	}
}

func (p *printer) topology() {
	s := p.s
	switch s.Stage {
	case ir.Geometry:
		p.property("output_primitive", primitiveNames[s.Output])
		p.property("input_primitive", primitiveNames[s.Input])
		p.property("vertices_out", s.VerticesOut)
		p.property("invocations", s.Invocations)
		p.property("vertices_in", s.Input.Vertices())
		p.property("active_stream_mask", when(s.Captures, "0x0f"))
	case ir.TessControl, ir.TessEval:
		p.property("primitive_mode", int32(slices.Index(domains, s.Input)))
		p.property("tcs_vertices_out", s.VerticesOut)
		p.property("vertices_in", s.VerticesIn)
		p.property("spacing", int32(s.Spacing)+1)
		p.property("point_mode", s.PointMode)
	case ir.Mesh:
		p.property("max_vertices_out", s.VerticesOut)
		p.property("max_primitives_out", s.PrimitivesOut)
		p.property("primitive_type", primitiveNames[s.Output])
	}
}

// rangesText returns a list such as "0,32-35".
func rangesText(set ir.SlotSet) string {
	var ranges []string
	for slot := range set.All() {
		switch text := strconv.Itoa(int(slot)); {
		case slot == 0 || !set.Has(slot-1):
			ranges = append(ranges, text)
		case !set.Has(slot + 1):
			ranges[len(ranges)-1] += "-" + text
		}
	}
	return strings.Join(ranges, ",")
}

// word makes a name fit between the spaces and brackets of a line.
func word(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' {
			return r
		}
		return '_'
	}, name)
}

func (p *printer) funcName(id ir.FuncID) string {
	if id == ir.Main {
		return "main"
	}
	return fmt.Sprintf("%s#%d", word(p.s.Funcs[id].Name), id)
}

func (p *printer) declarations() {
	s := p.s
	taken := map[string]bool{defaultBlockName: true}
	for id, v := range s.Vars {
		name := word(v.Name)
		if name == "" || taken[name] {
			name += "#" + strconv.Itoa(id)
		}
		taken[name] = taken[name] || v.Mode != ir.ModeRemoved
		p.names = append(p.names, name)
	}
	isLowered := !s.Contains(ir.OpDerefVar)
	for id := range s.Vars {
		v := &s.Vars[id]
		isInterface := v.Mode == ir.ModeIn || v.Mode == ir.ModeOut
		if v.Mode != ir.ModeRemoved && v.Mode != ir.ModeFunction && (!isLowered || !isInterface || p.hasRoom(v)) {
			p.declare(ir.VarID(id))
		}
	}
	if s.UniformSize > 0 && s.Contains(ir.OpLoadUbo, ir.OpLoadPushDataIntel) {
		const slotBytes = ir.MaxComps * ir.WordBytes
		p.printf("decl_var ubo INTERP_MODE_NONE none vec4[%d] %s (0, 0, 0)", (s.UniformSize+slotBytes-1)/slotBytes,
			defaultBlockName)
	}
}

// hasRoom reports whether all the slots of an input or an output are left, now that they are numbers.
func (p *printer) hasRoom(v *ir.Variable) bool {
	room := p.entries.Outputs
	if v.Patch {
		room = p.entries.Patch
	} else if v.Mode == ir.ModeIn {
		room = p.entries.Inputs
	}
	var own ir.SlotSet
	own.Add(v.Location, v.Location+p.s.SlotsOf(v))
	return own.Union(room) == room
}

func (p *printer) locals(function ir.FuncID) {
	for id, v := range p.s.Vars {
		if v.Mode == ir.ModeFunction && v.Func == function {
			p.declare(ir.VarID(id))
		}
	}
}

func (p *printer) declare(id ir.VarID) {
	s := p.s
	v := s.Var(id)
	inner := s.Type(s.Innermost(v.Type))
	text := when(v.Centroid, "centroid ") + when(v.Sample, "sample ") + when(v.Patch, "patch ") +
		when(v.Invariant, "invariant ") + when(v.PerPrimitive, "per_primitive ") +
		when(v.Mode != ir.ModeFunction, modeNames[v.Mode]) + " "
	if v.Interp != ir.InterpSmooth {
		text += interpNames[v.Interp]
	} else {
		text += "INTERP_MODE_NONE"
	}
	text += " " + strings.ReplaceAll(setText(v.Access, accessNames), "|", " ") +
		when(inner.Format != "", " "+mesaFormat(inner.Format)) + " " + p.typeName(v.Type) + " " + p.names[id]
	switch v.Mode {
	case ir.ModeIn, ir.ModeOut:
		last := min(v.Component+max(inner.Comps*inner.Scalar.Words(), 1), ir.MaxComps)
		location := p.slotName(v.Mode, v.Location, v.Patch) + "." + shortLetters[v.Component:last]
		text += fmt.Sprintf(" (%s, %d, 0)%s", location, v.Location, when(v.Compact, " compact"))
	case ir.ModeUniform, ir.ModeImage, ir.ModeUBO, ir.ModeSSBO:
		text += fmt.Sprintf(" (%d, %d, %d)", id, v.Offset/ir.WordBytes, v.Unit)
	}
	if v.Init != nil {
		text += " = { " + strings.ReplaceAll(strings.Trim(fmt.Sprintf("%#x", v.Init), "[]"), " ", ", ") + " }"
	}
	p.printf("decl_var %s", text)
}

func (p *printer) typeName(id ir.TypeID) string {
	s := p.s
	lengths := ""
	t := s.Type(id)
	for t.Shape == ir.ShapeArray && !t.Matrix {
		lengths += "[" + when(t.Len > 0, strconv.Itoa(int(t.Len))) + "]"
		id = t.Elem
		t = s.Type(id)
	}
	switch t.Shape {
	case ir.ShapeStruct:
		return fmt.Sprintf("%s%d%s", when(t.Block, "Block")+when(!t.Block, "Struct"), id, lengths)
	case ir.ShapeSampler, ir.ShapeImage:
		return [...]string{"", "i", "u", "u"}[t.Scalar.Kind] + when(t.Shape == ir.ShapeImage, "image") +
			when(t.Shape == ir.ShapeSampler, "sampler") + dimSuffixes[t.Dim] + when(t.Arrayed, "Array") +
			when(t.Shadow, "Shadow") + lengths
	}
	return p.numericName(t) + lengths
}

func (p *printer) numericName(t *ir.Type) string {
	column := t
	if t.Matrix {
		column = p.s.Type(t.Elem)
	}
	scalar := column.Scalar
	if scalar.Kind == ir.Bool && scalar.Bits != 1 { // the code reads it as a word
		scalar.Kind = ir.Uint
	}
	row := scalarNames[max(slices.IndexFunc(scalarNames, func(row scalarName) bool { return row.scalar == scalar }), 0)]
	switch {
	case t.Matrix:
		rows := when(t.Len != column.Comps, fmt.Sprintf("x%d", column.Comps))
		return fmt.Sprintf("%smat%d%s", row.prefix, t.Len, rows)
	case t.Comps > 1:
		return fmt.Sprintf("%svec%d", row.prefix, t.Comps)
	}
	return row.name
}
