package lab

import (
	"slices"

	"nirlab/lab/experiment"
	"nirlab/lab/internal/compile"
	"nirlab/lab/report"
)

// Statistics is the figures of one source. A cache shares it, so do not change it.
type Statistics struct {
	Name        string                  `json:"name"`
	Target      experiment.Target       `json:"target,omitzero"`
	Diagnostics []experiment.Diagnostic `json:"diagnostics,omitempty"`
	Stages      []experiment.Stage      `json:"stages"`
	// Coverage says which of the source's shaders have figures, and why the others have none.
	Coverage experiment.Coverage `json:"coverage"`
	// Log is the lines of a shader-db log, and Records is the same for package report.
	Log     []string        `json:"log"`
	Records []report.Record `json:"-"`
	// Firings counts what the side's added rules did, for Comparison.AddedRules.
	Firings []ShaderFirings `json:"-"`
}

// Measure compiles a source, and keeps nothing but its figures.
func (c *Compiler) Measure(source experiment.Source) Statistics {
	if c.Cache != nil {
		return c.measureWithCache(source).Statistics
	}
	result, firings := c.run(source, compile.Hooks{})
	defer result.Release()
	statistics := c.statisticsOf(source, result, c.figuresOf)
	statistics.Firings = firings
	return statistics
}

func (c *Compiler) run(source experiment.Source, hooks compile.Hooks) (compile.Result, []ShaderFirings) {
	counter := firingCounter{name: source.Name}
	hooks.Passes.Validate = c.Validate
	hooks.Passes.OnAddedRule = counter.add
	result := c.side.Compile(source, hooks)
	return result, counter.counts
}

func (c *Compiler) statisticsOf(
	source experiment.Source, result compile.Result, figures func(compile.Stage) *stageFigures,
) Statistics {
	statistics := Statistics{
		Name:        source.Name,
		Target:      c.platform.Target(),
		Diagnostics: result.Diagnostics,
		Stages:      []experiment.Stage{},
		Log:         []string{},
	}
	for _, stage := range result.Stages {
		found := figures(stage)
		statistics.Stages = append(statistics.Stages, found.stage)
		for i, record := range found.records {
			record.Name = source.Name
			statistics.Log = append(statistics.Log, source.Name+" - "+found.lines[i])
			statistics.Records = append(statistics.Records, record)
		}
	}
	statistics.Coverage = coverageOfCompile(source, statistics.Stages, result.Diagnostics)
	return statistics
}

// stageFigures is what remains of a stage, whichever file it came from.
type stageFigures struct {
	stage   experiment.Stage
	lines   []string
	records []report.Record
}

func (c *Compiler) figuresOf(stage compile.Stage) *stageFigures {
	found := &stageFigures{
		stage: experiment.Stage{Name: stage.Shader.Stage.Abbrev(), Note: stage.Note, Variants: c.side.Figures(stage)},
	}
	measures := c.side.Backend.Measures()
	for _, program := range stage.Variants {
		line := program.Record()
		// Reading our own lines makes a comparison the same as a report on two logs.
		record := report.ParseLog("shader - " + line).Records[0]
		for i, measure := range measures {
			if measure.Unlogged {
				figure := report.Figure{Measure: measure.Name, Value: float64(program.Statistics()[i])}
				record.Figures = append(record.Figures, figure)
			}
		}
		record.Code = program.Fingerprint()
		record.ScratchBytes = program.ScratchBytes()
		found.lines = append(found.lines, line)
		found.records = append(found.records, record)
	}
	return found
}

// Diagnostics lists what some compiles of one source said, each thing once.
func Diagnostics(compiles ...Statistics) (distinct []experiment.Diagnostic) {
	for _, statistics := range compiles {
		for _, d := range statistics.Diagnostics {
			if !slices.Contains(distinct, d) {
				distinct = append(distinct, d)
			}
		}
	}
	return distinct
}
