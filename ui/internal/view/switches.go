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

// browsesSwitches reports whether the panel lists more than the switches that make the experiment.
func browsesSwitches(s *state.State) bool {
	return s.AllSwitches || s.Searches[state.SwitchesTab] != ""
}

func switchesPanel(s *state.State) g.Node {
	if s.Catalogue == nil {
		return empty("Starting the compiler…")
	}
	groups := switchGroups(s)
	// The list would be three quarters of the page's HTML, so it is drawn only when this changes.
	key := protocol.JSON([]any{s.Open.Platform, s.Open.Settings, s.Searches[state.SwitchesTab], ownOrders(s)})
	list := func() g.Node { return switchList(s, groups) }
	return g.Group{
		Div(Class("bar tools compact"),
			searchBox(s, state.SwitchesTab, "Add a pass, option or target"),
			button("All", state.ShowAllSwitches, "", Aria("pressed", strconv.FormatBool(s.AllSwitches)),
				Title("List every switch")),
			button("Swap", state.SwapSides, "", Title("Exchange before and after"), locked(s)),
			button("Reset", state.ResetSides, "", Title("Give both sides the platform's defaults"), locked(s)),
		),
		g.Iff(!browsesSwitches(s), func() g.Node { return differences(s, groups) }),
		g.If(browsesSwitches(s), scroll("Switches", part("switches", key, list))),
	}
}

// ownOrders says which sides have a pipeline of the user's, which may run any pass.
func ownOrders(s *state.State) [2]bool {
	return [2]bool{s.Open.Pipelines[protocol.Before] != nil, s.Open.Pipelines[protocol.After] != nil}
}

// switchPair is a switch on both sides. A side whose target lacks it has one with no name.
type switchPair [2]state.Option

// described returns the switch as some side has it.
func (p switchPair) described() experiment.Switch {
	if p[protocol.After].Name == "" {
		return p[protocol.Before].Switch
	}
	return p[protocol.After].Switch
}

func (p switchPair) isOnBothSides() bool { return p[protocol.Before].Name == p[protocol.After].Name }
func (p switchPair) differs() bool {
	return p.isOnBothSides() && p[protocol.Before].Value != p[protocol.After].Value
}

// isUnused reports whether the pipeline of neither target has the pass.
func (p switchPair) isUnused() bool {
	return !slices.ContainsFunc(p[:], func(o state.Option) bool { return o.Name != "" && !o.Unused })
}

// wasSet reports whether a side has left its default.
func (p switchPair) wasSet() bool {
	return slices.ContainsFunc(p[:], func(o state.Option) bool { return o.Value != o.Default })
}

type switchGroup struct {
	title string
	pairs []switchPair
}

// switchGroups lists the switches of both sides' targets.
func switchGroups(s *state.State) []switchGroup {
	before, after := s.Options(protocol.Before), s.Options(protocol.After)
	first, second := s.Target(protocol.After), s.Target(protocol.Before)
	listed := map[string]bool{}
	group := func(title string, required bool, lists ...[]experiment.Switch) switchGroup {
		found := switchGroup{title: title}
		for _, sw := range slices.Concat(lists...) {
			pair := switchPair{before[sw.Name], after[sw.Name]}
			isOfUse := !pair.isUnused() || pair.wasSet() || ownOrders(s) != [2]bool{}
			if sw.Required == required && isOfUse && !listed[sw.Name] {
				listed[sw.Name] = true
				found.pairs = append(found.pairs, pair)
			}
		}
		return found
	}
	return []switchGroup{
		group("Target", false, s.TargetSwitches(protocol.After)),
		group("IR", false, first.IRSwitches, second.IRSwitches),
		group("Back end", false, first.BackEndSwitches, second.BackEndSwitches),
		group("Compiler options", false, first.Options, second.Options),
		group("Lowerings", true, first.Switches(), second.Switches()),
	}
}

func switchList(s *state.State, groups []switchGroup) g.Node {
	isHidden := func(p switchPair) bool {
		option := p.described()
		return !protocol.Matches(s.Searches[state.SwitchesTab], option.Name+" "+option.Help)
	}
	var nodes g.Group
	for _, group := range groups {
		if shown := slices.DeleteFunc(slices.Clone(group.pairs), isHidden); len(shown) > 0 {
			nodes = append(nodes, Div(
				Div(Class("switch heading"), H3(g.Text(group.title)), Span(g.Text("Before")), Span(g.Text("After"))),
				g.Map(shown, func(pair switchPair) g.Node { return switchRow(s, pair) }),
			))
		}
	}
	if nodes == nil {
		return empty("No pass matches.")
	}
	return nodes
}

func switchRow(s *state.State, pair switchPair) g.Node {
	option := pair.described()
	class := "switch"
	if strings.Contains(option.Name, ".") {
		class += " option"
	}
	if pair.differs() {
		class += " differs"
	}
	return Div(ID("switch-"+option.Name), Class(class),
		breakableName(option.Name),
		switchControls(s, pair),
		P(g.Text(option.Help)),
	)
}

// breakableName lets a long name wrap before its last word.
func breakableName(name string) g.Node {
	last := strings.LastIndexAny(name, "._") + 1
	return Code(g.Text(name[:last]), Wbr(), g.Text(name[last:]))
}

func switchControls(s *state.State, pair switchPair) g.Node {
	option := pair.described()
	if option.Required {
		return span("required", "always runs")
	}
	before, after := switchControl(s, protocol.Before, pair), switchControl(s, protocol.After, pair)
	if len(option.Values) == 0 || isToggle(option) {
		return g.Group{before, after}
	}
	return Div(Class("choices"), before, g.Text("→"), after)
}

func isToggle(option experiment.Switch) bool {
	return slices.Equal(option.Values, []string{switches.On, switches.Off})
}

// switchControl draws one side's control, of the kind that suits the switch's values.
func switchControl(s *state.State, side protocol.Side, pair switchPair) g.Node {
	option, action := pair[side], setOn[side]
	label := option.Name + ", " + side.String()
	switch {
	case option.Name == "":
		return Span(Class("muted"), Title("This side's target has no such switch"), g.Text("–"))
	case option.Unused && option.Value == option.Default && !ownOrders(s)[side]:
		return Span(Class("muted"), Title("This side's release does not run the pass"), g.Text("–"))
	case len(option.Values) == 0:
		return Input(Type("number"), Min("0"), Max(strconv.Itoa(option.Max)), Aria("label", label), Value(option.Value),
			on("change", action, option.Name), locked(s))
	case isToggle(option.Switch):
		return checkbox(option.Value == switches.On, action, option.Name, Aria("label", label), locked(s))
	}
	var choices []choice
	for _, value := range option.Values {
		choices = append(choices, choice{value, value})
	}
	return menu(label, choices, option.Value, action, option.Name, locked(s))
}
