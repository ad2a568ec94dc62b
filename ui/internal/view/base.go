package view

import (
	"fmt"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// basePicker is a button that asks for a whole file of rules.
func basePicker(label string) g.Node {
	return Label(Class("button"), Title("Use a whole nir_opt_algebraic.py in place of the built-in rules"),
		g.Text(label), Input(ID("pick-base"), Class("unseen"), Type("file"), on("change", state.PickBase, "")))
}

// baseBar names the base, and counts its rules. With the built-in rules in all experiments, there is none.
func baseBar(s *state.State) g.Node {
	base := s.BaseInForce()
	if base.Name == "" && !base.Foreign {
		return nil
	}
	return Div(ID("base"), Class("bar tools"),
		P(
			g.If(base.Name == "", g.Text("This experiment has the built-in rules. ")),
			g.If(base.Name != "", g.Group{g.Text("Base "), code(base.Name), g.Text(" ")}),
			g.If(base.Name != "" && base.Foreign, span("muted", "of this experiment alone. ")),
			g.If(base.Differs, span("warning", "The other side has another. ")),
			g.If(base.Missing, span("error", "The browser has lost it, so the built-in rules apply. ")),
			g.Iff(s.HasBase(), func() g.Node { return baseCounts(s) }),
		),
		Div(Class("group"),
			g.If(base.Foreign && s.Base.Name != "", button("Use my base", state.UseOwnBase, "")),
			g.If(base.Name != "", basePicker("Replace…")),
			g.If(base.Name != "", button("Remove", state.RemoveBase, "", Aria("label", "Remove the base"))),
		),
	)
}

func baseCounts(s *state.State) g.Node {
	reply, current := s.Answer(s.CountBase())
	if !current || reply.BaseCounts == nil {
		return nil // the statistics say what is wrong
	}
	counts := reply.BaseCounts
	text := fmt.Sprintf("%s, %d idle, %d refused", count(counts.Rules, "rule"), counts.Idle, counts.Refused)
	class := "muted"
	if counts.Refused > 0 {
		class = "warning"
	}
	return Span(ID("base-counts"), Class(class), g.Text(text))
}

// baseRules lists the base's rules that match the search.
func baseRules(s *state.State) g.Node {
	reply, current := s.Answer(s.BaseRules())
	if reply == nil {
		reply = &protocol.Reply{}
	}
	found, fired := reply.BaseRules, givenRulesFired(s)
	canRemove := !state.IsWholeFile(s.Open.Rules)
	more := found.Count - len(found.Items)
	return g.Group{
		Div(Class("bar tools"),
			searchBox(s, state.BuiltInRulesTab, "Search the rules"),
			g.If(reply.BaseRules.Items != nil || current, span("muted", count(found.Count, "rule"))),
		),
		scroll("Rules of the base", Ul(ID("base-rules"), fading("", current),
			g.Map(found.Items, func(rule protocol.BaseRule) g.Node { return baseRule(s, rule, fired, canRemove) }),
			g.If(more > 0, Li(Class("rule muted"), g.Textf("And %d more.", more))),
		)),
	}
}

func baseRule(
	s *state.State, rule protocol.BaseRule, fired map[experiment.Rule]experiment.RuleReport, canRemove bool,
) g.Node {
	removal := state.Removal(rule.Rule)
	isOff := s.HasRuleLine(removal)
	isRemovable := canRemove && !rule.Removed && rule.Refused == "" && state.HasList(rule.Stage)
	return Li(Class("rule"),
		Label(
			checkbox(!isOff && !rule.Removed, state.SetBuiltIn, removal, g.If(!isOff && !isRemovable, Disabled())),
			code(rule.Text),
		),
		Div(Class("firings"),
			g.If(rule.Idle == "", firings(s, fired[rule.Rule])),
			span("muted", fmt.Sprintf(" %s, line %d of the base", rule.Stage, rule.Line)),
			g.If(rule.Removed && !isOff, span("muted", ". Your rules remove it.")),
			g.If(rule.Idle != "", Span(Class("muted"), prose(". Idle: "+rule.Idle+"."))),
			g.If(rule.Refused != "", Span(Class("warning"), prose(". Refused: "+rule.Refused+"."))),
		),
	)
}
