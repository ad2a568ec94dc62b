package state

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"nirlab/internal/limits"
	"nirlab/internal/textfile"
)

// ruleExtensions mark a file as rules rather than as a source.
var ruleExtensions = []string{".py", ".rules", ".diff", ".patch"}

// sourceExtensions stay on a document's name.
var sourceExtensions = []string{".shader_test", ".vert", ".frag", ".comp", ".ir"}

// editorLineEnds ends lines as the editor will, so that both hold the same text.
var editorLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// openFile makes a document of a source, or adds a file's rules to the open document's.
func (s *State) openFile(name, content string) {
	text, err := textfile.Decode([]byte(content))
	text = editorLineEnds.Replace(text)
	extension := strings.ToLower(path.Ext(name))
	switch {
	case err != nil:
		s.notify(name + " " + err.Error())
	case len(text) > limits.SourceBytes:
		s.notify(fmt.Sprintf("%s was not opened: it is over the limit of %d MiB for a source file.", name, limits.SourceBytes>>20))
	case strings.ContainsRune(text, 0):
		s.notify(name + " was not opened: it is not text. The page takes GLSL, .shader_test files, IR and rules.")
	case slices.Contains(ruleExtensions, extension):
		s.setRules(endLine(s.Open.Rules) + text)
		s.RulesPane = OwnRulesTab
		s.Revision++
	default:
		if !slices.Contains(sourceExtensions, extension) {
			extension = ""
		}
		s.add(strings.TrimSuffix(name, path.Ext(name)), extension, text)
	}
}
