// Package view draws the state. Each view is a pure function to a tree of
// nodes, and a control names its action in a data attribute (see ui/web/events.js).
package view

import (
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/ui/internal/state"
)

func page(s *state.State) g.Node {
	if s.Embed != nil {
		return embedded(s)
	}
	return Div(ID("app"), Class(s.Theme), g.If(s.Busy(), Data("busy", "")), g.If(s.Unsaved != "", Data("unsaved", "")),
		shortcutKeys(s),
		header(s),
		workbench(s),
		g.Iff(s.Palette != nil, func() g.Node { return palette(s) }),
		g.Iff(s.Sharing != nil, func() g.Node { return shareDialog(s) }),
	)
}

func render(node g.Node) string {
	var html strings.Builder
	_ = node.Render(&html) // a Builder takes all that it is given
	return html.String()
}
