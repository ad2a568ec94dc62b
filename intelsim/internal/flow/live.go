package flow

import (
	"math"

	"nirlab/intelsim/internal/eu"
)

// Interval is the instructions from Start to End, both included.
type Interval struct{ Start, End int32 }

// Never is the interval of something that the program does not mention.
var Never = Interval{Start: math.MaxInt32, End: None}

// Union returns the smallest interval that holds a and b.
func (a Interval) Union(b Interval) Interval {
	return Interval{min(a.Start, b.Start), max(a.End, b.End)}
}

// Interferes reports whether two values need registers of their own. One may
// start at the instruction that reads the other for the last time.
func (a Interval) Interferes(b Interval) bool { return a.End > b.Start && b.End > a.Start }

// Covers reports whether a holds all of b.
func (a Interval) Covers(b Interval) bool { return a.Start <= b.Start && b.End <= a.End }

// Access sums up what one block does with one variable.
type Access struct {
	Var     int32
	LiveOut bool // something after the block may read it

	exposed, killed bool // read before being overwritten whole; the reverse
	block           int32
	previous        int32 // the variable's access in an earlier block
}

// Liveness says where variables and flags hold a value that may still be read.
// A variable is not live before anything could have written it, so an undefined
// or partly written one does not reach back to the program's start.
//
// Time grows with the program and the number of blocks that each variable spans,
// and memory with the program alone.
type Liveness struct {
	Graph
	Vars
	// Span gives the interval of each variable.
	Span []Interval
	// FlagsOut gives the flag bytes that are live after each block.
	FlagsOut []uint8

	accesses    []Access
	accessStart []int32 // per block
	lastAccess  []int32 // per variable
	firstWrite  []int32 // per variable: a block
	marks       []blockMarks
	work        []int32
	flags       []blockFlags
}

// blockMarks holds the last variable found to be live into, live out of, and
// overwritten in a block.
type blockMarks struct{ in, out, killed int32 }

type blockFlags struct{ exposed, killed, in uint8 }

// Compute analyses a program.
func (l *Liveness) Compute(p *eu.Program) {
	l.Build(p.Insts)
	l.Number(p)
	l.Span = Filled(l.Span, l.Count(), Never)
	l.lastAccess = Filled(l.lastAccess, l.Count(), None)
	l.firstWrite = Filled(l.firstWrite, l.Count(), None)
	l.flags = Filled(l.flags, len(l.Blocks), blockFlags{})
	l.accesses, l.accessStart = l.accesses[:0], l.accessStart[:0]
	for b := range l.Blocks {
		l.accessStart = append(l.accessStart, int32(len(l.accesses)))
		l.scan(p, int32(b))
	}
	l.accessStart = append(l.accessStart, int32(len(l.accesses)))

	l.marks = Filled(l.marks, len(l.Blocks), blockMarks{None, None, None})
	if len(l.Blocks) > 1 {
		for v := range l.Span {
			l.spread(int32(v))
		}
	}
	l.solveFlags()
}

// VGRFSpan returns the interval of a whole virtual register.
func (l *Liveness) VGRFSpan(nr int32) Interval {
	span := Never
	for _, s := range l.Span[l.First[nr]:l.First[nr+1]] {
		span = span.Union(s)
	}
	return span
}

// Accesses returns the variables that a block reads or writes.
func (l *Liveness) Accesses(b int32) []Access {
	return l.accesses[l.accessStart[b]:l.accessStart[b+1]]
}

// FlagsKilled returns the flag bytes whose earlier value an instruction replaces.
func FlagsKilled(in *eu.Inst) uint8 {
	const channelsPerByte = 8
	if in.Pred != eu.PredNone || in.ExecSize < channelsPerByte {
		return 0
	}
	return in.FlagsWritten()
}

func (l *Liveness) scan(p *eu.Program, b int32) {
	flags := &l.flags[b]
	for at := l.Blocks[b].Start; at < l.Blocks[b].End; at++ {
		in := &p.Insts[at]
		for i, src := range p.Sources(in) {
			for v, end := l.Read(p, in, i, src); v < end; v++ {
				access := l.touch(v, b, at)
				access.exposed = !access.killed
			}
		}
		whole := in.Dst.File == eu.VGRF && !in.IsPartialWrite()
		for v, end := l.Written(in); v < end; v++ {
			access := l.touch(v, b, at)
			access.killed = access.killed || whole && !access.exposed
			if l.firstWrite[v] == None {
				l.firstWrite[v] = b
			}
		}
		flags.exposed |= in.FlagsRead() &^ flags.killed
		flags.killed |= FlagsKilled(in)
	}
}

func (l *Liveness) touch(v, b, at int32) *Access {
	l.Span[v].Start, l.Span[v].End = min(l.Span[v].Start, at), at
	if last := l.lastAccess[v]; last < l.accessStart[b] {
		l.lastAccess[v] = int32(len(l.accesses))
		l.accesses = append(l.accesses, Access{Var: v, block: b, previous: last})
	}
	return &l.accesses[l.lastAccess[v]]
}

// spread walks back from each block that needs the variable to those that give it.
func (l *Liveness) spread(v int32) {
	floor := l.firstWrite[v]
	if floor == None {
		return
	}
	if last := &l.accesses[l.lastAccess[v]]; last.previous == None && !last.exposed {
		return // most variables never leave their block
	}
	if loop := l.Blocks[floor].OuterLoop; loop != None {
		floor = loop
	}
	work, span := l.work[:0], l.Span[v]
	for a := l.lastAccess[v]; a != None; a = l.accesses[a].previous {
		access := &l.accesses[a]
		if access.killed {
			l.marks[access.block].killed = v
		} else if access.exposed {
			l.marks[access.block].in = v
			work = append(work, access.block)
		}
	}
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for _, pred := range l.Preds(b) {
			if pred < floor {
				continue
			}
			entry, exit := l.Blocks[b].Start, l.Blocks[pred].End-1
			span = span.Union(Interval{min(entry, exit), max(entry, exit)})
			marks := &l.marks[pred]
			marks.out = v
			if marks.killed != v && marks.in != v {
				marks.in = v
				work = append(work, pred)
			}
		}
	}
	for a := l.lastAccess[v]; a != None; a = l.accesses[a].previous {
		l.accesses[a].LiveOut = l.marks[l.accesses[a].block].out == v
	}
	l.work, l.Span[v] = work, span
}

func (l *Liveness) solveFlags() {
	l.FlagsOut = Filled(l.FlagsOut, len(l.Blocks), 0)
	for changed := true; changed; {
		changed = false
		for b := len(l.Blocks) - 1; b >= 0; b-- {
			for _, s := range l.Blocks[b].Succs {
				if s != None {
					l.FlagsOut[b] |= l.flags[s].in
				}
			}
			flags := &l.flags[b]
			in := flags.exposed | l.FlagsOut[b]&^flags.killed
			changed = changed || in != flags.in
			flags.in = in
		}
	}
}
