package page

import (
	"strings"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// corpusRun gathers an outcome in three steps: the names, each program's records, and the summary of those.
type corpusRun struct {
	state.CorpusOutcome
	sides   experiment.Experiment
	records []string            // by program
	failed  experiment.Coverage // the programs that gave none
	done    int
	cursors []int // by worker: the first program that it has not looked at
}

// task returns one of a kind, with all that every task of the run needs.
func (r *corpusRun) task(kind protocol.TaskKind) protocol.Task {
	t := taskOf(kind, r.Run)
	t.Experiment = r.sides
	t.Platforms = strings.Fields(r.Run.Platforms)
	return t
}

func taskOf(kind protocol.TaskKind, run state.CorpusRun) protocol.Task {
	return protocol.Task{
		Kind:           kind,
		Input:          run.Input,
		Defines:        run.Defines,
		IncludeFolders: run.IncludeFolders,
		Logs:           run.Logs,
	}
}

// take adds the result of a task, and reports whether the run is over.
func (r *corpusRun) take(task protocol.Task, result protocol.Result) (over bool) {
	r.Warnings = append(r.Warnings, result.Warnings...)
	switch {
	case task.Kind == protocol.MeasureProgram:
		r.records[task.Program] = result.Records
		r.done++
		if result.Error != "" {
			r.failed.Add(experiment.FailedFile(r.Names[task.Program], result.Error))
		}
		return false
	case task.Kind == protocol.ListPrograms && result.Error == "":
		r.Names = result.Names
		r.records = make([]string, len(result.Names))
		return false
	}
	r.Summary, r.Error = result.Summary, result.Error
	r.Coverage = result.Coverage
	return true
}

// shelfOf names the place of a program's baselines in the browser. ui/web/kept.js knows how it starts.
func (r *corpusRun) shelfOf(program int) string {
	if r.Run.Input == protocol.BuiltIn {
		return "built-in/" + r.Names[program]
	}
	return "own/" + r.Names[program]
}
