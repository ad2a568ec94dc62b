package examples

import (
	"embed"
	"io/fs"
	"strings"

	"nirlab/lab/experiment"
)

//go:embed corpus
var corpus embed.FS

// Corpus returns the built-in corpus, sorted by name: programs written for
// nirlab after what games and compute work do.
func Corpus() []experiment.Source {
	names, _ := fs.Glob(corpus, "corpus/*/*.shader_test") // the pattern is well formed
	sources := make([]experiment.Source, len(names))
	for i, name := range names {
		text, _ := corpus.ReadFile(name) // Glob has just found it
		sources[i] = experiment.Source{Name: strings.TrimPrefix(name, "corpus/"), Text: string(text)}
	}
	return sources
}
