package lab

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/intelsim"
	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/pipeline"
	"nirlab/lab/report"
	"nirlab/passes"
)

// Statistics is the figures of one source. A cache shares it, so do not change it.
type Statistics struct {
	Name        string                  `json:"name"`
	Diagnostics []experiment.Diagnostic `json:"diagnostics,omitempty"`
	Stages      []experiment.Stage      `json:"stages"`
	// Log is the lines of a shader-db log, and Records is the same for package report.
	Log     []string        `json:"log"`
	Records []report.Record `json:"-"`
}

// recordBytes is about what the figures of one variant take in memory.
const recordBytes = 1024

// Measure compiles a source, and keeps nothing but its figures.
func (c *Compiler) Measure(source experiment.Source) Statistics {
	if c.Cache == nil {
		return c.measure(source, pipeline.Hooks{}, figuresOf)
	}
	sourceKey := keyOf(source.Name, source.Text)
	key := keyOf(string(sourceKey[:]), c.target.Name, fmt.Sprint(c.target.Settings), c.rules)
	statistics, known := fetch[Statistics](&c.Cache.figures, key)
	if !known {
		statistics = c.measureWithCache(source, sourceKey)
		c.Cache.figures.keep(key, statistics, (1+len(statistics.Log)+len(statistics.Diagnostics))*recordBytes)
	}
	return statistics
}

func (c *Compiler) measure(source experiment.Source, hooks pipeline.Hooks, figures func(pipeline.Stage) stageFigures) Statistics {
	hooks.Passes = passes.Config{Validate: c.Validate}
	result := c.target.Compile(source, hooks)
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
	return statistics
}

// stageFigures is what remains of a stage, whichever file it came from.
type stageFigures struct {
	stage   experiment.Stage
	lines   []string
	records []report.Record
}

func figuresOf(stage pipeline.Stage) stageFigures {
	found := stageFigures{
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

func (c *Compiler) measureWithCache(source experiment.Source, sourceKey cacheKey) Statistics {
	var keys [ir.Compute + 1]cacheKey
	var reused [ir.Compute + 1]*stageFigures
	hooks := pipeline.Hooks{
		Parse: func(source experiment.Source) (*ir.Program, []experiment.Diagnostic) {
			return c.Cache.parse(source, sourceKey)
		},
		Skip: func(shader *ir.Shader) (known bool) {
			digest := shader.Digest()
			keys[shader.Stage] = keyOf(string(digest[:]), c.backEndKey)
			reused[shader.Stage], known = fetch[*stageFigures](&c.Cache.figures, keys[shader.Stage])
			return known
		},
	}
	return c.measure(source, hooks, func(stage pipeline.Stage) stageFigures {
		if known := reused[stage.Shader.Stage]; known != nil {
			return *known
		}
		found := figuresOf(stage)
		if found.records != nil { // a failure must be diagnosed again
			c.Cache.figures.keep(keys[stage.Shader.Stage], &found, len(found.records)*recordBytes)
		}
		return found
	})
}

// parsed is a front end's output. It stays as it is; the passes get clones.
type parsed struct {
	program     *ir.Program
	diagnostics []experiment.Diagnostic
}

func (c *Cache) parse(source experiment.Source, key cacheKey) (*ir.Program, []experiment.Diagnostic) {
	if found, known := fetch[parsed](&c.programs, key); known {
		return found.program.Clone(), slices.Clone(found.diagnostics)
	}
	program, diagnostics := pipeline.Parse(source)
	if program != nil {
		bytes := recordBytes
		for _, shader := range program.Shaders {
			bytes += shader.Footprint()
		}
		c.programs.keep(key, parsed{program.Clone(), slices.Clone(diagnostics)}, bytes)
	}
	return program, diagnostics
}

// backEndKeyOf spells out all that the back end reads besides the IR.
func backEndKeyOf(target *pipeline.Target) string {
	values := []string{target.Name, target.Settings["exact"]}
	for _, sw := range intelsim.Switches() {
		values = append(values, target.Settings.Value(sw))
	}
	return strings.Join(values, " ")
}
