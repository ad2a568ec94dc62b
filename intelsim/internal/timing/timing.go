// Package timing estimates how long one thread takes. It issues the program
// once, in order, against a model of the EU's units and of when each register is
// ready. Both arms of a branch count, and a loop counts several times. The
// figures are those that Mesa's estimate uses, so the two can be compared.
package timing

import (
	"math"
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/flow"
)

// Unit is a part of the GPU that an instruction occupies.
type Unit uint8

// The units. Every instruction passes through the front end.
const (
	FrontEnd Unit = iota
	FPU
	Math
	Sampler
	Interpolator
	URB
	DataCache
	RenderCache
	ConstantCache
	Units
)

func (u Unit) String() string {
	return [Units]string{
		"front end", "FPU", "math", "sampler", "pixel interpolator", "URB",
		"data cache", "render cache", "constant cache",
	}[u]
}

// Estimate is the timing of a program.
type Estimate struct {
	// Cycles is the thread's latency.
	Cycles int
	// Busy is how long each unit is occupied.
	Busy [Units]int
	// Insts has an entry for each instruction.
	Insts []Slot
}

// Slot is the time that the front end spends on one instruction.
type Slot struct {
	Cycles uint32 // its share of the estimate, over all the times that it runs
	Stall  uint32 // the wait for its operands and its unit, each time
}

// Throughput returns the invocations per cycle of so many threads of a width, as limited by their latency or by
// the busiest unit. It is rounded as Mesa's is, since which of two equal programs wins depends on that.
func (e *Estimate) Throughput(width, threads int) float32 {
	return Throughput(width, threads, max(e.Cycles, slices.Max(e.Busy[:])))
}

// Throughput is the method of that name, for threads that take so many cycles each.
func Throughput(width, threads, cycles int) float32 {
	return float32(width*threads) * (1 / float32(cycles))
}

// maxCycles is where the figures of deeply nested loops stop growing.
const maxCycles = math.MaxUint32

// machine is when each resource is next free or ready, within one pass.
type machine struct {
	now                     int
	units                   [Units]int
	slots                   []int
	tokenRead, tokenWritten [eu.Tokens]int
	footprint               flow.Footprint
}

// Measure estimates a program whose virtual opcodes are not yet expanded. Before
// allocation the estimate is rougher, and serves only to compare orders.
func Measure(p *eu.Program) Estimate {
	e := Estimate{Insts: make([]Slot, len(p.Insts))}
	m := machine{slots: make([]int, max(int(flow.PhysicalSlots(p)), flow.SlotGeneral+len(p.VGRFSize)))}
	var busy [Units]float64
	depth := 0
	iterations := 1.0
	survivors := 1.0
	for at := range p.Insts {
		in := &p.Insts[at]
		c := costOf(p, in)
		start := m.now
		m.issue(p, in, c)
		weight := survivors * iterations
		cycles := addCycles(e.Cycles, m.now-start, weight) - e.Cycles
		e.Insts[at] = Slot{Cycles: uint32(cycles), Stall: uint32(m.now - start - c.issue)}
		e.Cycles += cycles
		busy[FrontEnd] += float64(float64(c.issue) * weight)
		busy[c.unit] += float64(float64(c.busy) * weight)
		switch in.Op {
		case eu.Do, eu.While:
			depth += in.Op.Nesting()
			iterations = min(p.Iterations(depth), maxCycles)
		case eu.Halt:
			survivors = survivorsOfDiscard(p)
		case eu.HaltTarget:
			survivors = 1
		}
	}
	for unit, cycles := range busy {
		e.Busy[unit] = int(min(cycles, maxCycles))
	}
	return e
}

// addCycles adds in single precision, and drops the fraction each time, as Mesa does.
func addCycles(total, cycles int, weight float64) int {
	sum := float32(total) + float32(float32(cycles)*float32(weight))
	return int(min(float64(sum), maxCycles))
}

// survivorsOfDiscard returns the share of threads that go on after a discard.
func survivorsOfDiscard(p *eu.Program) float64 {
	if p.Width <= 16 {
		return p.Release.Estimate.Survivors
	}
	return p.Release.Estimate.WideSurvivors
}

func (m *machine) issue(p *eu.Program, in *eu.Inst, c cost) {
	f := &m.footprint
	f.Of(p, nil, in)
	m.await(f.Reads)
	m.await(f.Writes)
	switch token := in.SWSB.Token; in.SWSB.Mode {
	case eu.TokenSrc:
		m.now = max(m.now, m.tokenRead[token])
	case eu.TokenDst, eu.TokenSet:
		m.now = max(m.now, m.tokenWritten[token])
	}
	m.now = max(m.now+c.issue, m.units[c.unit])
	m.units[c.unit] = m.now + c.busy

	for _, run := range f.Reads {
		if run.Role == flow.Payload && run.First >= flow.SlotMRF {
			m.occupy(run, c.read)
		}
	}
	for _, run := range f.Writes {
		switch {
		case run.First < flow.SlotAccumulator: // a0 and s0 are ready at once
		case run.Role == flow.Flags:
			m.occupy(run, c.flags)
		case run.First < flow.SlotFlag:
			m.occupy(run, c.accumulator)
		default:
			m.occupy(run, c.result)
		}
	}
	if in.SWSB.Mode == eu.TokenSet {
		m.tokenRead[in.SWSB.Token] = m.now + c.read
		m.tokenWritten[in.SWSB.Token] = m.now + c.result
	}
}

func (m *machine) await(runs []flow.Run) {
	for _, run := range runs {
		for _, ready := range m.slots[run.First:run.End] {
			m.now = max(m.now, ready)
		}
	}
}

func (m *machine) occupy(run flow.Run, cycles int) {
	for slot := run.First; slot < run.End; slot++ {
		m.slots[slot] = m.now + cycles
	}
}
