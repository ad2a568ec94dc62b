package state

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"nirlab/internal/limits"
	"nirlab/internal/sources"
	"nirlab/internal/textfile"
)

// ruleExtensions mark a file as rules rather than as a source.
var ruleExtensions = []string{".py", ".rules", ".diff", ".patch"}

func holdsRules(name string) bool {
	return slices.Contains(ruleExtensions, strings.ToLower(path.Ext(name)))
}

// sourceExtensions stay on a document's name.
var sourceExtensions = []string{".shader_test", ".vert", ".frag", ".comp", ".ir"}

// editorLineEnds ends lines as the editor will, so that both hold the same text.
var editorLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

var errTooLarge = fmt.Errorf("it is over the limit of %d MiB for a source file", limits.SourceBytes>>20)

// openFile makes a document of a program, or adds a file's rules to the open document's.
func (s *State) openFile(name, content string) {
	open := s.openProgram
	if holdsRules(name) {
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

func (s *State) openRules(_ string, data []byte) error {
	text, err := editable(textfile.Decode(data))
	if err == nil {
		s.setRules(endLine(s.Open.Rules) + text)
		s.RulesPane = OwnRulesTab
		s.Revision++
	}
	return err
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
	s.addFile(files[0].Name, text)

	notice := files[0].Warning
	if len(files) > 1 {
		notice = fmt.Sprintf("This is the first of the %d programs in %s. %s", len(files), name, notice)
	}
	s.notify(notice)
	return nil
}

// addFile opens a new document, named after a file.
func (s *State) addFile(name, text string) {
	base := path.Base(name)
	extension := strings.ToLower(path.Ext(base))
	if !slices.Contains(sourceExtensions, extension) {
		extension = ""
	}
	s.add(strings.TrimSuffix(base, path.Ext(base)), extension, text)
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
