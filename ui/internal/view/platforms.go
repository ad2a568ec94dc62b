package view

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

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
		tableHead(columns, "Platform", "Program"),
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
					figureCells(pair, columns),
				))
			}
			return TBody(Data("platform", platform.Name), fading("platform", current), rows)
		}),
	))
}

// pairsOrNote returns a reply's variants, or one row that says why it has none.
func pairsOrNote(reply *protocol.Reply) []state.Pair {
	if reply == nil {
		return []state.Pair{{Note: "Working…"}}
	}
	if pairs := state.Pairs(&reply.Outcomes); len(pairs) > 0 {
		return pairs
	}
	note := reply.Error
	diagnostics := slices.Concat(reply.Outcomes[0].Diagnostics, reply.Outcomes[1].Diagnostics)
	if len(diagnostics) > 0 {
		note = diagnostics[0].Text
	}
	return []state.Pair{{Note: note}}
}
