package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// StopAction ends the job that the engine is on.
const StopAction = "stop"

func statisticsPane(s *state.State) g.Node {
	return Section(ID("statistics"), Class("pane"), Aria("label", "Statistics"),
		Div(Class("bar"),
			H2(g.Text("Statistics")),
			span("muted", "before → after"),
			g.If(s.Estimated(), span("badge warning", "estimate")),
			status(s),
		),
		figuresOrRecord(s, answered(s, s.Run(), func(reply *protocol.Reply) g.Node {
			if strings.TrimSpace(s.Open.Source) == "" {
				return empty("Paste a shader, or drop a file.")
			}
			pairs := state.Pairs(&reply.Outcomes)
			return scroll("Figures",
				Ul(ID("problems"), Class("problems"), problems(s, state.SourceEditor)),
				g.If(len(pairs) > 0, statisticsTable(s, pairs)),
				leftOut(reply.Results.Coverage),
			)
		})),
		P(ID("accuracy"), Class("footnote"), g.Text(accuracy(s))),
	)
}

// leftOut says which shaders of the source the table lacks. Their causes are the problems above it.
func leftOut(coverage *experiment.Coverage) g.Node {
	if coverage == nil || coverage.Complete() {
		return nil
	}
	text := coverage.Summary() + "."
	for _, cause := range coverage.Causes() {
		for _, shader := range cause.Shaders {
			if shader.Stage != "" {
				text += " " + shader.Stage + " " + cause.Outcome + "."
			}
		}
	}
	return P(ID("covered"), Class("footnote warning"), g.Text(text))
}

func status(s *state.State) g.Node {
	text := "Up to date"
	_, current := s.Answer(s.Run())
	switch {
	case s.Asleep():
		text = "As recorded"
	case s.Catalogue == nil && s.Busy():
		text = "Loading the compiler…"
	case !current && s.Busy():
		text = "Compiling…"
	case s.Slow:
		text = "Working…"
	case !s.Chosen().Exists():
		text = "No result"
	}
	return Div(Class("group push"),
		Span(ID("status"), Class("muted"), Role("status"), g.Text(text)),
		g.If(s.Slow, button("Stop", StopAction, "")),
	)
}

func statisticsTable(s *state.State, pairs []state.Pair) g.Node {
	columns := measureNames(pairs)
	chosen := s.Chosen()
	return Table(ID("figures"),
		tableHead(columns, "Program"),
		TBody(g.Map(pairs, func(pair state.Pair) g.Node {
			isChosen := pair.Stage == chosen.Stage && pair.Variant == chosen.Variant
			target := state.StepTarget(protocol.Place{Stage: pair.Stage, Variant: pair.Variant}, 0)
			return Tr(g.If(isChosen, Class("chosen")),
				Th(g.Attr("scope", "row"),
					button(pair.Name(), state.ShowVariant, target,
						Class("link"), Aria("current", strconv.FormatBool(isChosen))),
					fate(pair),
				),
				figureCells(pair, columns),
			)
		})),
	)
}

func tableHead(columns []string, leading ...string) g.Node {
	return THead(Tr(
		g.Map(leading, func(name string) g.Node { return Th(g.Attr("scope", "col"), Class("name"), g.Text(name)) }),
		g.Map(columns, func(name string) g.Node { return Th(g.Attr("scope", "col"), g.Text(name)) }),
	))
}

func measureNames(pairs []state.Pair) []string {
	var names []string
	for _, pair := range pairs {
		for _, variant := range pair.Sides {
			if variant == nil {
				continue
			}
			for _, measure := range variant.Measures {
				if !slices.Contains(names, measure.Name) {
					names = append(names, measure.Name)
				}
			}
		}
	}
	return names
}

// fate marks a variant that only one side has, in shader-db's words.
func fate(pair state.Pair) g.Node {
	before, after := pair.Sides[protocol.Before] != nil, pair.Sides[protocol.After] != nil
	switch {
	case before && !after:
		return span("badge hurt", "LOST")
	case after && !before:
		return span("badge helped", "GAINED")
	}
	return nil
}

func figureCells(pair state.Pair, columns []string) g.Node {
	if pair.Sides == [2]*experiment.Variant{} {
		return Td(Class("note"), ColSpan(strconv.Itoa(max(1, len(columns)))), g.Text(pair.Note))
	}
	return g.Map(columns, func(name string) g.Node {
		var found []experiment.Measure
		for _, variant := range pair.Sides {
			if variant != nil {
				found = append(found, named(variant.Measures, name)...)
			}
		}
		return Td(Data("measure", name), figure(found))
	})
}

// named returns the measure of a name, or none.
func named(measures []experiment.Measure, name string) []experiment.Measure {
	return slices.DeleteFunc(slices.Clone(measures), func(m experiment.Measure) bool { return m.Name != name })
}

// figure draws a measure's one value, or its change from the first to the last.
func figure(found []experiment.Measure) g.Node {
	if len(found) == 0 {
		return nil
	}
	before, after := found[0].Value, found[len(found)-1].Value
	if before == after {
		return g.Text(strconv.Itoa(after))
	}
	verdict := "hurt"
	if (after > before) == found[0].RiseHelps() {
		verdict = "helped"
	}
	return g.Group{
		g.Textf("%d → %d", before, after),
		Small(Class(verdict), Title(verdict), g.Text(change(before, after))),
	}
}

// change gives a difference with its sign: as a percentage, or as a number where a percentage would say nothing.
func change(before, after int) string {
	sign, size := "+", math.Abs(float64(after-before))
	if after < before {
		sign = "−"
	}
	const smallestPercentage = 0.05 // anything less rounds to zero
	if percent := 100 * size / float64(before); before != 0 && after != 0 && percent >= smallestPercentage {
		return fmt.Sprintf("%s%.1f%%", sign, percent)
	}
	return fmt.Sprintf("%s%.0f", sign, size)
}
