package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/internal/diag"
	"nirlab/internal/excerpt"
	"nirlab/internal/local"
	"nirlab/ui/internal/state"
)

// maxListed bounds the lists whose length the user's text decides.
const maxListed = 100

var stageChoices = []choice{
	{"", "Detect the stage"}, {".vert", "Vertex"}, {".tesc", "Tess. control"}, {".tese", "Tess. evaluation"},
	{".geom", "Geometry"}, {".task", "Task"}, {".mesh", "Mesh"}, {".frag", "Fragment"}, {".comp", "Compute"},
}

func sourcePane(s *state.State) g.Node {
	extension := s.Open.Extension
	if extension == ".shader_test" || extension == ".ir" {
		extension = "" // these say nothing of the stage
	}
	stages := stageChoices
	if !slices.ContainsFunc(stages, func(c choice) bool { return c.value == extension }) {
		stages = append(slices.Clone(stages), choice{extension, "As a " + extension + " file"})
	}
	files, shown := s.Files()
	return Section(ID("source"), Class("pane"), Aria("label", "Source"),
		Div(Class("bar with-tabs"), fileTabs(s), maximizer(s, "source", "the source")),
		Div(Class("bar tools compact"),
			link("Add a file", state.AskName, string(state.NamingNewFile)),
			button("Rename", state.AskName, string(state.NamingFile), Class("link"), Aria("label", "Rename the file")),
			g.If(shown > 0, button("Remove", state.RemoveFile, "", Class("link"), Aria("label", "Remove the file"))),
			g.If(shown == 0, menu("Stage of a lone shader", stages, extension, state.SetExtension, "",
				ID("stage"), Class("push"))),
		),
		g.If(s.Naming == state.NamingFile, nameField(s, "Name of the file", s.NameOf(files[shown]))),
		g.If(s.Naming == state.NamingNewFile, nameField(s, "A file to include, or a stage such as a.vert", "")),
		island(state.SourceEditor, "source", "Shader source",
			Data("placeholder", "Paste GLSL, a .shader_test file, a NIR dump, SPIR-V assembly or IR.")),
		sourceProblems(s),
		definesField(s, "defines"),
	)
}

// fileTabs marks the files that have errors.
func fileTabs(s *state.State) g.Node {
	files, shown := s.Files()
	hasError := map[int]bool{}
	for _, d := range first(maxListed, s.Diagnostics(state.SourceEditor)) {
		if d.Severity == diag.Error {
			hasError[s.FileAt(d.Line)] = true
		}
	}
	var list g.Group
	for i, file := range files {
		list = append(list, button(s.NameOf(file), state.ShowFile, strconv.Itoa(i), Role("tab"),
			item(i == shown, i == shown), g.If(hasError[i], g.Group{Class("error"), Title("It has an error")})))
	}
	return Div(ID("files"), Class("bar"), Role("tablist"), Aria("label", "Files"), list)
}

// sourceProblems stands right below the source, or in an embed without one, above the statistics.
func sourceProblems(s *state.State) g.Node {
	_, current := s.Answer(s.Run())
	return Ul(ID("problems"), fading("problems", current), Aria("label", "Errors and warnings"),
		g.If(len(s.Diagnostics(state.SourceEditor)) > 0, TabIndex("0")), problems(s, state.SourceEditor))
}

func definesField(s *state.State, id string) g.Node {
	return linesField(id, "Defines", "NAME or NAME=VALUE, one to a line", s.Open.Defines, state.SetDefines)
}

// linesField is a folded list that the user types, an entry to a line. Its summary shows the entries.
func linesField(id, label, hint, text string, action state.Action) g.Node {
	const longestSummary = 80
	summary := excerpt.Of(strings.Join(strings.Fields(text), " "), longestSummary)
	return Details(Class("fold lines"),
		Summary(g.Text(label+" "), code(summary)),
		// HTML drops a line break that follows the opening tag.
		Textarea(ID(id), Aria("label", label), Placeholder(hint), Rows("3"), g.Attr("spellcheck", "false"),
			on("input", action, ""), g.Text("\n"+text)),
	)
}

// problems lists an editor's diagnostics, each with a way to its place.
func problems(s *state.State, editor string) g.Node {
	return capped(s.Diagnostics(editor), func(d diag.Diagnostic) g.Node {
		return Li(
			g.If(d.Line > 0, lineLink(editor, d.Line, d.Column)),
			span(string(d.Severity), " "+string(d.Severity)+": "),
			prose(strings.Replace(d.Text, local.Site+"#", s.Site.URL+"#", 1)), // the link that repeats a bug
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
