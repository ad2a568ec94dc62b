// Package state holds what the page knows, and how events change it.
//
// Nothing here touches the browser or the engine. The state says which
// queries it wants answered, and package page carries them out.
package state

import (
	"slices"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// Tab is a view in one of the panes that have several.
type Tab string

// The tabs of the detail pane, of the pipeline pane and of the rules pane.
const (
	AssemblyTab  Tab = "assembly"
	IRTab        Tab = "ir"
	LinkedTab    Tab = "linked"
	StepTab      Tab = "step"
	EffectsTab   Tab = "by-pass"
	PressureTab  Tab = "pressure"
	PlatformsTab Tab = "platforms"
	ImageTab     Tab = "image"
	VerifyTab    Tab = "verify"

	SwitchesTab Tab = "switches"
	StepsTab    Tab = "steps" // it names only the search among the runs of passes
	OrderTab    Tab = "order"

	OwnRulesTab     Tab = "own-rules"
	BuiltInRulesTab Tab = "built-in-rules"
)

// Mode is how a pair of listings is shown.
type Mode string

// The modes.
const (
	WholeDiff   Mode = "diff"
	OnlyChanges Mode = "changes"
	OnlyOld     Mode = "old"
	OnlyNew     Mode = "new"
)

// The ids of the editors.
const (
	SourceEditor   = "source-editor"
	RulesEditor    = "rules-editor"
	PipelineEditor = "pipeline-editor"
)

// Editors lists them.
var Editors = []string{SourceEditor, RulesEditor, PipelineEditor}

// Cursor is a place in an editor.
type Cursor struct {
	Editor       string
	Line, Column int
}

// State is all that the page shows.
type State struct {
	// Catalogue is nil until the engine has answered once.
	Catalogue *experiment.Catalogue
	// Documents are the case studies, then the user's own. Open is one of them.
	Documents []*Document
	Open      *Document
	// Base is the user's, for every document that has none of its own.
	Base Base
	// Bin holds the documents that were removed or replaced.
	Bin      []*Document
	BinShown bool
	// Outdated is set while another tab has a later version of the open document.
	Outdated bool
	// Unsaved is the browser's reason for not storing some of the work, if it has one.
	Unsaved string
	// Revision counts changes to the open experiment. An answer is current only for its own revision.
	Revision int
	// Typing holds back queries until the keys rest.
	Typing bool
	// Slow is set once the engine has been on one query for some time.
	Slow bool

	Theme                       string // "auto", "light" or "dark"
	Detail, Pipeline, RulesPane Tab
	Mode                        Mode
	Loose                       bool
	ShowCommand                 bool
	ShowIdleSteps               bool
	// Across sets a step against the other side's, and not against the step before it.
	Across bool
	// AllSwitches lists every switch, and not only those that make the experiment.
	AllSwitches bool
	// Maximized is the id of the pane that has the whole window, if any.
	Maximized string
	// Palette is set while the command palette is open.
	Palette *Palette
	// Naming is set while a name is being asked for. NameFault says why the last one would not do.
	Naming    Naming
	NameFault string
	// Searches holds the text of each search box, by its tab.
	Searches map[Tab]string
	// Notice is a message that stays until dismissed, and Remedies are its buttons.
	Notice   string
	Remedies []Remedy

	Corpus Corpus

	// Cursor and Clipboard are set for the page to act on once, and clear.
	Cursor    *Cursor
	Clipboard string
	Outbox    Outbox

	Site Site
	// Sharing is set while the share dialog is open, and Embed when the page is inside another.
	Sharing *Sharing
	Embed   *Embed
	// Linked is the document that the address bar links to, if any.
	Linked *Document

	chosen  protocol.Place // what the user last picked; see Chosen
	focus   int            // the source line to bring into sight in the chosen step
	file    int            // the one in the source editor; see Files
	picked  pickedValue
	errand  protocol.Query    // a query that a button asked for, until it is answered
	answers map[string]answer // by slot
	posts   map[string]post   // those that the endpoint has yet to answer, by digest
	serials int               // the last that was given to a document
	keeping keeping
	// readsRecord puts the open snapshot's report in the place of its shader's results.
	readsRecord bool
	// touched has the switches that were changed since the document was opened. They stay listed.
	touched map[string]bool
	// focusedPane is the one that had the focus when a command was asked for.
	focusedPane string
	// noticeIsOfResults says that the notice holds only for as long as the results do.
	noticeIsOfResults bool
	// baseTexts has the text of each base that this tab has known, by its digest.
	baseTexts map[string]string
	// droppingRules is set once a drop has brought rules, so that its other files go after them.
	droppingRules bool
	link          packedLink
}

// New returns the state of a first visit, which opens on the first case study.
func New() *State {
	s := &State{
		Theme:     "auto",
		Searches:  map[Tab]string{},
		baseTexts: map[string]string{},
		posts:     map[string]post{},
		keeping:   keeping{unreadable: map[string]bool{}},
	}
	s.resetView()
	s.addExamples()
	s.open(s.Documents[0])
	return s
}

// resetView shows what a first visit does.
func (s *State) resetView() {
	s.restoreView(nil)
	s.Loose = true
	s.AllSwitches = false
	s.Maximized = ""
}

// find returns the first item that matches.
func find[T any](items []T, matches func(T) bool) (item T, found bool) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i], true
	}
	return item, false
}
