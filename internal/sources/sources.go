// Package sources finds the shaders in files, folders, zip files and Fossilize
// archives, and gives each as one text: SPIR-V as a listing, and GLSL with the
// files that it includes.
package sources

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// File is a program that is read when it is needed.
type File struct {
	// Name is the path as the user gave it, continued into the folder or archive.
	Name string
	// Warning is about the file that the program is in. Only the first of its programs has it.
	Warning string
	// Skipped says why a file that may be a shader is no program here. Such a file has no text.
	Skipped string
	text    func() (string, error)
}

// Text reads and decodes the file.
func (f File) Text() (string, error) { return f.text() }

// stored is a file of any kind, before it is read.
type stored struct {
	name string
	open func() (io.ReadCloser, error)
	// neighbour opens a file that it includes, by a path from its folder. It may be nil.
	neighbour func(path string) (io.ReadCloser, error)
}

// among returns the file at a path, for a function that also opens the files beside it.
func among(name, at string, open func(path string) (io.ReadCloser, error)) stored {
	return stored{
		name:      name,
		open:      func() (io.ReadCloser, error) { return open(at) },
		neighbour: func(included string) (io.ReadCloser, error) { return open(path.Join(path.Dir(at), included)) },
	}
}

// read returns the contents, unless they pass a limit in bytes.
func (s stored) read(limit int) ([]byte, error) {
	reader, err := s.open()
	if err != nil {
		return nil, bareCause(err)
	}
	data, err := io.ReadAll(io.LimitReader(reader, int64(limit)+1))
	if err := errors.Join(err, reader.Close()); err != nil {
		return nil, bareCause(err)
	}
	if len(data) > limit {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
	}
	return data, nil
}

// bareCause drops the path from an error, since the caller names the file.
func bareCause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Stream returns the one program that is read from r.
func Stream(name string, r io.Reader) File {
	return stored{name: name, open: func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}.program()
}

// Single returns the one program in the file at a path.
func Single(name string) File { return onDisk(name, nil).program() }

// onDisk lets a file include what is in its folder and below, and the other files that are given.
func onDisk(name string, given map[string]bool) stored {
	folder := filepath.Dir(name)
	return stored{name, func() (io.ReadCloser, error) { return os.Open(name) }, func(inner string) (io.ReadCloser, error) {
		if whole := filepath.Join(folder, inner); given[whole] {
			return os.Open(whole)
		}
		return os.OpenInRoot(folder, inner)
	}}
}

// Find lists the programs at a path, sorted by name. They may include the other paths that are given.
func Find(name string, given ...string) ([]File, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, bareCause(err)
	case info.IsDir():
		return walk(name, os.DirFS(name))
	case !info.Mode().IsRegular(): // a pipe can be read only once
		return []File{Single(name)}, nil
	}
	others := map[string]bool{}
	if isText(name) {
		for _, other := range given {
			if isHeader(other) {
				others[filepath.Clean(other)] = true
			}
		}
	}
	return onDisk(name, others).list(len(given) > 1)
}

// Open lists the programs in a file's contents.
func Open(name string, data []byte) ([]File, error) {
	return stored{name: name, open: func() (io.ReadCloser, error) { return inMemory(data), nil }}.list(false)
}
