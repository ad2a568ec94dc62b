package verifier

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// mostShown bounds how many elements of one array or buffer a report lists.
const mostShown = 16

// describe returns the output that differs, and its two values.
func (m *mismatch) describe() (output, before, after string) {
	if m.after.err != nil {
		return "the run", "ends", "fails: " + m.after.err.Error()
	}
	at, kind := m.at, unknownKind
	switch at.area {
	case coverage:
		states := [...]string{"discarded", "kept"}
		return m.before.pixelName(at), states[m.before.bits(at)], states[m.after.bits(at)]
	case shapeWord:
		output, kind = shapeName(at), ir.Uint
	case blockOutput:
		output, kind = blockOutputName(m.before.source.Stage(at.stage), at)
	case pixelOutput:
		output, kind = outputName(m.before.source.Stage(ir.Fragment), at, false)
		output += " of " + m.before.pixelName(at)
	case bufferScalar:
		output = fmt.Sprintf("byte %d of %s", at.comp, at.name)
	case imageTexel:
		output = fmt.Sprintf("channel %c of texel %d of %s", "rgba"[at.comp], at.position, at.name)
	}
	t := ir.Scalar{Kind: kind, Bits: at.bits()}
	show := func(o *outcome) string {
		return fmt.Sprintf("%s (%#0*x)", valueText(t, o.bits(at)), t.Bits/4, o.bits(at))
	}
	return output, show(m.before), show(m.after)
}

func (o *outcome) pixelName(at site) string {
	x, y := o.quads[at.invocation/machine.QuadLanes].Pixel(at.invocation % machine.QuadLanes)
	return fmt.Sprintf("pixel (%d, %d)", x, y)
}

func groupName(at site) string {
	kind := map[ir.Stage]string{
		ir.Vertex: "vertex", ir.TessControl: "patch", ir.TessEval: "evaluated vertex",
		ir.Geometry: "geometry invocation", ir.Task: "task", ir.Mesh: "mesh",
	}[at.stage]
	return fmt.Sprint(kind, " ", at.invocation)
}

func shapeName(at site) string {
	switch {
	case at.stage == ir.Task:
		return fmt.Sprintf("the workgroups along %c that %s launches", "xyz"[at.comp], groupName(at))
	case at.stage == ir.Mesh:
		return "the number of primitives of " + groupName(at)
	case at.comp == 0:
		return "the number of vertices of " + groupName(at)
	}
	return fmt.Sprintf("the stream, plus %d if it ends a strip, of vertex %d of %s",
		endsStrip, at.comp-1, groupName(at))
}

func blockOutputName(s *ir.Shader, at site) (string, ir.Kind) {
	pastVertices := at.element - int(s.VerticesOut)
	name, kind := outputName(s, at, isWhole(s, at.element))
	switch {
	case s.Stage == ir.Mesh && pastVertices >= 0:
		name += fmt.Sprint(" of primitive ", pastVertices)
	case pastVertices < 0:
		name += fmt.Sprint(" of vertex ", at.element)
	}
	return name + " of " + groupName(at), kind
}

// outputName takes the outputs of a vertex or a pixel, or else those that a patch or a primitive has as a whole.
func outputName(s *ir.Shader, at site, ofWhole bool) (string, ir.Kind) {
	for _, c := range components(s, ir.ModeOut) {
		if (c.variable.Patch || c.variable.PerPrimitive) != ofWhole {
			continue
		}
		isColor := s.Stage == ir.Fragment && c.slot == ir.ResultColor && at.slot == ir.ResultData0
		if word := int32(at.comp) - c.comp; (int(c.slot) == at.slot || isColor) && word >= 0 && word < c.Words() {
			return c.describe(s, at.bits(), word)
		}
	}
	return fmt.Sprintf("slot %d.%c", at.slot, "xyzw"[at.comp]), unknownKind
}

// describe names a component, or one of its two words if a site has fewer bits.
func (c component) describe(s *ir.Shader, size uint8, word int32) (string, ir.Kind) {
	name := c.variable.Name
	t := s.Type(s.SlotType(c.variable))
	if t.Shape != ir.ShapeVector && s.SlotsOf(c.variable) > 1 {
		name += fmt.Sprintf(" (slot %d)", c.slot-c.variable.Location)
	}
	switch {
	case c.variable.Compact:
		name += "." + string("xyzw"[c.comp])
	case t.Comps != 1:
		name += "." + string("xyzw"[c.number])
	}
	if size < c.Bits {
		return fmt.Sprintf("the %s word of %s", [...]string{"low", "high"}[word], name), ir.Uint
	}
	if c.Kind != ir.Float && c.Bits < size { // it is extended with zeros
		return name, ir.Uint
	}
	return name, c.Kind
}

// unknownKind is the kind of a scalar in memory.
const unknownKind = ir.Kind(math.MaxUint8)

func valueText(t ir.Scalar, bits uint64) string {
	unused := 64 - t.Bits
	signed := int64(bits<<unused) >> unused
	if t.Kind == unknownKind {
		t.Kind = ir.Float
		// Below this either way, the bits are a denormal or a NaN.
		if t.Bits == 8 || max(signed, -signed)>>(fp.FractionBits(t.Bits)-1) == 0 {
			t.Kind = ir.Int
		}
	}
	switch t.Kind {
	case ir.Int:
		return strconv.FormatInt(signed, 10)
	case ir.Float:
		return strconv.FormatFloat(fp.Decode(t.Bits, bits), 'g', -1, int(max(t.Bits, 32)))
	}
	return strconv.FormatUint(bits&ir.Mask(t.Bits), 10)
}

// unknownWord is the type of a word in memory.
var unknownWord = ir.Scalar{Kind: unknownKind, Bits: 32}

func assignment(name string, values []string) string {
	if len(values) == 1 {
		return name + " = " + values[0]
	}
	return name + " = (" + strings.Join(values, ", ") + ")"
}

// wordTexts lists scalars that each have a word, or two.
func wordTexts(t ir.Scalar, words []uint32) (texts []string) {
	for own := range slices.Chunk(words, int(t.Words())) {
		bits := uint64(own[0])
		if len(own) > 1 {
			bits = joinWords(own)
		}
		texts = append(texts, valueText(t, bits))
	}
	return texts
}

// inputs lists what the invocation that went wrong was given, as the source names it.
func (m *mismatch) inputs() []string {
	o := m.before.interpret(m.before.source, false)
	var lines []string
	switch m.at.area {
	case pixelOutput, coverage:
		lines = o.varyingLines(m.at)
	case blockOutput, shapeWord:
		if m.after.err == nil {
			lines = o.groupLines(m.at)
		}
	}
	if slices.ContainsFunc(o.source.Shaders, func(s *ir.Shader) bool { return s.Stage.HasWorkgroups() }) {
		for _, group := range o.workgroups() {
			lines = append(lines, assignment("gl_WorkGroupID", wordTexts(ir.Uint32, group.ID[:])))
		}
	}
	return append(lines, o.dataLines()...)
}

// groupLines lists a vertex's attributes, or each input of a primitive with a value for each of its first vertices.
func (o *outcome) groupLines(at site) (lines []string) {
	s := o.source.Stage(at.stage)
	if at.stage == ir.Vertex {
		vertex := &o.vertices[at.invocation]
		return inputLines(s, "", false, func(c component) uint64 { return c.in(vertex.In[c.slot]) })
	}
	inputs := o.groupAt(at).inputs
	for i, b := range inputs {
		bits := func(c component) uint64 { return c.in(b.Slots[c.slot]) }
		if isPatch := at.stage == ir.TessEval && i == len(inputs)-1; isPatch {
			lines = append(lines, inputLines(s, "", true, bits)...)
		} else if i < mostShown {
			lines = append(lines, inputLines(s, machine.Subscript(i), false, bits)...)
		}
	}
	return lines
}

func (o *outcome) varyingLines(at site) []string {
	quad, lane := &o.quads[at.invocation/machine.QuadLanes], at.invocation%machine.QuadLanes
	return inputLines(o.source.Stage(ir.Fragment), "", false, func(c component) uint64 {
		var slot [ir.MaxComps]uint32
		for i, plane := range o.primitive.Planes[c.slot] {
			switch {
			case c.Kind != ir.Float || c.variable.Interp == ir.InterpFlat:
				slot[i] = plane.Origin
			case c.variable.Interp == ir.InterpNoPerspective:
				slot[i] = plane.At(quad.Barycentric[machine.Linear][lane])
			default:
				slot[i] = plane.At(quad.Barycentric[machine.Perspective][lane])
			}
		}
		return c.in(slot)
	})
}

func inputLines(s *ir.Shader, subscript string, ofPatch bool, bits func(component) uint64) (lines []string) {
	var values []string
	list := slices.DeleteFunc(components(s, ir.ModeIn), func(c component) bool { return c.variable.Patch != ofPatch })
	for i, c := range list {
		values = append(values, valueText(c.stored(), bits(c)))
		endsVariable := i+1 == len(list) || list[i+1].variable != c.variable
		if endsVariable {
			lines = append(lines, assignment(c.variable.Name+subscript, values))
			values = nil
		}
	}
	return lines
}

// dataLines lists the uniforms, and how each storage buffer starts out.
func (in *input) dataLines() (lines []string) {
	resources := in.newResources()
	for _, s := range in.source.Shaders {
		layout := machine.NewLayout(s)
		layout.Bind(resources)
		for id, members := range layout.Members {
			for _, line := range uniformLines(resources, &s.Vars[id], members) {
				if !slices.Contains(lines, line) { // stages may share it
					lines = append(lines, line)
				}
			}
		}
	}
	lines = append(lines, bufferLines(resources)...)
	for _, p := range in.bufferPins() {
		value := valueText(unknownWord, uint64(in.pins[p]))
		lines = append(lines, fmt.Sprintf("byte %d of %s = %s", p.index*machine.WordBytes, p.name, value))
	}
	return lines
}

func bufferLines(resources *machine.Resources) (lines []string) {
	names := slices.Sorted(maps.Keys(resources.SeededBuffers))
	if len(names) > mostShown {
		lines = append(lines, fmt.Sprintf("buffers = (%d more than these)", len(names)-mostShown))
	}
	for _, name := range names[:min(len(names), mostShown)] {
		words := resources.SeededBuffers[name].Words
		values := wordTexts(unknownWord, words[:min(len(words), mostShown)])
		if len(words) > mostShown {
			values = append(values, "...")
		}
		lines = append(lines, assignment(name, values))
	}
	return lines
}

// uniformLines lists the first members of a variable, but for samplers, images and those that keep their initializer.
func uniformLines(resources *machine.Resources, v *ir.Variable, members []machine.Member) (lines []string) {
	keepsInitializer := v.Init != nil && resources.KeepsInitializers()
	for i := range members[:min(len(members), mostShown)] {
		member := &members[i]
		if member.Rows > 0 && (!keepsInitializer || resources.Uniforms[member.Key] != nil) {
			lines = append(lines, assignment(member.Key, wordTexts(member.Scalar, resources.AppendValue(nil, member))))
		}
	}
	if len(members) > mostShown {
		lines = append(lines, fmt.Sprintf("%s = (%d more members)", v.Name, len(members)-mostShown))
	}
	return lines
}
