package sources

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"nirlab/internal/limits"
)

// Picked lists the programs in what a browser hands over: files, of which those
// in a folder have a slash in their names. It reads a shader only when its text
// is needed. A file that gives no program is listed as one that cannot be read.
func Picked(names []string, read func(name string) ([]byte, error)) ([]File, error) {
	open := func(name string) (io.ReadCloser, error) {
		data, err := read(name)
		return inMemory(data), err
	}
	var files []File
	for _, name := range names {
		if strings.Contains(name, "/") && !isShader(path.Base(name)) {
			continue
		}
		if files = append(files, among(name, name, open).listAmongOthers()...); len(files) > limits.CorpusFiles {
			return nil, errTooMany
		}
	}
	if files == nil {
		return nil, errNoShader
	}
	slices.SortFunc(files, byName)
	return files, nil
}

var errNoShader = errors.New("no shader here ends in " + strings.Join(extensions, ", "))

// listAmongOthers keeps a file's error for whoever reads it, so that one bad file does not hide the others.
func (s stored) listAmongOthers() []File {
	found, err := s.list(true)
	if err != nil {
		return []File{{Name: s.name, text: func() (string, error) { return "", err }}}
	}
	return found
}
