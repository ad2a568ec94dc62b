package opt

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/switches"
)

// alone runs one pass once.
func alone(p *Pass, assignments ...string) func(*eu.Program) bool {
	return func(program *eu.Program) bool {
		settings, _ := switches.Parse(assignments)
		var o Optimizer
		o.Load(program, Config{Settings: settings})
		return o.Run(p)
	}
}
