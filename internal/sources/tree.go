package sources

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"nirlab/internal/textfile"
)

// tree holds files by paths that start with a slash. It is a disk, a zip file, or what a browser hands over.
type tree interface {
	open(path string) (io.ReadCloser, error)
	// openArchive takes from the budget whatever it has to hold in memory.
	openArchive(path string, room *budget) (*io.SectionReader, error)
	// find returns the one path by which a file is known, if the file is there.
	find(path string) (string, bool)
	// namesIn lists a folder.
	namesIn(folder string) []string
	// target returns the file that a link stands for, and any other file itself.
	target(path string) string
	// isAllGiven reports whether the user gave every file in the tree.
	isAllGiven() bool
}

// place is a file or a folder in a tree.
type place struct {
	tree tree
	path string
}

func (p place) folder() place { return place{p.tree, path.Dir(p.path)} }

func (p place) target() place { return place{p.tree, p.tree.target(p.path)} }

// find returns the file that a name means in a folder.
func (p place) find(name string) (place, bool) {
	known, found := p.tree.find(path.Join(p.path, name))
	return place{p.tree, known}, found
}

// holds reports whether a file is in a folder or below it.
func (p place) holds(file place) bool {
	return p.tree == file.tree && strings.HasPrefix(file.path, strings.TrimSuffix(p.path, "/")+"/")
}

// ancestors lists the folders around a place, the nearest first.
func (p place) ancestors() []place {
	var folders []place
	for p.folder() != p {
		p = p.folder()
		folders = append(folders, p)
	}
	return folders
}

func (p place) read() ([]byte, error) { return p.readWith(readSource) }

func (p place) readWith(read func(io.Reader) ([]byte, error)) ([]byte, error) {
	reader, err := p.tree.open(p.path)
	if err != nil {
		return nil, bareCause(err)
	}
	data, err := read(reader)
	return data, errors.Join(err, reader.Close())
}

func (p place) decode() (string, error) {
	data, err := p.read()
	if err != nil {
		return "", err
	}
	return textfile.Decode(data)
}

// index is the part of a tree that knows its files from a list, and keeps a T for each.
type index[T any] struct {
	files   map[string]T
	folders map[string][]string
}

func newIndex[T any]() index[T] { return index[T]{map[string]T{}, map[string][]string{}} }

// rooted makes a tree's path of a name in a list. It cannot lead out of the tree.
func rooted(name string) string { return path.Clean("/" + name) }

func (x index[T]) add(at string, file T) {
	if _, known := x.files[at]; !known {
		folder := path.Dir(at)
		x.folders[folder] = append(x.folders[folder], path.Base(at))
	}
	x.files[at] = file
}

func (x index[T]) get(at string) (T, error) {
	file, found := x.files[at]
	if !found {
		return file, fs.ErrNotExist
	}
	return file, nil
}

func (x index[T]) find(at string) (string, bool) {
	_, found := x.files[at]
	return at, found
}

func (x index[T]) namesIn(folder string) []string { return x.folders[folder] }

func (index[T]) target(at string) string { return at }

func (index[T]) isAllGiven() bool { return true }
