// Package opttest runs the passes of package opt by themselves, for tests.
package opttest

import (
	"strings"
	"testing"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/opt"
	"nirlab/internal/pipeline"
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
	for _, pass := range opt.Passes() {
		run := func(p *program) (pipeline.Outcome, error) { return pipeline.ChangedIf(p.Run(pass)), nil }
		t.Passes = append(t.Passes, &pipeline.Pass[*program]{Row: pass.Row, Run: run})
	}
	return t
}

// Run optimizes and lowers a program as Mesa 22.3 does between selection and scheduling.
// It returns the passes that ran.
func Run(tb testing.TB, code *eu.Program, config opt.Config) []string {
	tb.Helper()
	_, order, _ := strings.Cut(pipeline.Builtin("mesa-22.3/scalar"), "select_instructions")
	order, _, _ = strings.Cut(order, "schedule_instructions")
	plan, err := table.Plan(pipeline.MustParse("back_end scalar {" + order + "}"))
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
	return p.ran
}
