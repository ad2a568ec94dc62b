package view

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

var changeColumns = []choice{
	{string(state.ByName), "Program"}, {string(state.ByBefore), "Before"}, {string(state.ByAfter), "After"},
	{string(state.ByDifference), "Change"}, {string(state.ByPercentage), "%"},
}

// changeList shows one of the measures that changed, program by program.
func changeList(l *state.ChangeList, changed []protocol.Measure, opens bool) g.Node {
	var measures []choice
	for _, m := range changed {
		measures = append(measures, choice{m.Name, m.Name})
	}
	isCut := max(l.Measure.Helped.Count, l.Measure.Hurt.Count) > protocol.MostListed
	const aboutCut = "The plot and the tables have at most %d of each kind, the largest by percentage."
	return Section(ID("changes"),
		Div(Class("group"), H3(g.Text("Changes in")), segments("Measure", measures, l.Measure.Name, state.ShowMeasure)),
		g.If(isCut, P(Class("warning"), g.Textf(aboutCut, protocol.MostListed))),
		changePlot(l),
		changeTable(l, "HURT", "hurt", l.Measure.Hurt, opens),
		changeTable(l, "Helped", "helped", l.Measure.Helped, opens),
	)
}

// changePlot draws the changes in order, as bars from a line at zero.
func changePlot(l *state.ChangeList) g.Node {
	low, high := min(0, l.Plot[0]), max(0, l.Plot[len(l.Plot)-1])
	height := func(value float64) float64 { return 100 * (value - low) / (high - low) }
	var falls, rises strings.Builder
	for i, value := range l.Plot {
		bars := &falls
		if value > 0 {
			bars = &rises
		}
		fmt.Fprintf(bars, "M%d.1 %.2fV%.2fh.8V%.2[2]fz", i, 100-height(0), 100-height(value))
	}
	fall, rise := "helped", "hurt"
	if l.Measure.HigherIsBetter {
		fall, rise = rise, fall
	}
	label := func(value float64) string {
		if l.Absolute {
			return signed(value)
		}
		return signedPercentage(value)
	}
	tick := func(value float64, text string) g.Node {
		return Span(Class("tick"), Style(fmt.Sprintf("bottom:%.1f%%", height(value))), g.Text(text))
	}
	const tickHeight = 12 // in per cent of the plot
	shape := func(class, outline string) g.Node { return g.El("path", Class(class), g.Attr("d", outline)) }
	affected := count(len(l.Measure.Helped.Items)+len(l.Measure.Hurt.Items), "affected program")
	caption := fmt.Sprintf("The change in %s of %s, in order from %s to %s.",
		l.Measure.Name, affected, label(l.Plot[0]), label(l.Plot[len(l.Plot)-1]))
	zero := shape("zero", fmt.Sprintf("M0 %.2fH%d", 100-height(0), len(l.Plot)))
	return Figure(
		Div(Class("plot"), Aria("hidden", "true"),
			SVG(g.Attr("viewBox", fmt.Sprintf("0 0 %d 100", len(l.Plot))), g.Attr("preserveAspectRatio", "none"),
				shape(fall, falls.String()), shape(rise, rises.String()), zero),
			tick(0, "0"),
			g.If(height(0) > tickHeight, tick(low, label(low))),
			g.If(height(0) < 100-tickHeight, tick(high, label(high))),
		),
		FigCaption(Class("muted"), g.Text(caption)),
	)
}

func changeTable(l *state.ChangeList, title, class string, changes protocol.List[protocol.Change], opens bool) g.Node {
	if changes.Count == 0 {
		return nil
	}
	return Div(ID(class),
		Table(
			Caption(Class(class), g.Textf("%s (%d)", title, changes.Count)),
			THead(Tr(g.Map(changeColumns, func(column choice) g.Node { return sortingHead(l, column) }))),
			TBody(g.Map(first(l.Rows, changes.Items), func(c protocol.Change) g.Node {
				return Tr(
					Th(g.Attr("scope", "row"), programName(c.Program, opens)),
					Td(g.Text(decimal(c.Before))),
					Td(g.Text(decimal(c.After))),
					Td(Class(class), g.Text(signed(c.After-c.Before))),
					Td(Class(class), g.If(c.Before != 0, g.Text(signedPercentage(state.Percentage(c))))),
				)
			})),
		),
		moreRows(len(changes.Items)-l.Rows),
	)
}

func sortingHead(l *state.ChangeList, column choice) g.Node {
	order := "descending"
	if l.Reversed != (l.Column == state.ByName) {
		order = "ascending"
	}
	isSorted := column.value == string(l.Column)
	return Th(g.Attr("scope", "col"), g.If(isSorted, Aria("sort", order)),
		link(column.label, state.SortChanges, column.value),
	)
}

// decimal keeps two places of a fraction, which some drivers' logs have.
func decimal(value float64) string {
	return strconv.FormatFloat(math.Round(100*value)/100, 'f', -1, 64)
}

func signOf(value float64) string {
	if value < 0 {
		return "−"
	}
	return "+"
}

func signed(value float64) string { return signOf(value) + decimal(math.Abs(value)) }

func signedPercentage(value float64) string {
	return fmt.Sprintf("%s%.2f%%", signOf(value), math.Abs(value))
}
