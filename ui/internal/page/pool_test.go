package page

import (
	"io"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"nirlab/ui/internal/engine"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// poolWorker is a real worker that does its task only when a test says so.
type poolWorker struct {
	*engine.Worker
	task     string
	measured []int // the programs that it was sent
	starts   int
	shelf    keptShelf
}

type keptShelf struct {
	all  map[string]string
	name string
}

func (s *keptShelf) Kept() string     { return s.all[s.name] }
func (s *keptShelf) Keep(text string) { s.all[s.name] = text }

type pickedFiles map[string]string

func (f pickedFiles) Names() []string { return slices.Sorted(maps.Keys(f)) }

func (f pickedFiles) Read(name string) ([]byte, error) {
	if content, found := f[name]; found {
		return []byte(content), nil
	}
	return nil, fs.ErrNotExist
}

func (f pickedFiles) Stream(name string) io.Reader { return strings.NewReader(f[name]) }

func (b *browser) WorkerCount() int { return len(b.pool) }

func (b *browser) AskWorker(worker int, message, shelf string) {
	w := &b.pool[worker]
	task, err := protocol.DecodeTask(message)
	if err != nil || w.task != "" {
		b.Fatalf("a bad task, or two at once: %v", err)
	}
	if w.Worker == nil {
		w.Worker = engine.NewWorker(b.picked, &w.shelf)
		w.starts++
	}
	w.task = message
	w.shelf = keptShelf{b.baselines, shelf}
	if task.Kind == protocol.MeasureProgram {
		w.measured = append(w.measured, task.Program)
	}
}

func (b *browser) StopWorker(worker int) { b.pool[worker].Worker, b.pool[worker].task = nil, "" }

func (b *browser) Reread(bool) { b.After(0, string(state.FilesReread), "") }

func (b *browser) ForgetCorpus() { clear(b.baselines) }

func (b *browser) Revisit(program string) { b.focused = program }

func (b *browser) ShowChanges(table string) {
	b.changes = protocol.ChangeTable{}
	if table != "" {
		decode(table, &b.changes)
	}
}

// openRow presses the table's last row that names a file.
func (b *browser) openRow(name string) {
	b.Helper()
	for _, variant := range slices.Backward(b.changes.Variants) {
		if variant.Name == name {
			b.do(state.OpenProgram, protocol.JSON(variant), "")
			b.drain()
			return
		}
	}
	b.Fatalf("no row names %s: %v", name, b.changes.Variants)
}

// work lets a worker do its task, and reports whether it had one.
func (b *browser) work(worker int) bool {
	w := &b.pool[worker]
	task := w.task
	w.task = ""
	if task != "" {
		b.page.handle(workerReplied, strconv.Itoa(worker), w.Do(task))
	}
	return task != ""
}

// drain lets the workers finish, in turns.
func (b *browser) drain() {
	for busy := true; busy; {
		busy = false
		for worker := range b.pool {
			busy = b.work(worker) || busy
		}
	}
	b.settle()
}

// pick hands over files, under the names of those that are at the top.
func (b *browser) pick(action state.Action, files pickedFiles, roots ...string) {
	b.picked = files
	b.do(action, "", protocol.JSON(roots))
}
