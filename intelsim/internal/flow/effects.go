package flow

import (
	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// Effect is what one instruction does to the variables and the flags.
type Effect struct {
	First, End int32 // it writes the variables from First up to End
	Whole      bool  // and leaves nothing of their old values
	// The flag bytes that it reads, and those whose earlier value it replaces.
	FlagsRead, FlagsKilled eu.FlagBytes

	firstRead, endRead int32
}

// Reads returns the variables that an instruction reads.
func (l *Liveness) Reads(e *Effect) []int32 { return l.reads[e.firstRead:e.endRead] }

// listEffects decodes each operand once, for this analysis and for the passes
// that use it. It leaves each span from the first mention to the last.
func (l *Liveness) listEffects(p *eu.Program) {
	const usualReads = 4
	effects := buffer.Sized(l.Effects, len(p.Insts))
	reads := buffer.Emptied(l.reads, usualReads*len(p.Insts))
	spans := buffer.Filled(l.Span, l.Count(), Never)
	for i := range effects {
		in := &p.Insts[i]
		e := &effects[i]
		at := int32(i)
		*e = Effect{firstRead: int32(len(reads))}
		sources := p.Sources(in)
		for s := range sources {
			src := &sources[s]
			if src.File != eu.VGRF {
				continue
			}
			regs := p.LinearRegs(src, in.ExecSize)
			if !in.ReadsRegions() || src.Width != 0 {
				regs = p.RegsRead(in, s)
			}
			for v, end := l.From(src, regs); v < end; v++ {
				reads = append(reads, v)
				spans[v] = Interval{min(spans[v].Start, at), at}
			}
		}
		e.endRead = int32(len(reads))
		if in.Dst.File == eu.VGRF {
			e.First, e.End = l.From(&in.Dst, p.RegsWritten(in))
			e.Whole = !p.IsPartialWrite(in)
			for v := e.First; v < e.End; v++ {
				spans[v] = Interval{min(spans[v].Start, at), at}
			}
		}
		if in.MayUseFlags() {
			e.FlagsRead = in.FlagsRead()
			e.FlagsKilled = in.FlagsKilled()
		}
	}
	l.Effects = effects
	l.reads = reads
	l.Span = spans
}
