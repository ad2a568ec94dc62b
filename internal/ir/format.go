package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The text form starts with this word and its version. Version 2 adds what a stage
// remembers of the passes, so a front end's output is still written as version 1.
const (
	textMagic    = "nirlab-ir"
	firstVersion = 1
	textVersion  = 2
)

var (
	boolNames  = []string{"false", "true"}
	shapeNames = []string{"", "vector", "array", "struct", "sampler", "image"}
	flagNames  = []string{"!", ".nsw", ".nuw", ".sz", ".inf", ".nan", ".mp"} // suffixes of an op, in the order of Flags
)

// format says how the text form writes a number as key=value.
type format struct {
	key    string
	always bool     // written even when it is 0
	names  []string // for an enumeration
	bits   []string // for a set
	joint  string   // between the members of a set
	mask   bool     // for a set of components
}

func (f *format) write(n int32) string {
	switch {
	case f.mask:
		var comps Swizzle
		count := 0
		for comp := range MaxWidth {
			if n>>comp&1 != 0 {
				comps = comps.With(count, comp)
				count++
			}
		}
		return comps.text(count, 0)
	case f.bits != nil:
		var members []string
		for i, name := range f.bits {
			if n>>i&1 != 0 {
				members = append(members, name)
			}
		}
		return strings.Join(members, f.joint)
	case n >= 0 && int(n) < len(f.names):
		return f.names[n]
	}
	return strconv.Itoa(int(n))
}

func (f *format) read(text string) (int32, error) {
	if f.names != nil {
		return lookUp(f.key, f.names, text)
	}
	if f.mask {
		return readMask(f.key, text)
	}
	if f.bits == nil {
		n, err := strconv.ParseInt(text, 0, 32)
		if err != nil {
			return 0, fmt.Errorf("%s must be a 32-bit integer, not %q", f.key, text)
		}
		return int32(n), nil
	}
	set := int32(0)
	for member := range strings.SplitSeq(text, f.joint) {
		bit, err := lookUp(f.key, f.bits, member)
		if err != nil {
			return 0, err
		}
		set |= 1 << bit
	}
	return set, nil
}

func readMask(what, text string) (mask int32, err error) {
	comps, ok := parseSwizzle(text)
	if !ok {
		return 0, fmt.Errorf("%s must be letters of %s, or of a to p, not %q", what, swizzleLetters, text)
	}
	for comp := range comps.Reads(len(text)) {
		mask |= 1 << comp
	}
	return mask, nil
}

func lookUp(what string, names []string, text string) (int32, error) {
	if i := slices.Index(names, text); i >= 0 && text != "" {
		return int32(i), nil
	}
	return 0, fmt.Errorf("%s must be one of %s, not %q", what, strings.TrimLeft(strings.Join(names, ", "), ", "), text)
}

// property is a field of a declaration. One list serves the printer and the parser.
type property struct {
	format
	field any // a *int32, a *Kind or a *bool
}

func (p *property) get() int32 {
	switch field := p.field.(type) {
	case *bool:
		return int32(boolBits(*field))
	case *Kind:
		return int32(*field)
	}
	return *p.field.(*int32)
}

func (p *property) set(n int32) {
	switch field := p.field.(type) {
	case *bool:
		*field = n != 0
	case *Kind:
		*field = Kind(n)
	case *int32:
		*field = n
	}
}

func number(key string, field *int32) property { return property{format{key: key}, field} }

func floatControls(key string, field *int32) property {
	return property{format{key: key, bits: floatControlNames, joint: "|"}, field}
}

func flag(key string, field *bool) property {
	return property{format{key: key, names: boolNames}, field}
}

func (info *Info) properties() []property {
	return slices.Concat([]property{
		flag("separate", &info.Separate),
		flag("subgroups", &info.Subgroups),
		flag("non_uniform", &info.NonUniform),
		flag("device_addresses", &info.DeviceAddresses),
		flag("vulkan", &info.Vulkan),
		flag("origin_upper_left", &info.OriginUpperLeft),
		flag("discard_leaves_loops", &info.DiscardLeavesLoops),
		flag("colors_clamped", &info.ColorsClamped),
		flag("cubes_normalized", &info.CubesNormalized),
		flag("origin_applied", &info.OriginApplied),
		flag("pixel_center_integer", &info.PixelCenterInteger),
		flag("early_fragment_tests", &info.EarlyFragmentTests),
		floatControls("float_controls16", &info.FloatControls[0]),
		floatControls("float_controls32", &info.FloatControls[1]),
		floatControls("float_controls64", &info.FloatControls[2]),
		number("advanced_blend", &info.AdvancedBlend),
		number("local_size_x", &info.WorkgroupSize[0]),
		number("local_size_y", &info.WorkgroupSize[1]),
		number("local_size_z", &info.WorkgroupSize[2]),
		number("uniform_size", &info.UniformSize),
		number("shared_size", &info.SharedSize),
		number("scratch_size", &info.ScratchSize),
	}, info.Topology.properties(), info.Push.properties())
}

func (v *Variable) properties() []property {
	return []property{
		number("location", &v.Location),
		number("component", &v.Component),
		{format{key: "interp", names: interpNames}, &v.Interp},
		flag("mediump", &v.Mediump),
		flag("smooth", &v.Smooth),
		flag("centroid", &v.Centroid),
		flag("sample", &v.Sample),
		flag("compact", &v.Compact),
		flag("invariant", &v.Invariant),
		flag("patch", &v.Patch),
		flag("per_primitive", &v.PerPrimitive),
		flag("explicit", &v.Explicit),
		flag("captured", &v.Captured),
		flag("unsplit", &v.Unsplit),
		number("offset", &v.Offset),
		number("unit", &v.Unit),
		number("binding", &v.Binding),
		flag("unbound", &v.Unbound),
		flag("counter", &v.Counter),
		flag("open", &v.Open),
		flag("aliased", &v.Aliased),
		{format{key: "view", names: ImageViews}, &v.View},
		{indexFormats[Access], &v.Access},
	}
}

func (t *Type) properties() []property {
	switch t.Shape {
	case ShapeVector:
		return []property{number("stride", &t.Stride)}
	case ShapeArray:
		return []property{number("len", &t.Len), number("stride", &t.Stride), flag("matrix", &t.Matrix)}
	case ShapeStruct:
		return []property{flag("block", &t.Block)}
	}
	return []property{
		{indexFormats[Dim], &t.Dim},
		flag("array", &t.Arrayed),
		flag("shadow", &t.Shadow),
		{indexFormats[DataKind], &t.Scalar.Kind},
	}
}

// vectorName spells a vector type as float32x4, or a scalar as int32.
func vectorName(t *Type) string {
	return kindNames[t.Scalar.Kind] + sizeName(t.Scalar.Bits, int(t.Comps))
}

func sizeName(bits uint8, comps int) string {
	if comps == 1 {
		return strconv.Itoa(int(bits))
	}
	return strconv.Itoa(int(bits)) + "x" + strconv.Itoa(comps)
}

// edgeName labels a phi's source. Several breaks or continues come in program order.
func edgeName(op Op) string {
	switch op {
	case OpElse:
		return "then"
	case OpEndIf:
		return "else"
	case OpLoop:
		return "entry"
	case OpEndLoop:
		return "back"
	}
	return op.String()
}

// needsSecondVersion reports whether the declarations have something that version 1 of the text lacks.
func (s *Shader) needsSecondVersion() bool {
	isFirstStage := s.Stage == Vertex || s.Stage == Fragment || s.Stage == Compute
	isNew := func(v Variable) bool { return v.Explicit || v.Captured || v.Unsplit || v.PerPrimitive || v.Open }
	isLowered := s.ColorsClamped || s.CubesNormalized || s.OriginApplied || s.Push.Chosen
	return !isFirstStage || isLowered || s.Captures || slices.ContainsFunc(s.Vars, isNew)
}
