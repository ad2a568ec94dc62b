// Package passes optimizes IR, and lowers it to the form that a back end takes.
package passes

import (
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/switches"
)

// Config says how to optimize.
type Config struct {
	Options ir.Options
	// Settings may hold switches of other parts too. The caller checks them against Switches.
	Settings switches.Settings
	// LoweringsOnly switches off every pass that can be switched off.
	LoweringsOnly bool
	// Validate checks the IR after each pass that changed it.
	Validate bool
	// Observe, if set, is called after each run of each pass.
	Observe func(Step)
	// Rules, if set, are tried ahead of the built-in rules.
	Rules *Rules
	// OnRewrite, if set, is called after each application of a rule.
	OnRewrite func(Rewrite)
	// OnRules, if set, is called once at the end, even of a failed compile, with
	// a report on each of the user's rules and each built-in one that fired.
	OnRules func([]RuleReport)
}

// Step is one run of a pass over one stage. The whole program is runnable after it.
type Step struct {
	Pass     string
	Lowering bool // the pass cannot be switched off
	Changed  bool
	Shader   *ir.Shader
}

// Optimize runs the pipeline over a program, in place. IR that was printed in the
// middle of the pipeline, and read back, goes on from there.
func Optimize(program *ir.Program, config Config) error {
	r := startRunner(program, config)
	if exceeded := limits.Within(r.findStart); exceeded != nil {
		return r.tooLarge(exceeded)
	}
	finishRules := r.startRules()
	exceeded := limits.Within(r.pipeline)
	finishRules()
	if exceeded != nil {
		return r.tooLarge(exceeded)
	}
	err := r.context.Err
	r.finish() // not deferred: a pass that panics leaves its scratch unfit for reuse
	return err
}

// Switches lists the passes and their options, with the defaults for a platform.
func Switches(options ir.Options) []switches.Switch {
	list := []switches.Switch{exact}
	for _, p := range table {
		list = append(append(list, p.SwitchFor(&options)), p.Options...)
	}
	return list
}

var exact = switches.Toggle("exact", false, "Forbids every transformation that may change a floating-point result.")
