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
// Time grows with the program and the number of blocks that each batch of
// variables spans, and memory with the program alone.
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
	sets        []blockSets
	flags       []blockFlags
}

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

	if len(l.Blocks) > 1 {
		l.spread()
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
		for _, run := range l.Reads(p, in) {
			for v := run.First; v < run.End; v++ {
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
