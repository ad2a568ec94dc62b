package opt

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// Saturating is free in the instruction that computes a value, if no reader needs the value as it was.
//
//	mul v2 v0 v1; mov.sat v3 v2   =>  mul.sat v2 v0 v1; mov v3 v2

// propagateSaturates has the producer of a value saturate it, when every reader
// is a saturating move. The moves become plain copies for other passes to delete.
func (o *optimizer) propagateSaturates() bool {
	if !o.HasAny(isSaturatingMove) {
		return false
	}
	live := o.liveness()
	h := o.startHistory()
	// For each slot: its last reader, and the last that needs it unsaturated.
	o.numbers = buffer.Filled(o.numbers, 2*len(h.written), flow.None)
	read := o.numbers[:len(h.written)]
	readPlain := o.numbers[len(h.written):]
	changed := false
	for i := range o.Insts {
		in := &o.Insts[i]
		at := int32(i)
		tolerant := isSaturatingMove(in) && !in.Src[0].Negate
		if isSaturatingMove(in) {
			producer, from := h.producer(in)
			value := h.sourceSlots(in, 0)
			readers := readPlain
			if in.Src[0].Negate {
				readers = read
			}
			sole := value.latest(readers) <= from && endsAt(live, value, at)
			if producer != nil && o.moveSaturate(producer, in, sole) {
				changed = true
			}
		}
		for _, v := range live.Reads(&live.Effects[at]) {
			read[v] = at
			if !tolerant {
				readPlain[v] = at
			}
		}
		h.record(in, at)
	}
	return changed
}

// saturateDefs does the same for a def, in whichever block, that has no other reader.
func (o *optimizer) saturateDefs() bool {
	if !o.HasAny(isSaturatingMove) {
		return false
	}
	defs := o.definitions()
	changed := false
	for at := range o.Insts {
		mov := &o.Insts[at]
		src := &mov.Src[0]
		if !isSaturatingMove(mov) || !defs.IsDef(src) {
			continue
		}
		producer := &o.Insts[defs.Writer[src.Nr]]
		isAlike := producer.ExecSize == mov.ExecSize && producer.Dst.Type.Size() == src.Type.Size()
		if isAlike && producer.FlagsWritten() == 0 && o.moveSaturate(producer, mov, defs.Uses[src.Nr] == 1) {
			changed = true
		}
	}
	return changed
}

func isSaturatingMove(in *eu.Inst) bool {
	src := &in.Src[0]
	if !in.Saturate || in.Op != eu.Mov {
		return false
	}
	return src.File == eu.VGRF && !src.Abs && src.Type.IsFloat() && in.Dst.Type == src.Type
}

// endsAt reports whether no instruction after the given one needs the variables.
func endsAt(live *flow.Liveness, vars slots, at int32) bool {
	for _, span := range live.Span[vars.first:vars.end] {
		if span.End > at {
			return false
		}
	}
	return true
}

// moveSaturate takes the saturation off a move. If sole, no other instruction
// minds a change to the producer's result.
func (o *optimizer) moveSaturate(producer, mov *eu.Inst, sole bool) bool {
	negate := mov.Src[0].Negate
	float := mov.Dst.Type
	if producer.Saturate {
		mov.Saturate = negate || producer.Dst.Type != float
		return !mov.Saturate
	}
	canSaturate := producer.Op.Is(eu.Saturates) && producer.FlagsWritten() == 0
	canBeFloat := producer.Dst.Type == float || o.isTypeless(producer)
	if !sole || !canSaturate || !canBeFloat {
		return false
	}
	if negate && !negateResult(producer) {
		return false
	}
	if producer.Dst.Type != float {
		o.retype(producer, float)
	}
	producer.Saturate = true
	mov.Saturate = false
	mov.Src[0].Negate = false
	return true
}

// negateResult flips the sign of a sum or product. A zero may keep its sign,
// which saturation discards.
func negateResult(in *eu.Inst) bool {
	switch in.Op {
	case eu.Add, eu.Mad:
		in.Src[1] = negated(in.Src[1])
	case eu.Mul:
	default:
		return false
	}
	in.Src[0] = negated(in.Src[0])
	return true
}
