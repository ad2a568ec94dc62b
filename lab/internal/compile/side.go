// Package compile takes a source through a front end, the passes and a back end, as one side of an experiment says.
package compile

import (
	"maps"

	"nirlab/internal/backend"
	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/lab/experiment"
	"nirlab/passes"
)

// Side is a target with a configuration. Compiles may share it, at the same time too.
type Side struct {
	backend.Target
	// Settings are the switches, without the settings that chose the target.
	Settings switches.Settings
	Rules    *passes.Rules
	// RuleDiagnostics name the user's rules that are skipped.
	RuleDiagnostics []diag.Diagnostic

	config experiment.Config
}

// NewSide checks a configuration against the switches that it may set.
func NewSide(target backend.Target, config experiment.Config, known []switches.Switch) (*Side, error) {
	side := &Side{Target: target, Settings: maps.Clone(config.Set), config: config}
	for _, name := range experiment.TargetSettings {
		delete(side.Settings, name)
	}
	if err := side.Settings.Check(known); err != nil {
		return nil, err
	}
	if config.Rules != "" {
		side.Rules, side.RuleDiagnostics = passes.ParseRules(config.Rules)
	}
	return side, nil
}

// Passes fills in a configuration's options, settings and rules.
func (s *Side) Passes(config passes.Config) passes.Config {
	config.Options = s.Options
	config.Settings = s.Settings
	config.Rules = s.Rules
	return config
}

// BackEnd fills in a configuration's settings.
func (s *Side) BackEnd(config backend.Config) backend.Config {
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
