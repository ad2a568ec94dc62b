package lab

import (
	"slices"

	"nirlab/lab/experiment"
	"nirlab/lab/internal/pipeline"
	"nirlab/lab/report"
)

// Statistics is the figures of one source. A cache shares it, so do not change it.
type Statistics struct {
	Name        string                  `json:"name"`
	Diagnostics []experiment.Diagnostic `json:"diagnostics,omitempty"`
	Stages      []experiment.Stage      `json:"stages"`
	// Coverage says which of the source's shaders have figures, and why the others have none.
	Coverage experiment.Coverage `json:"coverage"`
	// Log is the lines of a shader-db log, and Records is the same for package report.
	Log     []string        `json:"log"`
	Records []report.Record `json:"-"`
}

// Measure compiles a source, and keeps nothing but its figures.
func (c *Compiler) Measure(source experiment.Source) Statistics {
	if c.Cache != nil {
		return c.measureWithCache(source)
	}
	result := c.compile(source, pipeline.Hooks{})
	defer result.Release()
	return statisticsOf(source, result, figuresOf)
}

func (c *Compiler) compile(source experiment.Source, hooks pipeline.Hooks) pipeline.Result {
	hooks.Passes.Validate = c.Validate
	return c.target.Compile(source, hooks)
}

func statisticsOf(source experiment.Source, result pipeline.Result, figures func(pipeline.Stage) *stageFigures) Statistics {
	statistics := Statistics{Name: source.Name, Diagnostics: result.Diagnostics, Stages: []experiment.Stage{}, Log: []string{}}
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

func figuresOf(stage pipeline.Stage) *stageFigures {
	found := &stageFigures{
		stage: experiment.Stage{Name: stage.Shader.Stage.Abbrev(), Note: stage.Note, Variants: stage.Figures()},
		lines: stage.Records(),
	}
	// Reading our own lines makes a comparison the same as a report on two logs.
	for i, line := range found.lines {
		record := report.ParseLog("shader - " + line).Records[0]
		if stage.Variants != nil {
			record.Code, record.ScratchBytes = stage.Variants[i].Fingerprint(), stage.Variants[i].ScratchBytes()
		}
		found.records = append(found.records, record)
	}
	return found
}

// Diagnostics lists what some compiles of one source said, each thing once.
func Diagnostics(compiles ...Statistics) (distinct []experiment.Diagnostic) {
	for _, compile := range compiles {
		for _, d := range compile.Diagnostics {
			if !slices.Contains(distinct, d) {
				distinct = append(distinct, d)
			}
		}
	}
	return distinct
}
