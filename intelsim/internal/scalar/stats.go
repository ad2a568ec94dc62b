package scalar

import (
	"fmt"

	"nirlab/intelsim/internal/compact"
	"nirlab/intelsim/internal/emit"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/timing"
	"nirlab/internal/backend"
)

// Stats is what shader-db records of a program.
type Stats struct {
	Stage        string // such as "VS"
	Width        int
	Instructions int
	Loops        int
	Cycles       int
	Spills       int
	Fills        int
	Sends        int    // without the spills and fills
	Mode         string // the scheduler's heuristic
	Promoted     int    // constants that were moved into registers
	// Bytes of code, without and with compaction.
	Bytes, CompactedBytes int
}

// Measures lists the statistics. Less is better in each.
func (Backend) Measures() []backend.Measure {
	return []backend.Measure{
		{Name: "instructions"}, {Name: "loops"}, {Name: "cycles"}, {Name: "spills"},
		{Name: "fills"}, {Name: "sends"}, {Name: "promoted"}, {Name: "bytes"},
	}
}

// Statistics returns the figures in the order of Measures.
func (s Stats) Statistics() []int {
	return []int{s.Instructions, s.Loops, s.Cycles, s.Spills, s.Fills, s.Sends, s.Promoted, s.CompactedBytes}
}

// Record returns Mesa's line, as it follows "path - " in a shader-db log.
func (s Stats) Record() string {
	return fmt.Sprintf("%s SIMD%d shader: %d inst, %d loops, %d cycles, %d:%d spills:fills, %d sends, "+
		"scheduled with mode %s, Promoted %d constants, compacted %d to %d bytes.",
		s.Stage, s.Width, s.Instructions, s.Loops, s.Cycles, s.Spills, s.Fills, s.Sends,
		s.Mode, s.Promoted, s.Bytes, s.CompactedBytes)
}

// generate makes the final instructions, and counts them. As in Mesa, cycles are
// estimated just before, when each expansion is still one instruction.
func (v *Variant) generate() {
	p := v.program
	v.estimate = timing.Measure(p)
	v.origins = emit.Expand(p)
	v.Bytes, v.CompactedBytes = compact.Run(p)
	v.Stage = p.Stage.Abbrev()
	v.Width = p.Width
	v.Cycles = v.estimate.Cycles
	v.Spills, v.Fills, v.Promoted = p.Spills, p.Fills, p.Promoted
	for at := range p.Insts {
		in := &p.Insts[at]
		if isCounted(p, in) {
			v.Instructions++
		}
		switch in.Op {
		case eu.While:
			v.Loops++
		case eu.Send:
			v.Sends++
		}
	}
	if !p.Release.Counting.Scratch {
		v.Sends = max(v.Sends-v.Spills-v.Fills, 0)
	}
}

// isCounted reports whether the release's log takes an instruction in.
func isCounted(p *eu.Program, in *eu.Inst) bool {
	switch {
	case in.Op == eu.Nop:
		return p.Release.Counting.Nops
	case in.Op == eu.Sync && in.Sync == eu.SyncNop:
		return p.Release.Counting.SyncNops
	}
	return in.IsEncoded()
}
