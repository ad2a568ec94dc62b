package view

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// on makes a DOM event raise an action.
func on(event string, action state.Action, target string) g.Node {
	return g.Group{Data(event, string(action)), g.If(target != "", Data("target", target))}
}

func button(label string, action state.Action, target string, more ...g.Node) g.Node {
	return Button(on("click", action, target), g.Group(more), g.Text(label))
}

func link(label string, action state.Action, target string) g.Node {
	return button(label, action, target, Class("link"))
}

func checkbox(checked bool, action state.Action, target string, more ...g.Node) g.Node {
	return Input(Type("checkbox"), on("change", action, target), g.If(checked, Checked()), g.Group(more))
}

// choice is an entry of a menu, a row of tabs or a row of buttons.
type choice struct{ value, label string }

func options(choices []choice, selected string) g.Node {
	return g.Map(choices, func(c choice) g.Node {
		return Option(Value(c.value), g.If(c.value == selected, Selected()), g.Text(c.label))
	})
}

func menu(name string, choices []choice, selected string, action state.Action, target string, more ...g.Node) g.Node {
	return Select(Aria("label", name), on("change", action, target), g.Group(more), options(choices, selected))
}

// segments is a row of buttons of which one is down.
func segments(name string, choices []choice, selected string, action state.Action) g.Node {
	return Div(Class("segments"), Role("group"), Aria("label", name), g.Map(choices, func(c choice) g.Node {
		return button(c.label, action, c.value, Aria("pressed", strconv.FormatBool(c.value == selected)))
	}))
}

var sideChoices = []choice{{protocol.Before.String(), "Before"}, {protocol.After.String(), "After"}}

type tab struct {
	id    state.Tab
	label string
}

func tabs(name string, list []tab, selected state.Tab, action state.Action) g.Node {
	return Div(Class("bar"), Role("tablist"), Aria("label", name), g.Map(list, func(t tab) g.Node {
		isSelected := t.id == selected
		return button(t.label, action, string(t.id), ID("tab-"+string(t.id)), Role("tab"), item(isSelected, isSelected))
	}))
}

func tabPanel(selected state.Tab, content ...g.Node) g.Node {
	return Div(Class("stack"), Role("tabpanel"), Aria("labelledby", "tab-"+string(selected)), g.Group(content))
}

// item marks a member of a group that the Tab key enters at one place, and the arrow keys move through.
func item(selected, entry bool) g.Node {
	return g.Group{Aria("selected", strconv.FormatBool(selected)), g.If(!entry, TabIndex("-1"))}
}

func searchBox(s *state.State, tab state.Tab, label string) g.Node {
	return Input(ID("search-"+string(tab)), Type("search"), Aria("label", label), Placeholder(label),
		Value(s.Searches[tab]), on("input", state.Search, string(tab)))
}

// island is an element that CodeMirror fills. It has to be on the page at all times.
func island(id, kind, label string, more ...g.Node) g.Node {
	return Div(ID(id), Data("island", kind), Data("label", label), g.Group(more))
}

// scroll is a region that scrolls, by keyboard too.
func scroll(label string, content ...g.Node) g.Node {
	return Div(Class("scroll"), Role("group"), Aria("label", label), TabIndex("0"), g.Group(content))
}

func hiddenIf(hidden bool) g.Node { return g.If(hidden, g.Attr("hidden")) }

func empty(text string) g.Node { return P(Class("empty"), g.Text(text)) }

func code(text string) g.Node { return Code(g.Text(text)) }

// prose draws a message of the compiler's, in which backquotes mark code.
func prose(text string) g.Node {
	var nodes g.Group
	for {
		plain, rest, _ := strings.Cut(text, "`")
		quoted, rest, closed := strings.Cut(rest, "`")
		if !closed {
			return append(nodes, g.Text(text))
		}
		nodes = append(nodes, g.Text(plain), Code(Class("quoted"), g.Text(quoted)))
		text = rest
	}
}

func span(class, text string) g.Node { return Span(Class(class), g.Text(text)) }

// fading gives an element its class, and marks it if it shows an answer that is out of date.
func fading(class string, current bool) g.Node {
	if current {
		return Class(class)
	}
	return g.Group{Class(class + " stale"), Aria("busy", "true")}
}

// answered draws the reply to a want, or says why there is none.
func answered(s *state.State, w state.Want, draw func(*protocol.Reply) g.Node) g.Node {
	reply, current := s.Answer(w)
	switch {
	case reply == nil:
		return empty("Working…")
	case reply.Fault != nil: // trying again would not mend it
		return Div(fading("stack", current || !s.Busy()), P(Class("empty"), Role("alert"), span("error", reply.Error)))
	case reply.Error != "":
		return Div(fading("stack", current || !s.Busy()), failure(reply.Error))
	}
	return Div(fading("stack", current), draw(reply))
}

func failure(reason string) g.Node {
	return P(Class("empty"), Role("alert"), span("error", reason+" "), link("Try again", state.Retry, ""))
}

// count gives a number with its noun.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
