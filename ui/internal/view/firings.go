package view

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// addedRules says what each added rule did in the corpus, those that fired first.
func addedRules(rows int, rules protocol.List[protocol.AddedRule]) g.Node {
	listed := len(rules.Items)
	return g.If(rules.Count > 0, Section(ID("added-rules"),
		H3(g.Textf("Added rules (%d)", rules.Count)),
		g.Map(first(rows, rules.Items), func(rule protocol.AddedRule) g.Node { return addedRule(rows, rule) }),
		moreRows(listed-rows),
		g.If(rules.Count > listed, P(Class("muted"), g.Textf("Only the first %d are listed here.", listed))),
	))
}

func addedRule(rows int, rule protocol.AddedRule) g.Node {
	heading := g.Group{Strong(g.Text(rule.Outcome)), span("muted", " "+rule.Place+" "), code(rule.Text)}
	shaders := rule.Shaders
	if shaders.Count == 0 {
		return P(heading, g.If(rule.Idle != "", Span(Class("muted"), prose(" "+rule.Idle+"."))))
	}
	listed := len(shaders.Items)
	return Details(Summary(heading),
		Ul(g.Map(first(rows, shaders.Items), func(site protocol.Site) g.Node {
			return Li(programName(site.Program, true), span("muted", fmt.Sprintf(" %d×", site.Fired)))
		})),
		moreRows(listed-rows),
		g.If(shaders.Count > listed, P(Class("muted"), g.Textf("The report as text has all %d.", shaders.Count))),
	)
}

// inCorpus says what a rule of the editor did in the last report on the corpus.
func inCorpus(s *state.State, rule experiment.RuleReport) g.Node {
	if s.Corpus.Summary() == nil {
		return nil
	}
	report := s.Corpus.Detailed()
	i := slices.IndexFunc(report.Rules.Items, func(r protocol.AddedRule) bool {
		return r.Side == s.Open.RulesSide.String() && r.Text == rule.Text && r.Line == max(rule.Line, rule.BaseLine)
	})
	if i < 0 {
		return nil
	}
	place := "In the corpus"
	if len(s.Corpus.Summary().Reports) > 1 {
		place += ", on " + report.Title
	}
	return P(g.Text(place + ": " + report.Rules.Items[i].Outcome + "."))
}
