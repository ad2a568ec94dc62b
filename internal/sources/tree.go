package sources

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"nirlab/internal/limits"
)

// extensions are those that count as shaders inside a folder or a zip file.
var extensions = []string{".shader_test", ".vert", ".frag", ".comp", ".geom", ".tesc", ".tese", ".glsl", ".ir", ".spv", ".foz"}

var errTooMany = fmt.Errorf("there are more shaders than the limit of %d files", limits.CorpusFiles)

func byName(a, b File) int { return strings.Compare(a.Name, b.Name) }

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

// walk lists the programs in a tree. They may include any file in it.
func walk(name string, tree fs.FS) ([]File, error) {
	var files []File
	err := fs.WalkDir(tree, ".", func(inner string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isShader(entry.Name()) {
			return err
		}
		file := among(strings.TrimSuffix(name, "/")+"/"+inner, inner, func(path string) (io.ReadCloser, error) { return tree.Open(path) })
		if files = append(files, file.listAmongOthers()...); len(files) > limits.CorpusFiles {
			return errTooMany
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if files == nil {
		return nil, errNoShader
	}
	slices.SortFunc(files, byName)
	return files, nil
}

// isShader leaves out the "._" twins that macOS adds to archives.
func isShader(base string) bool {
	return !strings.HasPrefix(base, "._") && slices.Contains(extensions, extension(base))
}
