package view

import (
	"strconv"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/ui/internal/state"
)

// workbench has what the user changes on the left, and what that did on the right.
func workbench(s *state.State) g.Node {
	return Main(Class("workbench"),
		g.If(s.Maximized != "", Data("maximized", s.Maximized)),
		g.If(s.Corpus.Shown, Data("corpus", "")),
		g.If(s.ShowsLogs(), Data("logs", "")),
		Div(ID("inputs"), Class("column"),
			pipelinePane(s), splitter("pipeline", "the switches", false),
			sourcePane(s), splitter("rules", "the rules", false),
			rulesPane(s),
		),
		splitter("inputs", "the left column", true),
		Div(ID("results"), Class("column"),
			statisticsPane(s), splitter("statistics", "the statistics", false),
			detailPane(s), corpusPane(s), recordPane(s),
		),
	)
}

// splitter resizes a pane beside it. ui/web/splitters.js works it, and keeps its value.
func splitter(pane, name string, isUpright bool) g.Node {
	return Div(ID("resize-"+pane), Class("splitter"), Role("separator"), TabIndex("0"), Aria("controls", pane),
		Aria("label", "Size of "+name), Aria("valuenow", "50"), g.If(isUpright, Aria("orientation", "vertical")),
		Title("Drag, or use the arrow keys. A double click or Enter resets it."))
}

// maximizer gives a pane the whole window, and takes that back.
func maximizer(s *state.State, pane, name string) g.Node {
	if s.Embed != nil {
		return nil
	}
	return button("", state.Maximize, pane, Class("maximizer"), Aria("label", "Maximize "+name),
		Title("Maximize (Alt+Shift+M)"), Aria("pressed", strconv.FormatBool(s.Maximized == pane)))
}

// nameField asks for a name. ui/web/keys.js sends Enter and Escape.
func nameField(s *state.State, label, name string) g.Node {
	return Div(Class("bar tools naming"),
		Label(For(state.NameField), g.Text(label)),
		Input(ID(state.NameField), Type("text"), Value(name), AutoComplete("off"), g.Attr("spellcheck", "false"),
			Aria("describedby", "name-fault")),
		button("OK", state.GiveName, "", Data("field", state.NameField)),
		button("Cancel", state.CancelName, ""),
		P(ID("name-fault"), Class("error"), Role("alert"), g.Text(s.NameFault)),
	)
}
