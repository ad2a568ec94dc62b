package view

import (
	"fmt"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/internal/diag"
	"nirlab/ui/internal/state"
)

// maxListed bounds the lists whose length the user's text decides.
const maxListed = 100

func sourcePane(s *state.State) g.Node {
	kinds := []choice{{value: ""}}
	guess := state.GuessExtension(s.Open.Source)
	for _, kind := range state.SourceKinds {
		kinds = append(kinds, choice{kind.Extension, kind.Title})
		if kind.Extension == guess {
			kinds[0].label = kind.Title + " (detected)"
		}
	}
	return Section(ID("source"), Class("pane"), Aria("label", "Source"),
		Div(Class("bar"),
			H2(g.Text("Source")),
			menu("Kind of source", kinds, s.Open.Extension, state.SetExtension, "", ID("kind"), Class("push")),
		),
		island(state.SourceEditor, "source", "Shader source", Data("placeholder", "Paste GLSL, a .shader_test file or IR.")),
	)
}

// problems lists an editor's diagnostics, each with a way to its place.
func problems(s *state.State, editor string) g.Node {
	return capped(s.Diagnostics(editor), func(d diag.Diagnostic) g.Node {
		return Li(
			g.If(d.Line > 0, lineLink(editor, d.Line, d.Column)),
			span(string(d.Severity), " "+string(d.Severity)+": "),
			g.Text(d.Text),
		)
	})
}

func lineLink(editor string, line, column int) g.Node {
	label := fmt.Sprint("Line ", line)
	if column > 0 {
		label += fmt.Sprint(":", column)
	}
	return link(label, state.GoTo, state.Cursor{Editor: editor, Line: line, Column: column}.Target())
}

// capped draws the first items of a list, and counts the rest.
func capped[T any](items []T, draw func(T) g.Node) g.Node {
	shown := min(len(items), maxListed)
	return g.Group{
		g.Map(items[:shown], draw),
		g.If(shown < len(items), Li(Class("rule muted"), g.Textf("And %d more.", len(items)-shown))),
	}
}
