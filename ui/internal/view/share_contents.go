package view

import (
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/internal/include"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// shareChoices lets the user say what goes into the snapshot.
func shareChoices(s *state.State) g.Node {
	chosen, d := s.Sharing.Contents, s.Open
	choice := func(part state.Part, checked bool, label string) g.Node {
		return Label(checkbox(checked, state.SetShared, string(part), ID("share-"+string(part))), g.Text(label))
	}
	source := "Include " + d.FileName()
	if d.FromCorpus {
		source += ", a file of your corpus"
	}
	report := "Include the report on the corpus"
	if s.Corpus.Input == protocol.PickedLogs {
		report = "Share the report on the logs, in place of the experiment"
	}
	own := !s.Forwards(chosen)
	const passOn = "Pass it on as it came, with its author's results"
	return Div(Class("options"), Role("group"), Aria("label", "What to share"),
		g.If(d.AsShared(), choice(state.ReceivedPart, chosen.Received, passOn)),
		g.If(own && !s.SharesLogs(chosen), choice(state.SourcePart, chosen.Source, source)),
		g.If(own && (s.Corpus.Shown || s.CorpusRecord() != nil), choice(state.ReportPart, chosen.Report, report)),
	)
}

// shareContents lists what leaves the browser. It is drawn from the snapshot alone, so that it cannot say otherwise.
func shareContents(offer state.Offer) g.Node {
	e, results := offer.Experiment, offer.Results
	rules := func(side protocol.Side) g.Node {
		text := side.Of(&e).Rules
		return g.If(text != "", Li(g.Textf("The rules of the side %s, %s.", side, lineCount(text))))
	}
	return Section(H2(g.Text("What leaves this browser")), Ul(ID("share-contents"),
		g.Map(e.Sources, sharedSource),
		g.If(len(e.Sources) == 0, Li(g.Text("No shader."))),
		sharedBases(e),
		g.Map(protocol.Sides[:], rules),
		g.Map(protocol.Sides[:], func(side protocol.Side) g.Node {
			return g.If(side.Of(&e).Pipeline != "", Li(g.Textf("The order of the passes %s, as you wrote it.", side)))
		}),
		g.If(e.Platform != "", Li(
			g.Text("The platform, every switch, and the view."),
			codeList(" It has ", offer.Typed()),
		)),
		g.If(results.HasFigures(), Li(g.Text("The statistics and the messages from nirlab "+offer.Engine+"."))),
		g.Iff(results.Corpus != nil, func() g.Node { return sharedReport(results.Corpus) }),
		g.If(offer.Title != "", Li(g.Text("The title: "+offer.Title))),
	))
}

func sharedBases(e experiment.Experiment) g.Node {
	base := func(whose, text string) g.Node {
		const kilobyte = 1000
		size := (len(text) + kilobyte - 1) / kilobyte
		return g.If(text != "", Li(g.Textf("The whole base of %s, %s and %d kB.", whose, lineCount(text), size)))
	}
	if e.Before.Base == e.After.Base {
		return base("both sides", e.After.Base)
	}
	return g.Group{base("the side before", e.Before.Base), base("the side after", e.After.Base)}
}

func sharedSource(source experiment.Source) g.Node {
	return Li(
		g.Text("The whole text of "), code(source.Name), g.Text(", "+lineCount(source.Text)+"."),
		codeList(" That has the included files ", include.Names(source.Text)),
		definesOf(source.Defines),
	)
}

func sharedReport(corpus *snapshot.Corpus) g.Node {
	if corpus.BuiltIn {
		return Li(g.Text("The report on the built-in corpus."), definesOf(corpus.Defines))
	}
	return Li(
		g.Textf("The report, %s. It can name shaders and quote their errors, but holds no file.",
			lineCount(corpus.Report)),
		codeList(" It was made from ", corpus.Paths),
		codeList(" The include folders are ", corpus.IncludeFolders),
		definesOf(corpus.Defines),
	)
}

func definesOf(defines string) g.Node {
	return codeList(" The defines are ", strings.FieldsFunc(defines, func(r rune) bool { return r == '\n' }))
}

// codeList ends a sentence with some names, or is nothing if there are none.
func codeList(start string, names []string) g.Node {
	if len(names) == 0 {
		return nil
	}
	return g.Group{g.Text(start), code(strings.Join(names, ", ")), g.Text(".")}
}

func lineCount(text string) string {
	return count(1+strings.Count(strings.TrimSuffix(text, "\n"), "\n"), "line")
}
