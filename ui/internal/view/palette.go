package view

import (
	"strconv"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/ui/internal/state"
)

// palette finds a command by its words. The focus stays in the field, and ui/web/keys.js sends its keys.
func palette(s *state.State) g.Node {
	commands := s.Commands()
	id := func(i int) string { return "command-" + strconv.Itoa(i) }
	var rows g.Group
	for i, command := range first(state.MostCommands, commands) {
		rows = append(rows, Div(ID(id(i)), Class("command"), Role("option"),
			Aria("selected", strconv.FormatBool(i == s.Palette.Marked)), on("click", state.RunCommand, command.Label),
			Span(g.Text(command.Label)),
			g.If(command.Key != "", Kbd(g.Text("Alt+Shift+"+command.Key))),
		))
	}
	return Dialog(ID("palette"), Aria("label", "Commands"), Data("close", string(state.ClosePalette)), g.Attr("open"),
		Input(ID("palette-search"), Type("text"), Role("combobox"), Aria("label", "Command"), Aria("expanded", "true"),
			Aria("controls", "commands"), g.If(rows != nil, Aria("activedescendant", id(s.Palette.Marked))),
			AutoComplete("off"), g.Attr("spellcheck", "false"), Placeholder("A command, a switch or an experiment"),
			Value(s.Palette.Search), on("input", state.SearchPalette, "")),
		Div(ID("commands"), Class("scroll"), Role("listbox"), Aria("label", "Commands"), TabIndex("0"),
			hiddenIf(rows == nil), rows),
		g.If(rows == nil, empty("No command matches.")),
		g.If(len(commands) > len(rows), P(Class("footnote"), g.Textf("And %d more: type to find them.",
			len(commands)-len(rows)))),
	)
}

// shortcutKeys tells ui/web/keys.js which letters are the page's.
func shortcutKeys(s *state.State) g.Node {
	letters := ""
	for _, command := range s.Shortcuts() {
		letters += command.Key
	}
	return Data("shortcuts", letters)
}
