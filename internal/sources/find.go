package sources

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"

	"nirlab/internal/include"
)

// Finder finds programs on the disk.
type Finder struct {
	// IncludeFolders are where an #include looks for a file that is not beside the shader.
	IncludeFolders []string
	// Input is the file named "-".
	Input io.Reader
	// Absent, if set, may give programs for a path at which the disk has nothing.
	Absent func(path string) []File
}

// Find lists the programs at a path, sorted by name.
func Find(name string) ([]File, error) {
	f := newFinder()
	l := f.listPath(name)
	f.assignRoles()
	return l.finish()
}

// List lists the programs at each path in turn, sorted by name. They may include each other.
// A path that cannot be listed is given as a program that cannot be read.
func (options Finder) List(paths []string) []File {
	f, err := options.start()
	if err != nil {
		return []File{failed("-I", err)}
	}
	listings := make([]*listing, len(paths))
	for i, name := range paths {
		listings[i] = f.listPath(name)
	}
	f.assignRoles()
	var files []File
	for i, l := range listings {
		found, err := l.finish()
		if err != nil {
			found = options.inPlaceOf(paths[i], err)
		}
		files = append(files, found...)
	}
	return files
}

// inPlaceOf stands for a path that cannot be listed.
func (options Finder) inPlaceOf(name string, err error) []File {
	if options.Absent != nil && errors.Is(err, fs.ErrNotExist) {
		if files := options.Absent(name); files != nil {
			return files
		}
	}
	return []File{failed(printable(name), err)}
}

// Shared reads one program that is to be given to others, and names the files that its text holds.
// The user named only the shader, so it is an error if one is from outside the shader's project.
func (options Finder) Shared(name string) (file File, included []string, err error) {
	f, err := options.start()
	if err != nil {
		return File{}, nil, err
	}
	shader, err := f.single(name)
	if err != nil {
		return File{}, nil, err
	}
	text, parts, err := f.bundle(shader)
	if err != nil {
		return File{}, nil, err
	}
	project := f.reachOf(shader)
	folders := shader.at.ancestors()
	if top := slices.IndexFunc(folders, isRepository); top >= 0 {
		project = append(project, folders[top])
	}
	for _, part := range parts {
		if target := part.target(); !anyHolds(project, target) {
			return File{}, nil, fmt.Errorf("it includes %s, which is outside its folder and would be shared with it: "+
				"to allow that, add -I with a folder that holds the file", printable(target.path))
		}
	}
	for _, part := range include.Names(text) {
		included = append(included, printable(part))
	}
	return File{Name: shader.name, text: func() (string, error) { return text, nil }}, included, nil
}

// isRepository reports whether a folder is the top of a Git repository.
func isRepository(folder place) bool {
	d, onDisk := folder.tree.(*disk)
	if !onDisk {
		return false
	}
	_, err := os.Lstat(d.native(path.Join(folder.path, ".git")))
	return err == nil
}

// Single returns the text of the file at a path, or the listing of a SPIR-V module.
func Single(name string) File {
	return File{Name: printable(name), text: func() (string, error) {
		file, err := os.Open(name)
		if err != nil {
			return "", bareCause(err)
		}
		text, err := Stream(name, file).Text()
		return text, errors.Join(err, file.Close())
	}}
}

func (options Finder) start() (*finder, error) {
	f := newFinder()
	f.input = options.Input
	for _, name := range options.IncludeFolders {
		folder, err := f.folderOnDisk(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", printable(name), err)
		}
		f.includeFolders = append(f.includeFolders, folder)
	}
	return f, nil
}

// single returns the file at a path. One that can be read only once is given a tree of its own.
func (f *finder) single(name string) (given, error) {
	read := func(string) ([]byte, error) { return readLog(f.input) }
	if name != "-" || f.input == nil {
		info, err := os.Stat(name)
		if err != nil {
			return given{}, bareCause(err)
		}
		if info.Mode().IsRegular() {
			return f.fileOnDisk(name)
		}
		read = func(string) ([]byte, error) { return place{&disk{}, name}.readWith(readLog) }
	}
	tree := &pickedTree{index: newIndex[string](), read: read, kept: map[string][]byte{}}
	at := rooted(path.Base(name))
	tree.add(at, name)
	return given{name: printable(name), at: place{tree, at}, root: place{tree, "/"}, readOnce: true}, nil
}

func (f *finder) listPath(name string) *listing {
	l := f.newListing()
	if info, err := os.Stat(name); err == nil && info.IsDir() && name != "-" {
		l.err = l.addFolder(name)
		return l
	}
	file, err := f.single(name)
	if err != nil {
		l.err = err
		return l
	}
	l.addNamed(file)
	return l
}
