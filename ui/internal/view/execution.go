package view

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// imagePanel shows what each side's fragment shader draws.
func imagePanel(s *state.State) g.Node {
	var uniforms []experiment.Uniform
	if reply, _ := s.Answer(s.Uniforms()); reply != nil {
		uniforms = reply.Uniforms
	}
	field := func(u experiment.Uniform) g.Node { return uniformField(u, s.Open.Uniforms[u.Name]) }
	const method = "The compiled program draws one rectangle, or one task's meshes. Textures hold seeded noise."
	return scroll("Images", Div(Class("sheet"),
		Div(answered(s, s.Draw(), images)),
		g.If(len(uniforms) > 0, Section(H3(g.Text("Uniforms")), Div(Class("uniforms"), g.Map(uniforms, field)))),
		P(Class("muted"), g.Text(method)),
	))
}

func images(reply *protocol.Reply) g.Node {
	pictures := reply.Pictures
	if pictures == nil {
		return empty("An image needs a fragment shader that compiles on both sides.")
	}
	picture := func(image, alternative, caption string) g.Node {
		return Figure(Img(Src(image), Alt(alternative)), FigCaption(g.Text(caption)))
	}
	difference := "No pixel differs"
	if pictures.Differing > 0 {
		difference = "Different, in white: " + count(pictures.Differing, "pixel")
	}
	return Div(ID("images"), Class("images"),
		picture(pictures.Sides[protocol.Before], "What the shader draws before the change", "Before"),
		picture(pictures.Sides[protocol.After], "What the shader draws after the change", "After"),
		picture(pictures.Difference, "Where the two images differ", difference),
	)
}

func uniformField(uniform experiment.Uniform, value string) g.Node {
	id := "uniform-" + uniform.Name
	return g.Group{
		Label(For(id), code(uniform.Type+" "+uniform.Name)),
		Div(
			Input(ID(id), Type("text"), Value(value), Placeholder(uniform.Default),
				on("input", state.SetUniform, uniform.Name)),
			P(Class("error"), Role("status"), g.Text(uniform.Fault)),
		),
	}
}

// verifyPanel shows what the search for a miscompile found on each side.
func verifyPanel(s *state.State) g.Node {
	const method = "Each side runs unoptimized, optimized and as a machine program, on the same seeded inputs."
	diagnostic := func(d experiment.Diagnostic) g.Node { return P(Class(string(d.Severity)), prose(d.Text)) }
	return answered(s, s.Verify(), func(reply *protocol.Reply) g.Node {
		return scroll("Verification", Div(ID("verdicts"), Class("sheet"),
			P(Class("muted"), g.Text(method)),
			g.Map(protocol.Sides[:], func(side protocol.Side) g.Node {
				found := &reply.Verifications[side]
				return Section(
					H3(g.Text(sideChoices[side].label)),
					verdict(found),
					g.Map(found.Diagnostics, diagnostic),
					g.Map(found.Differences, func(d experiment.Difference) g.Node { return difference(s, side, &d) }),
					g.Map(found.Remarks(), remark),
				)
			}),
		))
	})
}

func verdict(v *experiment.Verification) g.Node {
	tally := v.Tally()
	return g.Group{
		P(g.Text(tally.Headline())),
		P(g.Text(tally.Summary() + ".")),
		g.Map(tally.Notes(), func(note string) g.Node { return P(Class("warning"), g.Text(note)) }),
		g.If(len(v.Shaders) > 0 && !v.Miscompiled(), P(Class("muted"), g.Text(v.InputsText()+"."))),
	}
}

// findingBadge is red for a fault, and otherwise a warning.
func findingBadge(isFault bool, text string) g.Node {
	if isFault {
		return span("badge hurt", text)
	}
	return span("badge warning", text)
}

func remark(r experiment.Remark) g.Node {
	return Div(Class("finding"),
		P(findingBadge(r.Verdict.IsWrong(), r.Label), g.Text(" "+r.Text),
			g.If(r.Line > 0, lineLink(state.SourceEditor, r.Line, 0)),
		),
		g.If(len(r.Details) > 0, Pre(g.Text(strings.Join(r.Details, "\n")))),
	)
}

func difference(s *state.State, side protocol.Side, d *experiment.Difference) g.Node {
	lines := []string{"output  " + d.Output, "was     " + d.Before, "became  " + d.After}
	if d.Rule != "" {
		lines = slices.Insert(lines, 0, "rule    "+d.Rule)
	}
	for _, input := range d.Inputs {
		lines = append(lines, "input   "+input)
	}
	culprit := s.Culprit(side, d)
	return Div(Class("finding"),
		P(findingBadge(d.Kind == experiment.Miscompile, d.Kind.Verdict()),
			g.If(d.Pass != "", g.Group{g.Text(" caused by "), code(d.Pass)}),
			g.If(d.Exact, g.Text(", with exact=on")),
			g.If(culprit.Exists(), link("Show the pass", state.ShowStep, state.StepTarget(culprit, d.Line))),
			g.If(d.Line > 0, lineLink(state.SourceEditor, d.Line, 0)),
		),
		Pre(g.Text(strings.Join(lines, "\n"))),
	)
}
