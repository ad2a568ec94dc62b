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
	return Section(ID("corpus"), Class("pane"), Aria("label", "Corpus"), hiddenIf(!s.Corpus.Shown),
		g.If(s.CorpusRunning(), Data("running", "")),
		Div(Class("bar"),
			H2(g.Text("Corpus")),
			inputMenu(&s.Corpus),
			Div(Class("group push"),
				picker("Folder…", state.PickShaders, ID("pick-folder"), g.Attr("webkitdirectory")),
				picker("Zip…", state.PickShaders, ID("pick-zip"), Multiple()),
				picker("Two logs…", state.PickLogs, ID("pick-logs"), Multiple()),
				maximizer(s, "corpus", "the corpus"),
			),
		),
		g.If(s.Corpus.Shown && s.Corpus.Input != protocol.PickedLogs, definesField(s, "corpus-defines")),
		g.If(s.Corpus.Input == protocol.PickedShaders,
			linesField("include-folders", "Include folders", "Paths among the picked files, one to a line",
				s.Open.IncludeFolders, state.SetIncludeFolders)),
		corpusTools(s),
		scroll("Corpus report", corpusBody(s)),
		g.If(s.Corpus.Input != protocol.PickedLogs, P(Class("footnote"), g.Text(accuracy(s)))),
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
	input := Input(Class("unseen"), Type("file"), Data("pick", string(action)), g.Group(more))
	return Label(Class("button"), g.Text(label), input)
}

func corpusTools(s *state.State) g.Node {
	c := &s.Corpus
	var layouts []choice
	for i, layout := range protocol.Layouts {
		layouts = append(layouts, choice{strconv.Itoa(i), layout.Title})
	}
	running, reported := s.CorpusRunning(), s.ReportText() != ""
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
		g.If(o.Error != "" && !o.Coverage.Complete(), P(ID("corpus-covered"), g.Text(o.Coverage.Summary()+"."))),
		g.Iff(o.Summary != nil, func() g.Node { return corpusReport(s) }),
		omissions(c.Changes.Rows, o.Coverage),
		warnings(c.Changes.Rows, o.Warnings),
		g.Iff(o.Summary != nil, func() g.Node { return reportText(o.Summary.Texts[c.Layout]) }),
	)
}

func logSides(logs [2]string) g.Node {
	return P(ID("logs"),
		g.Text("Before is "), code(logs[0]), g.Text(", and after is "), code(logs[1]), g.Text(". "),
		link("Swap them", state.SwapLogs, ""),
	)
}

// omissions lists what the report leaves out, by cause.
func omissions(rows int, coverage experiment.Coverage) g.Node {
	causes := coverage.Causes()
	return g.If(causes != nil, Section(ID("failures"),
		H3(g.Textf("Left out (%d)", len(coverage.Failed)+len(coverage.Skipped))),
		g.Map(first(rows, causes), func(cause experiment.Cause) g.Node {
			class := "warning"
			if strings.HasPrefix(cause.Outcome, "failed") {
				class = "error"
			}
			return Div(Class("cause"),
				P(Span(Class(class), g.Textf("%d %s: ", len(cause.Shaders), cause.Outcome)), prose(cause.Text)),
				Ul(g.Map(first(rows, cause.Shaders), omitted)),
				moreRows(len(cause.Shaders)-rows),
			)
		}),
		moreRows(len(causes)-rows),
	))
}

func omitted(shader experiment.Omission) g.Node {
	return Li(
		programName(protocol.Program{Name: shader.Name, Stage: shader.Stage}, true),
		g.If(shader.Line > 0, span("muted", fmt.Sprint(" line ", shader.Line))),
	)
}

func warnings(rows int, list []protocol.Warning) g.Node {
	return g.If(list != nil, Section(ID("file-warnings"),
		H3(g.Textf("Warnings (%d)", len(list))),
		Ul(g.Map(first(rows, list), func(w protocol.Warning) g.Node { return Li(g.Text(w.Name+": "), prose(w.Text)) })),
		moreRows(len(list)-rows),
	))
}

// reportText shows the start of what the button copies.
func reportText(text string) g.Node {
	const mostLines = 120
	if text == "" {
		const tooLong = "In this layout the report is over %d MiB. Choose Summary, or use the command line."
		return P(Class("warning"), g.Textf(tooLong, protocol.LongestReport>>20))
	}
	lines := strings.SplitAfterN(text, "\n", mostLines+1)
	cut := len(lines) > mostLines && lines[mostLines] != ""
	return Section(
		H3(g.Text("The report as text")),
		scroll("Text of the report", Pre(ID("report"), g.Text(strings.Join(first(mostLines, lines), "")))),
		g.If(cut, P(Class("muted"), g.Textf("These are the first %d lines. Copy report takes them all.", mostLines))),
	)
}
