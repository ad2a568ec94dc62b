package view

import (
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/internal/excerpt"
	"nirlab/internal/version"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
	"nirlab/ui/internal/state"
)

// longestHeading keeps a snapshot's title from filling the page.
const longestHeading = 160

func heading(shared *snapshot.Snapshot) string {
	return excerpt.Of(shared.Heading(), longestHeading)
}

// aboutShared introduces a document that came from a snapshot.
func aboutShared(s *state.State) g.Node {
	return Div(ID("about"),
		Div(Class("strip"),
			P(Strong(g.Text(heading(s.Open.Origin.Snapshot)+". ")), comparisonWithRecord(s)),
			g.If(!s.Open.AsShared(), link("Open it as it was shared", state.OpenAsShared, "")),
			renameLink(),
			link("Remove", state.Discard, s.Open.Handle()),
		),
		caveats(s),
	)
}

// comparisonWithRecord says how today's results stand to those that the snapshot's author saw.
func comparisonWithRecord(s *state.State) g.Node {
	recorded, hasRecord := s.Recorded()
	today, ran := s.Results()
	author := "nirlab " + excerpt.Of(s.Open.Origin.Snapshot.Engine, longestHeading)
	class, text := "muted", ""
	switch {
	case !s.Open.AsShared():
		text = "You have changed this experiment since it was shared."
	case !hasRecord:
	case !recorded.HasFigures():
		text = "This report was recorded by " + author + "."
	case !ran && s.Busy():
		text = "These results were recorded by " + author + ". Running it again…"
	case !ran:
		text = "These results were recorded by " + author + "."
	case recorded.Drift(today) == nil:
		text = "Run again, it gives the statistics that " + author + " recorded."
	default:
		class = "warning"
		text = "Today's statistics, from nirlab " + version.Engine() +
			", differ from those that " + author + " recorded."
	}
	return Span(ID("drift"), Class(class), Role("status"), g.Text(text))
}

// caveats gives what the panes do not show of a snapshot, and what has become of it since.
func caveats(s *state.State) g.Node {
	var nodes g.Group
	if unknown := s.UnknownSettings(); unknown != nil {
		nodes = append(nodes, Div(ID("unknown-switches"), Class("strip notice"),
			P(
				g.Text("Today's nirlab does not know these settings, and runs without them: "),
				code(strings.Join(unknown, ", ")),
			),
		))
	}
	recorded, hasRecord := s.Recorded()
	if today, ran := s.Results(); hasRecord && ran {
		if drift := recorded.Drift(today); drift != nil {
			nodes = append(nodes, Details(ID("drifted"), Class("fold notice"), g.Attr("open"),
				Summary(g.Text("What differs")),
				scroll("What differs",
					H2(g.Text("Recorded → today")),
					Ul(capped(drift, func(line string) g.Node { return Li(g.Text(line)) })),
					H2(g.Text("The record, before → after")), recordedTable(recorded),
				),
			))
		}
	}
	if recorded.Corpus != nil && s.Embed == nil && s.Open.Source != "" && !s.Corpus.Shown {
		nodes = append(nodes, recordStrip(s, recorded.Corpus))
	}
	if rules := s.Open.OtherRules; rules != "" {
		label := "The " + s.Open.RulesSide.Other().String() + " side has rules of its own"
		nodes = append(nodes, Details(ID("other-rules"), Class("fold"), Summary(g.Text(label)),
			scroll(label, g.If(s.Embed == nil, link("Edit them", state.EditOtherRules, "")), Pre(g.Text(rules)))))
	}
	return nodes
}

// figuresOrRecord draws today's statistics, and until there are any, the recorded ones.
func figuresOrRecord(s *state.State, figures g.Node) g.Node {
	recorded, _ := s.Recorded()
	reply, _ := s.Answer(s.Run())
	if !recorded.HasFigures() || reply != nil && reply.Error == "" {
		return figures
	}
	return Div(Class("stack"),
		scroll("Recorded figures", recordedTable(recorded), recordedCaveats(recorded)),
		g.If(reply != nil, figures),
	)
}

func recordedCaveats(results snapshot.Results) g.Node {
	return Ul(Class("problems muted"), capped(results.Caveats(), func(line string) g.Node { return Li(prose(line)) }))
}

func recordedTable(results snapshot.Results) g.Node {
	var outcomes [2]experiment.Outcome
	for side, list := range [][]snapshot.Figures{results.Before, results.After} {
		for _, figures := range list {
			stage, variant, _ := strings.Cut(figures.Program, " ")
			variants := []experiment.Variant{{Name: variant, Measures: figures.Measures}}
			outcomes[side].Stages = append(outcomes[side].Stages, experiment.Stage{Name: stage, Variants: variants})
		}
	}
	pairs := state.Pairs(&outcomes)
	if len(pairs) == 0 {
		return empty("No program was compiled.")
	}
	columns := measureNames(pairs)
	head := tableHead(columns, "As recorded")
	return Table(ID("recorded"), Class("figures"), head, TBody(g.Map(pairs, func(pair state.Pair) g.Node {
		return Tr(Th(g.Attr("scope", "row"), g.Text(pair.Name()+" "), fate(pair)), figureCells(pair, columns, ""))
	})))
}
