package view

import (
	"slices"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// differences is the experiment in short, to edit: the switches that differ, those that are set on both sides, and
// the files. What differs only because two targets have other defaults follows from the targets.
func differences(s *state.State, groups []switchGroup) g.Node {
	var differing, alike g.Group
	for _, group := range groups {
		for _, pair := range group.pairs {
			name := pair.described().Name
			isInHeader := slices.Contains(experiment.TargetSettings, name)
			switch {
			case pair.differs() && (pair.wasSet() || isInHeader):
				differing = append(differing, differenceRow(s, pair, "difference differs"))
			case !isInHeader && (pair.wasSet() || s.Touched(name)):
				alike = append(alike, differenceRow(s, pair, "difference"))
			}
		}
	}
	files := differingFiles(s)
	isSame := differing == nil && files == nil
	return Ul(ID("differences"), Class("scroll"), TabIndex("0"), Aria("label", "What differs, before and after"),
		g.If(isSame, Li(Class("difference muted"), g.Text("The sides are the same. Add a switch, or write a rule."))),
		differing, files, alike,
	)
}

func differenceRow(s *state.State, pair switchPair, class string) g.Node {
	option := pair.described()
	control := func(side protocol.Side) g.Node {
		return Label(switchControl(s, side, pair), g.If(isToggle(option), span("word", pair[side].Value)))
	}
	return Li(ID("switch-"+option.Name), Class(class),
		Span(Class("name"), Title(option.Help), code(option.Name),
			g.If(pair.isUnused() && ownOrders(s) == [2]bool{}, span("badge warning", "not run in this release"))),
		Span(Class("values"), control(protocol.Before), span("muted", "→"), control(protocol.After)),
		button("×", state.ResetSwitch, option.Name, Class("link"), Aria("label", "Reset "+option.Name),
			Title("Give both sides the default"), locked(s)),
	)
}

// differingFiles lists the pipelines and the rules that a side has of its own.
func differingFiles(s *state.State) (rows g.Group) {
	add := func(what, where string, action state.Action, tab state.Tab) {
		name := link(what, action, string(tab))
		if s.Embed != nil {
			name = Span(g.Text(what))
		}
		rows = append(rows, Li(Class("difference differs"), Span(Class("name"), name), Strong(g.Text(where))))
	}
	for side, isOwn := range ownOrders(s) {
		if isOwn {
			add("Your order of the passes", protocol.Side(side).String(), state.ShowPipeline, state.OrderTab)
		}
	}
	switch {
	case s.Open.OtherRules != "":
		add("Your rules", "each side its own", state.ShowRules, state.OwnRulesTab)
	case s.Open.Rules != "":
		add("Your rules", s.Open.RulesSide.String()+" only", state.ShowRules, state.OwnRulesTab)
	}
	if s.BaseInForce().Differs {
		add("The base", "each side its own", state.ShowRules, state.BuiltInRulesTab)
	}
	return rows
}
