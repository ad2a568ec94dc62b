package view

import (
	"fmt"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// scopeButtons choose between the results for the shader and those for the corpus.
func scopeButtons(s *state.State) g.Node {
	selected := "shader"
	if s.Corpus.Shown {
		selected = state.CorpusID
	}
	return segments("Run on", []choice{{"shader", "Shader"}, {state.CorpusID, "Corpus"}}, selected, state.ShowCorpus)
}

// corpusEntry is the corpus in the menu of experiments.
func corpusEntry(s *state.State) g.Node {
	return OptGroup(g.Attr("label", "Many shaders"),
		Option(Value(state.CorpusID), g.If(s.Corpus.Shown, Selected()), g.Text("Corpus, as for "+s.Open.Name)))
}

// corpusPane stays on the page once it has a report, so that it keeps its place while a program is looked at.
func corpusPane(s *state.State) g.Node {
	if !s.Corpus.Shown && s.Corpus.Outcome == nil {
		return nil
	}
	return Section(ID("corpus"), Class("pane"), Aria("label", "Corpus"), hiddenIf(!s.Corpus.Shown), g.If(s.CorpusRunning(), Data("running", "")),
		Div(Class("bar"),
			H2(g.Text("Corpus")),
			inputMenu(&s.Corpus),
			Div(Class("group push"),
				picker("Folder…", state.PickShaders, ID("pick-folder"), g.Attr("webkitdirectory")),
				picker("Zip…", state.PickShaders, ID("pick-zip"), Multiple()),
				picker("Two logs…", state.PickLogs, ID("pick-logs"), Multiple()),
			),
		),
		corpusTools(s),
		scroll("Corpus report", corpusBody(s)),
		g.If(s.Corpus.Input != protocol.PickedLogs, P(Class("footnote"), g.Text(accuracy(s.Open.Platform)))),
	)
}

func inputMenu(c *state.Corpus) g.Node {
	choices := []choice{{strconv.Itoa(int(protocol.BuiltIn)), "Built-in, written for nirlab"}}
	if c.Picked != nil {
		label := c.Picked[0]
		if len(c.Picked) > 1 {
			label += fmt.Sprintf(" and %d more", len(c.Picked)-1)
		}
		choices = append(choices, choice{strconv.Itoa(int(c.PickedAs)), label})
	}
	return menu("Which corpus", choices, strconv.Itoa(int(c.Input)), state.ChooseCorpus, "", ID("corpus-input"))
}

// picker is a button that asks for files. ui/web/picking.js takes them.
func picker(label string, action state.Action, more ...g.Node) g.Node {
	return Label(Class("button"), g.Text(label), Input(Class("unseen"), Type("file"), Data("pick", string(action)), g.Group(more)))
}

func corpusTools(s *state.State) g.Node {
	c := &s.Corpus
	var layouts []choice
	for i, layout := range protocol.Layouts {
		layouts = append(layouts, choice{strconv.Itoa(i), layout.Title})
	}
	running, reported := s.CorpusRunning(), s.CorpusCurrent() && c.Outcome.Summary != nil
	label, action := "Run again", state.RerunCorpus
	if running {
		label, action = "Cancel", state.CancelCorpus
	}
	return Div(Class("bar tools"),
		button(label, action, "", ID("corpus-run"), g.If(s.CorpusRun() == state.CorpusRun{}, Disabled())),
		Span(ID("corpus-status"), Class("muted"), Role("status"), g.Text(corpusStatus(s))),
		g.If(running, progress(c)),
		Div(ID("corpus-copy"), Class("group push"),
			menu("Layout of the report", layouts, strconv.Itoa(c.Layout), state.SetLayout, "", ID("layout")),
			button("Copy report", state.CopyReport, "", g.If(!reported, Disabled())),
		),
	)
}

func corpusStatus(s *state.State) string {
	c := &s.Corpus
	switch {
	case s.CorpusRunning():
		return "Running…"
	case s.CorpusRun() == state.CorpusRun{}:
		return "Waiting"
	case !s.CorpusCurrent() && c.Outcome != nil:
		return "Cancelled. The report below is out of date."
	case !s.CorpusCurrent():
		return "Cancelled"
	case c.Outcome.Summary == nil:
		return "No report"
	case c.Input == protocol.PickedLogs:
		return "Up to date"
	}
	return "Up to date: " + count(len(c.Outcome.Names), "program")
}

func progress(c *state.Corpus) g.Node {
	if c.Total == 0 {
		return Progress(Aria("label", "Progress"))
	}
	return g.Group{
		Progress(Aria("label", "Progress"), Value(strconv.Itoa(c.Done)), Max(strconv.Itoa(c.Total))),
		Span(Class("muted"), g.Textf("%d of %d", c.Done, c.Total)),
	}
}

func corpusBody(s *state.State) g.Node {
	c := &s.Corpus
	logs := c.Input == protocol.PickedLogs
	switch {
	case logs && len(c.Picked) == 1:
		return empty(c.Picked[0] + " is one log. Drop or pick the other, to compare the two.")
	case logs && len(c.Picked) > 2:
		return empty(fmt.Sprintf("A report compares two logs, and these are %d.", len(c.Picked)))
	case !logs && s.Catalogue == nil: // the compiler is on its way, or there is a reason why not
		return answered(s, s.Run(), func(*protocol.Reply) g.Node { return nil })
	case c.Outcome == nil:
		return empty("The switches and rules are run over every program. Drop a folder or a zip of your own " +
			"shaders, such as a shader-db checkout, or two logs of Mesa's to compare. Nothing is uploaded.")
	}
	current, o := s.CorpusCurrent(), c.Outcome
	return Div(fading("sheet", current), g.If(!current, g.Attr("inert")),
		g.Iff(logs, func() g.Node { return logSides(o.Run.Logs) }),
		g.If(o.Error != "", P(Class("error"), Role("alert"), g.Text("There is no report: "+o.Error+"."))),
		g.Iff(o.Summary != nil, func() g.Node { return corpusReport(s) }),
		problemList(c.Changes.Rows, o.Problems),
		g.Iff(o.Summary != nil, func() g.Node { return reportText(o.Summary.Texts[c.Layout]) }),
	)
}

func logSides(logs [2]string) g.Node {
	return P(ID("logs"), g.Text("Before is "), code(logs[0]), g.Text(", and after is "), code(logs[1]), g.Text(". "), link("Swap them", state.SwapLogs, ""))
}

func problemList(rows int, problems []protocol.Problem) g.Node {
	return g.If(problems != nil, Section(ID("failures"),
		H3(g.Textf("Errors (%d)", len(problems))),
		Ul(g.Map(first(rows, problems), func(p protocol.Problem) g.Node {
			return Li(programName(protocol.Program{Name: p.Name}, true), Span(Class("error"), g.Text(" "), prose(p.Text)))
		})),
		moreRows(len(problems)-rows),
	))
}

// reportText shows the start of what the button copies.
func reportText(text string) g.Node {
	const mostLines = 120
	lines := strings.SplitAfterN(text, "\n", mostLines+1)
	cut := len(lines) > mostLines && lines[mostLines] != ""
	return Section(
		H3(g.Text("The report as text")),
		scroll("Text of the report", Pre(ID("report"), g.Text(strings.Join(first(mostLines, lines), "")))),
		g.If(cut, P(Class("muted"), g.Textf("These are the first %d lines. Copy report takes them all.", mostLines))),
	)
}

// corpusCommand returns the command that prints the report, and what it needs.
func corpusCommand(s *state.State) (command, help string) {
	c := &s.Corpus
	command, help = s.Platform().Command(s.Sides()), "It takes the built-in corpus"
	switch c.Input {
	case protocol.PickedShaders:
		command, help = s.Platform().Command(s.Sides(), c.Picked...), "Run it beside the files that you picked"
	case protocol.PickedLogs:
		command, help = experiment.ReportCommand(c.Picked...), "Run it beside the logs"
	}
	if s.Open.Rules != "" && c.Input != protocol.PickedLogs {
		help += "; save the rules as " + rulesFile(s.Open)
	}
	return command + protocol.Layouts[c.Layout].Flags(), help
}
