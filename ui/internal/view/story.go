package view

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/state"
)

// story says which passes and rules made the value under the cursor, the latest first.
func story(s *state.State) g.Node {
	want, isPicked := s.Story()
	if !isPicked {
		showsIR := s.Shows(state.IRViewer) || s.Shows(state.StepViewer)
		const hint = "Put the cursor on a value, such as %7, to see what made it."
		return g.If(showsIR, P(Class("footnote"), g.Text(hint)))
	}
	reply, current := s.Answer(want)
	var changes []experiment.ValueChange
	if reply != nil {
		changes = slices.Clone(reply.Story)
		slices.Reverse(changes)
	}
	place := want.Query.New
	name := fmt.Sprintf("%%%d, %s:", want.Query.Value, place.Side)
	return Div(ID("story"), fading("footnote", current), Role("status"),
		Strong(code(name)),
		g.If(current && changes == nil, P(g.Text("This side's IR has no such value."))),
		Ul(capped(changes, func(c experiment.ValueChange) g.Node {
			place.Step = c.Step
			return Li(
				code(c.Op), g.Text(" from"),
				link(fmt.Sprintf("%s, step %d", c.Pass, c.Step), state.ShowStep, state.StepTarget(place, 0)),
				g.If(c.Rule != "", g.Group{g.Text("by the rule "), code(c.Rule)}),
			)
		})),
	)
}
