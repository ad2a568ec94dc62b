package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/ui/internal/protocol"
)

// jointVerdict has a row for each platform of a run, and a column for each measure that changed on any.
func jointVerdict(summary *protocol.Summary) g.Node {
	var columns, caveats []string
	for _, report := range summary.Reports {
		for _, m := range changedMeasures(report) {
			columns = appendNew(columns, m.Name)
		}
		for _, caveat := range report.Caveats {
			caveats = appendNew(caveats, caveat)
		}
	}
	return g.Group{
		g.Map(summary.Similar, func(sentence string) g.Node { return P(Strong(g.Text(sentence))) }),
		Table(ID("platform-totals"), Class("figures"),
			THead(Tr(
				Th(g.Attr("scope", "col"), g.Text("Platform")),
				g.Map(columns, func(name string) g.Node { return Th(g.Attr("scope", "col"), g.Text(name)) }),
				g.If(columns == nil, Th(g.Attr("scope", "col"), Class("name"), g.Text("Verdict"))),
			)),
			TBody(g.Map(summary.Reports, func(report protocol.Report) g.Node { return totalsRow(report, columns) })),
		),
		P(Class("muted"), g.Text(summary.Covered)),
		g.Map(caveats, caveatLine),
	}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func totalsRow(report protocol.Report, columns []string) g.Node {
	leftOut := len(report.Coverage.Failed) + len(report.Coverage.Skipped)
	head := Th(g.Attr("scope", "row"), g.Text(report.Title+" "), lostAndGained(report),
		g.If(leftOut > 0, span("badge warning", fmt.Sprint(leftOut, " left out"))))
	changed := changedMeasures(report)
	if changed == nil {
		note := noChanges(report)
		if report.NoVerdict == "" && report.Lost.Count+report.Gained.Count > 0 {
			note = "The variants that both sides have keep their figures."
		}
		return Tr(head, Td(Class("note"), ColSpan(fmt.Sprint(max(1, len(columns)))), g.Text(note)))
	}
	return Tr(head, g.Map(columns, func(name string) g.Node {
		i := slices.IndexFunc(changed, func(m protocol.Measure) bool { return m.Name == name })
		if i < 0 {
			return Td(Class("muted"), Data("measure", name), g.Text("unchanged"))
		}
		m := changed[i]
		word := leaning(m.Verdict)
		if word == "" && m.Verdict != "" {
			word = "inconclusive"
		}
		return Td(Data("measure", name), Title(withArrow(m.Total)+". "+cmp.Or(m.Verdict, "No statistical verdict.")),
			B(Class(strings.ToLower(leaning(m.Verdict))), g.Text(m.Shift+" "+word)), Small(g.Text(tally(m))))
	}))
}
