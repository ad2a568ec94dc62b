package view

import (
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/internal/excerpt"
	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// sharedCorpus returns the report that came with the open snapshot, unless logs have taken its place.
func sharedCorpus(s *state.State) *snapshot.Corpus {
	if s.Corpus.Shown && s.Corpus.Input == protocol.PickedLogs {
		return nil
	}
	recorded, _ := s.Recorded()
	return recorded.Corpus
}

// recordStrip leads to the report of a snapshot that has a shader too.
func recordStrip(s *state.State, corpus *snapshot.Corpus) g.Node {
	label, _ := aboutReport(s, corpus)
	way := "Read the report"
	if s.ShowsOnlyRecord() {
		way = "Back to the shader"
	}
	return Div(ID("recorded-corpus"), Class("strip"), P(g.Text(label)), link(way, state.ShowRecord, ""))
}

// recordFold sets the recorded report beside today's.
func recordFold(s *state.State) g.Node {
	corpus := sharedCorpus(s)
	if corpus == nil {
		return nil
	}
	label, differs := aboutReport(s, corpus)
	return Details(ID("recorded-report"), Summary(g.If(differs, Class("warning")), g.Text(label)),
		recordedText(corpus.Report))
}

// recordPane takes the place of the results. In an embed it stands beside them.
func recordPane(s *state.State) g.Node {
	corpus := sharedCorpus(s)
	if corpus == nil || s.Embed == nil && !s.ShowsOnlyRecord() {
		return nil
	}
	return Section(ID("record"), Class("pane"), Aria("label", "Recorded report"),
		g.If(s.Embed == nil, Div(Class("bar"), H2(g.Text("Report")),
			button("Copy report", state.Copy, corpus.Report, Class("push")))),
		scroll("Text of the recorded report", recordSheet(s, corpus)),
		P(Class("footnote"), g.Text(s.Open.Origin.Snapshot.Notice())),
	)
}

func recordSheet(s *state.State, corpus *snapshot.Corpus) g.Node {
	label, _ := aboutReport(s, corpus)
	return Div(Class("sheet"), P(g.Text(label+" "), runAgain(s, corpus)), recordedText(corpus.Report))
}

func recordedText(report string) g.Node {
	const mostParagraphs = 400
	return Div(Class("recorded-text"), g.Map(strings.SplitN(report, "\n\n", mostParagraphs), recordedParagraph))
}

// recordedParagraph folds a list of single variants, so that the totals are in sight.
func recordedParagraph(text string) g.Node {
	const longestList = 4
	lines := strings.Split(text, "\n")
	last := lines[len(lines)-1]
	subject, _, _ := strings.Cut(last, ":   ")
	// A platform's heading may stand above the list.
	start := len(lines)
	for start > 0 && strings.HasPrefix(lines[start-1], subject+":   ") {
		start--
	}
	if list := lines[start:]; len(list) > longestList {
		return g.Group{
			g.If(start > 0, Pre(g.Text(strings.Join(lines[:start], "\n")))),
			Details(Summary(g.Text(subject+": "+count(len(list), "variant"))), Pre(g.Text(strings.Join(list, "\n")))),
		}
	}
	if word := leaning(last); word != "" {
		return Pre(g.Text(strings.TrimSuffix(text, last)), Strong(Class(strings.ToLower(word)), g.Text(last)))
	}
	return Pre(g.Text(text))
}

// aboutReport says what a recorded report is about, and whether today's differs.
func aboutReport(s *state.State, corpus *snapshot.Corpus) (label string, differs bool) {
	label = "The recorded report on " + count(corpus.Programs, "file")
	ran, same := s.RepeatsRecord(corpus)
	switch {
	case corpus.Logs:
		logs := excerpt.Of(strings.Join(corpus.Paths, " and "), longestHeading)
		return "The recorded comparison of the logs " + logs + ".", false
	case !corpus.BuiltIn:
		return label + " of the author's, which the snapshot does not include.", false
	case !ran:
		return label + " of the built-in corpus.", false
	case same:
		return label + " of the built-in corpus is the same as today's.", false
	}
	return label + " of the built-in corpus differs from today's.", true
}

func runAgain(s *state.State, corpus *snapshot.Corpus) g.Node {
	ran, _ := s.RepeatsRecord(corpus)
	isAboutToRun := s.Corpus.Shown && s.Corpus.Input == protocol.BuiltIn
	canRun := corpus.BuiltIn && !ran && s.Embed == nil && !isAboutToRun
	return g.If(canRun, link("Run it again", state.UseBuiltInCorpus, ""))
}
