package state

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"nirlab/internal/limits"
	"nirlab/internal/sources"
	"nirlab/internal/textfile"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// ruleExtensions mark a file as rules rather than as a source.
var ruleExtensions = []string{".py", ".rules", ".diff", ".patch", ".mbox", ".mbx", ".eml"}

// holdsRules also knows a patch and a whole file under any other name, such as commit.txt or nir_opt_algebraic.py.orig.
func holdsRules(name, content string) bool {
	hasExtension := slices.Contains(ruleExtensions, strings.ToLower(path.Ext(name)))
	return hasExtension || utf8.ValidString(content) && (isPatch(content) || IsWholeFile(content))
}

// droppedExtensions do not stay on a document's name: its text has another form, or the extension says nothing.
var droppedExtensions = []string{".spv", ".foz", ".zip", ".json", ".glsl"}

// editorLineEnds ends lines as the editor will, so that both hold the same text.
var editorLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

var errTooLarge = fmt.Errorf("it is over the limit of %d MiB for a source file", limits.SourceBytes>>20)

// openFile makes a document of a program, or gives a file's rules to the open document.
func (s *State) openFile(action Action, name, content string) {
	open := s.openProgram
	s.droppingRules = s.droppingRules && action == AddRules
	switch {
	case action == PickBase:
		open = s.openBase
	case action == AddRules || holdsRules(name, content):
		open = s.openRules
	}
	// The browser hands over only the start of a larger file. UTF-16 takes two bytes a character.
	err := errTooLarge
	if len(content) <= 2*(limits.SourceBytes+1) {
		err = open(name, []byte(content))
	}
	if err != nil {
		s.notify(fmt.Sprintf("%s was not opened: %s.", name, strings.TrimPrefix(err.Error(), name+": ")))
	}
}

func (s *State) openRules(name string, data []byte) error {
	text, err := editable(textfile.Decode(data))
	switch {
	case err != nil:
		return err
	case IsWholeFile(text):
		s.dropWholeFile(name, text)
	case s.droppingRules:
		s.addRules(name, text)
	default:
		s.replaceRules(name, text)
	}
	return nil
}

// replaceRules keeps an edited file from going behind its earlier self, where no rule of it would win.
func (s *State) replaceRules(name, text string) {
	s.droppingRules = true
	s.RulesPane = OwnRulesTab
	earlier := s.Open
	replace := func(d *Document) {
		d.Rules = text
		d.droppedRules = text
	}
	if strings.TrimSpace(earlier.Rules) == "" || earlier.Rules == text {
		replace(earlier)
		s.Revision++
		s.notify("")
		return
	}
	// Rules that came from a file, and were not touched since, are not the page's to keep.
	typed := earlier.Rules != earlier.droppedRules
	s.revise("The rules are now those of "+name+".", "before its rules were replaced", typed, replace)
	if IsWholeFile(text) || IsWholeFile(earlier.Rules) {
		return // there can be only one
	}
	revised, earlierRules := s.Open, earlier.Rules
	s.Remedies = append(s.Remedies, Remedy{"Keep both", func() {
		revised.Rules = endLine(revised.Rules) + earlierRules
		revised.saving.due = true
		s.Revision++
	}})
}

func (s *State) addRules(name, text string) {
	d := s.Open
	d.Rules = endLine(d.Rules) + text
	d.droppedRules = endLine(d.droppedRules) + text
	s.Revision++
	s.Notice = strings.TrimSpace(s.Notice + " The rules of " + name + " were added.")
}

// openProgram opens the first program in a file. SPIR-V comes as a listing.
func (s *State) openProgram(name string, data []byte) error {
	files, err := sources.Open(name, data)
	if len(files) == 0 {
		return cmp.Or(err, errors.New("it holds no shader"))
	}
	text, err := editable(files[0].Text())
	if err != nil {
		return err
	}
	d := s.documentFor(files[0].Name, text)
	d.leaveReleaseOf(s.Open.Example)
	s.add(d)

	notice := files[0].Warning
	if len(files) > 1 {
		notice = fmt.Sprintf("This is the first of the %d programs in %s. %s", len(files), name, notice)
	}
	s.notify(notice)
	return nil
}

// documentFor returns a document that runs a file's text through the open experiment.
func (s *State) documentFor(name, text string) *Document {
	base := path.Base(name)
	d := &Document{Name: strings.TrimSuffix(base, path.Ext(base)), Source: text}
	if extension := strings.ToLower(path.Ext(base)); !slices.Contains(droppedExtensions, extension) {
		d.Extension = extension
	}
	d.takeSetup(s.Open)
	return d
}

// leaveReleaseOf drops the release that an example is pinned to. It suits that example's shader, and the user did
// not choose it.
func (d *Document) leaveReleaseOf(example *examples.Example) {
	if example == nil {
		return
	}
	pinned := example.Experiment.Before.Set[experiment.ReleaseSetting]
	before, after := d.Settings[protocol.Before], d.Settings[protocol.After]
	if before[experiment.ReleaseSetting] == pinned && after[experiment.ReleaseSetting] == pinned {
		delete(before, experiment.ReleaseSetting)
		delete(after, experiment.ReleaseSetting)
	}
}

// editable returns a file's text as the editor will hold it.
func editable(text string, err error) (string, error) {
	switch {
	case err != nil:
		return "", err
	case len(text) > limits.SourceBytes:
		return "", errTooLarge
	case strings.ContainsRune(text, 0):
		return "", errors.New("it is not text")
	}
	return editorLineEnds.Replace(text), nil
}
