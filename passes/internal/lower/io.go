package lower

import (
	"cmp"
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// A deref of an input or an output becomes a slot, a component, and where they apply a vertex and an offset.
//
//	load_deref a[%1][%2], with a at slot 32   =>  load_per_vertex_input (%1, %2) (base=32)

// IO needs IndirectInputs first.
var IO = pass.Lowering("lower_io", "Turns inputs and outputs into loads and stores of numbered slots.", lowerIO)

func lowerIO(c *pass.Context) bool {
	s := c.S
	var a slotAccess
	var early []ir.Value
	var sized []sizedAccess
	changed := rewriteAccesses(s, func(v ir.Value, mode ir.Mode) bool {
		if mode != ir.ModeIn && mode != ir.ModeOut {
			return false
		}
		a.start(s, v)
		if scalar := s.Type(s.DerefType(s.Arg(v, 0))).Scalar; scalar.Bits != 32 && scalar.Kind != ir.Bool {
			sized = append(sized, sizedAccess{v, scalar})
		}
		switch isStore := s.Op(v) == ir.OpStoreDeref; {
		case a.path.OutOfRange && isStore:
			s.Remove(v)
		case a.path.OutOfRange:
			s.Rewrite(v, ir.OpUndef)
		case isStore:
			a.store(v)
		default:
			if (!c.Options.Interface.InputsInPlace || s.Separate && s.Stage == ir.Fragment) && a.isReadAtTop(v) {
				early = append(early, v)
			}
			a.load(v)
		}
		return true
	})
	moveLoadsToTop(s, early)
	for _, access := range sized {
		access.toWords(s)
	}
	return deref.RemoveDead(s) || changed
}

// slotAccess lowers one instruction.
type slotAccess struct {
	ir.Builder
	path     deref.Path // without the step to a vertex or a primitive
	variable *ir.Variable
	element  ir.Value // the vertex or the primitive, or None
	isDirect bool     // no index is dynamic
}

func (a *slotAccess) start(s *ir.Shader, v ir.Value) {
	a.Builder = s.Before(v)
	a.path.Trace(s, s.Arg(v, 0))
	a.variable = s.Var(a.path.Var)
	a.isDirect = a.path.FirstIndirect() < 0
	a.element = ir.None
	if s.IsArrayed(a.variable) {
		a.element = s.Arg(a.path.Steps[0].Deref, 1)
		a.path.Steps = slices.Delete(a.path.Steps, 0, 1)
	}
}

// isReadAtTop tells the inputs that Mesa copies into temporaries: attributes,
// an OpenGL geometry shader's, and the varyings that its linker has to unpack.
func (a *slotAccess) isReadAtTop(load ir.Value) bool {
	s := a.S
	switch s.Stage {
	case ir.Vertex:
		return true
	case ir.Geometry:
		return !s.Vulkan && a.isDirect && s.Op(a.element) == ir.OpConst
	case ir.Fragment:
		t := s.Type(a.variable.Type)
		fillsSlots := t.Matrix && s.Type(t.Elem).Comps == ir.MaxComps
		isGeneric := a.variable.Location >= ir.SlotVar0
		return s.Op(load) == ir.OpLoadDeref && isGeneric && t.Shape != ir.ShapeVector && !fillsSlots
	}
	return false
}

// moveLoadsToTop takes along the source of each, which has none of its own.
func moveLoadsToTop(s *ir.Shader, loads []ir.Value) {
	if s.Stage == ir.Geometry {
		sortAsDeclared(s, loads)
	}
	b := atStart(s, ir.Main)
	top := b.Undef(32, 1) // holds the place
	for _, load := range loads {
		s.Move(load, top)
		if len(s.Srcs(load)) == 0 {
			continue
		}
		if source := s.Arg(load, 0); s.UsedOnce(source) {
			s.Move(source, load)
		} else {
			before := s.Before(load)
			s.SetArg(load, 0, before.Duplicate(source))
		}
	}
	s.Remove(top)
}

// sortAsDeclared orders a geometry shader's loads by variable, then by vertex, then by slot.
func sortAsDeclared(s *ir.Shader, loads []ir.Value) {
	var owner [ir.SlotCount]int
	for id, v := range s.Vars {
		for slot := v.Location; v.Mode == ir.ModeIn && slot < min(v.Location+s.SlotsOf(&v), ir.SlotCount); slot++ {
			owner[slot] = id
		}
	}
	slices.SortStableFunc(loads, func(a, b ir.Value) int {
		slotA, slotB := s.At(a).Get(ir.Base), s.At(b).Get(ir.Base)
		return cmp.Or(
			cmp.Compare(owner[slotA], owner[slotB]),
			cmp.Compare(s.Const(s.ArrayIndex(a))[0], s.Const(s.ArrayIndex(b))[0]),
			cmp.Compare(slotA, slotB))
	})
}

// become gives an access its lowered op, with some first sources and then those of its place.
func (a *slotAccess) become(v ir.Value, op ir.Op, srcs ...ir.Src) {
	s := a.S
	if a.element != ir.None {
		srcs = append(srcs, ir.Whole(a.element))
	}
	slot, component := a.path.Constant(deref.Slots), a.variable.Component
	isIndirect := a.path.FirstIndirect() >= 0
	switch {
	case a.variable.Compact:
		slot, component = (component+slot)/ir.MaxComps, (component+slot)%ir.MaxComps
	case isIndirect:
		slot = 0
		srcs = append(srcs, ir.Whole(a.path.Position(&a.Builder, deref.Slots, 0)))
	}
	s.Rewrite(v, op, srcs...)
	s.At(v).Set(ir.Base, a.variable.Location+slot)
	s.At(v).Set(ir.Component, component)
	if isIndirect {
		s.At(v).Set(ir.Range, s.SlotsOf(a.variable))
	}
}

// outputOp chooses among the ops for an output of no vertex, of a vertex and of a primitive.
func (a *slotAccess) outputOp(plain, perVertex, perPrimitive ir.Op) ir.Op {
	switch {
	case a.element == ir.None:
		return plain
	case a.variable.PerPrimitive:
		return perPrimitive
	}
	return perVertex
}

// store leaves out what the shader never sets, such as the rest of gl_FragData.
func (a *slotAccess) store(v ir.Value) {
	s := a.S
	value := s.Arg(v, 1)
	mask := s.At(v).Get(ir.WriteMask) &^ s.UndefinedMask(value)
	if mask == 0 {
		s.Remove(v)
		return
	}
	a.become(v, a.outputOp(ir.OpStoreOutput, ir.OpStorePerVertexOutput, ir.OpStorePerPrimitiveOutput), ir.Whole(value))
	s.At(v).Set(ir.WriteMask, mask)
}

func (a *slotAccess) load(v ir.Value) {
	s := a.S
	isFloat := s.Type(s.DerefType(s.Arg(v, 0))).Scalar.Kind == ir.Float
	switch {
	case a.variable.Mode == ir.ModeOut:
		a.become(v, a.outputOp(ir.OpLoadOutput, ir.OpLoadPerVertexOutput, ir.OpLoadPerPrimitiveOutput))
	case a.element != ir.None:
		a.become(v, ir.OpLoadPerVertexInput)
	case s.Stage != ir.Fragment || a.variable.Interp == ir.InterpFlat || !isFloat:
		a.become(v, ir.OpLoadInput)
	default:
		a.become(v, ir.OpLoadInterpolatedInput, ir.Whole(a.barycentric(v)))
	}
}

// barycentric assumes one sample for each pixel, so the centroid and the samples are the pixel's centre.
func (a *slotAccess) barycentric(load ir.Value) (barycentric ir.Value) {
	if a.S.Op(load) == ir.OpInterpDerefAtOffset {
		barycentric = a.Intrinsic(ir.OpLoadBarycentricAtOffset, 32, 2, a.S.Arg(load, 1))
	} else {
		barycentric = a.Intrinsic(ir.OpLoadBarycentricPixel, 32, 2)
	}
	a.S.At(barycentric).Set(ir.InterpMode, a.variable.Interp)
	return barycentric
}
