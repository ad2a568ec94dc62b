package nir

import (
	"cmp"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/nirdump"
)

// variables is what a dump declares. A variable enters the IR only when a deref refers to it.
type variables struct {
	list     []*declaration
	byName   map[string]*declaration
	samplers []declaredSampler
	fields   map[string][]surveyedField // by the name of their structure
	types    map[typeUse]ir.TypeID
	// system has the intrinsic that reads each deref of a system value, and the component if it is of one.
	system map[string]systemDeref
	// descriptors has the binding and the element that each of Vulkan's handles stands for.
	descriptors map[ir.Value]descriptor
	buffers     map[string]ir.VarID
}

// declaration is a line such as:
//
//	decl_var centroid shader_in INTERP_MODE_SMOOTH none highp vec2 uv (VARYING_SLOT_VAR0.zw, 32, 0)
type declaration struct {
	words                []string
	mode, typeName, name string
	// place is the location, the driver's location and the binding.
	place       [3]string
	initializer string

	id         ir.VarID
	isInShader bool
}

type declaredSampler struct {
	shape        ir.Type
	first, count int32
}

type surveyedField struct{ name, typeName string }

var otherModes = map[string]ir.Mode{
	"push_const": ir.ModeUniform, "constant": ir.ModeGlobal, "mem_constant": ir.ModeGlobal, "global": ir.ModeGlobal,
	"local": ir.ModeFunction, "system": ir.ModeRemoved,
}

func modeOf(name string) (mode ir.Mode, known bool) {
	if i := slices.Index(modeNames, name); i > 0 {
		return ir.Mode(i), true
	}
	mode, known = otherModes[name]
	return mode, known
}

func (d *declaration) has(word string) bool { return slices.Contains(d.words, word) }

// isQualifier tells the words between the interpolation and the type.
func isQualifier(word string) bool {
	const others = " none highp mediump lowp reorderable speculatable non-uniform non-temporal include-helpers "
	channels, encoding, _ := strings.Cut(word, "_")
	isFormat := strings.Trim(channels, "rgba0123456789") == "" &&
		slices.ContainsFunc(formatSuffixes, func(pair [2]string) bool { return encoding == pair[0] })
	return isFormat || strings.Contains(others, " "+word+" ") || bitsOf(word, accessNames) != 0
}

func parseDeclaration(st statement) (d *declaration, ok bool) {
	if st.op != "decl_var" {
		return nil, false
	}
	d = &declaration{}
	text, initializer, _ := strings.Cut(st.rest, " = ")
	d.initializer = initializer
	before, place, hasPlace := strings.Cut(text, " (")
	if hasPlace {
		inside, after := cutGroup("(" + place)
		copy(d.place[:], items(inside))
		d.words = strings.Fields(after)
	}
	words := strings.Fields(before)
	d.words = append(d.words, words...)
	next := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "INTERP_MODE_") })
	if next > 0 {
		d.mode = words[next-1]
	}
	for next++; next < len(words)-1 && isQualifier(words[next]); {
		next++
	}
	if next >= len(words) {
		return nil, false
	}
	d.typeName = words[next]
	d.name = strings.Join(words[next+1:], " ")
	return d, true
}

// survey notes the fields that the code refers to.
func (vs *variables) survey(statements []statement) {
	*vs = variables{
		byName: map[string]*declaration{}, fields: map[string][]surveyedField{}, types: map[typeUse]ir.TypeID{},
		system: map[string]systemDeref{}, descriptors: map[ir.Value]descriptor{}, buffers: map[string]ir.VarID{},
	}
	typeOfValue := map[string]string{}
	for _, st := range statements {
		if st.op == "load_param" {
			_, named := st.sourcesAndIndices()
			typeOfValue[st.result.name] = named.get(parameterTypeKey)
		}
		if !strings.HasPrefix(st.op, "deref_") || st.isIntrinsic {
			continue
		}
		path, _, typeName := splitDeref(st.rest)
		typeOfValue[st.result.name] = typeName
		if parent, name, isField := strings.Cut(strings.TrimPrefix(path, "&"), "->"); isField {
			owner := typeOfValue[parent]
			isKnown := slices.ContainsFunc(vs.fields[owner], func(f surveyedField) bool { return f.name == name })
			if !isKnown {
				limits.Enforce(len(vs.fields[owner]), limits.Members, "fields in a structure")
				vs.fields[owner] = append(vs.fields[owner], surveyedField{name, typeName})
			}
		}
	}
}

func (r *reader) declaration() {
	d, ok := parseDeclaration(*r.at)
	if !ok {
		r.failf("a declaration needs a type and a name")
	}
	vs := &r.variables
	limits.Enforce(len(vs.list), limits.CorpusFiles, "variables")
	vs.list = append(vs.list, d)
	vs.byName[d.name] = d
	base, _, _ := strings.Cut(d.typeName, "[")
	const mostSamplers = 256
	if shape, _ := opaqueType(base); shape.Shape == ir.ShapeSampler && len(vs.samplers) < mostSamplers {
		count := r.s.Type(r.typeNamed(typeUse{name: d.typeName}, 0)).Units
		vs.samplers = append(vs.samplers, declaredSampler{shape, r.number(d.place[2]), count})
	}
}

func (vs *variables) isDeclared(name string) bool { return vs.byName[name] != nil }

// location returns the first slot and component of an input or an output.
func (d *declaration) location(stage ir.Stage, mode ir.Mode) (slot, component int32, ok bool) {
	name, letters, _ := strings.Cut(d.place[0], ".")
	slot, ok = slotNamesOf(stage, mode).slot(name, stage.HasTessellation())
	if letters != "" {
		component = int32(max(strings.IndexByte(shortLetters, letters[0]), 0))
	}
	return slot, component, ok
}

// slotAtBase is for older releases, whose intrinsics have only the driver's number.
func (vs *variables) slotAtBase(r *reader, mode ir.Mode, base int32) int32 {
	for _, d := range vs.list {
		slot, _, ok := d.location(r.s.Stage, mode)
		if ok && d.mode == modeNames[mode] && r.number(d.place[1]) == base {
			return slot
		}
	}
	if r.s.Stage == ir.Fragment && mode == ir.ModeOut {
		return ir.ResultData0
	}
	return base
}

// declaredSlots returns the slots of the inputs or the outputs: those of each vertex, and those of the patch.
func (vs *variables) declaredSlots(r *reader, mode ir.Mode) (vertex, patch ir.SlotSet) {
	s := r.s
	for _, d := range vs.list {
		if _, _, ok := d.location(s.Stage, mode); !ok || d.mode != modeNames[mode] {
			continue
		}
		v := r.interfaceVariable(d, mode)
		if s.IsArrayed(&v) && s.Type(v.Type).Shape != ir.ShapeArray {
			continue
		}
		set := &vertex
		if v.Patch {
			set = &patch
		}
		set.Add(v.Location, v.Location+s.SlotsOf(&v))
	}
	return vertex, patch
}

func (r *reader) interfaceVariable(d *declaration, mode ir.Mode) ir.Variable {
	v := ir.Variable{Name: d.name, Mode: mode, Type: r.typeNamed(typeUse{name: d.typeName}, 0)}
	var ok bool
	v.Location, v.Component, ok = d.location(r.s.Stage, mode)
	if !ok {
		r.unsupported("", "%s has no location that nirlab knows: print the shader after it is linked", d.name)
	}
	for interp, name := range interpNames {
		if d.has(name) {
			v.Interp = int32(interp)
		}
	}
	v.Centroid = d.has("centroid")
	v.Sample = d.has("sample")
	v.Patch = d.has("patch")
	v.PerPrimitive = d.has("per_primitive")
	v.Invariant = d.has("invariant")
	v.Compact = d.has("compact")
	return v
}

// variable returns the IR's variable for a declaration, which it adds the first time.
func (r *reader) variable(d *declaration, mode ir.Mode) ir.VarID {
	s := r.s
	if d.isInShader {
		return d.id
	}
	v := ir.Variable{Name: d.name, Mode: mode, Func: ir.FuncID(s.At(r.open[0]).Get(ir.Callee))}
	use := typeUse{name: d.typeName, isPrivate: mode.IsPrivate(), isBlock: mode == ir.ModeUBO || mode == ir.ModeSSBO}
	for _, word := range d.words {
		if mode == ir.ModeImage && isQualifier(word) {
			use.format = cmp.Or(use.format, glslFormat(word))
		}
		v.Access |= bitsOf(word, accessNames)
	}
	v.Type = r.typeNamed(use, 0)
	switch inner := s.Type(s.Innermost(v.Type)); {
	case mode == ir.ModeIn || mode == ir.ModeOut:
		v = r.interfaceVariable(d, mode)
	case use.isBlock && !inner.Block:
		r.unsupported(d.name, "nirlab reads the members of a block without a name only once they have offsets")
	case inner.Shape == ir.ShapeImage:
		v.Mode = ir.ModeImage
	}
	if v.Mode != ir.ModeFunction {
		v.Func = 0
	}
	r.giveUnits(&v)
	if d.initializer != "" && mode.IsPrivate() { // a uniform's only holds until the application sets another
		v.Init = r.initialValue(d.initializer, v.Type)
	}
	d.id, d.isInShader = s.AddVar(v), true
	return d.id
}

func (r *reader) giveUnits(v *ir.Variable) {
	taken := &r.resources.unitsTaken[v.Mode]
	units := r.s.Type(v.Type).Units
	if units == 0 {
		return
	}
	if v.Mode == ir.ModeUBO {
		*taken = max(*taken, 1) // after the default block
	}
	v.Unit, v.Binding = *taken, *taken
	*taken += units
	limits.Enforce(int(*taken), mostUnits, "buffers, samplers or images")
}

// initialValue reads "{ { 1.0, 2.0 }, { 0x3, 0x4 } }" as the words of a type.
func (r *reader) initialValue(text string, id ir.TypeID) []uint32 {
	s := r.s
	words := make([]uint32, (s.Type(id).Size+ir.WordBytes-1)/ir.WordBytes)
	if strings.Trim(text, "{} ") == "null" {
		return words
	}
	list := items(strings.NewReplacer("{", "", "}", "").Replace(text))
	if len(list) != len(words) {
		r.unsupported("", "nirlab reads initial values only of 32-bit numbers, in vectors and arrays")
	}
	for i, item := range list {
		word, _ := nirdump.CutWord(item)
		words[i] = uint32(r.literal(32, strings.Replace(word, "true", "1", 1)))
	}
	return words
}
