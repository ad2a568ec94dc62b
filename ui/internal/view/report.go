package view

import (
	"fmt"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// corpusReport goes from the verdict to single variants, and then to the rest of one platform's report.
func corpusReport(c *state.Corpus) g.Node {
	summary, report := c.Summary(), c.Detailed()
	opens, isAlone := c.Input != protocol.PickedLogs, len(summary.Reports) == 1
	var platforms []choice
	for _, r := range summary.Reports {
		platforms = append(platforms, choice{r.Platform, r.Title})
	}
	return g.Group{
		Section(ID("verdict"), Aria("label", "Verdict"),
			g.Iff(isAlone, func() g.Node { return platformVerdict(report) }),
			g.Iff(!isAlone, func() g.Node { return jointVerdict(summary) }),
			g.Iff(summary.Worst != nil, func() g.Node { return worstHarm(summary.Worst, opens, isAlone) }),
			aboutCopy(c),
		),
		g.If(summary.Changes != "", island("changes", "changes", "Variants that changed")),
		g.If(!isAlone, Section(ID("platform-verdict"), Aria("label", "One platform's report"),
			Div(Class("group"), H3(g.Text("In full")),
				segments("Platform", platforms, report.Platform, state.ShowReport)),
			platformVerdict(report),
		)),
		addedRules(c.Rows, report.Rules),
		g.If(changedMeasures(report) != nil, Div(ID("measures"), g.Map(changedMeasures(report), measureTable))),
		programList(c.Rows, "LOST", report.Lost, opens),
		programList(c.Rows, "GAINED", report.Gained, opens),
		programList(c.Rows, "Other code, with the same figures", report.Unseen, opens),
		omissions(c.Rows, report.Coverage, report.Platform),
	}
}

func changedMeasures(report protocol.Report) (changed []protocol.Measure) {
	for _, m := range report.Measures {
		if m.Changed() {
			changed = append(changed, m)
		}
	}
	return changed
}

func platformVerdict(report protocol.Report) g.Node {
	changed := changedMeasures(report)
	var unchanged []string
	for _, m := range report.Measures {
		if !m.Changed() {
			unchanged = append(unchanged, m.Name)
		}
	}
	isWhole := report.Coverage.Complete()
	return g.Group{
		g.Map(changed, measureVerdict),
		g.If(changed == nil && report.Lost.Count+report.Gained.Count == 0, P(Strong(g.Text(noChanges(report))))),
		P(
			Span(g.If(!isWhole, Class("warning")), g.Text(report.Covered+" "),
				g.If(!isWhole, g.Text("The causes are listed below. "))),
			g.If(report.Platform != "", g.Text(count(report.Compared, "variant")+" compared. ")),
			lostAndGained(report),
			g.If(unchanged != nil, span("muted", "Unchanged: "+strings.Join(unchanged, ", ")+".")),
		),
		g.Map(report.Caveats, caveatLine),
	}
}

func caveatLine(caveat string) g.Node { return P(Class("warning"), prose(caveat)) }

func lostAndGained(report protocol.Report) g.Node {
	return g.Group{
		g.If(report.Lost.Count > 0, span("badge hurt", fmt.Sprint("LOST: ", report.Lost.Count))), g.Text(" "),
		g.If(report.Gained.Count > 0, span("badge helped", fmt.Sprint("GAINED: ", report.Gained.Count))), g.Text(" "),
	}
}

// noChanges claims no more than the report knows.
func noChanges(report protocol.Report) string {
	switch {
	case report.NoVerdict != "":
		return "No verdict: " + report.NoVerdict + "."
	case report.Complete:
		return "No changes."
	}
	return "The figures compared are the same, but not everything was compared."
}

func worstHarm(worst *protocol.Harm, opens, isAlone bool) g.Node {
	return P(ID("worst"), g.Text("Worst HURT: "), programName(worst.Program, opens),
		g.If(!isAlone, span("stage", " on "+worst.Platform)),
		g.Text(", "+worst.Measure+" "+withArrow(worst.Change)+"."))
}

func withArrow(change string) string { return strings.Replace(change, "->", "→", 1) }

func tally(m protocol.Measure) string { return fmt.Sprintf("%d helped, %d HURT", m.Helped, m.Hurt) }

// leaning returns "helped" or "HURT" if a verdict says so.
func leaning(verdict string) string {
	for _, word := range []string{"helped", "HURT"} {
		if strings.HasSuffix(verdict, " "+word+".") {
			return word
		}
	}
	return ""
}

func measureVerdict(m protocol.Measure) g.Node {
	counts := span("muted", " "+tally(m)+".")
	switch {
	case m.Verdict == "":
		return P(Strong(g.Text(m.Name+": ")), g.Text(tally(m)+". "), span("muted", "No statistical verdict."))
	case leaning(m.Verdict) != "":
		return P(Strong(Class(strings.ToLower(leaning(m.Verdict))), g.Text(m.Verdict)), counts)
	}
	return P(Strong(g.Text(m.Name+": ")), g.Text(m.Verdict), counts)
}

func measureTable(m protocol.Measure) g.Node {
	row := func(name, value string) g.Node {
		return Tr(Th(g.Attr("scope", "row"), g.Text(name)), Td(g.Text(withArrow(value))))
	}
	value, relative := m.ValueInterval, m.RelativeInterval
	return Table(
		Caption(g.Text(m.Name)),
		TBody(
			row("Total", m.Total),
			row("In affected", m.Affected),
			row("Helped, HURT", fmt.Sprintf("%d, %d", m.Helped, m.Hurt)),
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
