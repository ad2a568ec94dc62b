package view

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/internal/switches"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

var detailTabs = []tab{
	{state.IRTab, "IR"}, {state.AssemblyTab, "Assembly"}, {state.LinkedTab, "Both"}, {state.StepTab, "Steps"},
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
		Div(Class("bar with-tabs"),
			tabs("Detail", offeredTabs(s), s.Detail, state.ShowDetail),
			maximizer(s, "detail", "the listings"),
		),
		tabPanel(s.Detail,
			Div(ID("code"), Class("with-sidebar"), hiddenIf(isSheet || !compiled),
				Div(ID("runs"), Class("sidebar"), hiddenIf(s.Detail != state.StepTab),
					g.Iff(s.Detail == state.StepTab, func() g.Node { return stepsPanel(s) })),
				listings(s),
			),
			g.Iff(isSheet && compiled, func() g.Node { return Div(ID("sheet"), Class("stack"), sheet(s)) }),
			g.If(!compiled && s.Busy(), empty("Working…")),
			g.If(!compiled && !s.Busy(), empty("There is no compiled program to show.")),
		),
	)
}

func listings(s *state.State) g.Node {
	return Div(Class("stack"),
		Div(Class("bar tools compact"), segments("Show", modes, string(s.Mode), state.SetMode), listingTool(s)),
		Div(Class("listings"), g.Map(state.Viewers, func(viewer string) g.Node { return listing(s, viewer) })),
		story(s),
	)
}

func listingTool(s *state.State) g.Node {
	loose := Label(Title("Lines that differ only in the numbers of values, registers and labels count as the same"),
		checkbox(s.Loose, state.SetLoose, "", ID("loose")), g.Text("Ignore numbering"))
	if s.Detail != state.StepTab {
		return loose
	}
	against := switches.Off
	if s.Across {
		against = switches.On
	}
	choices := []choice{{switches.Off, "The pass"}, {switches.On, "The sides"}}
	return g.Group{segments("What to compare", choices, against, state.ShowAcross), g.If(s.Across, loose), irEditor(s)}
}

func irEditor(s *state.State) g.Node {
	if s.Embed != nil && (!s.Embed.Editable || !s.Embed.Has(state.SourcePane)) {
		return nil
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
			g.If(instead == nil, legend(viewer == state.StepViewer && !s.Across, want.Query, reply)),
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
	if s.Across {
		return fmt.Sprintf("%s after %s, which is step %d of the %s side", chosen.Stage, pass, chosen.Step, chosen.Side)
	}
	return fmt.Sprintf("%s step %d, %s, on the %s side", chosen.Stage, chosen.Step, pass, chosen.Side)
}

func whyNoListing(s *state.State, viewer string) string {
	switch {
	case viewer == state.AssemblyViewer && s.Estimated():
		return "This platform's figures are an estimate from the final IR, and it has no assembly."
	case viewer == state.StepViewer && s.Mode == state.OnlyOld && !s.Across:
		return "This step is the first in its language: nothing comes before it."
	}
	return "This program was not compiled on this side."
}

func legend(isOfPass bool, query protocol.Query, reply *protocol.Reply) g.Node {
	older, newer := protocol.Before.String(), protocol.After.String()
	if isOfPass {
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
