package state

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"nirlab/lab/examples"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

func (s *State) addExamples() {
	for _, example := range slices.Concat(examples.All(), examples.Features()) {
		s.enlist(fromExample(&example))
	}
}

func (s *State) document(id string) (*Document, bool) {
	return find(s.Documents, func(d *Document) bool { return d.ID == id })
}

func (s *State) open(d *Document) {
	s.Open = d
	s.Revision++
	s.answers = map[string]answer{}
	s.chosen = protocol.Place{Side: protocol.After}
	s.file = 0
	s.readsRecord = false
	s.touched = map[string]bool{}
	s.Naming = ""
}

// number gives a document a serial of its own.
func (s *State) number(d *Document) {
	s.serials++
	d.serial = s.serials
	d.rulesHistory = s.serials
}

// enlist puts a document at the end of the menu.
func (s *State) enlist(d *Document) {
	s.number(d)
	s.Documents = append(s.Documents, d)
}

// add opens a document as one of the user's own.
func (s *State) add(d *Document) {
	s.makeOwn(d)
	s.enlist(d)
	s.open(d)
}

// addBlank opens a new document, with every default.
func (s *State) addBlank() {
	s.add(&Document{
		Name: "shader", Source: firstShader, Platform: experiment.DefaultPlatform, RulesSide: protocol.After,
	})
	s.resetView()
}

// makeOwn gives a document a name and an ID that no other of the user's has.
func (s *State) makeOwn(d *Document) {
	// What follows a dot can tell the stage, so the number goes before it.
	stem, _, _ := strings.Cut(d.Name, ".")
	endings := d.Name[len(stem):]
	nameTaken := func(other *Document) bool { return other != d && other.Example == nil && other.Name == d.Name }
	for n := 2; slices.ContainsFunc(s.Documents, nameTaken); n++ {
		d.Name = stem + "-" + strconv.Itoa(n) + endings
	}
	d.Example = nil
	d.ID = "own/" + uniqueName()
	d.saving.due = true
}

// substitute puts a document in the place of another: in the menu, in the editors, and on the screen.
func (s *State) substitute(old, next *Document) {
	next.ID = old.ID
	next.Example = old.Example
	next.serial = old.serial
	next.rulesHistory = old.rulesHistory
	s.Documents[slices.Index(s.Documents, old)] = next
	if s.Open == old {
		s.Open = next
		s.Revision++
	}
}

// unlist takes a document out of the menu. A case study goes back to its original.
func (s *State) unlist(d *Document) {
	if d.Example != nil {
		s.substitute(d, fromExample(d.Example))
		return
	}
	s.Documents = slices.DeleteFunc(s.Documents, func(other *Document) bool { return other == d })
	if s.Open == d {
		s.open(s.Documents[0])
	}
}

// EditorText is what an editor is to hold. Texts with the same History share the editor's undo history.
type EditorText struct {
	History, Text string
	// LinesAbove is added to the numbers of its lines.
	LinesAbove int
}

// EditorText returns what one of the editors is to hold.
func (s *State) EditorText(editor string) EditorText {
	d := s.Open
	if editor == SourceEditor {
		files, shown := s.Files()
		return EditorText{d.Handle() + " " + files[shown].Path(), files[shown].Text, files[shown].LinesAbove}
	}
	history := strconv.Itoa(d.rulesHistory)
	if editor == PipelineEditor {
		side := s.chosen.Side
		// The text is there from the start of its history, so that undoing cannot empty it.
		return EditorText{History: fmt.Sprint(history, side, s.Catalogue != nil), Text: s.pipelineText(side)}
	}
	if d.rulesSwapped {
		history += " swapped"
	}
	return EditorText{History: history, Text: d.Rules}
}

// now is the time in milliseconds, as stored work has it.
func now() int64 { return time.Now().UnixMilli() }
