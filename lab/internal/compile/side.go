// Package compile takes a source through a front end, the passes and a back end, as one side of an experiment says.
package compile

import (
	"maps"
	"slices"

	"nirlab/internal/backend"
	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
	"nirlab/lab/experiment"
	"nirlab/passes"
)

// Side is a target with a configuration. Compiles may share it, at the same time too.
type Side struct {
	backend.Target
	// Settings are the switches, with the target's defaults and without the settings that chose it.
	Settings switches.Settings
	Rules    *passes.Rules
	// RuleDiagnostics name the user's rules that are skipped.
	RuleDiagnostics []diag.Diagnostic

	config experiment.Config
	// options and order are the target's, as the configuration has changed them.
	options ir.Options
	order   *pipeline.Text
}

// UsualSide is a target as it is by default.
func UsualSide(target backend.Target) *Side {
	side := &Side{
		Target:   target,
		Settings: switches.Settings{},
		options:  target.Options,
		order:    pipeline.MustParse(target.PipelineSource()),
	}
	maps.Copy(side.Settings, target.Defaults)
	return side
}

// NewSide checks a configuration against the switches that it may set.
// The error for a pipeline or a base that cannot work is a diag.Diagnostic.
func NewSide(target backend.Target, config experiment.Config, known []switches.Switch) (side *Side, err error) {
	side = UsualSide(target)
	side.config = config
	maps.Copy(side.Settings, config.Set)
	for _, name := range experiment.TargetSettings {
		delete(side.Settings, name)
	}
	side.options, err = target.OptionsUnder(side.Settings)
	if err != nil {
		return nil, err
	}
	if err := side.Settings.Check(slices.Concat(known, target.OptionSwitches(ir.AllOptions()))); err != nil {
		return nil, err
	}
	if config.Pipeline != "" {
		if err := side.reorder(config.Pipeline); err != nil {
			return nil, err
		}
	}
	if config.Base != "" || config.Rules != "" {
		side.Rules, side.RuleDiagnostics, err = passes.ParseRulesOver(config.Base, config.Rules)
		if err != nil {
			return nil, err
		}
	}
	return side, nil
}

// reorder puts a user's pipeline in place of the target's.
func (s *Side) reorder(source string) (err error) {
	s.order, err = pipeline.ParseOver(source, s.order)
	if err != nil {
		return err
	}
	if err := passes.CheckPipeline(s.order); err != nil {
		return err
	}
	if ordered, hasPasses := s.Backend.(backend.Ordered); hasPasses {
		return ordered.CheckPipeline(s.order)
	}
	return nil
}

// IsConfiguredLike reports whether two sides have the same switches, rules and pipeline.
func (s *Side) IsConfiguredLike(other *Side) bool {
	hasSameOrder := s.config.Pipeline == other.config.Pipeline
	return hasSameOrder && s.Rules == other.Rules && maps.Equal(s.Settings, other.Settings)
}

// Passes fills in a configuration's options, pipeline, settings and rules.
func (s *Side) Passes(config passes.Config) passes.Config {
	config.Options = s.options
	config.Pipeline = s.order
	config.Settings = s.Settings
	config.Rules = s.Rules
	return config
}

// BackEnd fills in a configuration's pipeline and settings.
func (s *Side) BackEnd(config backend.Config) backend.Config {
	config.Pipeline = s.order
	config.Settings = s.Settings
	return config
}

// Optimize runs the passes.
func (s *Side) Optimize(program *ir.Program, config passes.Config) error {
	return passes.Optimize(program, s.Passes(config))
}

// Generate runs the back end on an optimized stage.
func (s *Side) Generate(shader *ir.Shader, config backend.Config) ([]backend.Program, error) {
	return s.Backend.Compile(shader, s.BackEnd(config))
}

// Lacks reports whether a switch belongs to a pass that only other targets run.
func (s *Side) Lacks(switchName string) bool { return s.order.Lacks(switchName) }
