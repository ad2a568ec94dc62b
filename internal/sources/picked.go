package sources

import (
	"io"
	"slices"
	"strings"
	"sync"

	"nirlab/internal/limits"
)

// Picked lists the programs in what a browser hands over: files, of which those in a folder have
// a slash in their names. Includes are also looked for in some of those folders. A file that
// cannot be listed is given as a program that cannot be read.
func Picked(names []string, read func(name string) ([]byte, error), includeFolders ...string) ([]File, error) {
	tree := &pickedTree{index: newIndex[string](), read: read, kept: map[string][]byte{}}
	f := newFinder()
	for _, folder := range includeFolders {
		f.includeFolders = append(f.includeFolders, place{tree, rooted(folder)})
	}
	names = slices.Sorted(slices.Values(names))
	for _, name := range names {
		tree.add(rooted(name), name)
	}
	l := f.newListing()
	for _, name := range names {
		file := given{name: printable(name), at: place{tree, rooted(name)}, root: place{tree, "/"}}
		if folder, _, inFolder := strings.Cut(name, "/"); inFolder {
			file.root.path = rooted(folder)
			l.addFound(file)
		} else {
			l.addNamed(file)
		}
	}
	f.assignRoles()
	return l.finish()
}

// pickedTree has the name of each file, for the function that reads it.
type pickedTree struct {
	index[string]
	read func(name string) ([]byte, error)

	// A browser is slow to open a file, and a pack's shaders include the same few again and again.
	mutex     sync.Mutex
	kept      map[string][]byte
	keptBytes int
}

const mostKeptBytes = 8 << 20

func (p *pickedTree) contents(at string) ([]byte, error) {
	name, err := p.get(at)
	if err != nil {
		return nil, err
	}
	return p.read(name)
}

func (p *pickedTree) open(at string) (io.ReadCloser, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if data, kept := p.kept[at]; kept {
		return io.NopCloser(inMemory(data)), nil
	}
	data, err := p.contents(at)
	if err != nil {
		return nil, err
	}
	if kindOf(at).isGLSL() && p.keptBytes+len(data) <= mostKeptBytes {
		p.kept[at] = data
		p.keptBytes += len(data)
	}
	return io.NopCloser(inMemory(data)), nil
}

// keep reads a file that can be read only once, for all who open it.
func (p *pickedTree) keep(at string) {
	data, err := p.contents(at)
	p.read = func(string) ([]byte, error) { return data, err }
}

func (p *pickedTree) openArchive(at string, room *budget) (*io.SectionReader, error) {
	// Its size is known only once it is read, so there must be room for the largest.
	if room.heldBytes > limits.CorpusBytes/2 {
		return nil, errHeld
	}
	data, err := p.contents(at)
	if err != nil {
		return nil, err
	}
	return inMemory(data), room.hold(int64(len(data)))
}
