package state

import (
	"cmp"
	"slices"
	"strings"
)

// Pane is a part of an embed. Besides these, a detail tab is one.
type Pane = Tab

// The panes that are no detail tab. Authors write these names in their pages.
const (
	SourcePane     Pane = "source"
	RulesPane      Pane = "rules"
	SwitchesPane   Pane = "switches"
	StatisticsPane Pane = "statistics"
)

// DetailPanes are the detail tabs that an embed can have, and Panes all that it can.
var (
	DetailPanes = []Pane{IRTab, AssemblyTab, PressureTab, PlatformsTab, ImageTab, VerifyTab}
	Panes       = slices.Concat([]Pane{SourcePane, RulesPane, SwitchesPane, StatisticsPane}, DetailPanes)
)

// Embed is what the author of an embed chose.
type Embed struct {
	Panes    []Pane
	Theme    string
	Editable bool
	// Unknown lists the names that are no pane.
	Unknown []string
	// run is set once the reader has asked for today's results.
	run bool
}

// NewEmbed reads an author's choices. The panes are a list of names, with spaces or commas.
func NewEmbed(panes, theme string, editable bool) *Embed {
	embed := &Embed{Theme: oneOf(theme, "auto", "light", "dark"), Editable: editable}
	for name := range strings.FieldsSeq(strings.ReplaceAll(cmp.Or(panes, "source statistics"), ",", " ")) {
		if pane := Pane(strings.ToLower(name)); slices.Contains(Panes, pane) {
			embed.choose(pane, true)
		} else {
			embed.Unknown = append(embed.Unknown, name)
		}
	}
	return embed
}

func (e *Embed) choose(pane Pane, wanted bool) {
	e.Panes = slices.DeleteFunc(e.Panes, func(p Pane) bool { return p == pane })
	if wanted {
		e.Panes = append(e.Panes, pane)
	}
}

// Has reports whether the embed shows a pane.
func (e *Embed) Has(pane Pane) bool { return slices.Contains(e.Panes, pane) }

// Details returns the embed's detail tabs, in the author's order.
func (e *Embed) Details() []Tab {
	return slices.DeleteFunc(slices.Clone(e.Panes), func(p Pane) bool { return !slices.Contains(DetailPanes, p) })
}

// fitViewToEmbed keeps the view to the detail tabs that the embed has.
func (s *State) fitViewToEmbed() {
	s.RulesPane = OwnRulesTab
	if details := s.Embed.Details(); len(details) > 0 {
		s.Detail = oneOf(string(s.Detail), details...)
	}
}

// Asleep reports whether this is an embed that has no need of the engine yet, as all that it shows was recorded.
func (s *State) Asleep() bool {
	e := s.Embed
	if e == nil || e.run || s.Catalogue != nil {
		return false
	}
	if s.Open.Origin == nil {
		return true
	}
	_, recorded := s.Recorded()
	needsFigures := e.Has(StatisticsPane) && !recorded
	return s.Open.AsShared() && !needsFigures && !e.Has(SwitchesPane) && len(e.Details()) == 0
}
