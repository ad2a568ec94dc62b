// Package lab runs experiments. It is the one place that joins the front ends,
// the passes and the back end.
package lab

import (
	"nirlab/lab/experiment"
	"nirlab/lab/internal/pipeline"
	"nirlab/passes"
)

// Compiler is one side of an experiment, ready for any number of sources, at the same time too.
type Compiler struct {
	// Validate checks the IR after every pass, and each machine program.
	Validate bool

	target *pipeline.Target
}

// NewCompiler returns an error for an unknown platform, switch or value.
func NewCompiler(platform string, config experiment.Config) (*Compiler, error) {
	target, err := pipeline.NewTarget(platform, config)
	if err != nil {
		return nil, err
	}
	return &Compiler{target: target}, nil
}

// RuleDiagnostics names the user's rules that are skipped, and why.
func (c *Compiler) RuleDiagnostics() []experiment.Diagnostic { return c.target.RuleDiagnostics }

// Statistics is the figures of one source.
type Statistics struct {
	Name        string                  `json:"name"`
	Diagnostics []experiment.Diagnostic `json:"diagnostics,omitempty"`
	Stages      []experiment.Stage      `json:"stages"`
	// Log is the lines of a shader-db log.
	Log []string `json:"log"`
}

// Measure compiles a source, and keeps nothing but its figures.
func (c *Compiler) Measure(source experiment.Source) Statistics {
	result := c.target.Compile(source, pipeline.Hooks{Passes: passes.Config{Validate: c.Validate}})
	statistics := Statistics{Name: source.Name, Diagnostics: result.Diagnostics, Stages: []experiment.Stage{}, Log: []string{}}
	for _, stage := range result.Stages {
		statistics.Stages = append(statistics.Stages, experiment.Stage{Name: stage.Shader.Stage.Abbrev(), Note: stage.Note, Variants: stage.Figures()})
		for _, record := range stage.Records() {
			statistics.Log = append(statistics.Log, source.Name+" - "+record)
		}
	}
	return statistics
}
