package opt

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// canShare reports whether both sides of a copy can live in one place: either
// they are never live together, or they hold the same value whenever they are.
func (c *coalescer) canShare(in *eu.Inst, src eu.Reg, at int32) bool {
	from, to := c.live.Of(&src), c.live.Of(&in.Dst)
	for i := range int32(c.RegsWritten(in)) {
		source, dest := &c.vars[from+i], &c.vars[to+i]
		if source.span.Interferes(dest.span) && !c.stayEqual(source, dest, in, at) {
			return false
		}
	}
	return true
}

// stayEqual reports whether the two sides of a copy have one value for as long as both are live.
func (c *coalescer) stayEqual(source, dest *varUse, in *eu.Inst, at int32) bool {
	if !source.span.Covers(dest.span) && !dest.span.Covers(source.span) {
		return false
	}
	bothStart := max(source.span.Start, dest.span.Start)
	bothEnd := min(source.span.End, dest.span.End)
	if dest.lastWrite >= bothStart {
		return false
	}
	if source.lastWrite >= bothStart && !c.canWriteEarly(source, dest, in) {
		return false
	}
	writtenLater := max(source.finalWrite, dest.finalWrite) > at
	return !writtenLater || !c.writesEither(source, dest, at+1, bothEnd)
}

// canWriteEarly reports whether the source's writers could write the copy's
// destination: they are in its block, and the old value is dead by then.
func (c *coalescer) canWriteEarly(s, d *varUse, in *eu.Inst) bool {
	if s.firstWrite < c.blockStart || d.lastRead > s.firstWrite {
		return false
	}
	for _, at := range [...]int32{s.firstWrite, s.lastWrite} {
		writer := &c.Insts[at]
		writesMoreChannels := writer.NoMask && !in.NoMask
		spoilsOwnSource := d.lastRead == at && !readsBeforeWriting(writer)
		if writesMoreChannels || spoilsOwnSource || writer.Op == eu.Undef {
			return false
		}
	}
	return true
}

// readsBeforeWriting reports whether an instruction may overwrite its own source.
// One that runs in steps may not, unless each channel reads only its own element.
func readsBeforeWriting(in *eu.Inst) bool {
	return in.Op == eu.Logical || !in.Op.Is(eu.Virtual) && in.Op != eu.Pln
}

// writesEither reports whether the instructions from first to last may write one
// of two variables.
func (c *coalescer) writesEither(a, b *varUse, first, last int32) bool {
	const reach = 1024 // a longer scan for every copy would be quadratic
	if last-first > reach {
		return true
	}
	for at := first; at <= last; at++ {
		for v := c.live.Effects[at].First; v < c.live.Effects[at].End; v++ {
			if written := c.merged(v); written == a || written == b {
				return true
			}
		}
	}
	return false
}

// isSnapshot reports whether a LoadReg writes a register, which is to stay a def.
func (c *coalescer) isSnapshot(nr int32) bool {
	writer := c.vars[c.live.First[nr]].finalWrite
	return writer != flow.None && c.Insts[writer].Op == eu.LoadReg
}

// outgrowsLastSend reports whether a payload of the thread's last send would become part of a register
// too large for the place that such payloads have.
func (c *coalescer) outgrowsLastSend(from, to int32) bool {
	limit := c.Release.Optimizer.LastSendBytes
	last := &c.Insts[len(c.Insts)-1]
	growth := c.VGRFSize[to] - c.VGRFSize[from]
	if limit == 0 || last.Op != eu.Send || !last.EOT() || growth <= 0 {
		return false
	}
	regs, isPayload := growth, false
	for _, payload := range last.Src[:eu.SendDescriptor] {
		if c.resolve(&payload); payload.File == eu.VGRF {
			regs += c.VGRFSize[payload.Nr]
			isPayload = isPayload || payload.Nr == from
		}
	}
	return isPayload && c.BytesIn(regs) > limit
}
