package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// The plot's own units, which the browser stretches to fit.
const (
	plotWidth  = 1000.0
	plotHeight = 100.0
	// spillMark is the height of the marks for spills and fills. Each side has a row of them.
	spillMark = 4.0
	// headroom keeps the highest line off the plot's edge.
	headroom = 1.08
)

func pressurePanel(s *state.State) g.Node {
	return answered(s, s.Profile(), func(reply *protocol.Reply) g.Node {
		if reply.Profiles[0].Instructions+reply.Profiles[1].Instructions == 0 {
			return empty("There is no machine program here to measure.")
		}
		chosen := s.Chosen()
		name := chosen.Stage + " " + chosen.Variant
		if s.Estimated() {
			return scroll("Pressure", Div(Class("sheet"), Section(
				H3(g.Text(chosen.Stage+": registers live along the final IR")),
				pressurePlot(reply.Profiles),
				P(Class("muted"), g.Text("Above the limit, fewer threads fit.")),
			)))
		}
		return scroll("Pressure and cycles", Div(Class("sheet"),
			Section(H3(g.Text(name+": registers live along the program")), pressurePlot(reply.Profiles)),
			Section(H3(g.Text(name+": cycles for which each unit is busy")), unitBars(reply.Profiles)),
		))
	})
}

func peak(profile protocol.Pressure) int {
	most := 0
	for _, column := range profile.Columns {
		most = max(most, column.Live)
	}
	return most
}

func pressurePlot(profiles [2]protocol.Pressure) g.Node {
	limit := max(profiles[0].Limit, profiles[1].Limit)
	length := max(profiles[0].Instructions, profiles[1].Instructions)
	top := headroom * float64(max(limit, peak(profiles[0]), peak(profiles[1])))
	height := func(registers int) float64 { return plotHeight * float64(registers) / top }
	tick := func(registers int) g.Node {
		bottom := fmt.Sprintf("bottom:%.1f%%", height(registers))
		return Span(Class("tick"), Style(bottom), g.Text(strconv.Itoa(registers)))
	}
	path := func(class, outline string) g.Node { return g.El("path", Class(class), g.Attr("d", outline)) }

	lines := g.Group{path("limit", fmt.Sprintf("M0 %.1fH%g", plotHeight-height(limit), plotWidth))}
	var keys g.Group
	spills := false
	for side, profile := range profiles {
		if profile.Instructions == 0 {
			continue
		}
		name := protocol.Side(side).String()
		width := plotWidth * float64(profile.Instructions) / float64(length) / float64(len(profile.Columns))
		var curve, marks strings.Builder
		fmt.Fprintf(&curve, "M0 %g", plotHeight)
		for i, column := range profile.Columns {
			fmt.Fprintf(&curve, "V%.1fH%.1f", plotHeight-height(column.Live), width*float64(i+1))
			if column.Scratch {
				spills = true
				x, y := width*(float64(i)+0.5), plotHeight-spillMark*float64(side)
				fmt.Fprintf(&marks, "M%.1f %gv%g", x, y, -spillMark)
			}
		}
		lines = append(lines, path(name, curve.String()), path(name+" spills", marks.String()))
		stroke := [...]string{"╌╌", "──"}[side]
		keys = append(keys, span("key "+name, fmt.Sprintf("%s %s: peak %d", stroke, name, peak(profile))))
	}
	viewBox := fmt.Sprintf("0 0 %g %g", plotWidth, plotHeight)
	return Figure(
		FigCaption(Class("keys"),
			keys,
			span("hurt", fmt.Sprint("── limit: ", limit)),
			g.If(spills, span("muted", "╵╵ spills and fills")),
		),
		Div(Class("plot"), tick(0), tick(limit/2), tick(limit),
			SVG(g.Attr("viewBox", viewBox), g.Attr("preserveAspectRatio", "none"), Aria("hidden", "true"), lines),
		),
		Div(Class("axis"), Span(g.Text("0")), Span(g.Text("instructions")), Span(g.Text(strconv.Itoa(length)))),
	)
}

// busyCycles is 0 for a unit that a side does not use.
func busyCycles(units []experiment.Measure, name string) (cycles int) {
	for _, unit := range named(units, name) {
		cycles += unit.Value
	}
	return cycles
}

func unitBars(profiles [2]protocol.Pressure) g.Node {
	const longestBar = 75 // per cent of the row, which leaves room for its label
	var units []string
	most := 0
	for _, unit := range slices.Concat(profiles[0].Units, profiles[1].Units) {
		most = max(most, unit.Value)
		if unit.Value > 0 && !slices.Contains(units, unit.Name) {
			units = append(units, unit.Name)
		}
	}
	return Div(Class("bars"), g.Map(units, func(unit string) g.Node {
		return g.Group{Span(g.Text(unit)), Div(g.Map(protocol.Sides[:], func(side protocol.Side) g.Node {
			cycles := busyCycles(profiles[side].Units, unit)
			return g.If(profiles[side].Instructions > 0, Div(Class(side.String()),
				I(Style(fmt.Sprintf("width:%.1f%%", longestBar*float64(cycles)/float64(most)))),
				g.Text(strconv.Itoa(cycles)), span("muted", side.String()),
			))
		}))}
	}))
}

// named returns the measure of a name, or none.
func named(measures []experiment.Measure, name string) []experiment.Measure {
	return slices.DeleteFunc(slices.Clone(measures), func(m experiment.Measure) bool { return m.Name != name })
}
