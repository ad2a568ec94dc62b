package phiweb

import (
	"cmp"
	"math"
	"slices"

	"nirlab/internal/ir"
)

// The moments of one instruction, in order.
const (
	read     int64 = iota // sources are read, also by the copies on an edge
	write                 // results are written
	arrive                // control has left an edge, and enters the block after a marker
	phiWrite              // the phis after a marker take their values
	moments
)

// turnBits is the room in a point for the turn of one copy, among those of a moment.
const turnBits = 32

func point(cfg *ir.CFG, v ir.Value, moment int64) int64 {
	return (int64(cfg.Position[v])*moments + moment) << turnBits
}

// span is the points from start up to, and without, end.
type span struct{ start, end int64 }

func (a span) compare(b span) int { return cmp.Compare(a.start, b.start) }

// overlap reports whether two sorted lists of disjoint spans share a point.
func overlap(long, short []span) bool {
	for _, s := range short {
		i, _ := slices.BinarySearchFunc(long, s, span.compare)
		reachesNext := i < len(long) && long[i].start < s.end
		previousReaches := i > 0 && long[i-1].end > s.start
		if reachesNext || previousReaches {
			return true
		}
	}
	return false
}

// merge adds short to long, from the back, which is where new spans mostly go.
func merge(long, short []span) []span {
	kept := len(long)
	long = append(long, short...)
	for n := len(short); n > 0; n-- {
		at, _ := slices.BinarySearchFunc(long[:kept], short[n-1], span.compare)
		copy(long[at+n:], long[at:kept])
		long[at+n-1] = short[n-1]
		kept = at
	}
	return long
}

// blocksPerInstruction bounds the whole search. Past it, values count as live
// everywhere, which costs copies and keeps the time linear.
const blocksPerInstruction = 64

// liveness finds where single values are live, by walking back from their uses.
type liveness struct {
	shader *ir.Shader
	cfg    *ir.CFG
	budget int
	inTurn bool

	until  []int64 // by block: where the current value dies there, or 0
	blocks []ir.BlockID
}

func newLiveness(s *ir.Shader, cfg *ir.CFG) *liveness {
	return &liveness{shader: s, cfg: cfg, budget: blocksPerInstruction * s.Len(), until: make([]int64, len(cfg.Blocks))}
}

func (l *liveness) spans(v ir.Value) []span { return l.appendSpans(nil, v) }

// appendSpans adds them to an empty list.
func (l *liveness) appendSpans(spans []span, v ir.Value) []span {
	if l.budget < 0 {
		return append(spans, span{0, math.MaxInt64})
	}
	home := l.cfg.BlockOf[v]
	born := l.birth(v)
	l.blocks = l.blocks[:0]
	l.extend(home, (born>>turnBits+1)<<turnBits)
	for use := range l.shader.Uses(v) {
		user := l.shader.User(use)
		turn := l.turn(user)
		if l.shader.Op(user) == ir.OpPhi {
			user = l.shader.UseSrc(use).Edge()
		}
		l.extend(l.cfg.BlockOf[user], point(l.cfg, user, write)+turn)
	}
	for i := 1; i < len(l.blocks); i++ {
		for _, pred := range l.cfg.Preds(l.blocks[i]) {
			l.extend(pred, point(l.cfg, l.cfg.Blocks[pred].Exit, arrive))
		}
	}
	l.budget -= len(l.blocks)

	slices.Sort(l.blocks)
	for _, b := range l.blocks {
		s := span{point(l.cfg, l.cfg.Blocks[b].Start, arrive), l.until[b]}
		l.until[b] = 0
		if b == home {
			s.start = born
		}
		if n := len(spans); n > 0 && spans[n-1].end == s.start {
			spans[n-1].end = s.end
		} else {
			spans = append(spans, s)
		}
	}
	return spans
}

// turn returns when a phi's copy comes among those on an edge, if they follow each other: in the order of the phis.
func (l *liveness) turn(v ir.Value) int64 {
	if !l.inTurn || l.shader.Op(v) != ir.OpPhi {
		return 0
	}
	return int64(l.cfg.Position[v])
}

// arrival returns when a phi takes its value. There the last phi has the first turn.
func (l *liveness) arrival(phi ir.Value) int64 {
	return point(l.cfg, l.cfg.Blocks[l.cfg.BlockOf[phi]].Start, phiWrite) + math.MaxInt32 - l.turn(phi)
}

func (l *liveness) birth(v ir.Value) int64 {
	switch {
	case l.shader.Op(v) == ir.OpPhi:
		return l.arrival(v)
	case l.shader.Comps(v) > 1:
		// Its first components are written while sources are still to be read.
		return point(l.cfg, v, read)
	}
	return point(l.cfg, v, write)
}

func (l *liveness) extend(b ir.BlockID, until int64) {
	if l.until[b] == 0 {
		l.blocks = append(l.blocks, b)
	}
	l.until[b] = max(l.until[b], until)
}
