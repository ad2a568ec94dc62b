package view

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

var detailTabs = []tab{
	{state.IRTab, "IR"}, {state.AssemblyTab, "Assembly"}, {state.LinkedTab, "Both"}, {state.StepTab, "Pass"},
	{state.EffectsTab, "By pass"}, {state.PressureTab, "Pressure"}, {state.PlatformsTab, "Platforms"},
	{state.ImageTab, "Image"}, {state.VerifyTab, "Verify"},
}

// sheets are the detail views that are no listing.
var sheets = map[state.Tab]func(*state.State) g.Node{
	state.EffectsTab:   effectsPanel,
	state.PressureTab:  pressurePanel,
	state.PlatformsTab: platformsPanel,
	state.ImageTab:     imagePanel,
	state.VerifyTab:    verifyPanel,
}

var modes = []choice{
	{string(state.WholeDiff), "Diff"}, {string(state.OnlyChanges), "Changes"},
	{string(state.OnlyOld), "Before"}, {string(state.OnlyNew), "After"},
}

func detailPane(s *state.State) g.Node {
	sheet, isSheet := sheets[s.Detail]
	compiled := s.Chosen().Exists()
	return Section(ID("detail"), Class("pane"), Aria("label", "Detail"),
		tabs("Detail", offeredTabs(s), s.Detail, state.ShowDetail),
		tabPanel(s.Detail,
			Div(Class("stack"), hiddenIf(isSheet || !compiled),
				Div(Class("bar tools"),
					segments("Show", modes, string(s.Mode), state.SetMode),
					listingTool(s),
				),
				Div(Class("listings"), g.Map(state.Viewers, func(viewer string) g.Node { return listing(s, viewer) })),
			),
			g.Iff(isSheet && compiled, func() g.Node { return Div(ID("sheet"), Class("stack"), sheet(s)) }),
			g.If(!compiled && s.Busy(), empty("Working…")),
			g.If(!compiled && !s.Busy(), empty("There is no compiled program to show.")),
		),
	)
}

func listingTool(s *state.State) g.Node {
	if s.Detail != state.StepTab {
		return Label(Title("Lines that differ only in the numbers of values, registers and labels count as the same"),
			checkbox(s.Loose, state.SetLoose, "", ID("loose")), g.Text("Ignore numbering"))
	}
	ir, _ := s.Steps(s.Chosen())
	return button("Edit this IR", state.EditStep, "", Class("push"),
		Title("Open the IR after this pass as a new source"),
		g.If(s.Chosen().Step >= len(ir), Disabled()))
}

// listing is a viewer under a caption that says what it shows, and which side is which.
func listing(s *state.State, viewer string) g.Node {
	want := s.Listing(viewer)
	reply, current := s.Answer(want)
	title := listingTitle(s, viewer)
	var instead g.Node
	switch {
	case want.Empty():
		instead = empty(whyNoListing(s, viewer))
		_, current = s.Answer(s.Run())
	case reply != nil && reply.Error != "":
		instead = failure(reply.Error)
	}
	shown := s.Shows(viewer)
	return Div(fading("stack", current || !shown), hiddenIf(!shown),
		Div(ID(viewer+"-caption"), Class("caption"),
			Strong(g.Text(title)),
			g.If(instead == nil, legend(viewer, want.Query, reply)),
		),
		Div(Class("stack"), hiddenIf(instead != nil), island(viewer, "listing", viewerLabels[viewer])),
		instead,
	)
}

var viewerLabels = map[string]string{
	state.IRViewer:       "Final IR",
	state.AssemblyViewer: "Assembly",
	state.StepViewer:     "Effect of the pass",
}

func listingTitle(s *state.State, viewer string) string {
	chosen := s.Chosen()
	switch viewer {
	case state.IRViewer:
		return chosen.Stage + " final IR"
	case state.AssemblyViewer:
		return chosen.Stage + " " + chosen.Variant + " assembly"
	}
	steps := slices.Concat(s.Steps(chosen))
	if len(steps) == 0 {
		return chosen.Stage
	}
	pass := steps[chosen.Step].Pass
	return fmt.Sprintf("%s step %d, %s, on the %s side", chosen.Stage, chosen.Step, pass, chosen.Side)
}

func whyNoListing(s *state.State, viewer string) string {
	switch {
	case viewer == state.AssemblyViewer && s.Estimated():
		return "This platform's figures are an estimate from the final IR, and it has no assembly."
	case viewer == state.StepViewer && s.Mode == state.OnlyOld:
		return "This step is the first in its language: nothing comes before it."
	}
	return "This program was not compiled on this side."
}

func legend(viewer string, query protocol.Query, reply *protocol.Reply) g.Node {
	older, newer := protocol.Before.String(), protocol.After.String()
	if viewer == state.StepViewer {
		older, newer = "before the pass", "after the pass"
	}
	switch {
	case reply == nil:
		return nil
	case !query.Old.Exists():
		return span("muted", newer+" only")
	case !query.New.Exists():
		return span("muted", older+" only")
	case reply.Changes == protocol.Changes{} && query.Loose:
		return span("muted", "no difference, numbering aside")
	case reply.Changes == protocol.Changes{}:
		return span("muted", "no difference")
	}
	return g.Group{
		span("legend removed", fmt.Sprintf("− %s: %s", older, count(reply.Changes.Removed, "line"))),
		span("legend added", fmt.Sprintf("+ %s: %s", newer, count(reply.Changes.Added, "line"))),
	}
}
