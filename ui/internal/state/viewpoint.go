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

var detailTabs = []Tab{
	AssemblyTab, IRTab, LinkedTab, StepTab, EffectsTab, PressureTab, PlatformsTab, ImageTab, VerifyTab,
}

// toggles gives the view's switches by their keys.
func (s *State) toggles() map[string]*bool {
	return map[string]*bool{
		"ignoreNumbering": &s.Loose,
		"across":          &s.Across,
		"idleSteps":       &s.ShowIdleSteps,
		"command":         &s.ShowCommand,
		"corpus":          &s.Corpus.Shown,
	}
}

// view says what the page shows, for a snapshot. The theme is the reader's own affair.
func (s *State) view() map[string]string {
	view := s.viewWithoutSearches()
	for tab, text := range s.Searches {
		setEntry(&view, searchPrefix+string(tab), text)
	}
	return view
}

func (s *State) viewWithoutSearches() map[string]string {
	view := map[string]string{
		detailKey:    string(s.Detail),
		pipelineKey:  string(s.Pipeline),
		rulesKey:     string(s.RulesPane),
		rulesSideKey: s.Open.RulesSide.String(),
		modeKey:      string(s.Mode),
	}
	for key, on := range s.toggles() {
		view[key] = onIf(*on)
	}
	return view
}

// viewOfSource is the part of the view that tells something about the source.
func (s *State) viewOfSource() map[string]string {
	chosen := s.Chosen()
	view := map[string]string{sideKey: chosen.Side.String(), stepKey: strconv.Itoa(chosen.Step)}
	setEntry(&view, stageKey, chosen.Stage)
	setEntry(&view, variantKey, chosen.Variant)
	for name, value := range s.Open.Uniforms {
		view[uniformPrefix+name] = value
	}
	return view
}

func uniformsOf(view map[string]string) (uniforms map[string]string) {
	for key, value := range view {
		if name, found := strings.CutPrefix(key, uniformPrefix); found {
			setEntry(&uniforms, name, value)
		}
	}
	return uniforms
}

// typedInView lists the texts in a view that someone typed, as in "uniform.gain = 2".
func typedInView(view map[string]string) []string {
	var list []string
	for _, key := range slices.Sorted(maps.Keys(view)) {
		if strings.HasPrefix(key, uniformPrefix) || strings.HasPrefix(key, searchPrefix) {
			list = append(list, key+" = "+view[key])
		}
	}
	return list
}

// restoreView shows what a snapshot's author saw. It passes over what it does not know.
func (s *State) restoreView(view map[string]string) {
	s.Detail = oneOf(view[detailKey], detailTabs...)
	s.Pipeline = oneOf(view[pipelineKey], SwitchesTab, OrderTab)
	s.RulesPane = oneOf(view[rulesKey], OwnRulesTab, BuiltInRulesTab)
	s.Mode = oneOf(view[modeKey], WholeDiff, OnlyChanges, OnlyOld, OnlyNew)
	s.chosen.Side = parseSide(view[sideKey])
	s.chosen.Stage = view[stageKey]
	s.chosen.Variant = view[variantKey]
	s.chosen.Step, _ = strconv.Atoi(view[stepKey]) // without a number, the first step
	s.Corpus.Shown = false
	clear(s.Searches)
	toggles := s.toggles()
	for key, value := range view {
		if on, found := toggles[key]; found {
			*on = value == switches.On
		} else if tab, found := strings.CutPrefix(key, searchPrefix); found {
			s.Searches[Tab(tab)] = value
		}
	}
}

// oneOf returns the choice with a name, or else the first.
func oneOf[T ~string](name string, choices ...T) T {
	return choices[max(0, slices.Index(choices, T(name)))]
}
