package engine

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"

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
	// Names and Read are of the corpus.
	Names() []string
	Read(name string) ([]byte, error)
	// Stream reads a log a part at a time, whatever its size.
	Stream(name string) io.Reader
}

// Worker does the tasks of a corpus run, as one of a pool.
type Worker struct {
	files   Files
	shelf   Shelf
	builtIn func() []experiment.Source
	cache   *lab.Cache

	picked         []sources.File
	includeFolders string

	memory   protocol.Memory
	prepared experiment.Experiment
	pairs    []pair
}

// pair is the sides on one platform.
type pair struct {
	*lab.Comparison
	platform string
	// before stands for all that decides the results of the side before, but for a source.
	before string
}

// NewWorker returns a worker over some files, which it does not read yet.
func NewWorker(files Files, shelf Shelf) *Worker {
	return &Worker{
		files:   files,
		shelf:   shelf,
		builtIn: sync.OnceValue(examples.Corpus),
		cache:   lab.NewCache(cacheBytes),
	}
}

// Do returns the result of a task. Whatever goes wrong is said in the result.
func (w *Worker) Do(message string) (encoded string) {
	defer func() {
		if fault := recover(); fault != nil {
			text := fmt.Sprint("nirlab has a bug, which this input brings out: ", fault)
			encoded = protocol.Result{Error: text}.Encode()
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
	if err == nil {
		w.memory.Restore(&task.Experiment, task.Repeats)
		err = w.find(task)
	}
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
	if err := w.prepare(task); err != nil {
		return result, err
	}
	if task.Input == protocol.BuiltIn {
		for _, source := range w.builtIn() {
			result.Names = append(result.Names, source.Name)
		}
		return result, nil
	}
	for _, file := range w.picked {
		result.Names = append(result.Names, file.Name)
		if file.Warning != "" {
			result.Warnings = append(result.Warnings, protocol.Warning{Name: file.Name, Text: file.Warning})
		}
	}
	return result, nil
}

func (w *Worker) source(task protocol.Task) (source experiment.Source, err error) {
	if task.Input == protocol.BuiltIn {
		source = w.builtIn()[task.Program]
	} else {
		file := w.picked[task.Program]
		source.Name = file.Name
		source.Text, err = file.Text()
	}
	source.Defines = task.Defines
	return source, err
}

// find lists the programs in the picked files, unless it has done so with the same include folders.
func (w *Worker) find(task protocol.Task) (err error) {
	isListed := w.picked != nil && w.includeFolders == task.IncludeFolders
	if task.Input != protocol.PickedShaders || isListed {
		return nil
	}
	folders := strings.FieldsFunc(task.IncludeFolders, func(r rune) bool { return r == '\n' })
	w.includeFolders = task.IncludeFolders
	w.picked, err = sources.Picked(w.files.Names(), w.files.Read, folders...)
	return err
}

func (w *Worker) prepare(task protocol.Task) error {
	isOn := func(p pair, platform string) bool { return p.platform == platform }
	if slices.EqualFunc(w.pairs, task.Platforms, isOn) && reflect.DeepEqual(task.Experiment, w.prepared) {
		return nil
	}
	var pairs []pair
	for _, platform := range task.Platforms {
		e := task.Experiment
		e.Platform = platform
		sides, err := lab.NewComparison(e, w.cache)
		if err != nil {
			return err
		}
		pairs = append(pairs, pair{sides, platform, digestOf(platform, protocol.JSON(e.Before))})
	}
	w.prepared, w.pairs = task.Experiment, pairs
	return nil
}

// programRecords is what the summary needs of one program on one platform.
type programRecords struct {
	Before, After []report.Record `json:",omitzero"`
	// IsSame stands for records after that are those before, as most are.
	IsSame   bool                   `json:",omitzero"`
	Firings  [2][]lab.ShaderFirings `json:",omitzero"`
	Coverage experiment.Coverage
}

// measure takes a program through every platform in turn, while its front end's output is cached.
func (w *Worker) measure(task protocol.Task) (result protocol.Result, err error) {
	if err := w.prepare(task); err != nil {
		return result, err
	}
	if task.Input == protocol.PickedShaders {
		if file := w.picked[task.Program]; file.Skipped != "" {
			skipped := []programRecords{{Coverage: experiment.SkippedFile(file.Name, file.Skipped)}}
			return protocol.Result{Records: protocol.JSON(slices.Repeat(skipped, len(w.pairs)))}, nil
		}
	}
	source, err := w.source(task)
	if err != nil {
		return result, err
	}
	kept := readBaselines(w.shelf)
	var records []programRecords
	for _, sides := range w.pairs {
		kept.prime(sides, source)
		records = append(records, recordsOf(sides.Before.Measure(source), sides.After.Measure(source)))
	}
	kept.save(w.shelf)
	return protocol.Result{Records: protocol.JSON(records)}, nil
}

func recordsOf(before, after lab.Statistics) programRecords {
	records := programRecords{
		Before:   before.Records,
		IsSame:   reflect.DeepEqual(before.Records, after.Records),
		Firings:  [2][]lab.ShaderFirings{before.Firings, after.Firings},
		Coverage: lab.CoverageOf(before, after),
	}
	if !records.IsSame {
		records.After = after.Records
	}
	return records
}
