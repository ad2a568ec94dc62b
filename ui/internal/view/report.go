package view

import (
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// corpusReport goes from the verdict down to single programs.
func corpusReport(s *state.State) g.Node {
	c := &s.Corpus
	summary, opens := c.Outcome.Summary, c.Input != protocol.PickedLogs
	var changed []protocol.Measure
	var unchanged []string
	for _, m := range summary.Measures {
		if m.Changed() {
			changed = append(changed, m)
		} else {
			unchanged = append(unchanged, m.Name)
		}
	}
	return g.Group{
		Section(ID("verdict"), Aria("label", "Verdict"),
			g.Map(changed, measureVerdict),
			g.If(changed == nil && summary.Lost.Count+summary.Gained.Count == 0, noChanges(summary)),
			P(ID("corpus-covered"), g.If(!c.Outcome.Coverage.Complete(), Class("warning")), g.Text(summary.Covered),
				g.If(!c.Outcome.Coverage.Complete(), g.Text(" The causes are listed below."))),
			g.Map(summary.Caveats, func(caveat string) g.Node { return P(Class("warning"), prose(caveat)) }),
			P(Class("group"),
				g.If(summary.Lost.Count > 0, span("badge hurt", fmt.Sprint("LOST: ", summary.Lost.Count))),
				g.If(summary.Gained.Count > 0, span("badge helped", fmt.Sprint("GAINED: ", summary.Gained.Count))),
				g.If(unchanged != nil, span("muted", "Unchanged: "+strings.Join(unchanged, ", ")+".")),
			),
		),
		addedRules(c.Changes.Rows, summary.Rules),
		g.If(changed != nil, Div(ID("measures"), g.Map(changed, measureTable))),
		g.Iff(changed != nil, func() g.Node { return changeList(&c.Changes, changed, opens) }),
		programList(c.Changes.Rows, "LOST", summary.Lost, opens),
		programList(c.Changes.Rows, "GAINED", summary.Gained, opens),
		programList(c.Changes.Rows, "Other code, with the same figures", summary.Unseen, opens),
	}
}

// noChanges claims no more than the report knows.
func noChanges(summary *protocol.Summary) g.Node {
	if summary.Complete {
		return P(Strong(g.Text("No changes.")))
	}
	return P(Strong(g.Text("The figures compared are the same, but not everything was compared.")))
}

func measureVerdict(m protocol.Measure) g.Node {
	tally := fmt.Sprintf("%d helped, %d HURT", m.Helped.Count, m.Hurt.Count)
	switch {
	case m.Verdict == "":
		return P(Strong(g.Text(m.Name+": ")), g.Text(tally+". "), span("muted", "No statistical verdict."))
	case strings.HasSuffix(m.Verdict, " helped."):
		return P(Strong(Class("helped"), g.Text(m.Verdict)), span("muted", " "+tally+"."))
	case strings.HasSuffix(m.Verdict, " HURT."):
		return P(Strong(Class("hurt"), g.Text(m.Verdict)), span("muted", " "+tally+"."))
	}
	return P(Strong(g.Text(m.Name+": ")), g.Text(m.Verdict), span("muted", " "+tally+"."))
}

func measureTable(m protocol.Measure) g.Node {
	row := func(name, value string) g.Node {
		return Tr(Th(g.Attr("scope", "row"), g.Text(name)), Td(g.Text(strings.Replace(value, "->", "→", 1))))
	}
	value, relative := m.ValueInterval, m.RelativeInterval
	return Table(
		Caption(g.Text(m.Name)),
		TBody(
			row("Total", m.Total),
			row("In affected", m.Affected),
			row("Helped, HURT", fmt.Sprintf("%d, %d", m.Helped.Count, m.Hurt.Count)),
			g.If(m.Verdict != "", g.Group{
				row("Mean, 95% CI", fmt.Sprintf("%+.2f to %+.2f", value[0], value[1])),
				row("Mean %, 95% CI", fmt.Sprintf("%+.2f%% to %+.2f%%", 100*relative[0], 100*relative[1])),
			}),
		),
	)
}

func programList(rows int, title string, programs protocol.List[protocol.Program], opens bool) g.Node {
	listed := len(programs.Items)
	return g.If(programs.Count > 0, Section(
		H3(g.Textf("%s (%d)", title, programs.Count)),
		Ul(g.Map(first(rows, programs.Items), func(p protocol.Program) g.Node { return Li(programName(p, opens)) })),
		moreRows(listed-rows),
		g.If(programs.Count > listed, P(Class("muted"), g.Textf("Only the first %d are listed here.", listed))),
	))
}

// programName is a link to a program's diff, where there is a source to open.
func programName(p protocol.Program, opens bool) g.Node {
	name := g.Text(p.Name)
	if opens {
		name = link(p.Name, state.OpenProgram, protocol.JSON(p))
	}
	return g.Group{name, g.Text(" "), span("stage", p.Stage)}
}

func first[T any](n int, items []T) []T { return items[:min(n, len(items))] }

// moreRows offers the rows that a list leaves out.
func moreRows(left int) g.Node {
	return g.If(left > 0, P(
		span("muted", fmt.Sprintf("And %d more. ", left)),
		link("Show more", state.ShowMoreRows, ""),
	))
}
