package nir

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"nirlab/internal/ir"
)

// Once they are lowered, buffers, textures and images are numbers in the driver's table, and the variables in a
// dump say too little to match them up. So each number that the code uses gets a variable of its own. A buffer's
// words get their kinds from what reads them, which gives a loop's bound a small integer when the shader is run.
//
//	%1 = load_ubo (2, 16); ilt %0, %1.x; fmul %1.y, %2   =>   block 2 { int at 16; float at 20 }

const (
	// mostUnits is the size of the driver's table.
	mostUnits = 256
	// guessedUnits is how many are declared for a number that is only known at run time.
	guessedUnits = 32
	// A buffer is declared up to the last constant offset within mostBufferBytes, or guessedBytes for the others.
	mostBufferBytes = 64 << 10
	guessedBytes    = 4 << 10

	// defaultBlockName is declared once OpenGL's uniforms are in a buffer.
	defaultBlockName = "uniform_0"
)

type resources struct {
	// pushed has the loads of the default block that the reader made, and sizes the vectors of a size and levels.
	pushed map[ir.Value]bool
	sizes  []ir.Value
	// pushData has those of the pushed loads that the driver has settled on.
	pushData []pushLoad
	// shapes has the type of the sampler or the image that an instruction names by number.
	shapes map[ir.Value]ir.Type
	// surplus is by how much each texture's number exceeds its sampler's, at least. It is nil before the first.
	surplus        *int32
	lacksConstants bool
	// unitsTaken counts the units that variables have, by mode.
	unitsTaken [ir.ModeTaskPayload + 1]int32
}

// note keeps the type of an intrinsic's image.
func (c *resources) note(r *reader, v ir.Value, named indices) {
	in := r.s.At(v)
	if !in.Op.Has(ir.Dim) || r.s.DerefType(r.s.Arg(v, 0)) != 0 {
		return
	}
	shape := ir.Type{Shape: ir.ShapeImage, Dim: in.Get(ir.Dim), Arrayed: in.Get(ir.Arrayed) != 0}
	shape.Format = glslFormat(named.get("format"))
	shape.Scalar = typeOf(ir.Kind(in.Get(ir.DataKind)), 32)
	if in.Op.IsAtomic() && in.Get(ir.Atomic) < ir.AtomicFAdd {
		shape.Scalar = ir.Uint32
	}
	c.shapes[v] = shape
}

func (c *resources) noteLookup(r *reader, v ir.Value, l *lookup, shape ir.Type) {
	if r.s.DerefType(l.sources[ir.TexTexture]) != 0 {
		return
	}
	c.shapes[v] = shape
	if l.samplerOffset != ir.None {
		return
	}
	if surplus := max(l.texture-max(l.sampler, 0), 0); c.surplus == nil || surplus < *c.surplus {
		c.surplus = &surplus
	}
}

// isStorage reads 26.1's query for the size of a storage buffer, and reports whether the lookup was one.
func (c *resources) isStorage(r *reader, l *lookup) bool {
	isBuffer := func(declared declaredSampler) bool { return declared.shape.Dim == ir.DimBuffer }
	if r.at.op != "resinfo_intel" || slices.ContainsFunc(r.variables.samplers, isBuffer) {
		return false
	}
	unit := r.b.Int(l.texture)
	if l.offset != ir.None {
		unit = r.plus(l.offset, l.texture)
	}
	r.define(r.first(r.b.Intrinsic(ir.OpGetSsboSize, 32, 1, unit), l.comps))
	return true
}

// unitSource returns the mode of the resource that an instruction names by number, and which source that is.
func (r *reader) unitSource(v ir.Value) (mode ir.Mode, source int) {
	switch r.s.Op(v) {
	case ir.OpLoadUbo:
		return ir.ModeUBO, 0
	case ir.OpLoadSsbo, ir.OpSsboAtomic, ir.OpSsboAtomicSwap, ir.OpGetSsboSize, ir.OpLoadSsboAddress:
		return ir.ModeSSBO, 0
	case ir.OpStoreSsbo:
		return ir.ModeSSBO, 1
	}
	switch r.resources.shapes[v].Shape {
	case ir.ShapeSampler:
		return ir.ModeUniform, 0
	case ir.ShapeImage:
		return ir.ModeImage, 0
	}
	return ir.ModeRemoved, 0
}

// accessesByUnit lists the instructions that name each unit of a mode, and those whose unit is not constant.
func (r *reader) accessesByUnit(mode ir.Mode) (byUnit map[int32][]ir.Value, anywhere []ir.Value) {
	byUnit = map[int32][]ir.Value{}
	for v := range r.s.All() {
		found, source := r.unitSource(v)
		if found != mode {
			continue
		}
		unit, isConstant := r.known(r.s.Arg(v, source))
		switch {
		case !isConstant:
			anywhere = append(anywhere, v)
		case unit < 0 || unit >= mostUnits:
			r.at.number = int(r.s.At(v).Line)
			r.unsupported("", "nirlab numbers buffers, textures and images from 0 to %d, not %d", mostUnits-1, unit)
		default:
			byUnit[unit] = append(byUnit[unit], v)
		}
	}
	return byUnit, anywhere
}

// renumber changes the constant units of some accesses.
func (r *reader) renumber(accesses []ir.Value, unit int32) {
	for _, v := range accesses {
		_, source := r.unitSource(v)
		b := r.s.Before(v)
		r.s.SetArg(v, source, b.Int(unit))
	}
}

func (r *reader) declareResources() {
	r.findDefaultBlock()
	if surplus := r.resources.surplus; surplus != nil && *surplus > 0 {
		// The IR's sampler has its texture's number, and a high one would cost a header.
		byUnit, anywhere := r.accessesByUnit(ir.ModeUniform)
		for _, unit := range slices.Sorted(maps.Keys(byUnit)) {
			if anywhere == nil || r.isToday() {
				r.renumber(byUnit[unit], max(unit-*surplus, 0))
			}
		}
	}
	for _, mode := range []ir.Mode{ir.ModeUBO, ir.ModeSSBO, ir.ModeUniform, ir.ModeImage} {
		r.declareUnits(mode)
	}
}

// findDefaultBlock gives unit 0 to the default block, and to no other. It has the lowest number, if it is a buffer.
func (r *reader) findDefaultBlock() {
	byUnit, _ := r.accessesByUnit(ir.ModeUBO)
	units := slices.Sorted(maps.Keys(byUnit))
	hasVariables := slices.ContainsFunc(r.s.Vars, func(v ir.Variable) bool {
		return v.Mode == ir.ModeUniform && r.s.Type(v.Type).Size > 0
	})
	isDeclared := r.variables.isDeclared(defaultBlockName) || r.isFragment
	isBuffer := isDeclared && len(r.resources.pushed) == 0 && !hasVariables
	if isBuffer && len(units) > 0 {
		r.renumber(byUnit[units[0]], 0)
		return
	}
	if hasVariables && len(r.resources.pushed) > 0 {
		r.unsupported("", "nirlab does not read a shader with some uniforms lowered and others not")
	}
	for _, unit := range units {
		loads := slices.DeleteFunc(byUnit[unit], func(v ir.Value) bool { return r.resources.pushed[v] })
		r.renumber(loads, min(unit+max(r.resources.unitsTaken[ir.ModeUBO], 1), mostUnits-1))
	}
}

// declareUnits declares each unit that the code names, and arrays over the others if it works one out.
func (r *reader) declareUnits(mode ir.Mode) {
	byUnit, anywhere := r.accessesByUnit(mode)
	for unit := r.resources.unitsTaken[mode]; unit < mostUnits; {
		count := int32(1)
		accesses := byUnit[unit]
		if unit < guessedUnits && (unit > 0 || mode != ir.ModeUBO) {
			for accesses == nil && byUnit[unit+count] == nil && unit+count < guessedUnits {
				count++
			}
			accesses = append(accesses, anywhere...)
		}
		if accesses != nil {
			r.declareUnit(mode, unit, count, accesses)
		}
		unit += count
	}
}

func (r *reader) declareUnit(mode ir.Mode, unit, count int32, accesses []ir.Value) {
	s := r.s
	v := ir.Variable{Name: fmt.Sprintf("%s%d", modeNames[mode], unit), Mode: mode, Unit: unit, Binding: unit}
	switch {
	case mode == ir.ModeUniform || mode == ir.ModeImage:
		// A query says least about the texels.
		best := max(slices.IndexFunc(accesses, func(v ir.Value) bool { return len(s.Srcs(v)) > 2 }), 0)
		v.Type = s.AddType(r.resources.shapes[accesses[best]])
		v.Name = strings.Replace(v.Name, "uniform", "texture", 1)
	case mode == ir.ModeUBO && unit == 0:
		for _, field := range r.fieldsFor(accesses, mode) {
			name := "uniform_" + field.Name
			s.AddVar(ir.Variable{Name: name, Mode: ir.ModeUniform, Type: field.Type, Offset: field.Offset})
			s.UniformSize = field.Offset + s.Type(field.Type).Size
		}
		return
	default:
		v.Type = s.AddType(ir.Type{Shape: ir.ShapeStruct, Block: true, Fields: r.fieldsFor(accesses, mode)})
	}
	if count > 1 {
		v.Type = s.AddType(ir.Type{Shape: ir.ShapeArray, Elem: v.Type, Len: count})
	}
	s.AddVar(v)
}
