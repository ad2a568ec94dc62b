package verifier

import "nirlab/internal/ir"

// component is one component of an input or an output.
type component struct {
	variable *ir.Variable
	ir.Scalar
	slot, comp int32 // of its first word
	number     int32 // in its vector
}

// stored returns the type that a slot holds the component as: a float for a half, so that it can be interpolated.
func (c component) stored() ir.Scalar {
	if c.Kind == ir.Float {
		return ir.Scalar{Kind: ir.Float, Bits: max(c.Bits, 32)}
	}
	return c.Scalar
}

// in returns the component's bits in a slot.
func (c component) in(slot [ir.MaxComps]uint32) uint64 {
	if c.Bits == 64 {
		return joinWords(slot[c.comp:])
	}
	return uint64(slot[c.comp])
}

// position counts components from slot 0.
func (c component) position() int { return int(c.slot*ir.MaxComps + c.comp) }

// components lists those of a stage's inputs or outputs, by variable.
func components(s *ir.Shader, mode ir.Mode) (list []component) {
	var walk func(v *ir.Variable, id ir.TypeID, position int32)
	walk = func(v *ir.Variable, id ir.TypeID, position int32) {
		t := s.Type(id)
		for c := range t.Comps {
			at := position + c*t.Scalar.Words()
			list = append(list, component{v, t.Scalar, at / ir.MaxComps, at % ir.MaxComps, c})
		}
		for _, field := range t.Fields {
			walk(v, field.Type, position+field.Slot*ir.MaxComps)
		}
		for i := range t.Len {
			if v.Compact {
				walk(v, t.Elem, position+i)
			} else {
				walk(v, t.Elem, position+i*s.Type(t.Elem).Slots*ir.MaxComps)
			}
		}
	}
	for i := range s.Vars {
		if v := &s.Vars[i]; v.Mode == mode {
			walk(v, s.SlotType(v), v.Location*ir.MaxComps+v.Component)
		}
	}
	return list
}
