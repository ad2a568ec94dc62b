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
		Option(Value(state.CorpusID), g.If(s.Corpus.Shown, Selected()), g.Text("The corpus")))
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
			g.If(s.Corpus.Picked != nil, button("Forget", state.ForgetCorpus, "", ID("forget-corpus"),
				Title("Delete this browser's copy of your corpus, and the baselines"))),
			Div(Class("group push"),
				picker("Folder…", state.PickShaders, ID("pick-folder"), g.Attr("webkitdirectory")),
				picker("Zip…", state.PickShaders, ID("pick-zip"), Multiple()),
				picker("Two logs…", state.PickLogs, ID("pick-logs"), Multiple()),
				maximizer(s, "corpus", "the corpus"),
			),
		),
		Div(ID("corpus-setup"), hiddenIf(s.Corpus.Input == protocol.PickedLogs),
			g.Iff(s.Corpus.Shown, func() g.Node { return corpusSetup(s) }),
		),
		corpusTools(s),
		scroll("Corpus report", ID("corpus-body"), corpusBody(s)),
		g.If(s.Corpus.Input != protocol.PickedLogs, P(Class("footnote"), g.Text(accuracy(s)))),
	)
}

func corpusSetup(s *state.State) g.Node {
	return g.Group{
		platformChoice(s),
		definesField(s, "corpus-defines"),
		g.If(s.Corpus.Input == protocol.PickedShaders,
			linesField("include-folders", "Include folders", "Paths among the picked files, one to a line",
				s.Open.IncludeFolders, state.SetIncludeFolders)),
	}
}

// platformChoice has a button for each chip that can run the experiment.
func platformChoice(s *state.State) g.Node {
	possible, chosen := s.PossiblePlatforms(), s.CorpusPlatforms()
	return g.If(len(possible) > 1, Div(ID("corpus-platforms"), Role("group"), Aria("label", "Platforms"),
		span("muted", "Platforms"),
		g.Map(possible, func(chip experiment.Platform) g.Node {
			isChosen := strconv.FormatBool(slices.Contains(chosen, chip.Name))
			return button(chip.Name, state.TogglePlatform, chip.Name, Title(chip.Title), Aria("pressed", isChosen))
		}),
		link("All", state.UseAllPlatforms, ""),
	))
}

func inputMenu(c *state.Corpus) g.Node {
	choices := []choice{{strconv.Itoa(int(protocol.BuiltIn)), "Built-in, written for nirlab"}}
	for input, names := range [][]string{protocol.PickedShaders: c.Picked, protocol.PickedLogs: c.Logs} {
		if len(names) == 0 {
			continue
		}
		label := names[0]
		if len(names) > 1 {
			label += fmt.Sprintf(" and %d more", len(names)-1)
		}
		choices = append(choices, choice{strconv.Itoa(input), label})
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
	coverage := c.Detailed().Coverage
	shaders := coverage.Compiled + len(coverage.Failed) + len(coverage.Skipped)
	return "Up to date: " + count(shaders, "shader") + " in " + count(len(c.Outcome.Names), "file")
}

func progress(c *state.Corpus) g.Node {
	if c.Total == 0 {
		return Progress(Aria("label", "Progress"))
	}
	return g.Group{
		Progress(Aria("label", "Progress"), Value(strconv.Itoa(c.Done)), Max(strconv.Itoa(c.Total))),
		Span(Class("muted"), g.Textf("%d of %s", c.Done, count(c.Total, "file"))),
	}
}

func corpusBody(s *state.State) g.Node {
	c := &s.Corpus
	logs := c.Input == protocol.PickedLogs
	switch {
	case logs && len(c.Logs) == 1:
		return P(ID("other-log"), Class("empty"), Role("status"),
			g.Text(c.Logs[0]+" is one log, and a report compares two. Drop the other here, or "),
			picker("Pick the other log…", state.PickLogs))
	case logs && len(c.Logs) > 2:
		return empty(fmt.Sprintf("A report compares two logs, and these are %d. Drop or pick two.", len(c.Logs)))
	case c.Outcome == nil && sharedCorpus(s) != nil:
		return recordSheet(s, sharedCorpus(s))
	case !logs && s.Catalogue == nil: // the compiler is on its way, or there is a reason why not
		return answered(s, s.Run(), func(*protocol.Reply) g.Node { return nil })
	case c.Outcome == nil:
		return empty("The switches and rules are run over every shader. Drop a folder or a zip of your own, " +
			"such as a shader-db checkout, or two logs of Mesa's to compare. Nothing is uploaded.")
	}
	current, o := s.CorpusCurrent(), c.Outcome
	return Div(fading("sheet", current), g.If(!current, g.Attr("inert")),
		g.Iff(logs, func() g.Node { return logSides(o.Run.Logs) }),
		recordFold(s),
		g.If(o.Error != "", P(Class("error"), Role("alert"), g.Text("There is no report: "+o.Error+"."))),
		g.If(!o.Coverage.Complete(), P(ID("corpus-covered"), g.Text(o.Coverage.Summary()+"."))),
		g.Iff(o.Summary != nil, func() g.Node { return corpusReport(c) }),
		omissions(c.Rows, o.Coverage, ""),
		warnings(c.Rows, o.Warnings),
		g.Iff(o.Summary != nil, func() g.Node { return reportText(o.Summary.Texts[c.Layout]) }),
	)
}

// aboutCopy warns that a corpus from an earlier visit does not follow the disk.
func aboutCopy(c *state.Corpus) g.Node {
	const text = "The files are this browser's copy from %s. Drop them again if they have changed."
	isCopy := c.Input == protocol.PickedShaders && c.KeptSince != ""
	return g.If(isCopy, P(ID("corpus-kept"), Class("muted"), g.Textf(text, c.KeptSince)))
}

func logSides(logs [2]string) g.Node {
	return P(ID("logs"),
		g.Text("Before is "), code(logs[0]), g.Text(", and after is "), code(logs[1]), g.Text(". "),
		link("Swap them", state.SwapLogs, ""),
	)
}

// omissions lists what the report leaves out, by cause.
func omissions(rows int, coverage experiment.Coverage, platform string) g.Node {
	causes := coverage.Causes()
	omitted := func(shader experiment.Omission) g.Node {
		return Li(
			programName(protocol.Program{Name: shader.Name, Stage: shader.Stage, Platform: platform}, true),
			g.If(shader.Line > 0, span("muted", fmt.Sprint(" line ", shader.Line))),
		)
	}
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
		const tooLong = "In this layout the report is over %d MiB. Choose Commit message, or use the command line."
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
