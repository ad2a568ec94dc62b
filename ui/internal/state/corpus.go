package state

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
)

// The actions of the corpus view.
const (
	ShowCorpus       Action = "corpus" // target: CorpusID, or else the shader is shown
	UseBuiltInCorpus Action = "built-in-corpus"
	ChooseCorpus     Action = "choose-corpus" // value: input
	ReadingFolder    Action = "reading-folder"
	PickShaders      Action = "pick-shaders" // value: the names of the files and folders, as JSON
	PickLogs         Action = "pick-logs"    // value: the same, oldest first
	SwapLogs         Action = "swap-logs"
	CancelCorpus     Action = "cancel-corpus"
	RerunCorpus      Action = "rerun-corpus"
	ShowMeasure      Action = "measure" // measure
	SortChanges      Action = "sort"    // column
	ShowMoreRows     Action = "more-rows"
	SetLayout        Action = "layout"       // value: its place in protocol.Layouts
	OpenProgram      Action = "open-program" // program
	CopyReport       Action = "copy-report"
)

// CorpusID stands for the corpus among the IDs of documents.
const CorpusID = "corpus"

// Corpus is the open experiment's switches and rules, run over many programs. None of it is saved.
type Corpus struct {
	// Shown puts the corpus in the place of the shader's results. It runs only while shown.
	Shown bool
	Input protocol.Input
	// Picked names the files and folders that the user last gave, and PickedAs says what they are.
	Picked   []string
	PickedAs protocol.Input
	// Done and Total count the programs of the run under way.
	Done, Total int
	// Outcome is that of the last run to finish. It stays, out of date, until the next does.
	Outcome *CorpusOutcome
	Layout  int
	Changes ChangeList
	// Opening is a program that the user asked to see, until its text comes.
	Opening *protocol.Program

	picks, attempts int
	cancelled       CorpusRun
	// visit is the document that a program was last opened in, and visitSource its text then.
	visit       *Document
	visitSource string
}

// CorpusRun is all that decides a report. The zero value is no run.
type CorpusRun struct {
	Input protocol.Input
	// Pick counts the times that the user has picked files.
	Pick    int
	Logs    [2]string
	sides   string
	attempt int
}

// CorpusOutcome is how a run ended: with a Summary, or else an Error.
type CorpusOutcome struct {
	Run      CorpusRun
	Names    []string
	Problems []protocol.Problem
	Summary  *protocol.Summary
	Error    string
}

// Sides returns the open experiment without its source.
func (s *State) Sides() experiment.Experiment {
	e := s.Experiment(s.Open.Platform)
	e.Sources = nil
	return e
}

// CorpusRun returns the run whose report would be current. There is none while something that it needs is missing.
func (s *State) CorpusRun() (run CorpusRun) {
	c := &s.Corpus
	run = CorpusRun{Input: c.Input, Pick: c.picks, attempt: c.attempts}
	switch {
	case c.Input == protocol.PickedLogs && len(c.Picked) == len(run.Logs):
		run.Logs = [2]string(c.Picked)
	case c.Input != protocol.PickedLogs && s.Catalogue != nil:
		run.sides = protocol.JSON(s.Sides())
	default:
		return CorpusRun{}
	}
	return run
}

// CorpusCurrent reports whether the last outcome is about the experiment as it is now.
func (s *State) CorpusCurrent() bool {
	return s.Corpus.Outcome != nil && s.Corpus.Outcome.Run == s.CorpusRun()
}

// CorpusRunning reports whether a report is wanted and still to come.
func (s *State) CorpusRunning() bool {
	if !s.Corpus.Shown || s.Embed != nil {
		return false
	}
	run := s.CorpusRun()
	return run != CorpusRun{} && run != s.Corpus.cancelled && !s.CorpusCurrent()
}

// CorpusRecord returns the report on the open experiment, as a snapshot holds it, or nil if none is current.
func (s *State) CorpusRecord() *snapshot.Corpus {
	o := s.Corpus.Outcome
	if !s.CorpusCurrent() || o.Summary == nil || o.Run.Input == protocol.PickedLogs {
		return nil
	}
	return &snapshot.Corpus{BuiltIn: o.Run.Input == protocol.BuiltIn, Programs: len(o.Names), Report: o.Summary.Texts[0]}
}

// FinishCorpus takes the outcome of a run.
func (s *State) FinishCorpus(outcome CorpusOutcome) {
	s.Corpus.Outcome = &outcome
	s.Corpus.Changes.arrange(outcome.Summary)
}

func (s *State) updateCorpus(action Action, target, value string) {
	c := &s.Corpus
	switch action {
	case ShowCorpus:
		c.Shown = target == CorpusID
	case OpenDocument:
		c.Shown = value == CorpusID
	case NewDocument, ShowStep, FindParting:
		c.Shown = false
	case OpenFile:
		c.Shown = c.Shown && holdsRules(target)
	case UseBuiltInCorpus:
		c.use(protocol.BuiltIn)
	case ChooseCorpus:
		input, _ := strconv.Atoi(value) // written by the view
		c.use(protocol.Input(input))
	case ReadingFolder:
		s.notify("Reading the folder…")
	case PickShaders:
		s.pick(protocol.PickedShaders, value)
	case PickLogs:
		s.pick(protocol.PickedLogs, value)
		slices.SortStableFunc(c.Picked, func(a, b string) int { return cmp.Compare(logRank(a), logRank(b)) })
	case SwapLogs:
		slices.Reverse(c.Picked)
	case CancelCorpus:
		c.cancelled = s.CorpusRun()
	case RerunCorpus:
		c.attempts++
	case SetLayout:
		c.Layout, _ = strconv.Atoi(value) // written by the view
	case OpenProgram:
		c.Opening = new(protocol.Program)
		_ = json.Unmarshal([]byte(target), c.Opening) // written by the view
	case CopyReport:
		if s.CorpusCurrent() && c.Outcome.Summary != nil {
			s.Clipboard = c.Outcome.Summary.Texts[c.Layout]
		}
	case ShowMeasure, SortChanges, ShowMoreRows:
		if c.Outcome != nil {
			c.Changes.update(action, target, c.Outcome.Summary)
		}
	}
}

func (c *Corpus) use(input protocol.Input) {
	if input != c.Input {
		c.Outcome, c.Opening = nil, nil
	}
	c.Shown, c.Input, c.cancelled = true, input, CorpusRun{}
}

func (s *State) pick(as protocol.Input, names string) {
	c := &s.Corpus
	c.use(as)
	c.picks++
	c.Picked, c.PickedAs, c.Outcome, c.Opening = nil, as, nil, nil
	_ = json.Unmarshal([]byte(names), &c.Picked) // written by the host
	s.notify("")
}

// logRank orders logs whose names say which side they are.
func logRank(name string) int {
	says := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
	switch {
	case says("before"):
		return -1
	case says("after"):
		return 1
	}
	return 0
}

// OpenProgram shows a program of the corpus under the same switches and rules. It takes
// the place of the last one, unless that was edited, so that browsing leaves one document.
func (s *State) OpenProgram(program protocol.Program, result protocol.Result) {
	text, err := editable(result.Text, nil)
	if result.Error != "" {
		err = errors.New(result.Error)
	}
	if err != nil {
		s.notify(fmt.Sprintf("%s was not opened: %v.", program.Name, err))
		return
	}
	c, from := &s.Corpus, s.Open
	replaces := from == c.visit && from.Source == c.visitSource
	if replaces {
		s.Documents = slices.DeleteFunc(s.Documents, func(d *Document) bool { return d == from })
	}
	s.addFile(program.Name, text)
	d := s.Open
	d.takeSides(from)
	if replaces {
		d.ID = from.ID
	}
	c.Shown, c.visit, c.visitSource = false, d, d.Source
	s.chosen.Stage, s.chosen.Variant, _ = strings.Cut(program.Stage, " ")
	s.Detail, s.Mode = AssemblyTab, OnlyChanges
	if d.Platform == OccupancyModel {
		s.Detail = IRTab
	}
}
