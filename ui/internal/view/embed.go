package view

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/internal/excerpt"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/state"
)

// embedded draws the page as another site shows it. The panes that its author left out
// are there but hidden, as are all before the snapshot comes, since islands have to be.
func embedded(s *state.State) g.Node {
	embed, opened := s.Embed, s.Open.Origin != nil
	hasSource := opened && len(s.Open.Origin.Snapshot.Experiment.Sources) > 0
	shown := func(wanted bool, pane g.Node) g.Node { return Div(hiddenIf(!opened || !wanted), pane) }
	editor := func(id, kind, label string) g.Node {
		return island(id, kind, label, g.If(!embed.Editable, Data("readonly", "")))
	}
	files, _ := s.Files()
	unknownPanes := "There is no such pane: " + strings.Join(embed.Unknown, ", ") + "."
	return Div(ID("app"), Class("embed "+embed.Theme),
		g.If(s.Busy(), Data("busy", "")),
		g.If(opened, Data("opened", "")),
		Header(
			g.Iff(opened, func() g.Node { return embedHeader(s) }),
			g.If(embed.Unknown != nil, P(Class("strip notice"), g.Text(unknownPanes))),
			g.If(s.Notice != "", P(Class("strip notice"), Role("alert"), g.Text(s.Notice))),
		),
		Main(
			shown(hasSource && embed.Has(state.SourcePane), Section(Aria("label", "Source"),
				g.If(len(files) > 1, fileTabs(s)),
				editor(state.SourceEditor, "source", "Shader source"),
				g.If(embed.Has(state.SourcePane), sourceProblems(s)),
			)),
			shown(embed.Has(state.RulesPane), Section(Aria("label", "Rules"),
				Div(Class("caption"), Strong(g.Text("Rules")), span("muted", s.Open.RulesSide.String())),
				editor(state.RulesEditor, "rules", "Rewrite rules"),
				g.If(s.Open.Rules != "" && s.Catalogue != nil, ownRules(s)),
			)),
			shown(embed.Has(state.SwitchesPane), g.If(embed.Has(state.SwitchesPane),
				Section(ID("pipeline"), Class("pane"), Aria("label", "Switches"),
					Div(Class("stack"), switchesPanel(s)),
				),
			)),
			shown(false, editor(state.PipelineEditor, "pipeline", "Order of the passes")),
			shown(sharedCorpus(s) != nil, recordPane(s)),
			shown(hasSource && embed.Has(state.StatisticsPane), statisticsPane(s)),
			shown(hasSource && len(embed.Details()) > 0, detailPane(s)),
		),
	)
}

// locked disables a control that would change the experiment of an embed that is not editable.
func locked(s *state.State) g.Node {
	return g.If(s.Embed != nil && !s.Embed.Editable, Disabled())
}

func embedHeader(s *state.State) g.Node {
	shared := s.Snapshot()
	differences := shared.Differences()
	recorded, hasRecord := s.Recorded()
	return g.Group{
		Div(Class("bar"),
			H1(g.Text(heading(s.Open.Origin.Snapshot))),
			A(ID("open-in-nirlab"), Class("button push"), Href(s.FullLink(shared)),
				Target("_blank"), Rel("noopener"), g.Text("Open in nirlab")),
		),
		Div(Class("strip"),
			P(g.If(!shared.OfLogs(), span("badge", s.NamedTarget(shared))), g.Text(" "),
				g.If(s.HasBase(), g.Group{span("badge", "base: "+experiment.BaseFile), g.Text(" ")}),
				g.If(differences != nil, code(excerpt.Of(strings.Join(differences, "; "), longestHeading)+" ")),
				g.If(hasRecord, comparisonWithRecord(s))),
			g.If(s.Asleep() && recorded.HasFigures(), link("Run it again", state.RunEmbed, "")),
		),
		caveats(s),
	}
}

// offeredTabs returns the detail tabs: all, or those that the author of an embed picked and any that a link has opened.
func offeredTabs(s *state.State) []tab {
	if s.Embed == nil {
		return detailTabs
	}
	isLeftOut := func(t tab) bool { return !s.Embed.Has(t.id) && t.id != s.Detail }
	return slices.DeleteFunc(slices.Clone(detailTabs), isLeftOut)
}
