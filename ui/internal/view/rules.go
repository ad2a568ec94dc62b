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

const rulesPlaceholder = `Paste Mesa's rules, or a commit:
(('imul', a, 3), ('iadd', ('ishl', a, 1), a)),`

func rulesTabs(s *state.State) []tab {
	given := "Built-in"
	if s.HasBase() {
		given = "Base"
	}
	return []tab{{state.OwnRulesTab, "Rules"}, {state.BuiltInRulesTab, given}}
}

func rulesPane(s *state.State) g.Node {
	own := s.RulesPane == state.OwnRulesTab
	sides := []choice{{protocol.After.String(), "To after"}, {protocol.Before.String(), "To before"}}
	inUse := !own || s.Open.Rules != "" || s.HasBase()
	return Section(ID("rules"), Class("pane"), g.If(inUse, Data("in-use", "")), Aria("label", "Rules"),
		Div(Class("bar with-tabs"),
			tabs("Rules", rulesTabs(s), s.RulesPane, state.ShowRules),
			Div(Class("group push"),
				g.If(s.BaseInForce().Name == "", basePicker("Base…")),
				menu("Side that the rules apply to", sides, s.Open.RulesSide.String(), state.SetRulesSide, "",
					ID("rules-side")),
				maximizer(s, "rules", "the rules"),
			),
		),
		baseBar(s),
		tabPanel(s.RulesPane,
			Div(Class("stack"), hiddenIf(!own),
				island(state.RulesEditor, "rules", "Rewrite rules", Data("placeholder", rulesPlaceholder)),
				g.If(s.Open.Rules != "", ownRules(s)),
			),
			g.Iff(!own && !s.HasBase(), func() g.Node { return builtInRules(s) }),
			g.Iff(!own && s.HasBase(), func() g.Node { return baseRules(s) }),
		),
	)
}

// ownRules says of each of the user's rules where it fired or why not, and whether it is wrong.
func ownRules(s *state.State) g.Node {
	_, current := s.Answer(s.Run())
	isGiven := func(r experiment.RuleReport) bool { return !r.Added }
	own := slices.DeleteFunc(slices.Clone(s.Outcomes()[s.Open.RulesSide].Rules), isGiven)
	checked := s.Checked()
	// Both lists have every rule, in one order. A source that does not compile gives no reports.
	total := max(len(own), len(checked.Checks))
	var rows []g.Node
	canMove, hasCorpus := s.CanMoveRules(), s.CorpusCurrent()
	for _, i := range listedRules(own, total) {
		var row g.Group
		switch {
		case i < len(own):
			row = append(row, ruleReport(s, own[i], canMove && !sharesLine(own, i)))
			row = append(row, g.If(hasCorpus, inCorpus(s, own[i])))
		case checked.Checks[i].InBase:
			row = append(row, g.Textf("Line %d of the base", checked.Checks[i].Line))
		default:
			row = append(row, lineLink(state.RulesEditor, checked.Checks[i].Line, 0))
		}
		if i < len(checked.Checks) {
			row = append(row, verdictOnRule(checked.Checks[i]))
		}
		rows = append(rows, Li(row))
	}
	const onlySome = "Only the first %d rules are checked here. `nirlab check` takes them all."
	return Ul(ID("rule-report"), fading("report", current), TabIndex("0"), Aria("label", "What the rules did"),
		problems(s, state.RulesEditor),
		g.If(checked.Error != "", Li(span("error", "The rules were not checked. "+checked.Error))),
		g.If(checked.Left > 0, Li(Class("warning"), prose(fmt.Sprintf(onlySome, len(checked.Checks))))),
		g.Group(rows),
		g.If(total > len(rows), Li(Class("muted"), g.Textf("And %d more.", total-len(rows)))),
	)
}

// listedRules picks the rules that get a row: the first ones, and any others that fired.
func listedRules(own []experiment.RuleReport, total int) (listed []int) {
	for i := range total {
		if i < maxListed || i < len(own) && own[i].Fired > 0 {
			listed = append(listed, i)
		}
	}
	return listed
}

// sharesLine reports whether a rule's line makes others too, as in a loop.
func sharesLine(own []experiment.RuleReport, i int) bool {
	isNeighbour := func(r experiment.RuleReport) bool { return r.Line == own[i].Line && r.Rule != own[i].Rule }
	return slices.ContainsFunc(own, isNeighbour)
}

// ruleReport spells out a rule that does not stand alone on a line of the editor.
func ruleReport(s *state.State, rule experiment.RuleReport, standsAlone bool) g.Node {
	standsAlone = standsAlone && rule.Line > 0 && state.HasList(rule.Stage)
	return g.Group{
		g.If(standsAlone, stageMenu(s, rule)),
		g.If(rule.Line > 0, lineLink(state.RulesEditor, rule.Line, 0)),
		g.If(rule.Line == 0, g.Textf("Line %d of the base", rule.BaseLine)),
		g.If(!standsAlone, g.Group{span("muted", " "+rule.Stage+" "), code(rule.Text), g.Text(" ")}),
		// Beside a corpus, what the rule did in the open shader would mislead.
		g.If(rule.Fired == 0 && !s.Corpus.Shown, prose(" did not fire: "+rule.Miss+".")),
		firings(s, rule),
	}
}

func stageMenu(s *state.State, rule experiment.RuleReport) g.Node {
	var stages []choice
	for _, stage := range state.RuleStages {
		stages = append(stages, choice{stage.Name, stage.Name})
	}
	line := strconv.Itoa(rule.Line)
	return menu("Stage of the rule on line "+line, stages, rule.Stage, state.SetRuleStage, line, locked(s))
}

func verdictOnRule(check experiment.RuleCheck) g.Node {
	if check.Wrong {
		return Div(Class("error"),
			P(Strong(g.Text("Check: "), prose(check.Summary))),
			Pre(g.Text(strings.Join(check.Counterexample, "\n"))),
		)
	}
	text := "Check: " + check.Summary + "."
	if check.LeftOut != nil {
		text += " Left out: " + strings.Join(check.LeftOut, "; ") + "."
	}
	return P(Class("muted"), prose(text))
}

// firings counts a rule's firings, and links the first few to the steps that made them.
func firings(s *state.State, rule experiment.RuleReport) g.Node {
	if rule.Fired == 0 || s.Corpus.Shown {
		return nil
	}
	return g.Group{
		span("badge", fmt.Sprintf("fired %d×", rule.Fired)),
		g.Map(rule.Firings, func(f experiment.Firing) g.Node {
			step := protocol.Place{Side: s.Open.RulesSide, Stage: f.Stage, Step: f.Step}
			return link(fmt.Sprintf("%s line %d", f.Stage, f.Line), state.ShowStep, state.StepTarget(step, f.Line))
		}),
	}
}

// givenRulesFired has the built-in rules that fired, or those of the base.
func givenRulesFired(s *state.State) map[experiment.Rule]experiment.RuleReport {
	if s.Corpus.Shown {
		return nil // they fired in a shader that is out of sight
	}
	fired := map[experiment.Rule]experiment.RuleReport{}
	for _, report := range s.Outcomes()[s.Open.RulesSide].Rules {
		if !report.Added {
			fired[report.Rule] = report
		}
	}
	return fired
}

// builtInRules lists the rules that match the search, those that fired first.
func builtInRules(s *state.State) g.Node {
	if s.Catalogue == nil {
		return empty("Starting the compiler…")
	}
	fired := givenRulesFired(s)
	isOff := func(rule experiment.Rule) bool { return s.HasRuleLine(state.Removal(rule)) }
	var first, rest []experiment.Rule
	for _, rule := range s.Catalogue.Rules {
		switch {
		case !protocol.Matches(s.Searches[state.BuiltInRulesTab], rule.Text+" "+rule.Stage):
		case fired[rule].Fired > 0 || isOff(rule):
			first = append(first, rule)
		default:
			rest = append(rest, rule)
		}
	}
	found := slices.Concat(first, rest)
	_, current := s.Answer(s.Run())
	return g.Group{
		Div(Class("bar tools"),
			searchBox(s, state.BuiltInRulesTab, "Search the rules"),
			span("muted", count(len(found), "rule")),
		),
		scroll("Built-in rules", Ul(ID("built-in-rules"), capped(found, func(rule experiment.Rule) g.Node {
			return Li(ID("built-in-"+strconv.Itoa(slices.Index(s.Catalogue.Rules, rule))), Class("rule"),
				Label(checkbox(!isOff(rule), state.SetBuiltIn, state.Removal(rule)), code(rule.Text)),
				Div(fading("firings", current),
					firings(s, fired[rule]),
					g.If(rule.Stage != state.RuleStages[0].Name, span("muted", " "+rule.Stage)),
				),
			)
		}))),
	}
}
