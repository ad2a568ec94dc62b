package view

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// effectsPanel shows what each pass did on each side, on the way to the chosen program.
func effectsPanel(s *state.State) g.Node {
	outcomes, chosen := s.Outcomes(), s.Chosen()
	var tables experiment.PassTables
	tables.Add(outcomes[protocol.Before].Stages, outcomes[protocol.After].Stages)
	tables = slices.DeleteFunc(tables, func(t experiment.PassTable) bool {
		return t.Program != chosen.Stage+" IR" && t.Program != chosen.Stage+" "+chosen.Variant
	})
	if len(tables) == 0 {
		return empty("Only one side has this stage.")
	}
	_, current := s.Answer(s.Run())
	return scroll("What each pass did",
		P(Class("footnote"), g.Text(experiment.PassLegend)),
		Div(ID("effects"), fading("effects", current), g.Map(tables, effectsTable)),
	)
}

func effectsTable(table experiment.PassTable) g.Node {
	sizes := func(name string, size [2]int) g.Node {
		return Tr(Class("size"), Th(g.Attr("scope", "row"), g.Text(name)),
			Td(g.Text(strconv.Itoa(size[0]))), Td(g.Text(strconv.Itoa(size[1]))))
	}
	return Table(
		tableHead([]string{"Before", "After"}, table.Program),
		TBody(
			sizes("At first", table.First),
			g.Map(table.Active(), func(row experiment.PassRow) g.Node {
				before, after := row.Sides[0].String(), row.Sides[1].String()
				return Tr(g.If(before != after, Class("differs")), Th(g.Attr("scope", "row"), code(row.Pass)),
					Td(g.Text(before)), Td(g.Text(after)))
			}),
			sizes("At last", table.Last),
		),
	)
}
