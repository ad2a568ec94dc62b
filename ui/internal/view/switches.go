package view

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/internal/switches"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

var setOn = [2]state.Action{protocol.Before: state.SetBefore, protocol.After: state.SetAfter}

func switchesPanel(s *state.State) g.Node {
	if s.Catalogue == nil {
		return empty("Starting the compiler…")
	}
	return g.Group{
		Div(Class("bar tools"),
			searchBox(s, state.SwitchesTab, "Search passes"),
			button("Swap", state.SwapSides, "", Title("Exchange before and after"), locked(s)),
			button("Reset", state.ResetSides, "", Title("Give both sides the platform's defaults"), locked(s)),
		),
		differences(s, s.Platform().Switches()),
		// The list is three quarters of the page's HTML.
		scroll("Switches", part("switches", protocol.JSON([]any{s.Open.Platform, s.Open.Settings, s.Searches[state.SwitchesTab]}), func() g.Node {
			return switchList(s)
		})),
	}
}

func switchList(s *state.State) g.Node {
	platform := s.Platform()
	all := platform.Switches()
	found := func(among []experiment.Switch, required bool) []experiment.Switch {
		return slices.DeleteFunc(slices.Clone(among), func(option experiment.Switch) bool {
			return option.Required != required || !matches(s.Searches[state.SwitchesTab], option.Name+" "+option.Help)
		})
	}
	ir, backEnd, lowerings := found(platform.IRSwitches, false), found(platform.BackEndSwitches, false), found(all, true)
	return g.Group{
		switchGroup(s, "IR", ir),
		switchGroup(s, "Back end", backEnd),
		switchGroup(s, "Lowerings", lowerings),
		g.If(len(ir)+len(backEnd)+len(lowerings) == 0 && len(all) > 0, empty("No pass matches.")),
	}
}

func differs(s *state.State, option experiment.Switch) bool {
	return s.Setting(protocol.Before, option) != s.Setting(protocol.After, option)
}

// differences sums up the experiment, as the rows that differ may be out of sight.
func differences(s *state.State, all []experiment.Switch) g.Node {
	var items g.Group
	for _, option := range all {
		before, after := s.Setting(protocol.Before, option), s.Setting(protocol.After, option)
		switch {
		case before != after:
			items = append(items, Li(code(option.Name), Strong(g.Text(before+" → "+after))))
		case before != option.Default:
			items = append(items, Li(code(option.Name), span("muted", before+" on both")))
		}
	}
	switch {
	case s.Open.OtherRules != "":
		items = append(items, Li(g.Text("Your rules"), Strong(g.Text("each side its own"))))
	case s.Open.Rules != "":
		items = append(items, Li(g.Text("Your rules"), Strong(g.Text(s.Open.RulesSide.String()+" only"))))
	}
	if len(items) == 0 {
		items = append(items, Li(Class("muted"), g.Text("Both sides have the defaults.")))
	}
	return Ul(ID("differences"), Class("differences"), TabIndex("0"), Aria("label", "Differences from the defaults"), items)
}

func switchGroup(s *state.State, title string, members []experiment.Switch) g.Node {
	return g.If(len(members) > 0, Div(
		Div(Class("switch heading"), H3(g.Text(title)), Span(g.Text("Before")), Span(g.Text("After"))),
		g.Map(members, func(option experiment.Switch) g.Node { return switchRow(s, option) }),
	))
}

func switchRow(s *state.State, option experiment.Switch) g.Node {
	class := "switch"
	if strings.Contains(option.Name, ".") {
		class += " option"
	}
	if differs(s, option) {
		class += " differs"
	}
	return Div(ID("switch-"+option.Name), Class(class), breakableName(option.Name), switchControls(s, option), P(g.Text(option.Help)))
}

// breakableName lets a long name wrap before its last word.
func breakableName(name string) g.Node {
	last := strings.LastIndexAny(name, "._") + 1
	return Code(g.Text(name[:last]), Wbr(), g.Text(name[last:]))
}

// switchControls draws a control for each side, of the kind that suits the switch's values.
func switchControls(s *state.State, option experiment.Switch) g.Node {
	bothSides := func(control func(name, value string, action state.Action) g.Node) g.Group {
		return g.Map(protocol.Sides[:], func(side protocol.Side) g.Node {
			return control(option.Name+", "+side.String(), s.Setting(side, option), setOn[side])
		})
	}
	switch {
	case option.Required:
		return span("required", "always runs")
	case len(option.Values) == 0:
		return bothSides(func(name, value string, action state.Action) g.Node {
			return Input(Type("number"), Min("0"), Max(strconv.Itoa(option.Max)), Aria("label", name), Value(value), on("change", action, option.Name), locked(s))
		})
	case len(option.Values) == 2 && slices.Contains(option.Values, switches.On) && slices.Contains(option.Values, switches.Off):
		return bothSides(func(name, value string, action state.Action) g.Node {
			return checkbox(value == switches.On, action, option.Name, Aria("label", name), locked(s))
		})
	}
	var choices []choice
	for _, value := range option.Values {
		choices = append(choices, choice{value, value})
	}
	menus := bothSides(func(name, value string, action state.Action) g.Node {
		return menu(name, choices, value, action, option.Name, locked(s))
	})
	return Div(Class("choices"), menus[protocol.Before], g.Text("→"), menus[protocol.After])
}
