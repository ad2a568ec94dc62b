package opt

import (
	"math/bits"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// An instruction that repeats an earlier one of its block becomes a copy. The earlier one is made to write
// a new register, so that its own may be overwritten meanwhile.
//
//	add v2 v0 v1; add v3 v1 v0   =>  add v9 v0 v1; mov v2 v9; mov v3 v9

// expressionTable finds an earlier instruction of the block by what it computes.
type expressionTable struct {
	buckets []int32 // open addressing; an instruction before the block marks an empty one
	reuses  []reuse // per instruction
}

// reuse says where an instruction's result comes from, or goes to be shared.
type reuse struct {
	original int32 // the equal instruction that came first, or None
	negate   bool
	shared   bool
	temp     int32 // the virtual register that shares it
}

// eliminateCommon first finds the repeats, and then rewrites them and their originals.
func (o *optimizer) eliminateCommon() bool {
	if !o.findRepeats() {
		return false
	}
	reuses := o.equal.reuses
	o.Rewrite(eu.Any, func(b eu.Builder, at int, in *eu.Inst) {
		switch r := &reuses[at]; {
		case r.shared:
			dst := in.Dst
			in.Dst = o.NewVGRF(o.RegsWritten(in), dst.Type)
			r.temp = in.Dst.Nr
			b.Append(*in)
			o.copyResult(b, in, dst, in.Dst)
		case r.original == flow.None:
		case in.Dst.IsNull():
			remove(in)
		default:
			result := eu.VirtualReg(reuses[r.original].temp, in.Dst.Type)
			result.Negate = r.negate
			o.copyResult(b, in, in.Dst, result)
		}
	})
	return true
}

func (o *optimizer) findRepeats() bool {
	h := o.startHistory()
	table := &o.equal
	table.buckets = buffer.Filled(table.buckets, 2<<bits.Len(uint(len(o.Insts))), flow.None)
	table.reuses = buffer.Filled(table.reuses, len(o.Insts), reuse{original: flow.None})
	found := false
	flagsWritten := flow.None
	for i := range o.Insts {
		in := &o.Insts[i]
		at := int32(i)
		if o.isExpression(in) {
			bucket, negate := o.findBucket(in, h.blockStart)
			if *bucket >= h.blockStart && o.isAvailable(*bucket, in, flagsWritten) {
				table.reuses[at] = reuse{original: *bucket, negate: negate}
				if !in.Dst.IsNull() {
					table.reuses[*bucket].shared = true
				}
				found = true
				h.record(in, at)
				continue
			}
			*bucket = at
		}
		h.record(in, at)
		if in.MayUseFlags() && in.FlagsWritten() != 0 {
			flagsWritten = at
		}
		if in.Op == eu.Halt || in.Op == eu.HaltTarget {
			h.blockStart = at + 1 // the enabled channels change
		}
	}
	return found
}

// isAvailable reports whether an earlier equal instruction still has in's result.
func (o *optimizer) isAvailable(at int32, in *eu.Inst, flagsWritten int32) bool {
	sameSources := o.history.lastSourceWrite(in) < at
	read, written := in.FlagsRead(), in.FlagsWritten()
	sameFlags := flagsWritten <= at || read|written == 0
	feedsItself := read&written != 0
	keptResult := in.Dst.IsNull() || !o.Insts[at].Dst.IsNull()
	return sameSources && sameFlags && !feedsItself && keptResult
}

// isExpression reports whether a repeat of the instruction is worth a copy.
func (o *optimizer) isExpression(in *eu.Inst) bool {
	return in.Op != eu.Mov && !o.IsPartialWrite(in) && o.dependsOnSourcesAlone(in)
}

// dependsOnSourcesAlone reports whether equal instructions have equal results. It leaves out a few that Mesa does.
func (o *optimizer) dependsOnSourcesAlone(in *eu.Inst) bool {
	switch in.Op {
	case eu.Undef, eu.PixelX, eu.PixelY, eu.ScratchHeader, eu.SelectEnabled, eu.Dim, eu.Dp4a:
		return false
	}
	switch {
	case in.Dst.File != eu.VGRF && !in.Dst.IsNull():
		return false
	case in.Op.IsDerivative(), in.Op.Is(eu.ControlFlow), in.HasSideEffects(), in.IsVolatile(), in.ReadsAccumulator():
		return false
	case in.Op == eu.LoadPayload && o.copiesWholeRegister(in):
		return false
	}
	sources := o.Sources(in)
	for i := range sources {
		if file := sources[i].File; file == eu.ARF || file == eu.MRF {
			return false
		}
	}
	return true
}

// findBucket returns the bucket of an equal instruction from a position on, or else an empty one.
func (o *optimizer) findBucket(in *eu.Inst, from int32) (bucket *int32, negate bool) {
	buckets := o.equal.buckets
	for i := o.hash(in); ; i++ {
		bucket = &buckets[i&uint32(len(buckets)-1)]
		if *bucket < from {
			return bucket, false
		}
		if other := &o.Insts[*bucket]; sameOperation(in, other) {
			if equal, negate := o.sameSources(in, other); equal {
				return bucket, negate
			}
		}
	}
}

// hash ignores the order and the signs of the sources.
func (o *optimizer) hash(in *eu.Inst) uint32 {
	const multiplier = 0x9e3779b97f4a7c15
	sum := uint64(in.Op) + uint64(in.Msg.Offset)<<8 + uint64(in.Msg.Surface)<<40
	sources := o.Sources(in)
	for i := range sources {
		src := &sources[i]
		bits := src.Bits()
		if src.File == eu.Imm {
			magnitude, _ := withoutSign(*src)
			bits = magnitude.Bits()
		}
		mixed := (bits + uint64(src.File)<<60) * multiplier
		sum += mixed ^ mixed>>32
	}
	return uint32(sum * multiplier >> 32)
}

func sameOperation(a, b *eu.Inst) bool {
	return a.Op == b.Op && sameChannels(a, b) && a.Saturate == b.Saturate && a.Cond == b.Cond &&
		a.Pred == b.Pred && a.Invert == b.Invert && a.FlagSub == b.FlagSub && a.Header == b.Header &&
		a.Swizzle == b.Swizzle && a.NumSrc == b.NumSrc && a.Written == b.Written &&
		a.Dst.Type == b.Dst.Type && a.Msg == b.Msg
}

// sameSources reports whether two instructions of one operation give the same
// result, or for a float product its negative.
func (o *optimizer) sameSources(a, b *eu.Inst) (equal, negate bool) {
	x := a.Src
	y := b.Src
	switch {
	case a.Op == eu.Mad:
		return x[0] == y[0] && samePair(x[1], x[2], y[1], y[2]), false
	case a.Op == eu.Mul && a.Dst.Type == eu.F:
		for _, factor := range [...]*eu.Reg{&x[0], &x[1], &y[0], &y[1]} {
			var negative bool
			*factor, negative = withoutSign(*factor)
			negate = negate != negative
		}
		seesSign := a.Saturate || a.Cond != eu.CondNone
		if negate && seesSign {
			return false, false
		}
		return samePair(x[0], x[1], y[0], y[1]), negate
	case a.Op == eu.Add3 && o.Release.Optimizer.Algebra.CommutesWidely:
		return sameTriple(x, y), false
	case o.commutes(a):
		return samePair(x[0], x[1], y[0], y[1]) && x[2] == y[2], false
	}
	others := o.Sources(b)
	for i, src := range o.Sources(a) {
		if src != others[i] {
			return false, false
		}
	}
	return true, false
}

// copyResult emits a copy of everything that an instruction writes.
func (o *optimizer) copyResult(b eu.Builder, in *eu.Inst, dst, src eu.Reg) {
	component := dst.Span(b.ExecSize)
	if in.Op != eu.LoadPayload && int(in.Written) == component {
		b.Mov(dst, src)
		return
	}
	var parts []eu.Reg
	header := 0
	switch {
	case in.Op == eu.LoadPayload:
		header = int(in.Header)
		for i, gathered := range o.Sources(in) {
			parts = append(parts, src.As(gathered.Type))
			src = src.Plus(o.PayloadSize(in, i, gathered))
		}
	case int(in.Written)%component == 0:
		for n := range int(in.Written) / component {
			parts = append(parts, b.Nth(src, n))
		}
	default:
		header = o.RegsWritten(in)
		for n := range header {
			parts = append(parts, o.PlusRegs(src.As(eu.UD), n))
		}
	}
	b.LoadPayload(dst, header, parts...)
}
