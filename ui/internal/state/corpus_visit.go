package state

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"nirlab/ui/internal/protocol"
)

// OpenProgram shows a program of the corpus on its platform, under the same switches and rules, where the sides
// part. It takes the place of the last one, unless that was edited, so that browsing leaves one document.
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
	if program.Platform != "" {
		s.moveTo(d, program.Platform)
	}
	replaces := s.canReplaceVisit()
	if replaces {
		s.release(c.visit)
		s.unlist(c.visit)
	}
	s.add(d)
	if replaces && from == c.visit {
		d.rulesHistory = from.rulesHistory
	}
	c.Shown = false
	c.Opened = &program
	c.visit, c.asVisited = d, d.clone()
	s.chosen.Stage, s.chosen.Variant, _ = strings.Cut(program.Stage, " ")
	s.Detail = StepTab
	s.Mode = OnlyChanges
	s.Maximized = ""
	s.Outbox.Focus = "#tab-" + string(StepTab)
	s.errand = protocol.Query{Kind: protocol.Parting, New: s.chosen}
}

// canReplaceVisit reports whether no work would go with the last program that was opened.
// While that is open, its switches and rules pass on to the next.
func (s *State) canReplaceVisit() bool {
	visit, earlier := s.Corpus.visit, s.Corpus.asVisited
	if !slices.Contains(s.Documents, visit) || visit.annotated() {
		return false
	}
	return visit.sameExperiment(earlier) || visit == s.Open && visit.Source == earlier.Source
}

// VisitsCorpus reports whether the open document is a program of the report that the page still has.
func (s *State) VisitsCorpus() bool { return s.Open == s.Corpus.visit && s.Corpus.Outcome != nil }
