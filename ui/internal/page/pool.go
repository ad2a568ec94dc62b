package page

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// The actions that concern the pool.
const (
	workerReplied = "worker-replied"
	workerDied    = "worker-died"
	poolTicked    = "pool-ticked"
)

const (
	// tick is how often progress is drawn, and tasks are timed.
	tick = 250 * time.Millisecond
	// grace is how long an unwanted task may run. Ending it costs the worker's cache.
	grace = 5 * time.Second
)

// pool runs the corpus on the host's workers, one program to a task.
type pool struct {
	host     host
	state    *state.State
	tasks    []*task           // by worker; nil for one that is free
	memories []protocol.Memory // by worker
	ticking  bool

	pick   int
	run    *corpusRun
	owners map[protocol.Input][]int // of each program: the worker that has it in its cache
}

type task struct {
	protocol.Task
	run     *corpusRun        // nil for reading a program
	opening *protocol.Program // the one that is read
	shelf   string            // of the one that is measured
	age     time.Duration
}

func newPool(host host, s *state.State) pool {
	workers := host.WorkerCount()
	return pool{
		host: host, state: s,
		tasks: make([]*task, workers), memories: make([]protocol.Memory, workers), owners: map[protocol.Input][]int{},
	}
}

// handle takes an event, and reports whether it was about the pool, and whether there is more to show than progress.
func (p *pool) handle(action, target, value string) (handled, news bool) {
	worker, _ := strconv.Atoi(target) // written by the host
	switch action {
	case workerReplied:
		news = p.finish(worker, protocol.DecodeResult(value))
	case workerDied:
		news = p.abandon(worker, "the compiler crashed: "+value)
	case poolTicked:
		p.ticking = false
		news = true
		p.age()
	default:
		return false, false
	}
	return true, news
}

func (p *pool) age() {
	for worker, t := range p.tasks {
		if t == nil {
			continue
		}
		t.age += tick
		isUnwanted := t.run != nil && t.run != p.run
		if t.age >= timeLimit || isUnwanted && t.age >= grace {
			reason := fmt.Sprintf("the compiler gave no answer in %.0f seconds, and was stopped", t.age.Seconds())
			p.abandon(worker, reason)
		}
	}
}

func (p *pool) abandon(worker int, reason string) (news bool) {
	p.host.StopWorker(worker)
	p.memories[worker] = protocol.Memory{}
	return p.finish(worker, protocol.Result{Error: reason})
}

func (p *pool) finish(worker int, result protocol.Result) (news bool) {
	t, corpus := p.tasks[worker], &p.state.Corpus
	p.tasks[worker] = nil
	switch {
	case t == nil:
	case t.opening != nil && t.opening == corpus.Opening:
		corpus.Opening = nil
		p.state.OpenProgram(*t.opening, result)
		return true
	case t.run != nil && t.run == p.run:
		if p.run.take(t.Task, result) {
			p.state.FinishCorpus(p.run.CorpusOutcome)
			p.run = nil
			return true
		}
	}
	p.feed()
	return false
}

// advance brings the pool into line with the state.
func (p *pool) advance() {
	s := p.state
	p.followPick(s.Corpus.Picks)
	switch {
	case s.Typing && p.run != nil && p.run.Run == s.CorpusRun(): // the shader's source is no part of it
	case s.Typing || !s.CorpusRunning() || s.CorpusRun() == state.CorpusRun{}:
		p.run = nil
	case p.run == nil || p.run.Run != s.CorpusRun():
		p.run = &corpusRun{
			CorpusOutcome: state.CorpusOutcome{Run: s.CorpusRun()},
			sides:         s.CorpusSides(),
			cursors:       make([]int, len(p.tasks)),
		}
	}
	p.feed()
}

// followPick ends the workers that have other files than the user's last.
func (p *pool) followPick(pick int) {
	if pick <= p.pick {
		return
	}
	p.pick = pick
	for worker := range p.tasks {
		p.host.StopWorker(worker)
	}
	clear(p.tasks)
	clear(p.memories)
	clear(p.owners)
}

// feed gives a task to each free worker for which there is one.
func (p *pool) feed() {
	for worker := range p.tasks {
		if p.tasks[worker] != nil {
			continue
		}
		if t := p.next(worker); t != nil {
			p.tasks[worker] = t
			t.Repeats = p.memories[worker].Omit(&t.Experiment)
			p.host.AskWorker(worker, t.Encode(), t.shelf)
		}
	}
	corpus := &p.state.Corpus
	corpus.Done, corpus.Total = 0, 0
	if p.run != nil {
		corpus.Done, corpus.Total = p.run.done, len(p.run.Names)
	}
	if !p.ticking && p.busyWith(func(*task) bool { return true }) {
		p.ticking = true
		p.host.After(tick, poolTicked, "")
	}
}

func (p *pool) busyWith(matches func(*task) bool) bool {
	return slices.ContainsFunc(p.tasks, func(t *task) bool { return t != nil && matches(t) })
}

func (p *pool) next(worker int) *task {
	corpus := &p.state.Corpus
	if opening := corpus.Opening; opening != nil && !p.busyWith(func(t *task) bool { return t.opening == opening }) {
		t := taskOf(protocol.ReadProgram, corpus.Outcome.Run)
		t.Program = slices.Index(corpus.Outcome.Names, opening.Name)
		return &task{Task: t, opening: opening}
	}
	r := p.run
	if r == nil {
		return nil
	}
	var t protocol.Task
	switch {
	case r.done < len(r.Names):
		program, found := p.claim(worker)
		if !found {
			return nil
		}
		t = r.task(protocol.MeasureProgram)
		t.Program = program
		return &task{Task: t, run: r, shelf: r.shelfOf(program)}
	case p.busyWith(func(t *task) bool { return t.run == r }):
		return nil
	case r.Names == nil && r.Run.Input != protocol.PickedLogs:
		t = r.task(protocol.ListPrograms)
	default:
		t = r.task(protocol.Summarize)
		t.Records = strings.Join(r.records, "")
		t.Coverage = r.failed
	}
	return &task{Task: t, run: r}
}

// claim returns a worker's next program. Programs go to whoever is free
// the first time, and from then on to the same worker, for its cache.
func (p *pool) claim(worker int) (program int, found bool) {
	const nobody = -1
	r := p.run
	if len(p.owners[r.Run.Input]) != len(r.Names) {
		p.owners[r.Run.Input] = slices.Repeat([]int{nobody}, len(r.Names))
	}
	owners := p.owners[r.Run.Input]
	for program = r.cursors[worker]; program < len(owners); program++ {
		r.cursors[worker]++
		if owners[program] == worker || owners[program] == nobody {
			owners[program] = worker
			return program, true
		}
	}
	return 0, false
}
