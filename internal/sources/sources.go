// Package sources finds the shaders in files, folders and zip archives.
package sources

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"nirlab/internal/limits"
	"nirlab/internal/textfile"
)

// extensions are those that count as shaders inside a folder or an archive.
var extensions = []string{".shader_test", ".vert", ".frag", ".comp", ".geom", ".tesc", ".tese", ".ir"}

// File is a shader that is read when it is needed.
type File struct {
	// Name is the path as the user gave it, continued into the folder or archive.
	Name string
	open func() (io.ReadCloser, error)
}

// Text reads and decodes the file.
func (f File) Text() (string, error) {
	reader, err := f.open()
	if err != nil {
		return "", bareCause(err)
	}
	data, err := io.ReadAll(io.LimitReader(reader, limits.SourceBytes+1))
	if err := errors.Join(err, reader.Close()); err != nil {
		return "", bareCause(err)
	}
	if len(data) > limits.SourceBytes {
		return "", fmt.Errorf("the file is larger than the limit of %d MiB", limits.SourceBytes>>20)
	}
	return textfile.Decode(data)
}

// bareCause drops the path from an error, since the caller names the file.
func bareCause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Stream returns a file that is read from r.
func Stream(name string, r io.Reader) File {
	return File{name, func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}
}

// Single returns the file at a path, whatever it holds.
func Single(name string) File {
	return File{name, func() (io.ReadCloser, error) { return os.Open(name) }}
}

// Find lists the shaders at a path, sorted by name.
func Find(name string) ([]File, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, bareCause(err)
	case info.IsDir():
		return walk(name, os.DirFS(name))
	case !strings.EqualFold(path.Ext(name), ".zip"):
		return []File{Single(name)}, nil
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, bareCause(err)
	}
	return unzip(name, data)
}

func unzip(name string, data []byte) ([]File, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	room := uint64(limits.CorpusBytes)
	for _, entry := range archive.File {
		if entry.UncompressedSize64 > room {
			return nil, fmt.Errorf("the archive unpacks to more than the limit of %d MiB", limits.CorpusBytes>>20)
		}
		room -= entry.UncompressedSize64
	}
	return walk(name, archive)
}

func walk(name string, tree fs.FS) ([]File, error) {
	var files []File
	err := fs.WalkDir(tree, ".", func(inner string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() || !isShader(entry.Name()):
			return nil
		case len(files) == limits.CorpusFiles:
			return fmt.Errorf("there are more shaders than the limit of %d files", limits.CorpusFiles)
		}
		files = append(files, File{strings.TrimSuffix(name, "/") + "/" + inner, func() (io.ReadCloser, error) { return tree.Open(inner) }})
		return nil
	})
	if err != nil {
		return nil, err
	}
	if files == nil {
		return nil, fmt.Errorf("no file here ends in %s", strings.Join(extensions, ", "))
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}

// isShader leaves out the "._" twins that macOS adds to archives.
func isShader(base string) bool {
	return !strings.HasPrefix(base, "._") && slices.Contains(extensions, strings.ToLower(path.Ext(base)))
}
