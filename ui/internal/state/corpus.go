package state

import (
	"encoding/json"
	"strconv"
	"strings"

	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
)

// The actions of the corpus view.
const (
	ShowCorpus   Action = "corpus" // target: CorpusID, or else the shader is shown
	CancelCorpus Action = "cancel-corpus"
	RerunCorpus  Action = "rerun-corpus"
	FilesReread  Action = "files-reread"
	ShowReport   Action = "platform-report" // platform
	ShowMoreRows Action = "more-rows"
	SetLayout    Action = "layout"       // value: its place in protocol.Layouts
	OpenProgram  Action = "open-program" // program
	CopyReport   Action = "copy-report"
)

// CorpusID stands for the corpus among the IDs of documents.
const CorpusID = "corpus"

// firstRows is how many each list of a report shows, until more are asked for.
const firstRows = 20

// Corpus is the open experiment's switches and rules, run over many programs.
type Corpus struct {
	// Shown puts the corpus in the place of the shader's results. It runs only while shown.
	Shown bool
	Input protocol.Input
	// Picked names the files and folders of the user's corpus, and Logs the logs, before and after.
	Picked, Logs []string
	// Picks counts the times that those files have changed.
	Picks int
	// KeptSince is set if the files are the browser's copy from an earlier visit. It is a date.
	KeptSince string
	// Done and Total count the programs of the run under way.
	Done, Total int
	// Outcome is that of the last run to finish. It stays, out of date, until the next does.
	Outcome *CorpusOutcome
	Layout  int
	// Rows is how many rows each list of the report shows.
	Rows int
	// Opening is a program that the user asked to see, until its text comes. It is then Opened, until the corpus
	// is shown again.
	Opening, Opened *protocol.Program

	// isChosen is set once the user has said which corpus.
	isChosen bool
	// detailed is the platform whose report is shown in full.
	detailed string
	attempts int
	// cancelled is the revision whose run the user stopped, until the corpus is left.
	cancelled int
	// rereading is set while the browser looks at the picked files again.
	rereading bool
	// visit is the document that a program was last opened in, and asVisited a copy from then.
	visit, asVisited *Document
}

// CorpusRun is all that decides a report. The zero value is no run.
type CorpusRun struct {
	Input protocol.Input
	Logs  [2]string
	// Platforms has spaces between their names.
	Platforms string
	// Defines and IncludeFolders have an entry to a line.
	Defines, IncludeFolders string
	// sides is the JSON of the rest of the sides, without their long texts.
	sides         string
	bases, rules  [2]string
	pick, attempt int
}

// CorpusOutcome is how a run ended: with a Summary, or else an Error and what Coverage there is.
type CorpusOutcome struct {
	Run      CorpusRun
	Names    []string
	Coverage experiment.Coverage
	// Warnings are about programs that may have compiled all the same.
	Warnings []protocol.Warning
	Summary  *protocol.Summary
	Error    string
}

// Summary returns that of the last run, if it has one.
func (c *Corpus) Summary() *protocol.Summary {
	if c.Outcome == nil {
		return nil
	}
	return c.Outcome.Summary
}

// Detailed returns the report that is shown in full. There has to be a summary.
func (c *Corpus) Detailed() protocol.Report {
	reports := c.Outcome.Summary.Reports
	if report, found := find(reports, func(r protocol.Report) bool { return r.Platform == c.detailed }); found {
		return report
	}
	return reports[0]
}

// CorpusRun returns the run whose report would be current. There is none while something that it needs is missing.
func (s *State) CorpusRun() (run CorpusRun) {
	c := &s.Corpus
	run = CorpusRun{Input: c.Input, pick: c.Picks, attempt: c.attempts}
	switch {
	case c.rereading && c.Input != protocol.BuiltIn:
		return CorpusRun{}
	case c.Input == protocol.PickedLogs && len(c.Logs) == len(run.Logs):
		run.Logs = [2]string(c.Logs)
	case c.Input != protocol.PickedLogs && s.Catalogue != nil:
		sides := s.CorpusSides()
		for _, side := range protocol.Sides {
			config := side.Of(&sides)
			run.bases[side], config.Base = config.Base, ""
			run.rules[side], config.Rules = config.Rules, ""
		}
		run.sides = protocol.JSON(sides)
		run.Platforms = strings.Join(s.CorpusPlatforms(), " ")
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
	c := &s.Corpus
	if !c.Shown || s.Embed != nil {
		return false
	}
	run := s.CorpusRun()
	if run == (CorpusRun{}) {
		return c.rereading
	}
	return c.cancelled != s.Revision && (c.Outcome == nil || c.Outcome.Run != run)
}

// FinishCorpus takes the outcome of a run.
func (s *State) FinishCorpus(outcome CorpusOutcome) {
	c := &s.Corpus
	isFirst := c.Outcome == nil
	c.Outcome = &outcome
	c.Rows = firstRows
	if isFirst && c.Layout == 0 {
		c.Layout = layoutOf(&snapshot.Corpus{Format: c.usualFormat()})
	}
}

func (s *State) updateCorpus(action Action, target, value string) {
	c := &s.Corpus
	if !c.Shown {
		c.cancelled = 0
	}
	switch action {
	case ShowCorpus:
		c.Shown = target == CorpusID
	case OpenDocument:
		c.Shown = value == CorpusID
	case NewDocument, ShowStep, FindParting, BringBack:
		c.Shown = false
	case OpenFile:
		c.Shown = c.Shown && holdsRules(target, value)
	case CancelCorpus:
		c.cancelled = s.Revision
	case RerunCorpus:
		c.attempts++
		c.cancelled = 0
		c.rereading = c.Input != protocol.BuiltIn
		s.Outbox.Reread = c.rereading
	case FilesReread:
		c.rereading = false
		c.Picks++
		c.Opening = nil
	case SetLayout:
		c.Layout, _ = strconv.Atoi(value) // written by the view
	case OpenProgram:
		c.Opening = new(protocol.Program)
		_ = json.Unmarshal([]byte(target), c.Opening) // written by the view
	case CopyReport:
		s.Clipboard = s.ReportText()
	case ShowReport:
		c.detailed = target
	case ShowMoreRows:
		c.Rows *= 5
	default:
		s.updateCorpusInput(action, target, value)
	}
}
