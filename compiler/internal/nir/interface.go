package nir

import (
	"cmp"
	"strings"

	"nirlab/internal/ir"
)

// slotKey names a component of the interface.
type slotKey struct {
	mode            ir.Mode
	patch           bool
	slot, component int32
}

// declareSlots declares a variable for each run of components that the code reaches as one kind,
// so that they are given data and compared.
func (r *reader) declareSlots() {
	s := r.s
	found := map[slotKey]ir.Variable{}
	for v := range s.All() {
		mode := s.Op(v).SlotMode()
		if mode == ir.ModeRemoved {
			continue
		}
		first, end := s.SlotsReached(v)
		for c, kind := range r.kindsReached(v) {
			for slot := first; slot < end; slot++ {
				key := slotKey{mode, s.ReachesPatch(v), slot, s.At(v).Get(ir.Component) + int32(c)}
				if _, isKnown := found[key]; !isKnown && key.component < ir.MaxComps {
					found[key] = r.slotVariable(v, key, kind)
				}
			}
		}
	}
	for _, mode := range []ir.Mode{ir.ModeIn, ir.ModeOut} {
		for slot := range int32(ir.SlotCount) {
			r.declareSlot(found, slotKey{mode: mode, slot: slot})
			r.declareSlot(found, slotKey{mode: mode, slot: slot, patch: true})
		}
	}
	r.reserveEntries()
}

// kindsReached gives the kind of each component that an access reads or writes.
func (r *reader) kindsReached(v ir.Value) map[int]ir.Kind {
	s := r.s
	kinds := map[int]ir.Kind{}
	switch in := s.At(v); {
	case in.Op == ir.OpLoadFsInputInterpDeltas:
		kinds[0] = ir.Float
	case in.Op.Is(ir.HasResult):
		for c := range s.Comps(v) {
			kinds[c] = typeOf(kindByUse(s, ir.Chan(v, c)), 32).Kind
			if in.Op == ir.OpLoadInterpolatedInput || in.Op.SlotMode() == ir.ModeOut {
				kinds[c] = ir.Float
			}
		}
	default:
		for c := range ir.MaxComps {
			if in.Get(ir.WriteMask)>>c&1 != 0 {
				kinds[c] = typeOf(r.slots.storedKinds[v], 32).Kind
			}
		}
	}
	return kinds
}

func (r *reader) slotVariable(access ir.Value, key slotKey, kind ir.Kind) ir.Variable {
	s := r.s
	v := ir.Variable{Mode: key.mode, Patch: key.patch, Location: key.slot, Type: s.VectorType(typeOf(kind, 32), 1)}
	switch s.Op(access) {
	case ir.OpLoadInput:
		if s.Stage == ir.Fragment {
			v.Interp = ir.InterpFlat
		}
	case ir.OpLoadPerPrimitiveOutput, ir.OpStorePerPrimitiveOutput:
		v.PerPrimitive = true
	}
	return v
}

func (r *reader) declareSlot(found map[slotKey]ir.Variable, key slotKey) {
	s := r.s
	for key.component < ir.MaxComps {
		v, isReached := found[key]
		first := key.component
		for key.component++; isReached && found[key].Type == v.Type && found[key].Interp == v.Interp; {
			key.component++
		}
		if !isReached {
			continue
		}
		v.Component = first
		v.Type = s.VectorType(s.Type(v.Type).Scalar, int(key.component-first))
		if s.IsArrayed(&v) {
			v.Type = s.AddType(ir.Type{Shape: ir.ShapeArray, Elem: v.Type, Len: r.verticesOf(&v)})
		}
		names := slotNamesOf(s.Stage, key.mode)
		v.Name = strings.TrimPrefix(modeNames[key.mode], "shader_") + "_" +
			strings.ToLower(strings.TrimPrefix(names.name(key.slot), names.prefix))
		if key.patch {
			v.Name = "patch_" + v.Name
		}
		if key.component-first < ir.MaxComps {
			v.Name += "_" + shortLetters[first:key.component]
		}
		s.AddVar(v)
	}
}

// verticesOf returns the length of an input or output that has an element for each vertex or primitive.
func (r *reader) verticesOf(v *ir.Variable) int32 {
	s := r.s
	switch {
	case v.PerPrimitive:
		return max(s.PrimitivesOut, 1)
	case v.Mode == ir.ModeOut:
		return max(s.VerticesOut, 1)
	}
	if s.Stage == ir.Geometry {
		return cmp.Or(s.Input.Vertices(), 1)
	}
	return ir.MaxPatchVertices
}
