package examples

import (
	"path"
	"slices"
	"strings"

	"nirlab/lab/experiment"
)

// Named returns the built-in shaders that a name stands for, or nil. A shader goes by its folder and file, as in
// "blur/gaussian.shader_test", where the extension can be left out, and the folder too if no other has such a file.
// A folder stands for its shaders, and the empty name for the whole corpus.
func Named(name string) []experiment.Source {
	all := Corpus()
	if name == "" {
		return all
	}
	for _, example := range slices.Concat(All(), Features()) {
		source := example.Experiment.Sources[0]
		source.Name = example.Case + "/" + source.Name
		all = append(all, source)
	}
	const extension = ".shader_test"
	name = strings.TrimSuffix(strings.TrimSuffix(name, "/"), extension)
	var inFolder, withFile []experiment.Source
	for _, source := range all {
		whole := strings.TrimSuffix(source.Name, extension)
		switch name {
		case whole:
			return []experiment.Source{source}
		case path.Dir(whole):
			inFolder = append(inFolder, source)
		case path.Base(whole):
			withFile = append(withFile, source)
		}
	}
	if inFolder == nil && len(withFile) == 1 {
		return withFile
	}
	return inFolder
}
