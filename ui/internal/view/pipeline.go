package view

import (
	"fmt"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

var pipelineTabs = []tab{{state.SwitchesTab, "What differs"}, {state.OrderTab, "Order of passes"}}

func pipelinePane(s *state.State) g.Node {
	needsRoom := s.Pipeline == state.OrderTab || browsesSwitches(s)
	return Section(ID("pipeline"), Class("pane"), Aria("label", "The change"), g.If(needsRoom, Data("in-use", "")),
		Div(Class("bar with-tabs"),
			tabs("The change", pipelineTabs, s.Pipeline, state.ShowPipeline),
			maximizer(s, "pipeline", "the switches"),
		),
		tabPanel(s.Pipeline,
			orderPanel(s),
			g.Iff(s.Pipeline == state.SwitchesTab, func() g.Node { return switchesPanel(s) }),
		),
	)
}

// orderPanel edits the order of one side's passes. It is on the page even when hidden, for its island.
func orderPanel(s *state.State) g.Node {
	side := s.Chosen().Side
	isUsual := s.Open.Pipelines[side] == nil
	return Div(ID("order"), Class("stack"), hiddenIf(s.Pipeline != state.OrderTab),
		Div(Class("bar tools"),
			segments("Side", sideChoices, side.String(), state.ShowSide),
			button("Usual order", state.ResetPipeline, "", Class("push"), g.If(isUsual, Disabled())),
		),
		island(state.PipelineEditor, "pipeline", "Order of the passes"),
		Ul(ID("order-problems"), Class("problems"), problems(s, state.PipelineEditor)),
	)
}

// stepsPanel lists every run of every pass on the way to the chosen variant.
func stepsPanel(s *state.State) g.Node {
	chosen := s.Chosen()
	_, current := s.Answer(s.Run())
	return g.Group{
		Div(Class("bar tools compact"),
			segments("Side", sideChoices, chosen.Side.String(), state.ShowSide),
			Label(Title("Also list the runs that changed nothing"),
				checkbox(s.ShowIdleSteps, state.ShowIdleSteps, "", ID("idle-steps")), g.Text("Idle runs")),
		),
		Div(Class("bar tools compact"), searchBox(s, state.StepsTab, "Search runs")),
		Div(ID("steps"), fading("scroll", current), stepList(s)),
	}
}

func stepList(s *state.State) g.Node {
	chosen := s.Chosen()
	ir, backEnd := s.Steps(chosen)
	steps := slices.Concat(ir, backEnd)
	var shown []int
	for i, step := range steps {
		isOffered := step.Changed || s.ShowIdleSteps || i == chosen.Step
		if isOffered && protocol.Matches(s.Searches[state.StepsTab], step.Pass) {
			shown = append(shown, i)
		}
	}
	if len(shown) == 0 {
		return empty("No run to show.")
	}
	entry := shown[max(0, slices.Index(shown, chosen.Step))]
	run := func(i int) g.Node {
		place := chosen
		place.Step = i
		return Button(ID("step-"+strconv.Itoa(i)), Class("step"), Role("option"), item(i == chosen.Step, i == entry),
			on("click", state.ShowStep, state.StepTarget(place, 0)),
			span("number", strconv.Itoa(i)),
			code(steps[i].Pass),
			span("muted push", effectOf(steps, i, len(ir))),
		)
	}
	group := func(title string, members []int) g.Node {
		return g.If(len(members) > 0, Div(Role("group"), Aria("label", title),
			Div(Class("caption"), Aria("hidden", "true"), Strong(g.Text(title))),
			g.Map(members, run),
		))
	}
	firstBackEnd, _ := slices.BinarySearch(shown, len(ir))
	return Div(Role("listbox"), Aria("label", "Runs of passes"),
		group(chosen.Stage+" IR", shown[:firstBackEnd]),
		group(chosen.Stage+" "+chosen.Variant+" back end", shown[firstBackEnd:]),
	)
}

// effectOf says how a step changed the number of instructions. The first of the IR, and of the back end, gives it.
func effectOf(steps []experiment.Step, step, firstOfBackEnd int) string {
	switch {
	case !steps[step].Changed:
		return "idle"
	case step == 0 || step == firstOfBackEnd:
		return strconv.Itoa(steps[step].Size)
	}
	last := step - 1
	for !steps[last].Changed {
		last--
	}
	if added := steps[step].Size - steps[last].Size; added != 0 {
		return fmt.Sprintf("%+d", added)
	}
	return ""
}
