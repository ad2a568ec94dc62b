package scalar

import (
	"nirlab/intelsim/internal/asm"
	"nirlab/intelsim/internal/emit"
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/execute"
	"nirlab/intelsim/internal/opt"
	"nirlab/internal/backend"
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

// draft is a program on its way through the back end.
type draft struct {
	program *eu.Program
	reached phase
}

func (d draft) Listing() []backend.Line { return lines(d.program, asm.Lines(d.program)) }

func (d draft) Executor() (machine.Executor, error) {
	p := d.program.Copy()
	j := job{Config: backend.Config{Settings: loweringsOnly()}, workspace: new(workspace)}
	switch d.reached {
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
	for _, sw := range (Backend{}).Switches() {
		if sw.Default == switches.On && !sw.Required {
			settings[sw.Name] = switches.Off
		}
	}
	return settings
}
