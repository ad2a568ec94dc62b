package pipeline

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"nirlab/internal/switches"
)

// files has a folder for each release, with the IR's order under each driver and each back end's.
//
//go:embed builtin/*/*.pipeline
var files embed.FS

// DefaultIR names the built-in order of the IR passes for a target that has none of its own.
const DefaultIR = "mesa-22.3/gl"

// Builtin joins built-in files, which are named as DefaultIR is, into the source of a pipeline.
func Builtin(names ...string) string {
	var parts []string
	for _, name := range names {
		parts = append(parts, readBuiltin("builtin/"+name+".pipeline"))
	}
	return strings.Join(parts, "\n")
}

func readBuiltin(path string) string {
	source, err := files.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return string(source)
}

// trusted has the *Text of each source that MustParse was given.
var trusted sync.Map

// MustParse is Parse for a target's own pipeline. Targets with the same source share a text, and so its plans.
func MustParse(source string) *Text {
	if known, found := trusted.Load(source); found {
		return known.(*Text)
	}
	text, err := Parse(source)
	if err != nil {
		panic(err)
	}
	trusted.Store(source, text)
	return text
}

// ParseOver reads a user's pipeline. If it has no phase, or no block for a back end, those of base run.
// It may have blocks for the back ends of other targets, so that one text can be tried on all.
func ParseOver(source string, base *Text) (*Text, error) {
	text, err := Parse(source)
	if err != nil {
		return nil, err
	}
	text.base = base
	known := base.backEnds()
	for _, builtin := range builtinTexts() {
		known = append(known, builtin.backEnds()...)
	}
	for _, s := range text.sections {
		if s.keyword.text == backEndWord && !slices.Contains(known, s.name.text) {
			return nil, s.name.errorf("there is no back end %q%s", s.name.shown(), switches.Hint(s.name.text, known))
		}
	}
	return text, nil
}

var builtinTexts = sync.OnceValue(func() (texts []*Text) {
	paths, _ := fs.Glob(files, "builtin/*/*.pipeline") // the pattern is well formed
	for _, path := range paths {
		texts = append(texts, MustParse(readBuiltin(path)))
	}
	return texts
})

func (t *Text) backEnds() (names []string) {
	for _, s := range t.sections {
		if s.keyword.text == backEndWord {
			names = append(names, s.name.text)
		}
	}
	return names
}
