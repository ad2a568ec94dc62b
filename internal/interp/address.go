package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// A deref that comes from a deref_cast holds a device address, where any other holds a reference.

func (in *Interpreter) isPhysical(deref ir.Value) bool {
	return in.s.Contains(ir.OpDerefCast) && in.s.IsPhysical(deref)
}

// physicalDeref runs such a deref.
func (in *Interpreter) physicalDeref(v ir.Value) {
	s := in.s
	parent := s.Type(s.DerefType(s.Arg(v, 0)))
	for _, lane := range in.active {
		address, slack := in.get(s.Arg(v, 0), 0, lane)
		switch s.Op(v) {
		case ir.OpDerefCast:
			slack = slack.Join(in.alignmentSlack(v, address))
		case ir.OpDerefStruct:
			address += uint64(parent.Fields[s.At(v).Get(ir.FieldIndex)].Offset)
		default:
			index, indexSlack := in.word(s.Arg(v, 1), lane)
			address += uint64(int64(int32(index)) * int64(parent.Stride))
			slack = slack.Join(indexSlack)
		}
		in.set(v, 0, lane, address, slack.discrete())
	}
}

// alignmentSlack is undefined if an address breaks the promise of an instruction, on which passes rely.
func (in *Interpreter) alignmentSlack(v ir.Value, address uint64) Slack {
	instr := in.s.At(v)
	if address%uint64(max(instr.Get(ir.AlignMul), 1)) != uint64(instr.Get(ir.AlignOffset)) {
		return in.undefined(Misaligned, v)
	}
	return Exact
}

// atAddress returns the place that a value or a deref points to.
func (in *Interpreter) atAddress(pointer ir.Value, lane int32) place {
	address, slack := in.get(pointer, 0, lane)
	p := place{address: address, physical: true, slack: slack, external: true}
	if t := in.s.DerefType(pointer); t != 0 {
		accessed := in.s.Type(t)
		p.stride = uint32(accessed.Stride)
		if address%uint64(min(accessed.Scalar.Bytes(), machine.WordBytes)) != 0 {
			p.slack = slack.Join(in.undefined(Misaligned, pointer))
		}
	}
	return p
}

// loadAddress runs a deref_address or a load_ssbo_address in one lane.
func (in *Interpreter) loadAddress(v ir.Value, lane int32) {
	bits, slack := in.get(in.s.Arg(v, 0), 0, lane)
	if in.s.Op(v) == ir.OpLoadSsboAddress {
		bits = in.bindings.StorageAddress(uint32(bits))
	}
	in.set(v, 0, lane, bits, slack.discrete())
}
