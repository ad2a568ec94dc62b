package interp

import (
	"nirlab/internal/ir"
)

// reference is the value of a deref.
type reference struct {
	variable ir.VarID
	// position counts components from slot 0 in an input or an output, and units otherwise.
	position uint32
	// offset is the vertex or the primitive of an input or an output, and counts bytes otherwise.
	offset uint32
}

// A reference is packed into a register as variable, position, offset.
const positionBits = 12

func (r reference) packed() uint64 {
	return (uint64(r.variable)<<positionBits|uint64(r.position)&ir.Mask(positionBits))<<32 | uint64(r.offset)
}

func (in *Interpreter) reference(deref ir.Value, lane int32) (reference, Slack) {
	bits, slack := in.get(deref, 0, lane)
	high := bits >> 32
	return reference{
		variable: ir.VarID(high >> positionBits),
		position: uint32(high & ir.Mask(positionBits)),
		offset:   uint32(bits),
	}, slack
}

func isInterface(v *ir.Variable) bool { return v.Mode == ir.ModeIn || v.Mode == ir.ModeOut }

func (in *Interpreter) deref(v ir.Value) {
	s := in.s
	if in.isPhysical(v) {
		in.physicalDeref(v)
		return
	}
	if s.Op(v) == ir.OpDerefVar {
		id := ir.VarID(s.At(v).Get(ir.Var))
		variable := s.Var(id)
		r := reference{variable: id, position: uint32(variable.Unit)}
		if isInterface(variable) {
			r.position = uint32(variable.Location*ir.MaxComps + variable.Component)
		} else if variable.Counter {
			r.offset = uint32(variable.Offset)
		}
		for _, lane := range in.active {
			in.set(v, 0, lane, r.packed(), Exact)
		}
		return
	}
	parent := s.Type(s.DerefType(s.Arg(v, 0)))
	for _, lane := range in.active {
		r, slack := in.reference(s.Arg(v, 0), lane)
		if s.Op(v) == ir.OpDerefStruct {
			field := &parent.Fields[s.At(v).Get(ir.FieldIndex)]
			in.advance(&r, field.Offset, field.Slot*ir.MaxComps, field.Unit)
		} else {
			slack = slack.Join(in.element(v, lane, &r, parent))
		}
		in.set(v, 0, lane, r.packed(), slack)
	}
}

func (in *Interpreter) advance(r *reference, bytes, components, units int32) {
	if isInterface(in.s.Var(r.variable)) {
		r.position += uint32(components)
		return
	}
	r.offset += uint32(bytes)
	r.position += uint32(units)
}

// element moves a reference to the element that the deref_array v names, and
// returns the slack of that step. An index out of range is clamped, except in
// memory, where it is an address like any other.
func (in *Interpreter) element(v ir.Value, lane int32, r *reference, parent *ir.Type) Slack {
	bits, slack := in.word(in.s.Arg(v, 1), lane)
	index, variable := int32(bits), in.s.Var(r.variable)
	bytes, slots, units := in.s.ElementStep(parent)
	length, components := parent.Len, slots*ir.MaxComps
	if parent.Shape == ir.ShapeVector {
		length, components = parent.Comps, parent.Scalar.Words()
	} else if variable.Compact {
		components = 1
	}
	if index < 0 || length > 0 && index >= length {
		slack = slack.Join(in.undefined(OutOfRange, v))
		if variable.Mode.IsPrivate() || isInterface(variable) {
			index = min(max(index, 0), length-1)
		}
	}
	if in.s.IsArrayed(variable) && parent == in.s.Type(variable.Type) {
		r.offset = uint32(index)
	} else {
		in.advance(r, index*bytes, index*components, index*units)
	}
	return slack.discrete()
}

// placeOf returns the memory that a deref refers to, which is no input of a vertex or fragment shader.
func (in *Interpreter) placeOf(deref ir.Value, lane int32) (p place) {
	if in.isPhysical(deref) {
		return in.atAddress(deref, lane)
	}
	r, slack := in.reference(deref, lane)
	variable := in.s.Var(r.variable)
	size := wholeWords(in.s.Type(variable.Type).Size)
	switch variable.Mode {
	case ir.ModeIn, ir.ModeOut:
		return in.inSlot(lane, in.slotOfReference(r, slack))
	case ir.ModeTaskPayload:
		p = place{memory: &in.payload, base: in.sharedAt[r.variable], size: size, offset: r.offset, slack: slack}
	case ir.ModeUniform:
		p = in.inBuffer(in.bindings.Uniform(r.variable).Words, r.offset, slack)
	case ir.ModeUBO:
		p = in.inBuffer(wordsOf(in.bindings.UniformBuffer(r.position)), r.offset, slack)
	case ir.ModeSSBO:
		p = in.inStorage(r.position, r.offset, slack)
	case ir.ModeShared:
		p = place{memory: &in.shared, base: in.sharedAt[r.variable], size: size, offset: r.offset, slack: slack}
	default:
		base := uint32(lane)*in.privateBytes + in.privateAt[r.variable]
		p = place{memory: &in.private, base: base, size: size, offset: r.offset, slack: slack}
	}
	p.stride = uint32(in.s.Type(in.s.DerefType(deref)).Stride)
	return p
}

// loadDeref runs a load_deref, or an interpolation of an input, in one lane.
func (in *Interpreter) loadDeref(v ir.Value, lane int32) {
	deref := in.s.Arg(v, 0)
	if in.isPhysical(deref) {
		in.load(v, lane, in.atAddress(deref, lane))
		return
	}
	r, slack := in.reference(deref, lane)
	variable := in.s.Var(r.variable)
	isFloat := in.s.Type(in.s.DerefType(deref)).Scalar.Kind == ir.Float
	switch {
	case variable.Mode != ir.ModeIn || in.hasBlocks(ir.ModeIn):
		in.load(v, lane, in.placeOf(deref, lane))
	case in.s.Stage == ir.Vertex || variable.Interp == ir.InterpFlat || !isFloat:
		in.flatInput(v, lane, r.position, slack)
	default:
		offset := ir.None
		if in.s.Op(v) == ir.OpInterpDerefAtOffset {
			offset = in.s.Arg(v, 1)
		}
		barycentric, moved := in.barycentric(lane, variable.Interp, offset)
		in.interpolate(v, lane, r.position, barycentric, slack.Join(moved))
	}
}

// arrayLength returns the length of the unsized array that a deref refers to.
func (in *Interpreter) arrayLength(deref ir.Value, lane int32) (uint32, Slack) {
	r, slack := in.reference(deref, lane)
	size := in.bindings.StorageBuffer(r.position).Size()
	stride := uint32(max(in.s.Type(in.s.DerefType(deref)).Stride, 1))
	return (size - min(r.offset, size)) / stride, slack
}

// unit returns the sampler or image that a source names, by a deref or by its number.
func (in *Interpreter) unit(src ir.Value, lane int32) (uint32, Slack) {
	if in.s.DerefType(src) != 0 {
		r, slack := in.reference(src, lane)
		return r.position, slack
	}
	unit, slack := in.word(src, lane)
	return unit, slack.discrete()
}
