package state

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/include"
	"nirlab/lab/experiment"
)

// A document's source is one text, a bundle, which holds its other files after the shader. The editor shows one
// of them at a time, under the line numbers that it has in the bundle, which are those of messages and listings.

// The actions on an experiment's name and its files.
const (
	ShowFile   Action = "file" // its number
	AskName    Action = "ask"  // a Naming
	GiveName   Action = "name" // value
	CancelName Action = "cancel-name"
	RemoveFile Action = "remove-file"
)

// Naming is what the user is being asked a name for.
type Naming string

// The namings.
const (
	NamingExperiment Naming = "experiment"
	NamingFile       Naming = "file"
	NamingNewFile    Naming = "new-file"
)

// NameField is the id of the field in which a name is typed.
const NameField = "name-field"

// Files returns those of the open document, and the number of the one in the editor.
func (s *State) Files() (files include.Parts, shown int) {
	files = include.PartsOf(s.Open.Source)
	return files, min(s.file, len(files)-1)
}

// NameOf returns the name of one of the open document's files.
func (s *State) NameOf(file include.Part) string {
	if file.LinesAbove == 0 {
		return s.Open.FileName()
	}
	return file.Path()
}

// FileAt returns the number of the file that has a line of the source.
func (s *State) FileAt(line int) int {
	files, _ := s.Files()
	below := slices.IndexFunc(files, func(file include.Part) bool { return file.LinesAbove > line })
	if below < 0 {
		return len(files) - 1
	}
	return below - 1
}

func (s *State) editFile(text string) {
	files, shown := s.Files()
	files[shown].Text = text
	s.Open.Source = files.Join()
}

func (s *State) updateFiles(action Action, target, value string) {
	switch action {
	case ShowFile:
		s.file, _ = strconv.Atoi(target) // written by the view
	case AskName:
		s.Naming, s.NameFault = Naming(target), ""
		s.Maximized = ""
		s.Corpus.Shown = s.Corpus.Shown && s.Naming == NamingExperiment
		s.Outbox.Focus = "#" + NameField
	case GiveName:
		s.NameFault = s.giveName(strings.TrimSpace(value))
		if s.NameFault == "" {
			s.endNaming()
		}
	case CancelName:
		s.endNaming()
	case RemoveFile:
		s.removeFile()
	}
}

func (s *State) endNaming() {
	s.Outbox.Focus = "#" + SourceEditor
	if s.Naming == NamingExperiment {
		s.Outbox.Focus = "#document"
	}
	s.Naming = ""
}

// giveName returns why the name will not do, or nothing.
func (s *State) giveName(name string) (fault string) {
	if s.Naming == NamingExperiment {
		s.Open.Title = name
		return ""
	}
	files, shown := s.Files()
	isShader := s.Naming == NamingFile && shown == 0
	taken := slices.IndexFunc(files, func(file include.Part) bool { return s.NameOf(file) == name })
	switch {
	case name == "" || name != path.Clean(name) || path.Base(name) == "." || path.Base(name) == "..":
		return "Give a file's name, such as common.glsl."
	case strings.ContainsAny(name, `"<>\`) || isShader && strings.Contains(name, "/"):
		return `A name cannot have " < > or \, nor the first file's a folder.`
	case taken >= 0 && (taken != shown || s.Naming == NamingNewFile):
		return "The experiment has a file of that name."
	case isShader:
		s.Open.takeName(name)
	case s.Naming == NamingFile:
		files.Rename(shown, name)
		s.Open.Source = files.Join()
	default:
		s.Open.Source = files.With(name, "").Join()
		s.file = len(files)
	}
	s.Revision++
	return ""
}

// takeName splits the name of a source.
func (d *Document) takeName(name string) {
	d.Extension = path.Ext(name)
	d.Name = strings.TrimSuffix(name, d.Extension)
	if d.Extension == ".glsl" {
		d.Extension = ""
	}
}

func (s *State) removeFile() {
	files, shown := s.Files()
	if shown == 0 {
		return
	}
	name := files[shown].Path()
	s.revise("Removed "+name+".", "before "+name+" was removed", true, func(d *Document) {
		d.Source = slices.Delete(files, shown, shown+1).Join()
	})
	s.file = shown - 1
}

// inShownFile keeps the diagnostics of the file in the editor.
func (s *State) inShownFile(list []experiment.Diagnostic) []experiment.Diagnostic {
	files, shown := s.Files()
	first := files[shown].LinesAbove + 1
	last := first + strings.Count(files[shown].Text, "\n")
	return slices.DeleteFunc(list, func(d experiment.Diagnostic) bool { return d.Line < first || d.Line > last })
}

// inItsFile moves a diagnostic about an included file from the #include to its own line, since that can be edited.
func inItsFile(files include.Parts, d experiment.Diagnostic) experiment.Diagnostic {
	for _, file := range files[1:] {
		rest, isInFile := strings.CutPrefix(d.Text, "in "+file.Path()+":")
		number, cause, _ := strings.Cut(rest, ": ")
		if line, err := strconv.Atoi(number); isInFile && err == nil {
			text := "in " + file.Path() + ": " + cause
			return experiment.Diagnostic{File: d.File, Line: file.LinesAbove + line, Severity: d.Severity, Text: text}
		}
	}
	return d
}
