package scoreboard

import (
	"slices"

	"nirlab/intelsim/internal/eu"
)

// An annotation has room for a distance or a token, and for both in two cases: when
// an out-of-order instruction takes the token, and when an in-order one waits for its
// result. [Mesa] What does not fit goes on syncs before the instruction: first the
// tokens, then the distance. [observed]
//
//	add waits for @2, $0.dst and $1.dst   =>   sync { $1.dst }
//	                                           add  { @2 $0.dst }
//
// A sync is NoMask. That matters on fused EUs, which may run a block with all channels
// off: they drop a masked instruction with its annotation, but run a NoMask one. So a
// masked instruction leaves it to a sync to wait for a NoMask one. [via Mesa: Wa_1407528679]

// wait is a wait for a token.
type wait struct {
	token    uint8
	roles    role // of the registers that it is for; 0 for no wait
	unmasked bool // for a NoMask instruction
}

// annotation returns the wait alone. To wait for the result is to wait for the sources too.
func (w wait) annotation() eu.SWSB {
	switch {
	case w.roles&result != 0:
		return eu.SWSB{Mode: eu.TokenDst, Token: w.token}
	case w.roles&source != 0:
		return eu.SWSB{Mode: eu.TokenSrc, Token: w.token}
	}
	return eu.SWSB{}
}

// annotate appends an instruction to the program, after the syncs that it needs.
func (a *Annotator) annotate(at int, in *eu.Inst) {
	p := a.program
	n := &a.needs[at]
	if takesToken(a.program, in) {
		a.tokens.of(int32(at)) // its own token is handed out before any that it waits for
	}
	a.listWaits(a.holders[n.first:n.end])
	own, hasDistance := a.chooseToken(at, in, n.inOrder)

	b := p.BuilderLike(in, &p.Insts)
	for _, w := range a.waits {
		b.SyncOn(w.annotation())
	}
	// A nearer instruction stands in for one that is out of reach.
	back := uint8(min(n.inOrder.back, p.Hardware.Annotations.MaxDistance))
	switch {
	case back == 0:
	case !hasDistance:
		b.SyncOn(eu.SWSB{Distance: back, Pipe: n.inOrder.pipe})
	case own.Mode == eu.TokenNone, own.Mode == eu.TokenSet && p.Hardware.Annotations.PipeBesideToken:
		own.Distance = back
		own.Pipe = n.inOrder.pipe
	default:
		own.Distance = back // beside a token, the pipe is implied
	}
	b.Append(*in).SWSB = own
}

// chooseToken returns the token, if any, for an instruction's own annotation, and takes it
// from a.waits. It also reports whether that annotation can have the distance.
func (a *Annotator) chooseToken(at int, in *eu.Inst, d distance) (own eu.SWSB, hasDistance bool) {
	fitsAlone := d.back > 0 && a.mayCarry(in, d.unmasked)
	fitsBeside := fitsAlone && d.pipe == impliedPipe(a.program, in)
	isCramped := a.program.Release.Waiting.TwoReasonsTakeRoom
	switch {
	case takesToken(a.program, in):
		token := a.tokens.of(int32(at))
		awaited := a.removeOwnWait(in, token)
		if a.program.Hardware.Annotations.PipeBesideToken {
			fitsBeside = fitsAlone && (d.pipe == eu.PipeFloat || d.pipe == eu.PipeInt || d.pipe == eu.PipeAll)
		}
		return eu.SWSB{Mode: eu.TokenSet, Token: token}, fitsBeside && (awaited.roles == 0 || !isCramped)
	case in.EOT() && a.program.Hardware.Annotations.PipeBesideToken:
		return eu.SWSB{}, true
	case !fitsAlone:
		w := a.removeWaitFor(in, result)
		if w.roles == 0 {
			w = a.removeWaitFor(in, source)
		}
		return w.annotation(), false
	case fitsBeside && !isOutOfOrder(a.program, in):
		w := a.removeWaitFor(in, result)
		return w.annotation(), w.roles&source == 0 || !isCramped
	}
	return eu.SWSB{}, true
}

// mayCarry reports whether an instruction can be trusted with a wait, for a NoMask instruction or another.
func (a *Annotator) mayCarry(in *eu.Inst, forUnmasked bool) bool {
	return in.NoMask || !forUnmasked || !a.program.Hardware.Threads.Fused
}

// listWaits makes a.waits one wait for each token of the holders.
func (a *Annotator) listWaits(holders []hold) {
	a.waits = a.waits[:0]
	for _, h := range holders {
		token := a.tokens.of(h.at)
		i := slices.IndexFunc(a.waits, func(w wait) bool { return w.token == token })
		if i < 0 {
			i = len(a.waits)
			a.waits = append(a.waits, wait{token: token})
		}
		w := &a.waits[i]
		w.roles |= h.as
		w.unmasked = w.unmasked || h.unmasked
	}
}

// removeOwnWait takes from the list the wait for the token that an instruction takes, since to take it is
// to wait for it. But that comes too late for a result that may be a descriptor on its way to a0.
func (a *Annotator) removeOwnWait(in *eu.Inst, token uint8) wait {
	var tooLate role
	if in.Op == eu.Send && a.program.Sources(in)[eu.SendDescriptor].File == eu.GRF {
		tooLate = result
	}
	return a.removeWait(func(w wait) bool {
		return w.token == token && a.mayCarry(in, w.unmasked) && w.roles&tooLate == 0
	})
}

// removeWaitFor takes from the list the first wait for a role that an instruction may carry.
func (a *Annotator) removeWaitFor(in *eu.Inst, r role) wait {
	return a.removeWait(func(w wait) bool { return w.roles&r != 0 && a.mayCarry(in, w.unmasked) })
}

// removeWait takes the first wanted wait from the list. If there is none, it returns a wait for nothing.
func (a *Annotator) removeWait(wanted func(wait) bool) wait {
	i := slices.IndexFunc(a.waits, wanted)
	if i < 0 {
		return wait{}
	}
	w := a.waits[i]
	a.waits = slices.Delete(a.waits, i, i+1)
	return w
}
