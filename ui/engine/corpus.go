package engine

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"nirlab/internal/diag"
	"nirlab/internal/sources"
	"nirlab/lab"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
	"nirlab/lab/report"
	"nirlab/ui/internal/protocol"
)

// cacheBytes bounds what one worker keeps from run to run.
const cacheBytes = 48 << 20

// Files is what the user picked.
type Files interface {
	Names() []string
	Read(name string) ([]byte, error)
}

// Worker does the tasks of a corpus run, as one of a pool.
type Worker struct {
	files   Files
	builtIn func() []experiment.Source
	picked  func() ([]sources.File, error)
	cache   *lab.Cache

	prepared experiment.Experiment
	sides    *lab.Comparison
}

// NewWorker returns a worker over some files, which it does not read yet.
func NewWorker(files Files) *Worker {
	return &Worker{
		files:   files,
		builtIn: sync.OnceValue(examples.Corpus),
		picked:  sync.OnceValues(func() ([]sources.File, error) { return sources.Picked(files.Names(), files.Read) }),
		cache:   lab.NewCache(cacheBytes),
	}
}

// Do returns the result of a task. Whatever goes wrong is said in the result.
func (w *Worker) Do(message string) (encoded string) {
	defer func() {
		if fault := recover(); fault != nil {
			encoded = protocol.Result{Error: fmt.Sprint("nirlab has a bug, which this input brings out: ", fault)}.Encode()
		}
	}()
	result, err := w.do(message)
	if err != nil {
		result = protocol.Result{Error: err.Error()}
	}
	return result.Encode()
}

func (w *Worker) do(message string) (protocol.Result, error) {
	task, err := protocol.DecodeTask(message)
	if err != nil {
		return protocol.Result{}, err
	}
	switch task.Kind {
	case protocol.ListPrograms:
		return w.list(task)
	case protocol.MeasureProgram:
		return w.measure(task)
	case protocol.ReadProgram:
		source, err := w.source(task)
		return protocol.Result{Text: source.Text}, err
	case protocol.Summarize:
		return w.summarize(task)
	}
	return protocol.Result{}, errors.New("there is no such task")
}

func (w *Worker) list(task protocol.Task) (result protocol.Result, err error) {
	// A wrong switch is the fault of the run, and not of each program.
	if err := w.prepare(task.Experiment); err != nil {
		return result, err
	}
	if task.Input == protocol.BuiltIn {
		for _, source := range w.builtIn() {
			result.Names = append(result.Names, source.Name)
		}
		return result, nil
	}
	files, err := w.picked()
	for _, file := range files {
		result.Names = append(result.Names, file.Name)
		if file.Warning != "" {
			result.Problems = append(result.Problems, protocol.Problem{Name: file.Name, Text: file.Warning})
		}
	}
	return result, err
}

func (w *Worker) source(task protocol.Task) (experiment.Source, error) {
	if task.Input == protocol.BuiltIn {
		return w.builtIn()[task.Program], nil
	}
	files, err := w.picked()
	if err != nil {
		return experiment.Source{}, err
	}
	text, err := files[task.Program].Text()
	return experiment.Source{Name: files[task.Program].Name, Text: text}, err
}

func (w *Worker) prepare(e experiment.Experiment) (err error) {
	if w.sides == nil || !reflect.DeepEqual(e, w.prepared) {
		w.prepared = e
		w.sides, err = lab.NewComparison(e, w.cache)
	}
	return err
}

// measure compiles both sides here, since their digests compare only within one process.
func (w *Worker) measure(task protocol.Task) (result protocol.Result, err error) {
	if err := w.prepare(task.Experiment); err != nil {
		return result, err
	}
	source, err := w.source(task)
	if err != nil {
		return result, err
	}
	before, after := w.sides.Before.Measure(source), w.sides.After.Measure(source)
	result.Records = protocol.JSON([2][]report.Record{before.Records, after.Records})
	for _, d := range lab.Diagnostics(before, after) {
		if d.Severity != diag.Error {
			continue
		}
		if d.Line > 0 {
			d.Text = fmt.Sprintf("line %d: %s", d.Line, d.Text)
		}
		result.Problems = []protocol.Problem{{Name: source.Name, Text: d.Text}}
		break // opening the program shows the others
	}
	return result, nil
}
