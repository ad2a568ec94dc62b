package flow

import (
	"math"

	"nirlab/intelsim/internal/buffer"
	"nirlab/intelsim/internal/eu"
)

// Liveness is found in three steps. effects.go lists what each instruction reads and writes; scan sums
// that up for each block; and spread.go follows the few variables that leave their block.
//
//	0  mov v1 1F       v1 is live from 0 to 3: the loop may need it again
//	1  do
//	2    add v2 v1 v0
//	3  while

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
	// Effects has an entry for each instruction.
	Effects []Effect
	// Span gives the interval of each variable.
	Span []Interval
	// FlagsOut gives the flag bytes that are live after each block.
	FlagsOut []eu.FlagBytes

	reads       []int32
	accesses    []Access
	accessStart []int32    // per block
	progress    []progress // per variable
	sets        []blockSets
	flags       []blockFlags
}

// progress is what the scan of the blocks has seen of a variable.
type progress struct {
	lastAccess            int32
	firstWrite, settledIn int32 // blocks
}

type blockFlags struct{ exposed, killed, in eu.FlagBytes }

// Compute analyses a program.
func (l *Liveness) Compute(p *eu.Program) {
	l.Build(p.Insts)
	l.Update(p)
}

// Update analyses a program whose Graph is already built.
func (l *Liveness) Update(p *eu.Program) {
	l.Number(p)
	l.listEffects(p)
	l.FlagsOut = buffer.Zeroed(l.FlagsOut, len(l.Blocks))
	l.accesses = l.accesses[:0]
	l.accessStart = buffer.Zeroed(l.accessStart, len(l.Blocks)+1)
	if len(l.Blocks) <= 1 {
		return
	}
	l.progress = buffer.Filled(l.progress, l.Count(), progress{None, None, None})
	l.accesses = buffer.Emptied(l.accesses, l.Count())
	l.flags = buffer.Zeroed(l.flags, len(l.Blocks))
	for b := range l.Blocks {
		l.scan(int32(b))
		l.accessStart[b+1] = int32(len(l.accesses))
	}
	l.spread()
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

// Accesses returns the variables that a block reads or writes, less some that
// are live nowhere else.
func (l *Liveness) Accesses(b int32) []Access {
	return l.accesses[l.accessStart[b]:l.accessStart[b+1]]
}

// scan lists a block's accesses. The first read or whole write of a variable
// settles what the block does with it.
func (l *Liveness) scan(b int32) {
	flags := &l.flags[b]
	block := &l.Blocks[b]
	for at := block.Start; at < block.End; at++ {
		e := &l.Effects[at]
		for _, v := range l.Reads(e) {
			if seen := &l.progress[v]; seen.settledIn != b {
				seen.settledIn = b
				l.touch(v, b).exposed = true
			}
		}
		for v := e.First; v < e.End; v++ {
			l.scanWrite(v, b, e.Whole)
		}
		flags.exposed |= e.FlagsRead &^ flags.killed
		flags.killed |= e.FlagsKilled
	}
}

func (l *Liveness) scanWrite(v, b int32, whole bool) {
	seen := &l.progress[v]
	if seen.firstWrite == None {
		seen.firstWrite = b
	}
	if seen.settledIn == b {
		return
	}
	if whole {
		seen.settledIn = b
	}
	staysInBlock := whole && seen.lastAccess == None && l.Span[v].End < l.Blocks[b].End
	if !staysInBlock {
		l.touch(v, b).killed = whole
	}
}

// touch returns a variable's access in the block that is being scanned, and makes it if need be.
func (l *Liveness) touch(v, b int32) *Access {
	last := &l.progress[v].lastAccess
	if *last < l.accessStart[b] {
		l.accesses = append(l.accesses, Access{Var: v, block: b, previous: *last})
		*last = int32(len(l.accesses) - 1)
	}
	return &l.accesses[*last]
}

func (l *Liveness) solveFlags() {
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
