package passes

import (
	"fmt"
	"slices"
	"sync"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/pipeline"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/rules"
)

// compile is one program on its way through the passes. It is the pipeline.Interface of its stages.
type compile struct {
	Config
	plan    *pipeline.Plan[*stage]
	context pass.Context
	running *pass.Pass // or the last that ran
	stages  []stage
	survey  *rules.Survey // or nil
}

var compiles = sync.Pool{New: func() any { return &compile{stages: make([]stage, 0, ir.StageCount)} }}

func startCompile(program *ir.Program, config Config, plan *pipeline.Plan[*stage]) *compile {
	c := compiles.Get().(*compile)
	c.Config = config
	c.plan = plan
	c.context.Program = program
	c.context.Options = config.Options
	c.context.Settings = config.Settings
	c.context.Exact = config.Settings.On(exact)
	c.stages = c.stages[:len(program.Shaders)]
	for i, shader := range program.Shaders {
		c.stages[i].compile = c
		c.stages[i].shader = shader
	}
	return c
}

// finish keeps the scratch buffers for the next program.
func (c *compile) finish() {
	c.Config = Config{}
	c.context.S = nil
	c.context.Program = nil
	c.context.Err = nil
	for i := range c.stages {
		c.stages[i].shader = nil
	}
	compiles.Put(c)
}

// startStages decides where each stage enters the pipeline.
func (c *compile) startStages() {
	config := pipeline.Config{Settings: c.Settings, LoweringsOnly: c.LoweringsOnly, Validate: c.Validate}
	for i := range c.stages {
		s := &c.stages[i]
		if !s.shader.Progress.IsStarted() && needsLinking(c.context.Program) {
			s.shader.Progress.Unlinked = 1
		}
		s.runner.Start(c.plan, s, c.startOf(s.shader), config)
	}
	c.noteProgress()
}

// needsLinking reports whether the passes may change the interface of a front end's output.
func needsLinking(program *ir.Program) bool {
	return slices.ContainsFunc(program.Shaders, func(s *ir.Shader) bool { return s.Stage < ir.Fragment && !s.Separate })
}

func (c *compile) run() error {
	var runners []*pipeline.Runner[*stage]
	for i := range c.stages {
		runners = append(runners, &c.stages[i].runner)
	}
	err := pipeline.RunStages(runners, c)
	c.noteProgress()
	return err
}

func (c *compile) noteProgress() {
	for i := range c.stages {
		c.stages[i].noteProgress()
	}
}

// IsSettled reports whether the varyings are final.
func (c *compile) IsSettled() bool { return c.stages[0].shader.Progress.Unlinked == 0 }

// Changed counts a new version of the varyings.
func (c *compile) Changed() {
	for _, shader := range c.context.Program.Shaders {
		shader.Progress.Unlinked++
	}
	c.noteProgress()
}

// Settle makes the varyings final.
func (c *compile) Settle() {
	for _, shader := range c.context.Program.Shaders {
		shader.Progress.Unlinked = 0
	}
	c.noteProgress()
}

// tooLarge blames the pass that a limit has stopped.
func (c *compile) tooLarge(exceeded *limits.Exceeded) error {
	return fmt.Errorf("%s takes the %s shader past %w", c.running.Switch.Name, c.context.S.Stage, exceeded)
}
