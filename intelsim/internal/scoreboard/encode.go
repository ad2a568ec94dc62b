package scoreboard

import (
	"slices"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// maxEncodedDistance is the furthest that an annotation counts. Waiting for a
// nearer instruction also waits for those before it.
const maxEncodedDistance = 7

// encode turns the needs into annotations and syncs.
func (a *Annotator) encode() {
	p := a.program
	a.tokenOf, a.nextToken = buffer.Filled(a.tokenOf, len(p.Insts), -1), 0
	old := p.Restart()
	var first int32
	for at := range old {
		n := a.needs[at]
		a.annotate(&old[at], n, a.numbered(a.waits[first:n.waitsEnd]))
		first = n.waitsEnd
	}
}

// numbered replaces holders with tokens, which are handed out in rotation, and
// merges the waits for one token.
func (a *Annotator) numbered(waits []tokenWait) []tokenWait {
	a.merged = a.merged[:0]
	for _, w := range waits {
		token := &a.tokenOf[a.tokens.find(w.holder)]
		if *token < 0 {
			*token, a.nextToken = a.nextToken, (a.nextToken+1)%eu.Tokens
		}
		w.holder = int32(*token)
		if i := slices.IndexFunc(a.merged, w.mergesWith); i >= 0 {
			a.merged[i].access |= w.access
			a.merged[i].noMask = a.merged[i].noMask || w.noMask
		} else {
			a.merged = append(a.merged, w)
		}
	}
	return a.merged
}

// mergesWith reports whether two waits can be one. Taking a token waits for its
// last holder, but only the instruction itself can take it.
func (w tokenWait) mergesWith(o tokenWait) bool {
	needsSync := func(taker, other tokenWait) bool { return taker.access&holding != 0 && other.noMask && !taker.noMask }
	return w.holder == o.holder && !needsSync(w, o) && !needsSync(o, w)
}

func (w tokenWait) annotation() eu.SWSB {
	mode := eu.TokenSrc
	switch {
	case w.access&holding != 0:
		mode = eu.TokenSet
	case w.access&writing != 0:
		mode = eu.TokenDst
	}
	return eu.SWSB{Mode: mode, Token: uint8(w.holder)}
}

func (a *Annotator) distanceAnnotation(n need) eu.SWSB {
	var s eu.SWSB
	for q, distance := range n.distance {
		switch distance := uint8(min(distance, maxEncodedDistance)); {
		case distance == 0:
		case s.Distance == 0:
			s.Distance, s.Pipe = distance, eu.PipeFloat+eu.Pipe(q)
		default:
			s.Distance, s.Pipe = min(s.Distance, distance), eu.PipeAll
		}
	}
	if a.program.Hardware.Scoreboard != platform.SeparatePipes {
		s.Pipe = eu.PipeNone
	}
	return s
}

// impliedPipe returns the pipe that a distance counts in when it shares the
// annotation with a token, which leaves no room to name one.
func (a *Annotator) impliedPipe(in *eu.Inst) eu.Pipe {
	if a.program.Hardware.Scoreboard != platform.SeparatePipes || in.Op == eu.Send {
		return eu.PipeNone
	}
	sources := a.program.Sources(in)
	if slices.ContainsFunc(sources, func(src eu.Reg) bool { return src.File != eu.None && !src.Type.IsFloat() }) {
		return eu.PipeInt
	}
	return eu.PipeFloat
}

func (a *Annotator) annotate(in *eu.Inst, n need, waits []tokenWait) {
	b := a.program.BuilderLike(in, &a.program.Insts)
	distance := a.distanceAnnotation(n)
	carriesDistance := distance.Distance != 0 && (in.NoMask || !n.noMask)
	implied := distance.Pipe == a.impliedPipe(in)
	carried := carriedToken(in, waits, carriesDistance, implied)
	for i, w := range waits {
		if i != carried {
			b.SyncOn(w.annotation())
			continue
		}
		in.SWSB = w.annotation()
		carriesDistance = carriesDistance && implied && (w.access == holding || w.access == writing)
	}
	switch {
	case carriesDistance && carried >= 0:
		in.SWSB.Distance = distance.Distance
	case carriesDistance:
		in.SWSB = distance
	case distance.Distance != 0:
		b.SyncOn(distance)
	}
	b.Append(*in)
}

// carriedToken returns the wait that goes in the instruction's own annotation,
// or -1. Beside a distance there is room only for an out-of-order instruction's
// own token, or for an in-order one's wait for a result.
func carriedToken(in *eu.Inst, waits []tokenWait, hasDistance, impliedPipe bool) int {
	first := func(how access) int {
		return slices.IndexFunc(waits, func(w tokenWait) bool { return w.access&how != 0 && (in.NoMask || !w.noMask) })
	}
	switch own, result := first(holding), first(writing); {
	case own >= 0:
		return own
	case hasDistance && (isOutOfOrder(in) || !impliedPipe):
		return -1
	case hasDistance || result >= 0:
		return result
	}
	return first(reading)
}
