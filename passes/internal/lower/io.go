package lower

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// The passes that turn input and output variables into slots.
var (
	OutputsToTemporaries = pass.Lowering("lower_io_to_temporaries",
		"Keeps each output in a private variable, and stores it once, at the end.", outputsToTemporaries)
	// IO needs IndirectInputs first.
	IO = pass.Lowering("lower_io", "Turns inputs and outputs into loads and stores of numbered slots.", lowerIO)
)

func outputsToTemporaries(c *pass.Context) bool {
	s := c.S
	var outputs []ir.VarID
	temporaries := map[ir.VarID]ir.VarID{}
	for v := range s.All() {
		id := ir.VarID(s.At(v).Get(ir.Var))
		if s.Op(v) != ir.OpDerefVar || s.Var(id).Mode != ir.ModeOut {
			continue
		}
		if _, ok := temporaries[id]; !ok {
			output := s.Var(id)
			temporaries[id] = s.AddVar(ir.Variable{Name: output.Name + "_temp", Mode: ir.ModeGlobal, Type: output.Type})
			outputs = append(outputs, id)
		}
		s.At(v).Set(ir.Var, int32(temporaries[id]))
	}
	slices.Sort(outputs)
	b := s.AtEnd(ir.Main)
	for _, id := range outputs {
		var values []ir.Value
		eachVector(&b, b.DerefVar(temporaries[id]), 0, func(vector ir.Value, _ int32) {
			values = append(values, b.Load(vector))
		})
		eachVector(&b, b.DerefVar(id), 0, func(vector ir.Value, _ int32) {
			b.Store(vector, values[0])
			values = values[1:]
		})
	}
	return outputs != nil
}

func lowerIO(c *pass.Context) bool {
	s := c.S
	var path deref.Path
	start := atStart(s, ir.Main)
	top := start.Undef(32, 1) // holds the place
	changed := rewriteAccesses(s, func(v ir.Value, mode ir.Mode) bool {
		if mode != ir.ModeIn && mode != ir.ModeOut {
			return false
		}
		path.Trace(s, s.Arg(v, 0))
		switch {
		case path.OutOfRange:
			s.Rewrite(v, ir.OpUndef)
		case mode == ir.ModeOut:
			lowerOutput(s, v, &path)
		default:
			if isReadAtTop(s, v, s.Var(path.Var)) {
				s.Move(v, top)
			}
			lowerInput(s, v, &path)
		}
		return true
	})
	s.Remove(top)
	return deref.RemoveDead(s) || changed
}

// isReadAtTop tells the inputs that Mesa copies into temporaries: attributes,
// and the varyings that its linker has to unpack.
func isReadAtTop(s *ir.Shader, load ir.Value, variable *ir.Variable) bool {
	if s.Stage == ir.Vertex {
		return true
	}
	t := s.Type(variable.Type)
	fillsSlots := t.Matrix && s.Type(t.Elem).Comps == ir.MaxComps
	return s.Op(load) == ir.OpLoadDeref && variable.Location >= ir.SlotVar0 && t.Shape != ir.ShapeVector && !fillsSlots
}

func setSlot(s *ir.Shader, v ir.Value, path *deref.Path) {
	variable := s.Var(path.Var)
	slot, component := path.Constant(deref.Slots), variable.Component
	if variable.Compact {
		slot, component = (component+slot)/ir.MaxComps, (component+slot)%ir.MaxComps
	}
	s.At(v).Set(ir.Base, variable.Location+slot)
	s.At(v).Set(ir.Component, component)
}

// lowerOutput leaves out what the shader never sets, such as the rest of gl_FragData.
func lowerOutput(s *ir.Shader, v ir.Value, path *deref.Path) {
	value := s.Arg(v, 1)
	mask := s.At(v).Get(ir.WriteMask) &^ s.UndefinedMask(value)
	if mask == 0 {
		s.Remove(v)
		return
	}
	s.Rewrite(v, ir.OpStoreOutput, ir.Whole(value))
	s.At(v).Set(ir.WriteMask, mask)
	setSlot(s, v, path)
}

// lowerInput assumes one sample for each pixel, so the centroid and the samples are the pixel's centre.
func lowerInput(s *ir.Shader, v ir.Value, path *deref.Path) {
	interp := s.Var(path.Var).Interp
	if s.Stage != ir.Fragment || interp == ir.InterpFlat || s.Type(s.DerefType(s.Arg(v, 0))).Scalar.Kind != ir.Float {
		s.Rewrite(v, ir.OpLoadInput)
		setSlot(s, v, path)
		return
	}
	b := s.Before(v)
	var barycentric ir.Value
	if s.Op(v) == ir.OpInterpDerefAtOffset {
		barycentric = b.Intrinsic(ir.OpLoadBarycentricAtOffset, 32, 2, s.Arg(v, 1))
	} else {
		barycentric = b.Intrinsic(ir.OpLoadBarycentricPixel, 32, 2)
	}
	s.At(barycentric).Set(ir.InterpMode, interp)
	s.Rewrite(v, ir.OpLoadInterpolatedInput, ir.Whole(barycentric))
	setSlot(s, v, path)
}
