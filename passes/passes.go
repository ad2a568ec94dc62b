// Package passes optimizes IR, and lowers it to the form that a back end takes.
package passes

import (
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
)

// Config says how to optimize.
type Config struct {
	Options ir.Options
	// Pipeline is the order of the passes, or nil for that of Mesa 22.3.
	Pipeline *pipeline.Text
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
	// OnAddedRule, if set, is called after each application of one of the user's, with its position in Rules.List.
	OnAddedRule func(rule int, in ir.Stage)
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
	plan, err := table.Plan(config.Pipeline)
	if err != nil || len(program.Shaders) == 0 {
		return err
	}
	c := startCompile(program, config, plan)
	if exceeded := limits.Within(c.startStages); exceeded != nil {
		return c.tooLarge(exceeded)
	}
	finishRules := c.startRules()
	exceeded := limits.Within(func() { err = c.run() })
	finishRules()
	if exceeded != nil {
		return c.tooLarge(exceeded)
	}
	c.finish() // not deferred: a pass that panics leaves its scratch unfit for reuse
	return err
}

// CheckPipeline returns a diag.Diagnostic if a pipeline's order of the IR passes cannot work.
func CheckPipeline(text *pipeline.Text) error {
	_, err := table.Plan(text)
	return err
}

// Switches lists the passes and their options. A target may have other defaults.
func Switches() []switches.Switch {
	return append([]switches.Switch{exact, restart}, table.Switches()...)
}

var exact = switches.Toggle("exact", false, "Forbids every transformation that may change a floating-point result.")

var restart = switches.Toggle("restart", false,
	"Runs all passes on printed IR and on NIR dumps, and not only those after the point where they were printed.")
