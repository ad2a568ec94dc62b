package state

import (
	"fmt"
	"maps"
	"strconv"

	"nirlab/internal/switches"
	"nirlab/ui/internal/protocol"
)

// Action names something that the user did. Each has a target and a value, as noted.
type Action string

// The actions.
const (
	Edit              Action = "edit"      // editor, its text
	OpenFile          Action = "open-file" // file name, its bytes
	AddRules          Action = "add-rules" // the same, for each file of rules after the first of a drop
	OpenDocument      Action = "open"      // value: ID
	NewDocument       Action = "new"
	Discard           Action = "discard"
	CatchUp           Action = "catch-up"
	OpenAsShared      Action = "as-shared"
	ApplyRemedy       Action = "remedy"          // its label
	SetDefines        Action = "defines"         // value
	SetIncludeFolders Action = "include-folders" // value
	SetExtension      Action = "extension"       // value
	SetPlatform       Action = "platform"        // value
	SetRelease        Action = "release"         // value
	SetBefore         Action = "set-before"      // switch, value
	SetAfter          Action = "set-after"       // switch, value
	ResetSwitch       Action = "reset-switch"    // switch
	SwapSides         Action = "swap"
	ResetSides        Action = "reset"
	ResetPipeline     Action = "reset-pipeline"
	SetRulesSide      Action = "rules-side" // value: side
	EditOtherRules    Action = "other-rules"
	SetBuiltIn        Action = "built-in"   // its removal, on or off
	SetRuleStage      Action = "rule-stage" // line, stage
	SetUniform        Action = "uniform"    // name, value
	Retry             Action = "retry"

	ShowDetail      Action = "detail"     // tab
	ShowPipeline    Action = "pipeline"   // tab
	ShowRules       Action = "rules"      // tab
	ShowVariant     Action = "variant"    // step
	ShowStep        Action = "step"       // step
	ShowSide        Action = "side"       // side
	ShowIdleSteps   Action = "idle-steps" // value: on or off
	ShowCommand     Action = "command"
	ShowRecord      Action = "record"
	ShowAcross      Action = "across" // on or off
	ShowAllSwitches Action = "all-switches"
	Maximize        Action = "maximize"   // the id of a pane, or none to restore it
	PickValue       Action = "pick-value" // viewer; its line's mark and the value, as in "+%7"
	FindParting     Action = "parting"    // the step of a program, or none for the chosen one
	EditStep        Action = "edit-step"
	Search          Action = "search" // tab, text
	SetMode         Action = "mode"   // mode
	SetLoose        Action = "loose"  // value: on or off
	SetTheme        Action = "theme"  // value
	GoTo            Action = "go-to"  // cursor
	Copy            Action = "copy"   // text
	Copied          Action = "copied"
	Failed          Action = "failed" // what failed, why
	Dismiss         Action = "dismiss"
)

const stepFormat = "%d %q %q %d %d"

// StepTarget spells a place as the target of an action, with the source line to look at there, or 0.
func StepTarget(p protocol.Place, line int) string {
	return fmt.Sprintf(stepFormat, p.Side, p.Stage, p.Variant, p.Step, line)
}

func parseStep(target string) (p protocol.Place, line int) {
	_, _ = fmt.Sscanf(target, stepFormat, &p.Side, &p.Stage, &p.Variant, &p.Step, &line) // written by StepTarget
	return p, line
}

// Target spells the cursor as the target of an action.
func (c Cursor) Target() string { return fmt.Sprintf("%s %d %d", c.Editor, c.Line, c.Column) }

func parseCursor(target string) (c Cursor) {
	_, _ = fmt.Sscan(target, &c.Editor, &c.Line, &c.Column) // written by Target
	return c
}

func parseSide(name string) protocol.Side {
	if name == protocol.Before.String() {
		return protocol.Before
	}
	return protocol.After
}

// Update applies an action.
func (s *State) Update(action Action, target, value string) {
	s.Open.saving.due = true
	if s.updatePalette(action, target, value) || s.updateSharing(action, target, value) {
		return
	}
	revision := s.Revision
	s.updateFiles(action, target, value)
	s.updateDocuments(action, target, value)
	s.updateBin(action, target)
	s.updateBase(action)
	s.updateExperiment(action, target, value)
	s.updateView(action, target, value)
	s.updateCorpus(action, target, value)
	if s.Revision != revision {
		s.forgetErrand()
	}
}

// forgetErrand drops what was asked about results that are now out of date.
func (s *State) forgetErrand() {
	s.errand = protocol.Query{}
	s.focus = 0
	s.picked = pickedValue{}
	if s.noticeIsOfResults {
		s.notify("")
	}
}

func (s *State) updateDocuments(action Action, target, value string) {
	switch action {
	case OpenFile, AddRules, PickBase:
		s.openFile(action, target, value)
	case OpenDocument:
		if d, found := s.document(value); found && d != s.Open {
			s.open(d)
		}
	case PasteCommit:
		s.pasteCommit(value)
	case Return:
		s.returnTo(value)
	case NewDocument:
		s.addBlank()
	case Discard:
		s.discard()
	case CatchUp:
		s.keeping.catchingUp = true
	case OpenAsShared:
		if origin := s.Open.Origin; origin != nil {
			s.openSnapshot(origin.Snapshot)
		}
	case ApplyRemedy:
		s.applyRemedy(target)
	case ResetSides:
		s.resetSides()
	case ResetPipeline:
		s.resetPipeline()
	}
}

func (s *State) resetSides() {
	d := s.Open
	clear(s.touched)
	if len(d.Settings[protocol.Before])+len(d.Settings[protocol.After]) == 0 {
		return
	}
	reset := func(revised *Document) { revised.Settings = [2]map[string]string{} }
	s.revise("Every switch has its default again.", "before its switches were reset", d.holdsWork(), reset)
}

func (s *State) updateExperiment(action Action, target, value string) {
	d := s.Open
	switch action {
	case Edit:
		s.Typing = true
		s.edit(target, value)
	case SetDefines:
		s.Typing = true
		d.Defines = value
	case SetIncludeFolders:
		s.Typing = true
		d.IncludeFolders = value
	case SetExtension:
		d.Extension = value
	case SetPlatform:
		s.setPlatform(value)
	case TogglePlatform:
		s.togglePlatform(target)
	case UseAllPlatforms:
		s.usePlatforms(s.PossiblePlatforms().Names())
	case SetRelease:
		s.setRelease(value)
	case SetBefore:
		s.set(protocol.Before, target, value)
	case SetAfter:
		s.set(protocol.After, target, value)
	case ResetSwitch:
		delete(d.Settings[protocol.Before], target)
		delete(d.Settings[protocol.After], target)
		delete(s.touched, target)
		s.Outbox.Focus = "#search-switches"
	case SwapSides:
		d.Settings[0], d.Settings[1] = d.Settings[1], d.Settings[0]
		d.Pipelines[0], d.Pipelines[1] = d.Pipelines[1], d.Pipelines[0]
		if d.Bases != nil {
			d.Bases = &[2]string{d.Bases[1], d.Bases[0]}
		}
		if d.Rules != "" || d.OtherRules != "" {
			d.RulesSide = d.RulesSide.Other()
		}
	case SetRulesSide:
		d.RulesSide = parseSide(value)
	case EditOtherRules:
		d.Rules, d.OtherRules = d.OtherRules, d.Rules
		d.RulesSide = d.RulesSide.Other()
		d.rulesSwapped = !d.rulesSwapped
	case SetBuiltIn:
		s.setRuleLine(target, value == switches.Off)
	case SetRuleStage:
		if _, current := s.Answer(s.Run()); !current {
			return // the line may have moved
		}
		line, _ := strconv.Atoi(target) // written by the view
		s.setRuleStage(line, value)
	case Retry:
		maps.DeleteFunc(s.answers, func(_ string, a answer) bool { return a.reply.Error != "" })
	default:
		return
	}
	s.Revision++
}

func (s *State) edit(editor, text string) {
	switch editor {
	case SourceEditor:
		s.editFile(text)
	case RulesEditor:
		s.Open.Rules = text
	case PipelineEditor:
		s.editPipeline(s.chosen.Side, text)
	}
}

func (s *State) updateView(action Action, target, value string) {
	switch action {
	case ShowDetail:
		s.Detail = Tab(target)
	case ShowPipeline:
		s.Pipeline = Tab(target)
	case ShowRules:
		s.RulesPane = Tab(target)
	case ShowVariant:
		s.showVariant(target)
	case ShowStep:
		s.showStep(parseStep(target))
	case ShowSide:
		place := s.Chosen()
		place.Side = parseSide(target)
		s.chosen = s.counterpart(place)
	case ShowAcross:
		s.Across = target == switches.On
	case ShowAllSwitches:
		s.AllSwitches = !s.AllSwitches
	case Maximize:
		s.maximize(target)
	case PickValue:
		s.pickValue(target, value)
	case ShowIdleSteps:
		s.ShowIdleSteps = value == switches.On
	case ShowRecord:
		s.readsRecord = !s.readsRecord
	case ShowCommand:
		s.ShowCommand = !s.ShowCommand
	case FindParting:
		if target != "" {
			s.showVariant(target)
		}
		s.errand = protocol.Query{Kind: protocol.Parting, New: s.Chosen()}
	case EditStep:
		s.errand = protocol.Query{Kind: protocol.Text, New: s.Chosen()}
	case Search:
		s.Searches[Tab(target)] = value
	case SetMode:
		s.Mode = Mode(target)
	case SetLoose:
		s.Loose = value == switches.On
	case SetTheme:
		s.Theme = value
	case SetUniform:
		setEntry(&s.Open.Uniforms, target, value)
	case GoTo:
		cursor := parseCursor(target)
		s.Cursor = &cursor
		s.Maximized = ""
		if cursor.Editor == SourceEditor {
			s.file = s.FileAt(cursor.Line)
		}
	case Copy:
		s.Clipboard = target
	case Copied:
		s.notify("Copied.")
	case Failed:
		s.notify(target + ": " + value)
	case Dismiss:
		s.notify("")
	}
}

func (s *State) showVariant(target string) {
	place, _ := parseStep(target)
	place.Side = s.chosen.Side
	s.chosen = s.counterpart(place)
}

func (s *State) maximize(pane string) {
	if s.Maximized != "" {
		pane = ""
	}
	s.Maximized = pane
}
