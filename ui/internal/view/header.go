package view

import (
	"strconv"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/state"
)

var themes = []choice{{"auto", "Auto"}, {"light", "Light"}, {"dark", "Dark"}}

func header(s *state.State) g.Node {
	return Header(
		Div(Class("bar"),
			H1(g.Text("nirlab")),
			Label(span("muted", "Experiment"), documentMenu(s)),
			Label(span("muted", "Platform"), platformMenu(s)),
			scopeButtons(s),
			Div(Class("group push"),
				button("New", state.NewDocument, ""),
				Label(Class("button"), g.Text("Open…"),
					Input(ID("file"), Class("unseen"), Type("file"), Multiple(), on("change", state.OpenFile, ""))),
				button("Command line", state.ShowCommand, "", Aria("pressed", strconv.FormatBool(s.ShowCommand))),
				button("Share…", state.Share, "", ID("share")),
				menu("Theme", themes, s.Theme, state.SetTheme, "", ID("theme"), Title("Theme")),
			),
		),
		aboutDocument(s),
		g.Iff(s.ShowCommand, func() g.Node { return commandLine(s) }),
		Div(ID("notice"), Role("status"), g.If(s.Notice != "", notice(s))),
	)
}

func documentMenu(s *state.State) g.Node {
	var groups []string
	members := map[string][]choice{}
	for _, d := range s.Documents {
		group, label := "Your shaders", d.Name
		if d.Origin != nil {
			group = "Shared with you"
		} else if d.Example != nil {
			group, label = d.Example.Title, d.Example.Case+": "+d.Name
			if d.Edited() {
				label += " (edited)"
			}
		}
		if members[group] == nil {
			groups = append(groups, group)
		}
		members[group] = append(members[group], choice{d.ID, label})
	}
	selected := s.Open.ID
	if s.Corpus.Shown {
		selected = state.CorpusID
	}
	return Select(ID("document"), on("change", state.OpenDocument, ""), g.Map(groups, func(group string) g.Node {
		return OptGroup(g.Attr("label", group), options(members[group], selected))
	}), corpusEntry(s))
}

func platformMenu(s *state.State) g.Node {
	choices := []choice{{s.Open.Platform, s.Open.Platform}}
	if s.Catalogue != nil {
		choices = nil
		for _, platform := range s.Catalogue.Platforms {
			choices = append(choices, choice{platform.Name, platform.Title})
		}
	}
	return Select(ID("platform"), on("change", state.SetPlatform, ""), options(choices, s.Open.Platform))
}

// aboutDocument explains a case study for as long as the explanation is sure to hold.
func aboutDocument(s *state.State) g.Node {
	d := s.Open
	var text, action g.Node
	switch {
	case d.Origin != nil:
		return aboutShared(s)
	case d.Example == nil:
		text = g.Group{Strong(g.Text(d.Name + ". ")), span("muted", "Paste a shader, then flip a pass or write a rule. Your work stays in this browser.")}
		action = link("Remove", state.Discard, "")
	case d.Edited():
		text = g.Group{Strong(g.Text(d.Example.Title + ". ")), span("muted", "You have changed this case study. Your work stays in this browser.")}
		action = link("Restore the original", state.Discard, "")
	default:
		text = g.Group{Strong(g.Text(d.Example.Title + ". ")), g.Text(d.Example.Summary)}
	}
	return Div(ID("about"), Class("strip"), P(text), action)
}

func notice(s *state.State) g.Node {
	return Div(Class("strip notice"),
		P(g.Text(s.Notice)),
		g.If(s.Undo != nil, button("Undo", state.UndoDiscard, "")),
		button("Dismiss", state.Dismiss, ""),
	)
}

func commandLine(s *state.State) g.Node {
	e := s.Experiment(s.Open.Platform)
	command := s.Platform().Command(e, e.Sources[0].Name)
	help := "Save the source as " + e.Sources[0].Name
	if s.Open.Rules != "" {
		help += ", and the rules as " + rulesFile(s.Open)
	}
	if s.Corpus.Shown {
		command, help = corpusCommand(s)
	}
	return Div(ID("command"), Class("strip"), Pre(g.Text(command)), span("muted", help+"."), button("Copy", state.Copy, command))
}

func rulesFile(d *state.Document) string {
	return [...]string{experiment.BeforeRulesFile, experiment.AfterRulesFile}[d.RulesSide]
}
