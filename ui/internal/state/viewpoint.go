package state

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/switches"
)

// The keys of a snapshot's view. Snapshots outlive releases: see docs/sharing.md before changing one.
const (
	detailKey     = "detail"
	pipelineKey   = "pipeline"
	rulesKey      = "rules"
	rulesSideKey  = "rulesSide"
	modeKey       = "mode"
	sideKey       = "side"
	stageKey      = "stage"
	variantKey    = "variant"
	stepKey       = "step"
	uniformPrefix = "uniform."
	searchPrefix  = "search."
)

var detailTabs = []Tab{AssemblyTab, IRTab, LinkedTab, StepTab, PressureTab, PlatformsTab, ImageTab, VerifyTab}

// toggles gives the view's switches by their keys.
func (s *State) toggles() map[string]*bool {
	return map[string]*bool{"ignoreNumbering": &s.Loose, "idleSteps": &s.ShowIdleSteps, "command": &s.ShowCommand, "corpus": &s.Corpus.Shown}
}

// view says what the page shows, for a snapshot. The theme is the reader's own affair.
func (s *State) view() map[string]string {
	chosen := s.Chosen()
	view := map[string]string{
		detailKey: string(s.Detail), pipelineKey: string(s.Pipeline), rulesKey: string(s.RulesPane),
		rulesSideKey: s.Open.RulesSide.String(), modeKey: string(s.Mode),
		sideKey: chosen.Side.String(), stageKey: chosen.Stage, variantKey: chosen.Variant, stepKey: strconv.Itoa(chosen.Step),
	}
	for key, on := range s.toggles() {
		view[key] = switches.Off
		if *on {
			view[key] = switches.On
		}
	}
	for name, value := range s.Uniforms {
		view[uniformPrefix+name] = value
	}
	for tab, text := range s.Searches {
		view[searchPrefix+string(tab)] = text
	}
	maps.DeleteFunc(view, func(_, value string) bool { return value == "" })
	return view
}

// restoreView shows what a snapshot's author saw. It passes over what it does not know.
func (s *State) restoreView(view map[string]string) {
	s.Detail = oneOf(view[detailKey], detailTabs...)
	s.Pipeline = oneOf(view[pipelineKey], SwitchesTab, StepsTab)
	s.RulesPane = oneOf(view[rulesKey], OwnRulesTab, BuiltInRulesTab)
	s.Mode = oneOf(view[modeKey], WholeDiff, OnlyChanges, OnlyOld, OnlyNew)
	s.chosen.Side, s.chosen.Stage, s.chosen.Variant = parseSide(view[sideKey]), view[stageKey], view[variantKey]
	s.chosen.Step, _ = strconv.Atoi(view[stepKey]) // without a number, the first step
	s.Corpus.Shown = false
	clear(s.Searches)
	toggles := s.toggles()
	for key, value := range view {
		if on, found := toggles[key]; found {
			*on = value == switches.On
		} else if name, found := strings.CutPrefix(key, uniformPrefix); found {
			s.Uniforms[name] = value
		} else if tab, found := strings.CutPrefix(key, searchPrefix); found {
			s.Searches[Tab(tab)] = value
		}
	}
}

// oneOf returns the choice with a name, or else the first.
func oneOf[T ~string](name string, choices ...T) T {
	return choices[max(0, slices.Index(choices, T(name)))]
}
