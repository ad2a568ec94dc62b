package view

import (
	"cmp"
	"fmt"
	"math"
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

// StopAction ends the job that the engine is on.
const StopAction = "stop"

func statisticsPane(s *state.State) g.Node {
	return Section(ID("statistics"), Class("pane"), Aria("label", "Statistics"),
		Div(Class("bar"),
			H2(g.Text("Statistics")),
			span("muted", "before → after"),
			g.If(s.Estimated(), span("badge warning", "estimate")),
			status(s),
			maximizer(s, "statistics", "the statistics"),
		),
		figuresOrRecord(s, answered(s, s.Run(), func(reply *protocol.Reply) g.Node {
			if strings.TrimSpace(s.Open.Source) == "" {
				return empty("Paste a shader, or drop a file.")
			}
			pairs := state.Pairs(&reply.Outcomes)
			return g.Group{
				shaderVerdict(s, pairs),
				scroll("Figures",
					g.If(s.Embed != nil && !s.Embed.Has(state.SourcePane), sourceProblems(s)),
					g.If(len(pairs) > 0, statisticsTable(s, pairs)),
					leftOut(s, reply.Results.Coverage),
				),
			}
		})),
		P(ID("accuracy"), Class("footnote"), g.Text(accuracy(s))),
	)
}

// leftOut says which shaders of the source the table lacks. Their causes are among its problems.
func leftOut(s *state.State, coverage *experiment.Coverage) g.Node {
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
	var cause g.Node
	isError := func(d experiment.Diagnostic) bool { return d.Severity == diag.Error && d.Line > 0 }
	list := s.Diagnostics(state.SourceEditor)
	if i := slices.IndexFunc(list, isError); i >= 0 {
		cause = g.Group{g.Text(" The first error:"), lineLink(state.SourceEditor, list[i].Line, list[i].Column)}
	}
	return P(ID("covered"), Class("footnote warning"), g.Text(text), cause)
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
	return Table(ID("figures"), Class("figures"),
		measuresHead(s, columns, "Program"),
		TBody(g.Map(pairs, func(pair state.Pair) g.Node {
			isChosen := pair.Stage == chosen.Stage && pair.Variant == chosen.Variant
			target := state.StepTarget(protocol.Place{Stage: pair.Stage, Variant: pair.Variant}, 0)
			return Tr(g.If(isChosen, Class("chosen")),
				Th(g.Attr("scope", "row"),
					button(pair.Name(), state.ShowVariant, target,
						Class("link"), Aria("current", strconv.FormatBool(isChosen))),
					fate(pair),
				),
				figureCells(pair, columns, target),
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

// measuresHead is tableHead for statistics, each of which explains itself.
func measuresHead(s *state.State, measures []string, leading ...string) g.Node {
	before, after := s.Target(protocol.Before).MeasureHelp, s.Target(protocol.After).MeasureHelp
	return THead(Tr(
		g.Map(leading, func(name string) g.Node { return Th(g.Attr("scope", "col"), Class("name"), g.Text(name)) }),
		g.Map(measures, func(name string) g.Node {
			help := cmp.Or(after[name], before[name])
			return Th(g.Attr("scope", "col"), Data("explains", name), g.If(help != "", Title(help)), g.Text(name))
		}),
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

// fate marks a variant that only one side has.
func fate(pair state.Pair) g.Node {
	switch pair.Fate() {
	case "":
		return nil
	case state.Gained:
		return span("badge helped", pair.Fate())
	}
	return span("badge hurt", pair.Fate())
}

// figureCells leads from each change to where the sides part, if it is given the program's step.
func figureCells(pair state.Pair, columns []string, program string) g.Node {
	if pair.Sides == [2]*experiment.Variant{} {
		return Td(Class("note"), ColSpan(strconv.Itoa(max(1, len(columns)))), g.Text(pair.Note))
	}
	return g.Map(columns, func(name string) g.Node {
		return Td(Data("measure", name), figure(pair.Measures(name), program))
	})
}

// figure draws a measure's one value, or its change from the first to the last.
func figure(found []experiment.Measure, program string) g.Node {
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
	content := g.Group{g.Textf("%d → %d", before, after), Small(Class(verdict), g.Text(change(before, after)))}
	if program == "" {
		return content
	}
	return Button(Class("figure"), on("click", state.FindParting, program), content,
		Title("This is "+verdict+". Go to the first step at which the sides part."))
}

// change gives a difference with its sign: as a percentage, or as a number where a percentage would say nothing.
func change(before, after int) string {
	sign, size := "+", math.Abs(float64(after-before))
	if after == before {
		return "±0"
	}
	if after < before {
		sign = "−"
	}
	const smallestPercentage = 0.05 // anything less rounds to zero
	if percent := 100 * size / float64(before); before != 0 && after != 0 && percent >= smallestPercentage {
		return fmt.Sprintf("%s%.1f%%", sign, percent)
	}
	return fmt.Sprintf("%s%.0f", sign, size)
}
