package ui

import (
	"slices"
	"strings"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// corpusRun gathers an outcome in three steps: the names, each program's records, and the summary of those.
type corpusRun struct {
	state.CorpusOutcome
	sides   experiment.Experiment
	records []string // by program
	done    int
	cursors []int // by worker: the first program that it has not looked at
}

// take adds the result of a task, and reports whether the run is over.
func (r *corpusRun) take(task protocol.Task, result protocol.Result) (over bool) {
	r.Problems = append(r.Problems, result.Problems...)
	switch {
	case task.Kind == protocol.MeasureProgram:
		r.records[task.Program] = result.Records
		r.done++
		if result.Error != "" {
			r.Problems = append(r.Problems, protocol.Problem{Name: r.Names[task.Program], Text: result.Error})
		}
		return false
	case task.Kind == protocol.ListPrograms && result.Error == "":
		r.Names, r.records = result.Names, make([]string, len(result.Names))
		return false
	}
	r.Summary, r.Error = result.Summary, result.Error
	slices.SortStableFunc(r.Problems, func(a, b protocol.Problem) int { return strings.Compare(a.Name, b.Name) })
	return true
}
