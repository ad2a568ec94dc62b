package view

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/internal/diag"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// platformsPanel shows the statistics of every comparable platform, as they come in.
func platformsPanel(s *state.State) g.Node {
	var all []state.Pair
	for _, platform := range s.ComparablePlatforms() {
		reply, _ := s.Answer(s.Figures(platform.Name))
		all = append(all, pairsOrNote(reply)...)
	}
	columns := measureNames(all)
	return scroll("Figures on every platform", Table(ID("all-platforms"),
		measuresHead(s, columns, "Platform", "Program"),
		g.Map(s.ComparablePlatforms(), func(platform experiment.Platform) g.Node {
			reply, current := s.Answer(s.Figures(platform.Name))
			pairs := pairsOrNote(reply)
			title := Th(g.Attr("scope", "rowgroup"), RowSpan(strconv.Itoa(len(pairs))),
				g.Text(strings.ReplaceAll(s.TargetsOn(platform.Name), "->", "→")))
			var rows g.Group
			for i, pair := range pairs {
				rows = append(rows, Tr(
					g.If(i == 0, title),
					Td(Class("name"), g.Text(pair.Name()+" "), fate(pair)),
					figureCells(pair, columns, ""),
				))
			}
			return TBody(Data("platform", platform.Name), fading("platform", current), rows)
		}),
	))
}

// pairsOrNote returns a reply's variants, and a row for each error that kept it from having more.
func pairsOrNote(reply *protocol.Reply) []state.Pair {
	if reply == nil {
		return []state.Pair{{Note: "Working…"}}
	}
	pairs := state.Pairs(&reply.Outcomes)
	if reply.Error != "" {
		return []state.Pair{{Note: reply.Error}}
	}
	before, after := firstError(reply.Outcomes[protocol.Before]), firstError(reply.Outcomes[protocol.After])
	if before == after && after != "" {
		return append(pairs, state.Pair{Note: after})
	}
	for side, text := range [2]string{before, after} {
		if text != "" {
			pairs = append(pairs, state.Pair{Note: "The side " + protocol.Side(side).String() + " fails: " + text})
		}
	}
	if len(pairs) == 0 {
		return []state.Pair{{Note: "No program was compiled."}}
	}
	return pairs
}

func firstError(outcome experiment.Outcome) string {
	i := slices.IndexFunc(outcome.Diagnostics, func(d experiment.Diagnostic) bool { return d.Severity == diag.Error })
	if i < 0 {
		return ""
	}
	return outcome.Diagnostics[i].Text
}
