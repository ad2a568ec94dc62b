package intelsim

import (
	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/emit"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/execute"
	"nirlab/intelsim/internal/opt"
	"nirlab/internal/machine"
	"nirlab/internal/switches"
)

// phase is how far a program has come.
type phase uint8

const (
	selected  phase = iota // and perhaps partly optimized
	scheduled              // lowered, with virtual registers
	allocated
	final
)

// Step is one run of a pass over one SIMD width of a shader. Its methods may be
// called only until the observer returns.
type Step struct {
	Pass    string
	Changed bool
	Width   int

	program *eu.Program
	reached phase
}

// Listing prints the program as the pass left it.
func (s Step) Listing() []Line { return lines(s.program, asm.Lines(s.program)) }

// Executor runs the program as the pass left it: a copy is finished with only
// the lowerings, so that a difference is the fault of this pass or an earlier one.
func (s Step) Executor() (machine.Executor, error) {
	p := s.program.Copy()
	j := job{Config: Config{Settings: loweringsOnly()}, workspace: new(workspace)}
	switch s.reached {
	case selected:
		opt.Run(p, opt.Config{Settings: j.Settings, Exact: true})
		fallthrough
	case scheduled:
		if _, err := j.finish(p, maySpill); err != nil {
			return nil, err
		}
	case allocated:
		emit.Expand(p)
	case final:
	}
	return execute.New(p), nil
}

func loweringsOnly() switches.Settings {
	settings := switches.Settings{}
	for _, sw := range Switches() {
		if sw.Default == switches.On && !sw.Required {
			settings[sw.Name] = switches.Off
		}
	}
	return settings
}
