package lower

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// The passes that put private variables in the place of inputs and outputs.
var (
	OutputsToTemporaries = pass.Lowering("lower_io_to_temporaries",
		"Keeps each output in a private variable, and stores it at the end or at each emit. "+
			"In OpenGL, also copies the inputs that have a dynamic index.", outputsToTemporaries)
	InputsToTemporaries = &pass.Pass{Switch: OutputsToTemporaries.Switch, Run: inputsToTemporaries}
)

func temporaryFor(s *ir.Shader, id ir.VarID, t ir.TypeID) ir.VarID {
	return s.AddVar(ir.Variable{Name: s.Var(id).Name + "_temp", Mode: ir.ModeGlobal, Type: t})
}

// outputsToTemporaries leaves the outputs that other invocations may write or read.
func outputsToTemporaries(c *pass.Context) bool {
	s := c.S
	if s.Stage.SharesOutputs() {
		return false
	}
	var outputs []ir.VarID
	var emits []ir.Value
	temporaries := map[ir.VarID]ir.VarID{}
	for v := range s.All() {
		if s.Op(v).IsEmit() {
			emits = append(emits, v)
		}
		id := ir.VarID(s.At(v).Get(ir.Var))
		if s.Op(v) != ir.OpDerefVar || s.Var(id).Mode != ir.ModeOut {
			continue
		}
		if _, ok := temporaries[id]; !ok {
			temporaries[id] = temporaryFor(s, id, s.Var(id).Type)
			outputs = append(outputs, id)
		}
		s.At(v).Set(ir.Var, int32(temporaries[id]))
	}
	slices.Sort(outputs)
	if c.Options.Interface.OutputsBySlot {
		slices.SortStableFunc(outputs, func(a, b ir.VarID) int { return int(storeRank(s, a) - storeRank(s, b)) })
	}
	if s.Stage != ir.Geometry {
		emits = []ir.Value{s.End(s.Funcs[ir.Main].Begin)}
	}
	for _, id := range outputs {
		if s.Stage.WritesVertices() && s.Var(id).Location == ir.SlotClipDist0 && !s.Vulkan {
			clearAtStart(s, temporaries[id])
		}
		for _, emit := range emits {
			b := s.Before(emit)
			copyVectors(&b, id, temporaries[id], nil)
		}
	}
	return outputs != nil
}

// storeRank leaves the user's colours in their declared order, behind the built-in outputs.
func storeRank(s *ir.Shader, id ir.VarID) int32 {
	if s.Stage == ir.Fragment {
		return min(s.Var(id).Location, ir.ResultData0)
	}
	return s.Var(id).Location
}

// clearAtStart is for clip distances: one that the shader does not write then clips nothing.
func clearAtStart(s *ir.Shader, id ir.VarID) {
	b := atStart(s, ir.Main)
	eachVector(&b, b.DerefVar(id), 0, func(distance ir.Value, _ int32) { b.Store(distance, b.Float(0)) })
}

// copyVectors copies one variable to another of the same shape, each vector through a function if there is one.
func copyVectors(b *ir.Builder, to, from ir.VarID, convert func(ir.Value) ir.Value) {
	var values []ir.Value
	eachVector(b, b.DerefVar(from), 0, func(vector ir.Value, _ int32) {
		values = append(values, b.Load(vector))
	})
	eachVector(b, b.DerefVar(to), 0, func(vector ir.Value, _ int32) {
		value := values[0]
		values = values[1:]
		if convert != nil {
			value = convert(value)
		}
		b.Store(vector, value)
	})
}

// OpenGL's linker unpacks most inputs into private variables, at the top of the shader. That shows only where
// an index is dynamic: such a copy becomes a tree if it is small, and otherwise goes to scratch memory.
// A fragment shader's arrays of vectors are first cut into one array for each component.
//
//	in vec2 a[20]; use a[i]   =>  float x[20] = a[].x, y[20] = a[].y; use vec2(x[i], y[i])

func inputsToTemporaries(c *pass.Context) (changed bool) {
	s := c.S
	if s.Vulkan || s.Stage.HasTessellation() || !s.Contains(ir.OpDerefArray) && !interpolatesAt(s) {
		return false
	}
	var path deref.Path
	dynamic := map[ir.VarID][]ir.Value{}
	interpolated := map[ir.VarID]bool{}
	rewriteAccesses(s, func(v ir.Value, mode ir.Mode) bool {
		if mode != ir.ModeIn {
			return false
		}
		path.Trace(s, s.Arg(v, 0))
		if c.Options.Interface.InputsInPlace && s.Stage == ir.Geometry && len(path.Steps) > 0 {
			path.Steps = slices.Delete(path.Steps, 0, 1) // the hardware can choose a vertex
		}
		if s.Op(v) != ir.OpLoadDeref {
			interpolated[path.Var] = true
		} else if path.FirstIndirect() >= 0 {
			dynamic[path.Var] = append(dynamic[path.Var], v)
		}
		return false
	})
	b := atStart(s, ir.Main)
	for id := range ir.VarID(len(s.Vars)) {
		switch v := s.Var(id); {
		case dynamic[id] != nil && !interpolated[id] && isUnpacked(c, v):
			copyInput(&b, id, dynamic[id], isCutUp(c, v))
			changed = true
		case interpolated[id], dynamic[id] != nil && s.Stage == ir.Fragment && !isCutUpLater(c, v):
			changed = changed || !v.Unsplit
			v.Unsplit = true
		}
	}
	return changed
}

func interpolatesAt(s *ir.Shader) bool {
	return s.Contains(ir.OpInterpDerefAtOffset) || s.Contains(ir.OpInterpDerefAtSample) ||
		s.Contains(ir.OpInterpDerefAtCentroid)
}

// isUnpacked reports whether Mesa reads an input that has a dynamic index from a private copy.
func isUnpacked(c *pass.Context, v *ir.Variable) bool {
	s := c.S
	if s.Stage != ir.Fragment {
		return true
	}
	staysWhole := s.Separate || v.Captured || !isCutUpLater(c, v)
	fillsSlots := s.Type(s.Innermost(v.Type)).Comps == ir.MaxComps
	isPackedAlready := staysWhole && fillsSlots
	return v.Location >= ir.SlotVar0 && !v.Explicit && !isPackedAlready
}

// isCutUpLater reports whether linking can take an input with a dynamic index apart into components.
func isCutUpLater(c *pass.Context, v *ir.Variable) bool {
	return !c.Options.Interface.InputsInPlace && isArrayOfVectors(c.S, v.Type)
}

func isArrayOfVectors(s *ir.Shader, id ir.TypeID) bool {
	t := s.Type(id)
	for t.Shape == ir.ShapeArray && !t.Matrix {
		t = s.Type(t.Elem)
	}
	return t.Shape == ir.ShapeVector && t.Scalar.Bits == 32
}

// isCutUp reports whether an input becomes one array for each component.
func isCutUp(c *pass.Context, v *ir.Variable) bool {
	s := c.S
	staysWhole := s.Separate || v.Captured || c.Options.VectorVertex
	return s.Stage == ir.Fragment && !staysWhole && isCutUpLater(c, v)
}

// copyInput makes some loads of an input read from private copies.
func copyInput(top *ir.Builder, id ir.VarID, loads []ir.Value, byComponent bool) {
	s := top.S
	var copies []ir.VarID
	if t := s.Var(id).Type; byComponent {
		for c := range int(s.Type(s.Innermost(t)).Comps) {
			copies = append(copies, temporaryFor(s, id, arrayOfScalars(s, t)))
			copyVectors(top, copies[c], id, func(vector ir.Value) ir.Value { return top.Channel(vector, c) })
		}
	} else {
		copies = append(copies, temporaryFor(s, id, t))
		copyVectors(top, copies[0], id, nil)
	}
	for _, load := range loads {
		b := s.Before(load)
		var parts []ir.Src
		for _, temporary := range copies {
			parts = append(parts, ir.Whole(b.Load(rerooted(&b, s.Arg(load, 0), temporary))))
		}
		if byComponent {
			becomeVec(s, load, parts)
		} else {
			s.Replace(load, parts[0].Value)
		}
	}
}

// arrayOfScalars returns a type with the same arrays, of one component of its vectors.
func arrayOfScalars(s *ir.Shader, id ir.TypeID) ir.TypeID {
	t := *s.Type(id)
	if t.Shape == ir.ShapeVector {
		return s.VectorType(t.Scalar, 1)
	}
	return s.AddType(ir.Type{Shape: ir.ShapeArray, Len: t.Len, Elem: arrayOfScalars(s, t.Elem)})
}

// rerooted returns a deref that takes the same steps as another, from a different variable.
func rerooted(b *ir.Builder, part ir.Value, root ir.VarID) ir.Value {
	switch s := b.S; s.Op(part) {
	case ir.OpDerefArray:
		return b.DerefArray(rerooted(b, s.Arg(part, 0), root), s.Arg(part, 1))
	case ir.OpDerefStruct:
		return b.DerefStruct(rerooted(b, s.Arg(part, 0), root), int(s.At(part).Get(ir.FieldIndex)))
	}
	return b.DerefVar(root)
}
