package view

import (
	"cmp"
	"fmt"
	"strconv"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

var themes = []choice{{"auto", "Auto"}, {"light", "Light"}, {"dark", "Dark"}}

func header(s *state.State) g.Node {
	binButton := button(fmt.Sprintf("Bin (%d)", len(s.Bin)), state.ShowBin, "",
		ID("show-bin"), Aria("pressed", strconv.FormatBool(s.BinShown)))
	return Header(
		Div(Class("bar"),
			button("Skip to the statistics", state.Shortcut, "T", Class("skip")),
			H1(g.Text("nirlab")),
			Label(span("muted wide-only", "Experiment"), documentMenu(s)),
			Label(span("muted wide-only", "Platform"), platformMenu(s)),
			Label(span("muted", "Mesa"), releaseMenu(s)),
			scopeButtons(s),
			Div(Class("group push"),
				Button(ID("open-palette"), on("click", state.OpenPalette, ""), Aria("keyshortcuts", "Control+K Meta+K"),
					g.Text("Commands "), Kbd(g.Text("Ctrl+K"))),
				button("New", state.NewDocument, ""),
				Label(Class("button"), g.Text("Open…"),
					Input(ID("file"), Class("unseen"), Type("file"), Multiple(), on("change", state.OpenFile, ""))),
				g.If(len(s.Bin) > 0, binButton),
				button("Command line", state.ShowCommand, "", Aria("pressed", strconv.FormatBool(s.ShowCommand))),
				button("Share…", state.Share, "", ID("share")),
				menu("Theme", themes, s.Theme, state.SetTheme, "", ID("theme"), Title("Theme")),
			),
		),
		aboutDocument(s),
		g.If(s.Naming == state.NamingExperiment, nameField(s, "Name of the experiment", s.Open.Title)),
		storageWarnings(s),
		g.Iff(s.BinShown && len(s.Bin) > 0, func() g.Node { return bin(s) }),
		g.Iff(s.ShowCommand, func() g.Node { return commandLine(s) }),
		Div(ID("notice"), Role("status"), g.If(s.Notice != "", notice(s))),
	)
}

func documentMenu(s *state.State) g.Node {
	var groups []string
	members := map[string][]choice{}
	for _, d := range s.Documents {
		group, label := "Your shaders", d.Label()
		if d.Origin != nil {
			group = "Shared with you"
		} else if d.Example != nil {
			group = d.Example.Title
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
	var choices []choice
	for _, platform := range s.Platforms().Defaults() {
		choices = append(choices, choice{platform.Name, platform.Title})
	}
	before, selected := s.Chip(protocol.Before), s.Chip(protocol.After)
	switch {
	case s.Corpus.Shown && s.SpansPlatforms():
		choices = append(choices, choice{"", count(len(s.CorpusPlatforms()), "platform")})
		selected = ""
	case before != selected:
		choices = append(choices, choice{"", before + " → " + selected})
		selected = ""
	case choices == nil:
		choices = []choice{{selected, selected}}
	}
	return Select(ID("platform"), on("change", state.SetPlatform, ""), options(choices, selected))
}

func releaseMenu(s *state.State) g.Node {
	var choices []choice
	for _, release := range s.Releases() {
		choices = append(choices, choice{release, release})
	}
	before, selected := s.Target(protocol.Before).Release, s.Target(protocol.After).Release
	if before != selected {
		choices = append(choices, choice{"", before + " → " + selected})
		selected = ""
	}
	return Select(ID("release"), on("change", state.SetRelease, ""), options(choices, selected))
}

// aboutDocument explains an example for as long as the explanation is sure to hold.
func aboutDocument(s *state.State) g.Node {
	d := s.Open
	var text, action g.Node
	switch {
	case s.Corpus.Shown && s.ShowsLogs():
		return nil
	case d.Origin != nil:
		return aboutShared(s)
	case s.Corpus.Shown: // an example's summary is about its shader
		text = g.Group{
			Strong(g.Text(cmp.Or(d.Title, "The change of "+d.Label()) + ", over many shaders. ")),
			span("muted", "Edit its switches and rules, and the report follows."),
		}
	case s.VisitsCorpus():
		text = g.Group{
			Strong(g.Text(d.Label() + ", from the corpus. ")),
			span("muted", "The next one that you open takes its place, unless you edit it."),
		}
		action = g.Group{
			link("Remove", state.Discard, d.Handle()), link("To the report", state.ShowCorpus, state.CorpusID),
		}
	case d.Example == nil:
		text = g.Group{
			Strong(g.Text(d.Label() + ". ")),
			span("muted", "Paste a shader, then flip a pass or write a rule. Your work stays in this browser."),
		}
		action = link("Remove", state.Discard, d.Handle())
	case d.Edited():
		text = g.Group{
			Strong(g.Text(d.Example.Title + ". ")),
			span("muted", "You have changed this example. Your work stays in this browser."),
		}
		action = link("Restore the original", state.Discard, d.Handle())
	case s.HasBase():
		text = g.Group{
			Strong(g.Text(d.Example.Title + ". ")),
			span("muted", "This case study was made for the built-in rules, and your base takes their place."),
		}
	default:
		text = g.Group{Strong(g.Text(d.Example.Title + ". ")), g.Text(d.Example.Summary)}
	}
	return Div(ID("about"), Class("strip"), P(text), renameLink(), action)
}

func renameLink() g.Node { return link("Rename", state.AskName, string(state.NamingExperiment)) }

func notice(s *state.State) g.Node {
	return Div(Class("strip notice"),
		P(g.Text(s.Notice)),
		g.Map(s.Remedies, func(r state.Remedy) g.Node { return button(r.Label, state.ApplyRemedy, r.Label) }),
		button("Dismiss", state.Dismiss, ""),
	)
}

// commandLine gives the command that prints the results on the screen, and the files that it reads.
func commandLine(s *state.State) g.Node {
	recipe := s.Recipe()
	command := s.Command(recipe)
	corpus := recipe.Results.Corpus
	return Div(ID("command"), Class("strip"),
		Pre(g.Text(command)),
		g.If(corpus != nil && !corpus.BuiltIn, span("muted", "Run it beside the files that it names.")),
		g.Map(recipe.Files(), func(file experiment.File) g.Node {
			return button("Save "+file.Name, state.SaveFile, file.Name)
		}),
		button("Copy", state.Copy, command),
	)
}
