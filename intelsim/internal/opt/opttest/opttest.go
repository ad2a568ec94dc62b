// Package opttest runs the passes of package opt by themselves, for tests.
package opttest

import (
	"strings"
	"testing"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/opt"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
)

// program is a pipeline.Program.
type program struct {
	opt.Optimizer
	code *eu.Program
	ran  []string
}

func (p *program) Size() int                    { return len(p.code.Insts) }
func (p *program) Validate(*pipeline.Row) error { return nil }
func (p *program) Record(step pipeline.Step)    { p.ran = append(p.ran, step.Name) }

var table = newTable()

func newTable() *pipeline.Table[*program] {
	t := &pipeline.Table[*program]{BackEnd: "scalar", Result: opt.Lowered, MostRounds: opt.MostRounds}
	selection := pipeline.Row{Name: "select_instructions", Switch: switches.Lowering("select_instructions", "")}
	selection.Gives = pipeline.Facts{opt.NoSnapshots}
	t.Passes = append(t.Passes, &pipeline.Pass[*program]{Row: selection, Run: keepProgram})
	for _, pass := range opt.Passes() {
		run := func(p *program) (pipeline.Outcome, error) { return pipeline.ChangedIf(p.Run(pass)), nil }
		t.Passes = append(t.Passes, &pipeline.Pass[*program]{Row: pass.Row, Run: run})
	}
	return t
}

// keepProgram stands for selection, since a test brings its own instructions.
func keepProgram(*program) (pipeline.Outcome, error) { return pipeline.Unchanged, nil }

// Run optimizes and lowers a program as its release does between selection and scheduling.
// It returns the passes that ran.
func Run(tb testing.TB, code *eu.Program, config opt.Config) []string {
	tb.Helper()
	order, _, _ := strings.Cut(pipeline.Builtin("mesa-"+code.Release.Name+"/scalar"), "schedule_instructions")
	plan, err := table.Plan(pipeline.MustParse(order + "}"))
	if err != nil {
		tb.Fatal(err)
	}
	p := &program{code: code}
	p.Load(code, config)
	var runner pipeline.Runner[*program]
	runner.Start(plan, p, pipeline.Start, pipeline.Config{Settings: config.Settings})
	if err := runner.Finish(); err != nil {
		tb.Fatal(err)
	}
	return p.ran[1:]
}
