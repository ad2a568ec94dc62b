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
	FilesReread      Action = "files-reread"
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
	// rereading is set while the browser looks at the picked files again.
	rereading bool
	// visit is the document that a program was last opened in, and visitSource its text then.
	visit       *Document
	visitSource string
}

// CorpusRun is all that decides a report. The zero value is no run.
type CorpusRun struct {
	Input protocol.Input
	// Pick counts the times that the user has picked files.
	Pick int
	Logs [2]string
	// Defines and IncludeFolders have an entry to a line.
	Defines, IncludeFolders string
	// sides is the JSON of the rest of the sides, without their long texts.
	sides        string
	bases, rules [2]string
	attempt      int
}

// CorpusOutcome is how a run ended: with a Summary, or else an Error.
type CorpusOutcome struct {
	Run      CorpusRun
	Names    []string
	Coverage experiment.Coverage
	// Warnings are about programs that may have compiled all the same.
	Warnings []protocol.Warning
	Summary  *protocol.Summary
	Error    string
}

// Sides returns the open experiment without its source.
func (s *State) Sides() experiment.Experiment {
	e := s.Experiment()
	e.Sources = nil
	return e
}

// CorpusRun returns the run whose report would be current. There is none while something that it needs is missing.
func (s *State) CorpusRun() (run CorpusRun) {
	c := &s.Corpus
	run = CorpusRun{Input: c.Input, Pick: c.picks, attempt: c.attempts}
	switch {
	case c.rereading && c.Input != protocol.BuiltIn:
		return CorpusRun{}
	case c.Input == protocol.PickedLogs && len(c.Picked) == len(run.Logs):
		run.Logs = [2]string(c.Picked)
	case c.Input != protocol.PickedLogs && s.Catalogue != nil:
		sides := s.Sides()
		for _, side := range protocol.Sides {
			config := side.Of(&sides)
			run.bases[side], config.Base = config.Base, ""
			run.rules[side], config.Rules = config.Rules, ""
		}
		run.sides = protocol.JSON(sides)
		run.Defines = s.Open.defines()
		run.IncludeFolders = strings.Join(s.includeFolders(), "\n")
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
	if run == (CorpusRun{}) {
		return s.Corpus.rereading
	}
	return run != s.Corpus.cancelled && !s.CorpusCurrent()
}

// includeFolders returns those that apply. The built-in corpus has no folders.
func (s *State) includeFolders() []string {
	if s.Corpus.Input != protocol.PickedShaders {
		return nil
	}
	return lines(s.Open.IncludeFolders)
}

// corpusRecipe returns what the command for the report needs.
func (s *State) corpusRecipe() *snapshot.Corpus {
	c := &s.Corpus
	layout := protocol.Layouts[c.Layout]
	recipe := &snapshot.Corpus{
		BuiltIn: c.Input == protocol.BuiltIn,
		Logs:    c.Input == protocol.PickedLogs,
		Short:   layout.Short,
	}
	if layout.Format != c.usualFormat() {
		recipe.Format = layout.Format
	}
	if !recipe.BuiltIn {
		recipe.Paths = slices.Clone(c.Picked)
	}
	if !recipe.Logs {
		recipe.Defines = s.Open.defines()
		recipe.IncludeFolders = s.includeFolders()
	}
	return recipe
}

func (c *Corpus) usualFormat() string {
	if c.Outcome == nil || c.Outcome.Summary == nil {
		return protocol.Layouts[0].Format
	}
	return c.Outcome.Summary.UsualFormat
}

// ReportText returns the current report in the chosen layout, or nothing.
func (s *State) ReportText() string {
	if !s.CorpusCurrent() || s.Corpus.Outcome.Summary == nil {
		return ""
	}
	return s.Corpus.Outcome.Summary.Texts[s.Corpus.Layout]
}

// layoutOf returns the place in protocol.Layouts of a recorded report's layout.
func layoutOf(recorded *snapshot.Corpus) int {
	format := cmp.Or(recorded.Format, protocol.Layouts[0].Format)
	isRecorded := func(l protocol.Layout) bool { return l.Format == format && l.Short == recorded.Short }
	return max(0, slices.IndexFunc(protocol.Layouts, isRecorded))
}

// CorpusRecord returns the report on the screen, as a snapshot holds it, or nil if none is current.
func (s *State) CorpusRecord() *snapshot.Corpus {
	o := s.Corpus.Outcome
	if s.ReportText() == "" {
		return nil
	}
	record := s.corpusRecipe()
	record.Programs = len(o.Names)
	record.Report = s.ReportText()
	record.Covered = o.Summary.Covered
	return record
}

// RepeatsRecord reports whether the built-in corpus has been run again, and whether it gave a recorded report.
func (s *State) RepeatsRecord(recorded *snapshot.Corpus) (ran, same bool) {
	o := s.Corpus.Outcome
	if !s.CorpusCurrent() || o.Summary == nil || o.Run.Input != protocol.BuiltIn {
		return false, false
	}
	return true, recorded.SameReport(o.Summary.Texts[layoutOf(recorded)])
}

// FinishCorpus takes the outcome of a run.
func (s *State) FinishCorpus(outcome CorpusOutcome) {
	c := &s.Corpus
	isFirst := c.Outcome == nil
	c.Outcome = &outcome
	c.Changes.arrange(outcome.Summary)
	if isFirst && c.Layout == 0 {
		c.Layout = layoutOf(&snapshot.Corpus{Format: c.usualFormat()})
	}
}

func (s *State) updateCorpus(action Action, target, value string) {
	c := &s.Corpus
	switch action {
	case ShowCorpus:
		c.Shown = target == CorpusID
	case OpenDocument:
		c.Shown = value == CorpusID
	case NewDocument, ShowStep, FindParting, BringBack:
		c.Shown = false
	case OpenFile:
		c.Shown = c.Shown && holdsRules(target, value)
	case UseBuiltInCorpus:
		c.use(protocol.BuiltIn)
	case ChooseCorpus:
		input, _ := strconv.Atoi(value) // written by the view
		c.use(protocol.Input(input))
	case ReadingFolder:
		s.notify("Reading the folder…")
	case PickShaders:
		s.pick(protocol.PickedShaders, value)
		slices.Sort(c.Picked)
	case PickLogs:
		s.pick(protocol.PickedLogs, value)
		slices.SortStableFunc(c.Picked, func(a, b string) int { return cmp.Compare(logRank(a), logRank(b)) })
	case SwapLogs:
		slices.Reverse(c.Picked)
	case CancelCorpus:
		c.cancelled = s.CorpusRun()
	case RerunCorpus:
		c.attempts++
		c.rereading = c.Input != protocol.BuiltIn
		s.Outbox.Reread = c.rereading
	case FilesReread:
		c.rereading = false
		c.picks++
		c.Opening = nil
	case SetLayout:
		c.Layout, _ = strconv.Atoi(value) // written by the view
	case OpenProgram:
		c.Opening = new(protocol.Program)
		_ = json.Unmarshal([]byte(target), c.Opening) // written by the view
	case CopyReport:
		s.Clipboard = s.ReportText()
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
	c.Shown = true
	c.Input = input
	c.cancelled = CorpusRun{}
}

func (s *State) pick(as protocol.Input, names string) {
	c := &s.Corpus
	c.use(as)
	c.picks++
	c.rereading = false
	c.Picked = nil
	c.PickedAs = as
	c.Outcome = nil
	c.Opening = nil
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

// OpenProgram shows a program of the corpus under the same switches and rules, where the sides part. It takes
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
	d := s.documentFor(program.Name, text)
	d.FromCorpus = c.Input == protocol.PickedShaders
	replaces := from == c.visit && from.Source == c.visitSource && !from.annotated()
	if replaces {
		s.release(from)
		s.unlist(from)
	}
	s.add(d)
	if replaces {
		d.rulesHistory = from.rulesHistory
	}
	c.Shown = false
	c.visit = d
	c.visitSource = text
	s.chosen.Stage, s.chosen.Variant, _ = strings.Cut(program.Stage, " ")
	s.Detail = StepTab
	s.Mode = OnlyChanges
	s.errand = protocol.Query{Kind: protocol.Parting, New: s.chosen}
}
